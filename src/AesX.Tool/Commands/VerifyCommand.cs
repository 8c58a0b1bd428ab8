using System.CommandLine;
using AesX.Files;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

internal static class VerifyCommand
{
    private static readonly Argument<string[]> Files = CommonOptions.Files("None or - is standard input.");

    public static Command Create()
    {
        var command = new Command("verify", "Check that files would decrypt, and write nothing.") { Files };
        SecretFlags.Current.AddTo(command);
        command.AddOptions(CommonOptions.Recursive, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private static ExitCode Run(ParseResult parsed)
    {
        using var run = new FileRun(parsed, Files, wantsEncrypted: true);
        return run.Files.ForEach("intact", (_, input) =>
        {
            run.Secret.CheckHeader(input);
            AesxFile.Decrypt(run.Secret.Get(), input.Stream, Stream.Null, run.Threads, run.Progress.Begin(input, output: null));
            if (!run.Files.IsSeveral)
            {
                Messages.Note($"{input.Name} is intact.");
            }

            return FileResult.Done;
        });
    }
}
