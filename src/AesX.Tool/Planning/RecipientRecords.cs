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

    public void Dispose()
    {
        foreach (RecipientRecord record in _byFolder.Values)
        {
            record.Dispose();
        }
    }
}
