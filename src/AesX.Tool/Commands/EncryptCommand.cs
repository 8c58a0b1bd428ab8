using System.CommandLine;
using AesX.Files;
using AesX.Tool.Archives;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

internal static class EncryptCommand
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files(
            "The files to encrypt. FILE is encrypted to FILE.aesx, and is not deleted. Without -r, a folder is " +
            "encrypted to FOLDER.tar.aesx. With no file, or with -, standard input is read.");

    public static readonly ChoiceOption Cipher = new(
        "--cipher", "The cipher. aes-512 is a research cipher, so its output is encrypted again with aes-256.",
        defaultName: "aes-256",
        new("aes-256", AesxCipher.Aes256), new("aes-128", AesxCipher.Aes128), new("aes-512", AesxCipher.Aes512));

    private static readonly Option<bool> Armor =
        CommonOptions.Flag(
            "--armor", "Write the encrypted file as text that you can paste into an e-mail. Decrypting it needs no option.");

    public static Command Create()
    {
        var command = new Command("encrypt", "Encrypt files.") { Files, CommonOptions.Output, FolderOptions.OutputFolder };
        command.Add(SecretFlags.Current.Recipients);
        SecretFlags.Current.AddTo(command);
        command.AddOptions(
            SecretFlags.Context, Armor, Cipher, SecretFlags.KdfMemory, CommonOptions.Recursive, Exclusions.Option);
        command.AddOptions([CommonOptions.Force, .. FolderOptions.Others, CommonOptions.Threads, CommonOptions.Quiet]);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    /// <summary>Encrypts the plaintext into the output, as binary or as text.</summary>
    public static void Write(
        AesxSecret secret, Stream plaintext, Output output, AesxCipher cipher, bool armored, int threads, ProgressBar progress)
    {
        if (armored)
        {
            AesxArmor.Write(output.Stream, binary => AesxFile.Encrypt(secret, plaintext, binary, cipher, threads, progress));
        }
        else
        {
            AesxFile.Encrypt(secret, plaintext, output.Stream, cipher, threads, progress);
        }
    }

    private static ExitCode Run(ParseResult parsed)
    {
        var cipher = (AesxCipher)Cipher.Get(parsed);
        bool armored = parsed.Has(Armor);
        Argon2Cost? cost = SecretFlags.Current.GetCost(parsed);
        if (FolderArchive.FindFolder(parsed, parsed.GetValue(Files) ?? []) is { } folder)
        {
            using var archive = new FolderArchive(parsed, folder, cost);
            return archive.Write(
                armored ? Content.CiphertextAsText : Content.Ciphertext,
                (secret, tar, output, progress) => Write(secret, tar, output, cipher, armored, parsed.GetThreads(), progress));
        }

        FileSelection files = FileRun.Select(parsed, Files, wantsEncrypted: false);
        using var outputs = new OutputPlan(
            parsed, files, armored ? Content.CiphertextAsText : Content.Ciphertext, name => name + FileSelection.Extension);
        using var run = new FileRun(parsed, files, encrypts: true, cost);
        return outputs.ForEach(run, new FileForm(cipher, armored, cost), (path, input) =>
        {
            if (run.Secret.IsKeptIn(input))
            {
                return FileRun.PassOverSecret(input, files.IsSeveral);
            }

            using Output output = outputs.Open(path, input);
            AesxSecret secret = run.Secret.Get(input);
            Write(secret, input.Stream, output, cipher, armored, run.Threads, run.Progress.Begin(input, output));
            EmptyInput.Guard(input, output);
            return outputs.Finish(path, output);
        });
    }
}
