using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Planning;

/// <summary>The steps that --update adds to a run: before the first file, after each one, and after the last.</summary>
/// <param name="parsed">The command line.</param>
/// <param name="files">The inputs.</param>
/// <param name="outputs">Their outputs.</param>
/// <param name="mirror">The folder after --output-dir, if there is one.</param>
/// <param name="secret">The run's secret.</param>
/// <param name="form">Null if the run decrypts.</param>
internal sealed class Updater(
    ParseResult parsed, FileSelection files, IReadOnlyCollection<PlannedOutput> outputs, string? mirror, FileSecret secret,
    FileForm? form) : IDisposable
{
    private const string WhatToDo = "'aesx rekey' changes the secret of encrypted files, and --force replaces them";

    private readonly UpdateCheck _check = new(secret, form, parsed.Has(FolderOptions.Preserve));
    private readonly RecipientRecords _records = new();
    private readonly bool _forces = parsed.Has(CommonOptions.Force);
    private readonly OrphanPolicy _orphans =
        parsed.Has(FolderOptions.Orphans) ? (OrphanPolicy)FolderOptions.Orphans.Get(parsed) : OrphanPolicy.Fail;

    /// <summary>Also refuses the outputs that are under another secret.</summary>
    public HashSet<PlannedOutput> FindUpToDate()
    {
        // An output that is itself an input is left for Output.Open to refuse.
        PlannedOutput[] existing =
        [
            .. outputs.Where(output => output is { Refusal: null, Existing: { Kind: FileKind.Regular } file } &&
                !(file.HoldsContent && files.Inputs.Contains(file))),
        ];
        if (form is not null && existing.Length > 0)
        {
            // A prompt must come before the threads start.
            secret.Get();
        }

        RecipientRecord?[] records = Array.ConvertAll(existing, RecordOf);
        var states = new OutputState[existing.Length];

        // Stretching a passphrase can fail in ways that must reach the user as they are, and it needs much memory.
        int threads = secret.Kind == AesxSecretKind.Passphrase ? 1 : parsed.GetThreads();
        ManyFiles.ForEach(existing.Length, threads, index => states[index] = _check.Judge(existing[index], records[index]));
        if (!_forces)
        {
            RefuseOtherSecrets(existing, states);
        }

        return [.. existing.Where((_, index) => states[index] == OutputState.UpToDate)];
    }

    /// <summary>Call it for an output that has been written, before it is committed.</summary>
    public void Accept(PlannedOutput output, PendingFile written)
    {
        RecordOf(output)?.Add(written.Handle, secret.Fingerprint!);
        if (form is null && !_forces && output is { Existing: { Kind: FileKind.Regular } plain, Input.Status: { } encrypted } &&
            encrypted.Modified.IsBefore(plain.Modified) && !HasContentOf(written, output.Path))
        {
            throw ToolException.Io("write", written.Name,
                "It differs from its encrypted file and is newer, so it may hold later edits. Use --force to replace it");
        }
    }

    /// <summary>Call it only after a run with no failure. An input that could not be listed would make false orphans.</summary>
    public void Finish()
    {
        if (files.NamedFolders.Count == 0)
        {
            return;
        }

        Orphans FindOrphans() => new(files, outputs.Select(output => output.Path), mirror, areEncrypted: form is not null);
        switch (_orphans)
        {
            // Beside its encrypted files, a decrypted folder may hold any other file, so none can be called an orphan.
            case OrphanPolicy.Fail when form is not null || mirror is not null:
                FindOrphans().Fail();
                break;
            case OrphanPolicy.Delete:
                FindOrphans().Delete(
                    isForeign: file => !_forces && (form is null ? !file.Status.HasStamp : IsUnderSecret(file) != true));
                break;
            case OrphanPolicy.Keep when form is not null && mirror is not null:
                RefuseOtherSecrets(FindOrphans());
                break;
        }

        foreach (string root in mirror is null ? files.NamedFolders.Select(folder => folder.Path) : [mirror])
        {
            RecordOf(root, file: "")?.Compact(outputs.Count);
        }
    }

    public void Dispose() => _records.Dispose();

    private static bool HasContentOf(PendingFile written, string path)
    {
        using Input existing = Input.Open(path);
        using var decrypted = new FileStream(new(written.Handle.DangerousGetHandle(), ownsHandle: false), FileAccess.Read, 0);
        decrypted.Position = 0;
        return existing.Length == decrypted.Length && SHA256.HashData(existing.Stream).SequenceEqual(SHA256.HashData(decrypted));
    }

    private static void RefuseOtherSecrets(PlannedOutput[] existing, OutputState[] states)
    {
        PlannedOutput[] foreign = [.. existing.Where((_, index) => states[index] == OutputState.UnderAnotherSecret)];

        // With a wrong secret nothing is written, not even the new files, which would leave the folder under two secrets.
        if (foreign.Length > 0 && !states.Any(state => state is OutputState.UpToDate or OutputState.Outdated))
        {
            throw new ToolException(ExitCode.Failure,
                $"{Messages.Quote(foreign[0].Path)} {(foreign.Length > 1 ? $"and {foreign.Length - 1} more are" : "is")} " +
                $"under another secret or context, so nothing was written. {WhatToDo}.");
        }

        Array.ForEach(foreign, output => output.Refusal =
            ToolException.Io("write", Messages.Quote(output.Path), $"It is under another secret or context. {WhatToDo}"));
    }

    // No input is left from which such a file could be encrypted again, so a former recipient could open it forever.
    private void RefuseOtherSecrets(Orphans kept)
    {
        if (kept.Files.FirstOrDefault(file => IsUnderSecret(file) == false) is { } foreign)
        {
            throw new ToolException(ExitCode.Failure,
                $"{Messages.Quote(foreign.Path)} has no input any more, and is under another secret or context. " +
                "Change its secret with 'aesx rekey', or move it away.");
        }
    }

    private bool? IsUnderSecret(Orphan file) =>
        _check.IsUnderSecret(EncryptedStart.TryRead(file.Path, file.Status), RecordOf(file.Root, file.Path));

    private RecipientRecord? RecordOf(PlannedOutput output) => RecordOf(mirror ?? output.Input.Root, output.Path);

    private RecipientRecord? RecordOf(string? root, string file) => secret.Fingerprint is null ? null : _records.For(root, file);
}
