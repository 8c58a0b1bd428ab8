using System.CommandLine;
using System.CommandLine.Help;
using AesX.Tool.Commands;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool;

internal static class Program
{
    private static int Main(string[] args)
    {
        try
        {
            // A file may be called "@notes", so there are no response files.
            ParseResult parsed = CreateRoot().Parse(args, new ParserConfiguration { ResponseFileTokenReplacer = null });
            UsageCheck.ThrowIfWrong(parsed);
            Messages.Quiet = parsed.GetValue(CommonOptions.Quiet);
            return parsed.Invoke(new InvocationConfiguration { EnableDefaultExceptionHandler = false, Output = StandardStreams.Text, Error = TextWriter.Null });
        }
        catch (Exception exception)
        {
            return (int)Failures.Report(exception);
        }
    }

    private static Command CreateRoot() => new("aesx", "Encrypts and authenticates files with AES.")
    {
        KeygenCommand.Create(),
        EncryptCommand.Create(),
        DecryptCommand.Create(),
        VerifyCommand.Create(),
        InfoCommand.Create(),
        RawCommand.Create(),
        DevicesCommand.Create(),
        new HelpOption { Action = new HelpWithExamples() },
        new VersionOption(),
    };
}
