using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

/// <summary>One run of <c>aesx rekey</c>. Plaintext passes from the old secret to the new in memory only.</summary>
internal sealed class RekeyCommand(
    FileRun run, FileSecret newSecret, RecipientRecords records, Argon2Cost? cost, FileSelection files)
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files(
            "The encrypted files. Each file is replaced only after all of it has been verified.", required: true);

    // A file that is named twice must not be replaced twice.
    private readonly HashSet<FileStatus> _replaced = [];

    public static Command Create()
    {
        var command = new Command("rekey", "Encrypt files again with a new key, passphrase or list of recipients.")
        {
            Files,
            SecretFlags.Identity,
        };
        SecretFlags.Current.AddTo(command);
        command.Add(SecretFlags.New.Recipients);
        SecretFlags.New.AddTo(command);
        command.AddOptions(
            SecretFlags.Context, SecretFlags.KdfMemory, CommonOptions.Recursive, Exclusions.Option, CommonOptions.Threads,
            CommonOptions.Quiet);
        command.SetAction(parsed => (int)Run(parsed));
        return command;
    }

    private static ExitCode Run(ParseResult parsed)
    {
        if (parsed.GetRequiredValue(Files).Contains(Input.Standard))
        {
            throw ToolException.Usage("rekey replaces files, so it cannot take standard input.");
        }

        Argon2Cost? cost = SecretFlags.New.GetCost(parsed);
        FileSelection files = FileRun.Select(parsed, Files, wantsEncrypted: true);
        using var run = new FileRun(parsed, files, encrypts: false);
        using var newSecret = new FileSecret(new SecretOptions(parsed, SecretFlags.New, files.Inputs), encrypts: true, cost);
        using var records = new RecipientRecords();
        return files.ForEach("rekeyed", new RekeyCommand(run, newSecret, records, cost, files).Rekey, regularOnly: true);
    }

    private FileResult Rekey(string path, Input input)
    {
        if (input.Status.HoldsContent && _replaced.Contains(input.Status))
        {
            return FileResult.Skipped;
        }

        if (input.Status.Links > 1)
        {
            throw ToolException.Io(
                "replace", input.Name, "It has other hard links, which would still open with the old secret");
        }

        AesxHeader header = run.ReadHeader(input);
        if (newSecret.CameFrom(input))
        {
            return FileRun.PassOverSecret(input, files.IsSeveral);
        }

        if (files.IsSeveral && run.Secret.CameFrom(input))
        {
            Messages.Warning($"Skipped {input.Name}, which holds the old secret.");
            return FileResult.Skipped;
        }

        if (!newSecret.Fits(header))
        {
            run.Secret.RequireFit(header, input);
            return Replace(path, input, header, run.Secret.GetToOpen(input));
        }

        if (header.SecretKind == AesxSecretKind.Recipients)
        {
            return RekeyBetweenPublicKeys(path, input, header);
        }

        if (!IsUnderNewSecret(header, input))
        {
            return Replace(path, input, header, run.Secret.Get(input));
        }

        if (cost is not null && cost.MemoryKiB != header.Cost!.MemoryKiB)
        {
            return Replace(path, input, header, newSecret.Get(input));
        }

        // All of it is checked, so that exit code 0 means that the old secret is no longer needed.
        AesxFile.Decrypt(newSecret.Get(input), input.Stream, Stream.Null, run.Threads, run.Progress.Begin(input, output: null));
        return SkipAsDone(input);
    }

    private static FileResult SkipAsDone(Input input)
    {
        Messages.Note($"Skipped {input.Name}, which is under the new secret already.");
        return FileResult.Skipped;
    }

    /// <summary>For a file that is under public keys, as it would be after an interrupted run.</summary>
    private FileResult RekeyBetweenPublicKeys(string path, Input input, AesxHeader header)
    {
        const string HowToCheck =
            "To see whether an earlier run has already rekeyed the file, run 'aesx verify' with a new recipient's identity.";
        if (RecordOf(path).Find(input.Handle) == newSecret.Fingerprint)
        {
            return SkipAsDone(input);
        }

        // With no old secret on the command line, --identity has most likely been forgotten.
        if (run.Secret.IsAskedFor)
        {
            run.Secret.RequireFit(header, input);
        }

        if (!run.Secret.Fits(header))
        {
            throw ToolException.Io("rekey", input.Name,
                "It is encrypted to public keys, and the tool cannot tell whether they are the new ones. " +
                $"Changing them needs --identity. {HowToCheck}");
        }

        try
        {
            return Replace(path, input, header, run.Secret.Get(input));
        }
        catch (WrongSecretException exception)
        {
            throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: {exception.Message} {HowToCheck}");
        }
    }

    /// <summary>For a file that is under the new kind of key or passphrase, as it would be after an interrupted run.</summary>
    private bool IsUnderNewSecret(AesxHeader header, Input input)
    {
        bool mayBeUnderOld = run.Secret.Fits(header);
        if (mayBeUnderOld && (run.Secret.IsStillUnknown || newSecret.IsStillUnknown))
        {
            // The old passphrase is checked before the new one is asked for. An interrupted run has left its first files
            // under the new passphrase, so the last file is tried as well.
            AesxHeader? last = files.Files[^1] is { Status: { Kind: FileKind.Regular } status } file
                ? EncryptedStart.TryRead(file.Path, status)?.Header
                : null;
            AesxSecret old = run.Secret.GetToOpen(input, last);
            if (newSecret.IsStillUnknown && !old.Matches(header) && (last is null || !old.Matches(last)))
            {
                throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: The old passphrase is wrong.");
            }
        }

        bool isUnderNew = newSecret.Get(input).Matches(header);
        return isUnderNew || mayBeUnderOld
            ? isUnderNew
            : throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: Neither the old secret nor the new one opens it.");
    }

    private FileResult Replace(string path, Input input, AesxHeader header, AesxSecret opener)
    {
        if (input.IsArmored && EncryptedInput.HasTextAroundArmor(input))
        {
            throw ToolException.Io(
                "replace", input.Name,
                "It has other text around its armor, and that text would be lost. " +
                "Move the lines from BEGIN to END to a file of their own");
        }

        using DecryptingStream plaintext = AesxFile.OpenDecrypting(opener, input.Stream, leaveOpen: true);
        using Output output = Output.Replace(path, input, keepsTimes: true);
        EncryptCommand.Write(
            GetNewSecret(header), plaintext, output, header.Cipher, input.IsArmored, run.Threads, run.Progress.Begin(input, output));

        // A record is begun only in a folder that the user named, and not beside every single file.
        if (newSecret.Fingerprint is { } fingerprint && (files.Find(path).Root is not null || RecordOf(path).Exists))
        {
            RecordOf(path).Add(output.Pending!.Handle, fingerprint);
        }

        _replaced.Add(input.Status);
        return new FileResult(output.Finish());
    }

    /// <summary>A new passphrase costs at least as much to guess as the old one did, unless --kdf-memory asks for less.</summary>
    private AesxSecret GetNewSecret(AesxHeader header) => newSecret.Kind == AesxSecretKind.Passphrase && header.Cost is { } old
        ? newSecret.GetWithCost(new Argon2Cost(
            cost?.MemoryKiB ?? Math.Max(old.MemoryKiB, Argon2Cost.Default.MemoryKiB),
            Math.Max(old.Passes, Argon2Cost.Default.Passes)))
        : newSecret.Get();

    private RecipientRecord RecordOf(string path) => records.Nearest(files.Find(path).Root, path);
}
