using System.CommandLine;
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
            return parsed.Invoke(new InvocationConfiguration { EnableDefaultExceptionHandler = false, Output = StandardStreams.Text, Error = TextWriter.Null });
        }
        catch (Exception exception)
        {
            return (int)Failures.Report(exception);
        }
    }

    private static Command CreateRoot() => new("aesx", "Encrypts files with AES.")
    {
        RawCommand.Create(),
        DevicesCommand.Create(),
        new System.CommandLine.Help.HelpOption(),
        new VersionOption(),
    };
}
