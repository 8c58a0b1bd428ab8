using AesX.Tool.IO;
using AesX.Tool.Planning;

namespace AesX.Tool.Archives;

/// <summary>Entries that follow each other in the archive.</summary>
internal sealed class EntryGroup
{
    // A folder counts for more than a file, because it stays open until its last group has been read.
    private const int MostEntries = 128, WeightOfFolder = 16;

    public List<SourceEntry> Entries { get; } = [];

    /// <summary>The folders that no later group needs.</summary>
    public List<OpenFolder> Finished { get; } = [];

    public bool IsFull => Entries.Count + (WeightOfFolder * Finished.Count) >= MostEntries;
}

/// <summary>
/// Lists a tree in the archive's order: a folder, its other entries, and then its subfolders. It keeps only the names
/// in the folders that it is inside, so its memory does not grow with the tree.
/// </summary>
internal sealed class TreeWalk(Exclusions exclusions) : IDisposable
{
    private readonly HashSet<OpenFolder> _open = [];

    /// <param name="root">The folder that the user named. The caller closes it, unless the walk has.</param>
    public IEnumerable<EntryGroup> Walk(SourceFolder root)
    {
        Stack<IEnumerator<SourceEntry>> inside = [];
        Stack<OpenFolder> handles = [];
        var group = new EntryGroup();
        void Enter(SourceFolder folder)
        {
            group.Entries.Add(new SourceEntry(folder, ""));
            inside.Push(List(folder).GetEnumerator());
            handles.Push(folder.Handle);
        }

        for (Enter(root); inside.TryPeek(out IEnumerator<SourceEntry>? entries);)
        {
            if (!entries.MoveNext())
            {
                inside.Pop();
                group.Finished.Add(handles.Pop());
            }
            else if (entries.Current.Name.Length == 0)
            {
                Enter(entries.Current.Folder);
            }
            else
            {
                group.Entries.Add(entries.Current);
            }

            if (group.IsFull || inside.Count == 0)
            {
                yield return group;
                group = new EntryGroup();
            }
        }
    }

    /// <summary>Call it once the group and all before it have been read.</summary>
    public void Finish(EntryGroup group)
    {
        group.Finished.ForEach(folder => folder.Dispose());
        _open.ExceptWith(group.Finished);
    }

    public void Dispose()
    {
        foreach (OpenFolder folder in _open)
        {
            folder.Dispose();
        }
    }

    private IEnumerable<SourceEntry> List(SourceFolder folder)
    {
        (List<string> files, List<string> folders) = ReadNames(folder);
        foreach (string name in files)
        {
            if (exclusions.IsEmpty || !exclusions.Excludes(folder.Relative + name, isFolder: false))
            {
                yield return new SourceEntry(folder, name);
            }
        }

        foreach (string name in folders)
        {
            if (Open(new SourceEntry(folder, name)) is { } entry)
            {
                yield return entry;
            }
        }
    }

    private (List<string> Files, List<string> Folders) ReadNames(SourceFolder folder)
    {
        try
        {
            (List<string> files, List<string> folders) = folder.Handle.List(folder.Status);

            // A name that is not UTF-8 can read as another entry's name, and would then pass for that entry.
            HashSet<string> doubtful = [];
            foreach (string name in files.Concat(folders))
            {
                if (Paths.MayBeMangled(name) && !doubtful.Add(name) &&
                    !exclusions.Excludes(folder.Relative + name, isFolder: false))
                {
                    throw new SourceEntry(folder, name).Refusal(Input.MangledName);
                }
            }

            return (files, folders);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            var entry = new SourceEntry(folder, "");
            throw exception is DirectoryNotFoundException ? entry.Changed() : entry.Failure(exception);
        }
    }

    /// <summary>Opens what was listed as a folder. A link to a folder stays as it is, and what is excluded becomes null.</summary>
    private SourceEntry? Open(SourceEntry entry)
    {
        try
        {
            // What is excluded in either case may vanish, or be unreadable, without harm.
            if (exclusions.Excludes(entry.Relative, isFolder: false))
            {
                return null;
            }

            if (entry.Folder.Handle.StatusOf(entry.Name) is { Kind: not FileKind.Directory })
            {
                return entry;
            }

            if (exclusions.Excludes(entry.Relative, isFolder: true))
            {
                return null;
            }

            FileStatus seen = entry.ReadStatus();
            OpenFolder handle = entry.Folder.Handle.OpenSubfolder(entry.Name);
            _open.Add(handle);
            var folder = new SourceFolder(handle, handle.Status, entry.Shown + '/', entry.Stored + '/', entry.Relative + '/');
            return folder.Status == seen ? new SourceEntry(folder, "") : throw entry.Changed();
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw entry.Failure(exception);
        }
    }
}
