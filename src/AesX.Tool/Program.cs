using System.CommandLine;
using System.CommandLine.Help;
using AesX.Tool.Commands;
using AesX.Tool.Commands.Completion;
using AesX.Tool.Commands.Keysets;
using AesX.Tool.Commands.Raw;
using AesX.Tool.Help;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Startup;

namespace AesX.Tool;

internal static class Program
{
    /// <summary>Runs a command, and throws if it fails as a whole. The tests call this to check usage errors in process.</summary>
    public static int Run(string[] args)
    {
        args = args is ["help", .. string[] topic] ? [.. topic, "--help"] : args;

        // A file may be called "@notes", and "-output" must not mean "-o utput".
        ParseResult parsed = CreateRoot(args, isWhole: false).Parse(
            args, new ParserConfiguration { ResponseFileTokenReplacer = null, EnablePosixBundling = false });
        UsageCheck.ThrowIfWrong(parsed);
        Messages.Quiet = parsed.Has(CommonOptions.Quiet);
        return parsed.Invoke(new InvocationConfiguration
        {
            EnableDefaultExceptionHandler = false,
            Output = StandardStreams.Text,
            Error = TextWriter.Null,
        });
    }

    private static int Main(string[] args)
    {
        Globalization.Choose();
        try
        {
            WarmUp.StartIfUseful(args);
            return Run(args);
        }
        catch (Exception exception)
        {
            return (int)Failures.Report(exception);
        }
    }

    private static Command CreateRoot(string[] args, bool isWhole)
    {
        // Only a run that needs their subcommands pays for building them.
        var keyset = new Command("keyset", "Make and rotate the keysets of applications, in Tink's format.");
        if (isWhole || args is ["keyset", ..])
        {
            KeysetCommand.AddSubcommands(keyset);
        }

        var completion = new Command("completion", "Print a script that makes Tab complete aesx in a shell.");
        if (isWhole || args is ["completion", ..])
        {
            CompletionCommand.AddSubcommands(completion, () => CreateRoot([], isWhole: true));
        }

        var root = new Command("aesx", "Encrypts and authenticates files with AES.")
        {
            KeygenCommand.Create(),
            EncryptCommand.Create(),
            DecryptCommand.Create(),
            ExtractCommand.Create(),
            VerifyCommand.Create(),
            RekeyCommand.Create(),
            InfoCommand.Create(),
            RawCommand.Create(),
            keyset,
            completion,
            DevicesCommand.Create(),
        };

        // Looking up their translated descriptions would slow every start.
        if (isWhole || Array.Exists(args, argument => argument is "--help" or "-h" or "-?" or "--version"))
        {
            var help = new HelpOption("--help", "-h", "-?") { Action = new HelpWithExamples(RawCipher.Patterns) };
            root.AddOptions(help, new VersionOption());
        }

        return root;
    }
}
