using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.Planning;

/// <summary>The tree below <c>--output-dir</c>. Folders are made when they are needed, and go again if they stay empty.</summary>
internal sealed class OutputFolder : IDisposable
{
    private readonly FileSelection _files;
    private readonly bool _ownerOnly, _followsLinks;
    private readonly HashSet<string> _prepared = new(StringComparer.Ordinal);
    private readonly ILookup<string, SelectedFolder> _sources;
    private readonly List<string> _made = [];
    private readonly HashSet<string> _kept = new(StringComparer.Ordinal);

    /// <param name="root">As the user gave it. It may be a link. It need not exist, but its parent must.</param>
    /// <param name="files">The inputs.</param>
    /// <param name="ownerOnly">Whether new folders are for the owner alone.</param>
    /// <param name="followsLinks">Whether a folder below the root may be a link.</param>
    public OutputFolder(string root, FileSelection files, bool ownerOnly, bool followsLinks)
    {
        (Root, _files, _ownerOnly, _followsLinks) = (root, files, ownerOnly, followsLinks);
        _sources = files.Folders.ToLookup(folder => folder.Path, StringComparer.Ordinal);
        try
        {
            string real = ResolveFolder(root);
            if (FileStatus.Of(Path.GetDirectoryName(real) ?? real) is null)
            {
                throw new IOException("The folder that should hold it is missing. Is its disk mounted? If so, make that folder");
            }

            if (files.NamedFolders.Find(folder => Contains(ResolveFolder(folder.Path), real)) is { } around)
            {
                throw ToolException.Usage(
                    $"--output-dir {Messages.Quote(root)} lies inside the input {Messages.Quote(around.Path)}. " +
                    "Choose one outside it.");
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("write into", Messages.Quote(root), exception);
        }
    }

    public string Root { get; }

    /// <summary>Makes a folder, which is given by its path below the root.</summary>
    public void Prepare(string folder)
    {
        if (_prepared.Contains(folder))
        {
            return;
        }

        string path = Path.Join(Root, folder);
        if (folder.Length > 0)
        {
            Prepare(Path.GetDirectoryName(folder) ?? "");
            if (!_followsLinks && Paths.IsLink(path))
            {
                throw ToolException.Io("write into", Messages.Quote(path), "It is a link, which -r leaves alone");
            }
        }

        if (FileStatus.TryOf(path) is null)
        {
            _made.Add(path);
        }

        Output.CreateFolder(path, _ownerOnly);
        Narrow(folder);
        _prepared.Add(folder);
    }

    /// <summary>Call it only after a run with no failure, so that a wrong secret leaves nothing new.</summary>
    public void Finish()
    {
        foreach (SelectedFolder folder in _files.Folders)
        {
            // Preparing a folder that is there already brings its permissions up to date.
            string path = Path.Join(Root, folder.Path);
            if (folder.IsEmpty || (!_prepared.Contains(folder.Path) && FileStatus.TryOf(path)?.Kind == FileKind.Directory))
            {
                Prepare(folder.Path);
                _kept.Add(path);
            }
        }
    }

    /// <summary>Removes the new folders into which nothing was written, the deepest first.</summary>
    public void Dispose()
    {
        for (int index = _made.Count - 1; index >= 0; index--)
        {
            try
            {
                string path = Paths.Resolve(Path.TrimEndingDirectorySeparator(_made[index]));
                if (!_kept.Contains(_made[index]) && !Directory.EnumerateFileSystemEntries(path).Any())
                {
                    Directory.Delete(path);
                }
            }
            catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
            {
                // An empty folder does no harm, and the failure that left it empty has been reported.
            }
        }
    }

    private static bool Contains(string folder, string path) =>
        Path.GetRelativePath(folder, path) is var relative && !Path.IsPathRooted(relative) &&
        relative.Split(Path.DirectorySeparatorChar)[0] != "..";

    /// <summary>The absolute path with no link in it, also where its end does not exist yet.</summary>
    private static string ResolveFolder(string path) => FileStatus.Of(path.Length == 0 ? "." : path)?.Kind switch
    {
        FileKind.Directory => Path.GetDirectoryName(Paths.Resolve(Path.Join(path, "any")))!,
        null when Path.GetFileName(path) != ".." && Path.GetDirectoryName(path) is { } parent =>
            Path.Join(ResolveFolder(parent), Path.GetFileName(path)),
        null => throw new IOException("No such file or directory"),
        _ => throw new IOException("Not a directory"),
    };

    /// <summary>Takes from a folder of encrypted files the permissions that its source lacks, since it shows the same names.</summary>
    private void Narrow(string folder)
    {
        const UnixFileMode Owners = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;
        string path = Path.Join(Root, folder);
        try
        {
            if (_ownerOnly || FileStatus.Of(path) is not { } copy)
            {
                return;
            }

            UnixFileMode allowed = copy.Permissions;
            foreach ((_, FileStatus source, _) in _sources[folder])
            {
                allowed &= Owners |
                    (source.Owner.Group == copy.Owner.Group ? source.Permissions : source.PermissionsUnderAnotherGroup);
            }

            // A folder that also serves something else, such as /tmp, stays as it is.
            if (allowed != copy.Permissions && !copy.Mode.HasFlag(UnixFileMode.StickyBit) &&
                Array.TrueForAll(FolderWalk.ListNames(path), name => BelongsToMirror(folder, name)))
            {
                HostSystem.Current.SetFolderMode(path, (copy.Mode & ~copy.Permissions) | allowed);
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("set the permissions of", Messages.Quote(path), exception);
        }
    }

    private bool BelongsToMirror(string folder, string name) =>
        FileSelection.IsEncryptedName(name) || name is RecipientRecord.FileName or "lost+found" ||
        _sources.Contains(Path.Join(folder, name)) || HoldsOnlyOrphans(Path.Join(folder, name));

    private bool HoldsOnlyOrphans(string folder) =>
        FileStatus.OfEntry(Path.Join(Root, folder))?.Kind == FileKind.Directory &&
        FolderWalk.ListNames(Path.Join(Root, folder)) is [_, ..] names &&
        Array.TrueForAll(names, name => BelongsToMirror(folder, name));
}
