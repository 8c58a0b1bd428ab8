using System.Formats.Tar;
using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.Archives;

/// <summary>Makes an archive's entries in a <see cref="PendingTree"/>.</summary>
/// <remarks>
/// One rule keeps every write inside the tree: a path leads only through folders that this class has made under exactly
/// those names, and its last part must not exist. The file system judges what exists, so the rule also holds where it
/// ignores case or has short names. Nobody else can enter the tree, so nothing changes between a check and a write.
/// </remarks>
/// <param name="tree">Where the entries go.</param>
/// <param name="keepsSetIds">Whether a program may get the bits that make it run as its owner or group.</param>
internal sealed class TreeBuilder(PendingTree tree, bool keepsSetIds) : IDisposable
{
    private const UnixFileMode SetIds = UnixFileMode.SetUser | UnixFileMode.SetGroup;

    private static readonly char[] ForbiddenInNames = Path.GetInvalidFileNameChars();
    private static readonly int MostUnflushed = (int)Math.Clamp((HostSystem.Current.MostOpenFiles - 128) / 2, 1, 512);

    private readonly Folder _root = new(parent: null, "");
    private readonly Dictionary<(Folder Parent, string Name), Folder> _folders = [];
    private readonly List<(string Name, FileStream File)> _unflushed = [];

    /// <summary>How many files were made without their set-user-ID or set-group-ID bit.</summary>
    public int LostSetIds { get; private set; }

    /// <summary>Makes the selected entries, and gives the tree its name if the archive ends well.</summary>
    public void Extract(ArchiveReader reader, PathSelection selection)
    {
        while (reader.ReadEntry() is { } entry)
        {
            if (!selection.Selects(entry.Name) && !selection.LeadsToSelected(entry))
            {
                continue;
            }

            if (entry.Type == TarEntryType.HardLink && !selection.Includes(entry.Target))
            {
                throw ToolException.Io("extract", ArchiveEntry.Quote(entry.Name),
                    $"It is another name of {ArchiveEntry.Quote(entry.Target)}, which has the data. Give that path too");
            }

            Add(entry, reader);
        }

        selection.RequireAllFound();
        FlushFiles();
        FinishFolders();
        tree.Commit();
    }

    public void Dispose() => _unflushed.ForEach(unflushed => unflushed.File.Dispose());

    private static void Attempt(string name, Action step)
    {
        try
        {
            step();
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException or ArgumentOutOfRangeException)
        {
            throw ToolException.Io("extract", ArchiveEntry.Quote(name), exception);
        }
    }

    private static void RunTogether(int count, Action<int> step)
    {
        if (Array.Find(new DiskSteps(count, step).Finish(), failure => failure is not null) is { } first)
        {
            throw first;
        }
    }

    private void Add(ArchiveEntry entry, ArchiveReader reader)
    {
        // A signal's handler must not remove the tree while an entry is being made in it.
        Attempt(entry.Name, () => Interruption.RunWhole(() => Create(entry)));
        if (entry.Type != TarEntryType.RegularFile)
        {
            return;
        }

        FileStream file = _unflushed[^1].File;
        reader.CopyData(new HandleStream(file.SafeFileHandle, ArchiveEntry.Quote(entry.Name)));
        UnixFileMode mode = keepsSetIds ? entry.Status.Mode : entry.Status.Mode & ~SetIds;
        LostSetIds += mode == entry.Status.Mode ? 0 : 1;
        Attempt(entry.Name, () => HostSystem.Current.Restore(file.SafeFileHandle, entry.Status with { Mode = mode }));
        if (_unflushed.Count == MostUnflushed)
        {
            FlushFiles();
        }
    }

    private void Create(ArchiveEntry entry)
    {
        string[] parts = entry.Name.Split('/', StringSplitOptions.RemoveEmptyEntries);
        if (entry.Type == TarEntryType.Directory)
        {
            MakeFolders(parts, entry).Recorded = entry.Status;
            return;
        }

        string path = ClaimName(MakeFolders(parts.AsSpan(..^1), entry), parts[^1], entry);
        switch (entry.Type)
        {
            case TarEntryType.RegularFile:
                _unflushed.Add((entry.Name, HostSystem.Current.CreateFile(path, isPrivate: true, metadata: null)));
                break;
            case TarEntryType.SymbolicLink:
                HostSystem.Current.CreateSymbolicLink(path, entry.Target);
                HostSystem.Current.Restore(path, entry.Status);
                break;
            case TarEntryType.HardLink:
                HostSystem.Current.CreateHardLink(path, FindLinked(entry));
                break;
            default:
                throw ArchiveReader.Unsupported($"the device or FIFO {ArchiveEntry.Quote(entry.Name)}");
        }
    }

