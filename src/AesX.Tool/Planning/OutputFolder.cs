using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>The tree below <c>--output-dir</c>. Folders are made when they are needed, and go again if they stay empty.</summary>
internal sealed class OutputFolder : IDisposable
{
    private readonly FileSelection _files;
    private readonly bool _ownerOnly, _followsLinks;
    private readonly HashSet<string> _prepared = new(StringComparer.Ordinal);
    private readonly List<string> _made = [];
    private readonly HashSet<string> _kept = new(StringComparer.Ordinal);

    /// <param name="root">As the user gave it. It may be a link, and need not exist.</param>
    /// <param name="files">The inputs.</param>
    /// <param name="ownerOnly">Whether new folders are for the owner alone.</param>
    /// <param name="followsLinks">Whether a folder below the root may be a link.</param>
    public OutputFolder(string root, FileSelection files, bool ownerOnly, bool followsLinks)
    {
        (Root, _files, _ownerOnly, _followsLinks) = (root, files, ownerOnly, followsLinks);
        try
        {
            string real = ResolveFolder(root);
            if (files.NamedFolders.Find(folder => Contains(ResolveFolder(folder), real)) is { } around)
            {
                throw ToolException.Usage(
                    $"--output-dir {Messages.Quote(root)} lies inside the input {Messages.Quote(around)}. Choose one outside it.");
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

        Make(path);
        _prepared.Add(folder);
    }

    /// <summary>Call it only after a run with no failure, so that a wrong secret leaves nothing new.</summary>
    public void MirrorEmptyFolders()
    {
        foreach (string folder in _files.EmptyFolders)
        {
            Prepare(folder);
            _kept.Add(Path.Join(Root, folder));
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

    private void Make(string path)
    {
        int first = _made.Count;
        for (string? missing = path; missing?.Length > 0 && FileStatus.TryOf(missing) is null;)
        {
            _made.Insert(first, missing);
            missing = Path.GetDirectoryName(Path.TrimEndingDirectorySeparator(missing));
        }

        Output.CreateFolder(path, _ownerOnly);
    }
}
