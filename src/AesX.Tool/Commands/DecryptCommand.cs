using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

internal static class DecryptCommand
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files(
            "The files to decrypt. NAME.aesx is decrypted to NAME, and is not deleted. " +
            "With no file, or with -, standard input is read.");

    private static readonly NumberOption Offset =
        new("--offset", "N", "Decrypt only a range, which starts at this byte of the plaintext.", 0, long.MaxValue);

    private static readonly NumberOption Length =
        new("--length", "N", "Decrypt only a range, of at most this many bytes.", 0, long.MaxValue);

    public static Command Create()
    {
        var command = new Command("decrypt", "Verify and decrypt files.") { Files, CommonOptions.Output };
        command.AddOptions(FolderOptions.OutputFolder, SecretFlags.Identity);
        SecretFlags.Current.AddTo(command);
        command.AddOptions(SecretFlags.Context, Offset, Length, CommonOptions.Recursive, Exclusions.Option);
        command.AddOptions([CommonOptions.Force, .. FolderOptions.Others, CommonOptions.Threads, CommonOptions.Quiet]);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private static ExitCode Run(ParseResult parsed)
    {
        long? offset = Offset.Get(parsed), length = Length.Get(parsed);
        bool isRange = offset is not null || length is not null;
        if (isRange)
        {
            parsed.Forbid("is for whole files, not for a range", [FolderOptions.OutputFolder, .. FolderOptions.Others]);
        }

        FileSelection files = FileRun.Select(parsed, Files, wantsEncrypted: true);
        using var outputs = new OutputPlan(parsed, files, Content.Private, isRange ? RefuseToName : RemoveExtension);
        using var run = new FileRun(parsed, files, encrypts: false);
        return outputs.ForEach(run, form: null, (path, input) =>
        {
            run.Secret.RequireFit(run.ReadHeader(input), input);
            using Output output = outputs.Open(path, input);
            AesxSecret secret = run.Secret.GetToOpen(input);
            if (isRange)
            {
                using DecryptingStream plaintext = AesxFile.OpenDecrypting(secret, input.Stream, leaveOpen: true);
                run.Progress.Total = plaintext.CanSeek ? Math.Min(length ?? long.MaxValue, plaintext.Length - (offset ?? 0)) : null;
                CopyRange(plaintext, offset ?? 0, length ?? long.MaxValue, output.Stream, run.Progress.Begin(input, output));
            }
            else
            {
                AesxFile.Decrypt(secret, input.Stream, output.Stream, run.Threads, run.Progress.Begin(input, output));
            }

            return outputs.Finish(path, output);
        });
    }

    // A range needs -o, so that a partial result never gets the full file's name.
    private static string RefuseToName(string path) => throw FileRun.NeedsOutput(path, "is decrypted only in part");

    private static string RemoveExtension(string path) =>
        FileSelection.WithoutExtension(path) is { } plain
            ? Path.Join(path.StartsWith('-') ? "." : "", plain)
            : throw FileRun.NeedsOutput(path, "is not named NAME.aesx");

    private static void CopyRange(DecryptingStream plaintext, long offset, long length, Stream output, ProgressBar progress)
    {
        long reached = plaintext.CanSeek
            ? plaintext.Seek(Math.Min(offset, plaintext.Length), SeekOrigin.Begin)
            : Copy(plaintext, Stream.Null, offset, progress);
        if (reached < offset)
        {
            throw ToolException.Usage($"--offset {offset} is past the end of the plaintext, which has {reached} bytes.");
        }

        Copy(plaintext, output, length, progress);
    }

    private static long Copy(Stream source, Stream destination, long most, ProgressBar progress)
    {
        byte[] buffer = new byte[64 * 1024];
        long done = 0;
        for (int read; (read = source.Read(buffer.AsSpan(0, (int)Math.Min(buffer.Length, most - done)))) > 0;)
        {
            destination.Write(buffer, 0, read);
            progress.Report(done += read);
        }

        CryptographicOperations.ZeroMemory(buffer);
        return done;
    }
}
