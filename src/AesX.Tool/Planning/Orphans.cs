using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

internal enum OrphanPolicy
{
    Fail,
    Keep,
    Delete,
}

/// <summary>A file whose input has gone, and the named folder below which it lies.</summary>
internal sealed record Orphan(string Root, string Path, FileStatus Status);

/// <summary>
/// The outputs whose inputs have gone. A restore would bring them back, and an old log beside a database can ruin it.
/// But each may also be the last copy of a file that was deleted by mistake, so the user must say what is meant.
/// </summary>
internal sealed class Orphans
{
    private const int MostNamed = 3;

    private readonly FileSelection _inputs;
    private readonly bool _areEncrypted;

    // The paths of the run's outputs, and of the folders that its inputs have.
    private readonly HashSet<string> _outputs, _folders = new(StringComparer.Ordinal);
    private readonly List<Orphan> _files = [];

    // Folders that hold nothing but orphans, each after the folders in it.
    private readonly List<string> _emptied = [];

    /// <param name="inputs">What the run read.</param>
    /// <param name="outputs">The paths of all its outputs, the skipped ones included.</param>
    /// <param name="mirror">The folder after --output-dir. Null if the outputs lie beside their inputs.</param>
    /// <param name="areEncrypted">Whether the outputs are .aesx files.</param>
    public Orphans(FileSelection inputs, IEnumerable<string> outputs, string? mirror, bool areEncrypted)
    {
        (_inputs, _areEncrypted, _outputs) = (inputs, areEncrypted, new(outputs, StringComparer.Ordinal));
        _folders.UnionWith(inputs.Folders.Select(folder => folder.Path));
        foreach (string root in mirror is null ? inputs.NamedFolders.Select(folder => folder.Path) : [mirror])
        {
            Search(root, folder: "", isMirror: mirror is not null, isExcluded: false);
        }

        // An output may be listed under another spelling than the run gave it: where the file system ignores case, or
        // where the user named a folder twice. Only its identity is certain.
        if (_files.Count > 0)
        {
            var spellings = new HashSet<string>(_outputs, StringComparer.OrdinalIgnoreCase);
            HashSet<FileStatus?> identities = [.. _outputs.Select(path => FileStatus.TryOf(path))];
            _files.RemoveAll(file => file.Status.HoldsContent ? identities.Contains(file.Status) : spellings.Contains(file.Path));
        }
    }

    public IReadOnlyList<Orphan> Files => _files;

    public void Fail()
    {
        string[] all = [.. _files.Select(file => file.Path).Order(StringComparer.Ordinal), .. _emptied];
        if (all.Length > 0)
        {
            throw new ToolException(ExitCode.Failure,
                $"{(all.Length == 1 ? "1 output has" : $"{all.Length} outputs have")} no input any more: " +
                $"{string.Join(", ", all.Take(MostNamed).Select(Messages.Quote))}{(all.Length > MostNamed ? " and others" : "")}. " +
                "A restore would bring such an orphan back, but it may also be the only copy. " +
                "Add --orphans keep or --orphans delete.");
        }
    }

    /// <param name="isForeign">Tells whether a file may have come from somewhere else than an earlier run of this job.</param>
    public void Delete(Predicate<Orphan> isForeign)
    {
        if (_files.Count + _emptied.Count == 0)
        {
            return;
        }

        if (_inputs.NamedFolders.Find(folder => !folder.HasInputs) is { } empty)
        {
            throw Refusal($"{Messages.Quote(empty.Path)} has no input. Is its disk mounted?");
        }

        if (_files.Find(isForeign)?.Path is { } foreign)
        {
            string doubt = _areEncrypted
                ? "is not known to be under this secret, so it may belong to another job"
                : "was not written by --update, or has been edited since";
            throw Refusal($"{Messages.Quote(foreign)} {doubt}. Move it away, or add --force to delete it too.");
        }

        _files.ForEach(file => Remove(file.Path, File.Delete));
        _emptied.ForEach(folder => Remove(folder, RemoveIfEmpty));
        Messages.Note($"{_files.Count} deleted");
    }

    private static ToolException Refusal(string reason) => new(ExitCode.Failure, $"No orphan was deleted, because {reason}");

    // A folder that looked like an orphan may hold an output under another spelling.
    private static void RemoveIfEmpty(string folder)
    {
        if (FolderWalk.ListNames(folder).Length == 0)
        {
            Directory.Delete(folder);
        }
    }

    private static void Remove(string path, Action<string> remove)
    {
        try
        {
            remove(Paths.MayBeMangled(path) && FileStatus.OfEntry(path) is null
                ? throw new IOException(Input.MangledName)
                : Paths.Resolve(path));
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("delete", Messages.Quote(path), exception);
        }
    }

    /// <summary>Returns whether the folder holds nothing but orphans.</summary>
    private bool Search(string root, string folder, bool isMirror, bool isExcluded)
    {
        bool holdsOnlyOrphans = true;
        string directory = Path.Join(root, folder);
        foreach (string name in List(directory))
        {
            string path = Path.Join(directory, name);
            holdsOnlyOrphans &= !_outputs.Contains(path) && FileStatus.TryOf(path, followsLink: false) is { } status &&
                Visit(root, Path.Join(folder, name), status, isMirror, isExcluded);
        }

        return holdsOnlyOrphans;
    }

    /// <summary>Takes an entry that is no output of the run, and returns whether it is an orphan.</summary>
    private bool Visit(string root, string below, FileStatus status, bool isMirror, bool isExcluded)
    {
        string path = Path.Join(root, below);
        isExcluded = isExcluded || _inputs.Walk!.Excludes(below, status.Kind);

        // In a mirror, the copy of a file that is now excluded is as stale as the copy of a deleted file.
        // But an excluded folder that the source lacks is no copy at all. A sync program may keep old versions there.
        bool isProtected = isExcluded && (!(isMirror && _areEncrypted) || (status.Kind == FileKind.Directory &&
            _inputs.NamedFolders.TrueForAll(named => FileStatus.TryOf(Path.Join(named.Path, below)) is null)));
        if (isProtected || (status.HoldsContent && _inputs.Inputs.Contains(status)) || below == "lost+found")
        {
            return false;
        }

        if (status.Kind == FileKind.Regular && (!_areEncrypted || FileSelection.IsEncryptedName(path)))
        {
            _files.Add(new Orphan(root, path, status));
            return true;
        }

        // The inputs' own folder may lie inside the mirror.
        bool isOrphan = status.Kind == FileKind.Directory &&
            !(isMirror && _inputs.NamedFolders.Exists(named => status.HoldsContent && FileStatus.TryOf(named.Path) == status)) &&
            Search(root, below, isMirror, isExcluded) && isMirror && !isExcluded && !_folders.Contains(below);
        if (isOrphan)
        {
            _emptied.Add(path);
        }

        return isOrphan;
    }

    private static string[] List(string folder)
    {
        try
        {
            return FolderWalk.ListNames(folder);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("look for orphans in", Messages.Quote(folder), exception);
        }
    }
}
