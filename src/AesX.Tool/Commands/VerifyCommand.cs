using System.CommandLine;
using AesX.Files;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

internal static class VerifyCommand
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files("The encrypted files. With no file, or with -, standard input is read.");

    public static Command Create()
    {
        var command = new Command("verify", "Check that files would decrypt, and write nothing.") { Files, SecretFlags.Identity };
        SecretFlags.Current.AddTo(command);
        command.AddOptions(
            SecretFlags.Context, CommonOptions.Recursive, Exclusions.Option, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private static ExitCode Run(ParseResult parsed)
    {
        FileSelection files = FileRun.Select(parsed, Files, wantsEncrypted: true);
        using var run = new FileRun(parsed, files, encrypts: false);
        return files.ForEach("intact", (_, input) =>
        {
            run.Secret.RequireFit(run.ReadHeader(input), input);
            AesxSecret secret = run.Secret.GetToOpen(input);
            AesxFile.Decrypt(secret, input.Stream, Stream.Null, run.Threads, run.Progress.Begin(input, output: null));
            if (!files.IsSeveral)
            {
                Messages.Note($"{input.Name} is intact.");
            }

            return FileResult.Done;
        });
    }
}