    private Folder MakeFolders(ReadOnlySpan<string> names, ArchiveEntry entry)
    {
        Folder folder = _root;
        foreach (string name in names)
        {
            if (!_folders.TryGetValue((folder, name), out Folder? next))
            {
                HostSystem.Current.CreatePrivateFolder(ClaimName(folder, name, entry));
                _folders[(folder, name)] = next = new Folder(folder, name);
            }

            folder = next;
        }

        return folder;
    }

    /// <summary>The absolute path for a new entry.</summary>
    private string ClaimName(Folder folder, string name, ArchiveEntry entry)
    {
        string path = PathOf(folder, name);
        if (folder == _root)
        {
            tree.AddTopName(name);
        }

        return FileStatus.OfEntry(path) is null
            ? path
            : throw Unsafe(entry, "An earlier entry has taken its name, or is a link or file where it needs a folder");
    }

    private string FindLinked(ArchiveEntry link)
    {
        string[] parts = link.Target.Split('/');
        Folder? folder = _root;
        foreach (string name in parts.AsSpan(..^1))
        {
            folder = folder is null ? null : _folders.GetValueOrDefault((folder, name));
        }

        return folder is not null && PathOf(folder, parts[^1]) is var path && (File.Exists(path) || Paths.IsLink(path))
            ? path
            : throw Unsafe(link, $"It is a hard link to {ArchiveEntry.Quote(link.Target)}, which is no earlier file");
    }

    private static InvalidDataException Unsafe(ArchiveEntry entry, string reason) =>
        new($"The entry {ArchiveEntry.Quote(entry.Name)} is refused. {reason}.");

    // Windows reads "a\b", "a:b", "a." and "NUL" as something other than a name in the folder.
    private string PathOf(Folder folder, string name)
    {
        string path = Path.Join(tree.Root, folder.GetPath(), name);
        return name.IndexOfAny(ForbiddenInNames) < 0 && Path.GetFullPath(path) == path
            ? path
            : throw new IOException("This system does not allow its name");
    }

    private void FlushFiles()
    {
        RunTogether(_unflushed.Count, index =>
            Attempt(_unflushed[index].Name, () => HostSystem.Current.Flush(_unflushed[index].File.SafeFileHandle)));
        Dispose();
        _unflushed.Clear();
    }

    // Making an entry changes its folder's time, and a folder's permissions may shut the way to those below it. So
    // the folders come last, and the deepest first. A folder that existed before is left as it is.
    private void FinishFolders()
    {
        IEnumerable<Folder> made = tree.IsNewFolder ? _folders.Values.Append(_root) : _folders.Values;
        foreach (IGrouping<int, Folder> level in made.GroupBy(folder => folder.Depth).OrderByDescending(level => level.Key))
        {
            foreach (Folder[] group in level.Chunk(MostUnflushed))
            {
                Interruption.RunWhole(() => RunTogether(group.Length, index => Finish(group[index])));
            }
        }
    }

    private void Finish(Folder folder) => Attempt(folder.GetPath(), () =>
    {
        string path = Path.Join(tree.Root, folder.GetPath());
        if (folder.Recorded is null)
        {
            HostSystem.Current.FlushFolder(path);
        }
        else
        {
            HostSystem.Current.Restore(path, folder.Recorded);
        }
    });

    /// <summary>It keeps only its own name, so that memory follows the archive's size however deep its paths are.</summary>
    private sealed class Folder(Folder? parent, string name)
    {
        public int Depth { get; } = parent is null ? 0 : parent.Depth + 1;

        /// <summary>Null if the archive has no entry for the folder. It then stays private.</summary>
        public FileStatus? Recorded { get; set; }

        private Folder? Parent => parent;

        private string Name => name;

        public string GetPath()
        {
            string[] names = new string[Depth];
            for (Folder folder = this; folder.Parent is not null; folder = folder.Parent)
            {
                names[folder.Depth - 1] = folder.Name;
            }

            return string.Join(Path.DirectorySeparatorChar, names);
        }
    }
}
