using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Planning;

/// <summary>What encrypt, decrypt, verify and rekey take from their command lines alike.</summary>
internal sealed class FileRun : IDisposable
{
    private readonly FileSelection _files;

    /// <param name="parsed">The command line.</param>
    /// <param name="files">What is left to do.</param>
    /// <param name="encrypts">Whether the secret is for new files.</param>
    /// <param name="cost">Of stretching their passphrase, or null for the default.</param>
    public FileRun(ParseResult parsed, FileSelection files, bool encrypts, Argon2Cost? cost = null)
    {
        Threads = parsed.GetThreads();
        Secret = new FileSecret(new SecretOptions(parsed, SecretFlags.Current, files.Inputs), encrypts, cost);
        _files = files;
    }

    public FileSecret Secret { get; }

    /// <summary>Made at its first use, by when --update has taken out the files that need no work.</summary>
    public ProgressBar Progress => field ??= new ProgressBar(_files.TotalLength);

    public int Threads { get; }

    /// <param name="parsed">The command line.</param>
    /// <param name="files">The command's files and directories.</param>
    /// <param name="wantsEncrypted">Whether the command reads .aesx files.</param>
    public static FileSelection Select(ParseResult parsed, Argument<string[]> files, bool wantsEncrypted)
    {
        FolderWalk? walk = null;
        if (parsed.Has(CommonOptions.Recursive))
        {
            bool isMirror = parsed.Has(FolderOptions.OutputFolder);
            walk = new FolderWalk(
                wantsEncrypted ? WantedFiles.Encrypted : isMirror ? WantedFiles.All : WantedFiles.Plain, new Exclusions(parsed),
                refusesLinks: isMirror && !parsed.Has(FolderOptions.SkipLinks), parsed.GetThreads());
        }
        else
        {
            parsed.Forbid("needs a folder, and -r to go through it", Exclusions.Option, FolderOptions.SkipLinks);
        }

        return new FileSelection(parsed.GetValue(files) ?? [], walk, offersWalk: true);
    }

    public static ToolException NeedsOutput(string input, string reason) =>
        ToolException.Usage($"{Input.NameOf(input)} {reason}, so name the output with -o.");

    /// <summary>For an input that holds the run's secret. Encrypting it would lock the key inside.</summary>
    public static FileResult PassOverSecret(Input input, bool isSeveral)
    {
        if (!isSeveral)
        {
            throw ToolException.Usage(
                $"{input.Name} holds the secret, so it would be locked inside itself. Encrypt it with another.");
        }

        Messages.Warning($"Skipped {input.Name}, which holds the secret for the others.");
        return FileResult.Skipped;
    }

    /// <summary>Leaves the input at the start of the binary file.</summary>
    public AesxHeader ReadHeader(Input input)
    {
        AesxHeader header = EncryptedInput.ReadHeader(input);
        if (input.IsArmored)
        {
            // The bar counts plaintext, and a line of 65 characters holds 48 bytes.
            Progress.Total -= (input.Status.Length ?? 0) / 65 * 17;
        }

        return header;
    }

    public void Dispose()
    {
        Progress.Dispose();
        Secret.Dispose();
    }
}
