using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

/// <summary>One run of <c>aesx rekey</c>. Plaintext passes from the old secret to the new in memory only.</summary>
internal sealed class RekeyCommand(FileRun run, FileSecret newSecret, Argon2Cost? cost, bool isSeveral)
{
    private static readonly Argument<string[]> Files =
        CommonOptions.Files("Each is replaced, once the whole of it has proved intact.", required: true);

    // A file that is named twice must not be replaced twice.
    private readonly HashSet<FileStatus> _replaced = [];

    public static Command Create()
    {
        var command = new Command("rekey", "Put files under a new key, passphrase or recipients.") { Files, SecretFlags.Identity };
        SecretFlags.Current.AddTo(command);
        command.Add(SecretFlags.New.Recipients);
        SecretFlags.New.AddTo(command);
        command.AddOptions(
            SecretFlags.Context, SecretFlags.KdfMemory, CommonOptions.Recursive, CommonOptions.Threads, CommonOptions.Quiet);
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
        return files.ForEach("rekeyed", new RekeyCommand(run, newSecret, cost, files.IsSeveral).Rekey, regularOnly: true);
    }

    private FileResult Rekey(string path, Input input)
    {
        if (input.Status.HoldsContent && _replaced.Contains(input.Status))
        {
            return FileResult.Skipped;
        }

        if (input.Status.Links > 1)
        {
            throw ToolException.Io("replace", input.Name, "It has other hard links, which would stay under the old secret");
        }

        AesxHeader header = run.ReadHeader(input);
        if (newSecret.CameFrom(input))
        {
            return FileRun.PassOverSecret(input, isSeveral);
        }

        if (isSeveral && run.Secret.CameFrom(input))
        {
            Messages.Warning($"Skipped {input.Name}, which holds the old secret.");
            return FileResult.Skipped;
        }

        bool isUnderNew = false;
        if (!newSecret.Fits(header))
        {
            run.Secret.RequireFit(header, input);
        }
        else if (header.SecretKind == AesxSecretKind.Recipients)
        {
            if (CannotBeUnderOldSecret(header, input))
            {
                Messages.Warning($"Skipped {input.Name}, which is under public keys already. Only an identity can tell whose.");
                return FileResult.Skipped;
            }
        }
        else
        {
            isUnderNew = IsUnderNewSecret(header, input);
        }

        if (isUnderNew && (cost is null || cost == header.Cost))
        {
            // All of it is checked, so that exit code 0 means that the old secret is no longer needed.
            AesxFile.Decrypt(newSecret.Get(input), input.Stream, Stream.Null, run.Threads, run.Progress.Begin(input, output: null));
            Messages.Note($"Skipped {input.Name}, which is under the new secret already.");
            return FileResult.Skipped;
        }

        return Replace(path, input, header, isUnderNew ? newSecret.Get(input) : run.Secret.GetToOpen(input));
    }

    private FileResult Replace(string path, Input input, AesxHeader header, AesxSecret opener)
    {
        if (input.IsArmored && EncryptedInput.HasTextAroundArmor(input))
        {
            throw ToolException.Io(
                "replace", input.Name,
                "It has other text around its armor, which would be lost. Put the block in a file of its own");
        }

        using DecryptingStream plaintext = Open(input, opener);
        using Output output = Output.Replace(path, input, keepsTimes: true);
        EncryptCommand.Write(
            newSecret.Get(input), plaintext, output, header.Cipher, input.IsArmored, run.Threads,
            run.Progress.Begin(input, output));
        _replaced.Add(input.Status);
        return new FileResult(output.Finish());
    }

    /// <summary>For a file that is under public keys, as it would be after an interrupted run.</summary>
    private bool CannotBeUnderOldSecret(AesxHeader header, Input input)
    {
        // With no old secret on the command line, --identity has most likely been forgotten.
        if (run.Secret.IsAskedFor)
        {
            run.Secret.RequireFit(header, input);
        }

        return !run.Secret.Fits(header);
    }

    /// <summary>For a file that is under the new kind of key or passphrase, as it would be after an interrupted run.</summary>
    private bool IsUnderNewSecret(AesxHeader header, Input input)
    {
        bool mayBeUnderOld = run.Secret.Fits(header);
        if (mayBeUnderOld)
        {
            // The old passphrase is asked for before the new one.
            run.Secret.Get(input);
        }

        bool isUnderNew = EncryptedInput.IsUnder(newSecret.Get(input), input);
        return isUnderNew || mayBeUnderOld
            ? isUnderNew
            : throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: Neither the old secret nor the new one opens it.");
    }

    private DecryptingStream Open(Input input, AesxSecret opener)
    {
        try
        {
            return AesxFile.OpenDecrypting(opener, input.Stream, leaveOpen: true);
        }
        catch (WrongSecretException exception)
            when (run.Secret.Kind == AesxSecretKind.Recipients && newSecret.Kind == AesxSecretKind.Recipients)
        {
            // Skipping it would hide a wrong identity, whose owner might then throw the right one away.
            throw new ToolException(ExitCode.WrongSecret,
                $"{input.Name}: {exception.Message} " +
                "If an earlier run has rekeyed it, 'aesx verify' with a new identity shows that.");
        }
    }
}
