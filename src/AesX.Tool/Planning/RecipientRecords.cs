using AesX.Tool.IO;

namespace AesX.Tool.Planning;

/// <summary>The records of a run, one for each folder that it writes below.</summary>
internal sealed class RecipientRecords : IDisposable
{
    private readonly Dictionary<string, RecipientRecord> _byFolder = new(StringComparer.Ordinal);

    /// <param name="root">The folder that the user named, if there is one.</param>
    /// <param name="file">The encrypted file. Without a root, its own folder has the record.</param>
    public RecipientRecord For(string? root, string file)
    {
        string folder = root ?? (Path.GetDirectoryName(file) is [_, ..] own ? own : ".");
        return _byFolder.GetValueOrDefault(folder) ?? (_byFolder[folder] = new RecipientRecord(folder));
    }

    /// <summary>
    /// The same, unless some folder above the file has a record already. The user of rekey may name a folder
    /// around the copy or inside it, and --update reads only the record at the copy's top.
    /// </summary>
    public RecipientRecord Nearest(string? root, string file)
    {
        string? folder = Path.GetDirectoryName(Paths.Resolve(file));
        while (folder is not null && FileStatus.TryOf(Path.Join(folder, RecipientRecord.FileName)) is null)
        {
            folder = Path.GetDirectoryName(folder);
        }

        // The path is resolved in either case, so that a record which this run begins is not opened under two spellings.
        return For(folder ?? (root is null ? null : Path.GetDirectoryName(Paths.Resolve(Path.Join(root, "any")))), file);
    }

    public void Dispose()
    {
        foreach (RecipientRecord record in _byFolder.Values)
        {
            record.Dispose();
        }
    }
}
