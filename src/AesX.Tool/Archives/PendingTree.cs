using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.Archives;

/// <summary>
/// A private temporary folder beside the place of an extracted tree. Its entries get their names there only when all
/// is on the disk, and a failure or a signal removes it.
/// </summary>
internal sealed class PendingTree : IDisposable
{
    private const UnixFileMode OwnersAccess = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;

    private readonly string _shown, _destination, _parent;
    private readonly bool _isFromAnyone, _holdsOthers;
    private readonly HashSet<string> _topNames = [];

    /// <param name="destination">The folder to extract into. If it is missing, the temporary folder becomes it.</param>
    /// <param name="isFromAnyone">Whether the archive is under public keys, so that anyone may have written it.</param>
    public PendingTree(string destination, bool isFromAnyone)
    {
        (_shown, _isFromAnyone) = (destination, isFromAnyone);
        try
        {
            FileKind? kind = FileStatus.Of(destination)?.Kind;
            IsNewFolder = kind is null;
            _destination = kind switch
            {
                null => Paths.Resolve(destination.TrimEnd('/', Path.DirectorySeparatorChar)),
                FileKind.Directory => Paths.Resolve(destination + '/'),
                _ => throw new IOException("Not a directory"),
            };
            _parent = IsNewFolder ? Path.GetDirectoryName(_destination)! : _destination;
            _holdsOthers = !IsNewFolder && Directory.EnumerateFileSystemEntries(_destination).Any();
            Root = Path.Join(_parent, $".aesx-{Path.GetRandomFileName()}.tmp");
            Interruption.Begin(Create, Remove);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("extract into", Messages.Quote(destination), exception);
        }
    }

    /// <summary>The temporary folder's absolute path.</summary>
    public string Root { get; }

    public bool IsNewFolder { get; }

    /// <summary>Notes an entry directly in <see cref="Root"/>, and fails early if it may not get its place.</summary>
    /// <remarks>
    /// A folder that holds other things gets one entry, so that nothing is merged into it. A stranger's archive may not add
    /// a hidden one, which could be the .bash_profile of a home folder.
    /// </remarks>
    public void AddTopName(string name)
    {
        string? problem =
            IsNewFolder || !_topNames.Add(name) ? null :
            FileStatus.OfEntry(Path.Join(_destination, name)) is not null ? "It exists, and nothing is merged or replaced" :
            _holdsOthers && _topNames.Count > 1 ? "The archive has several entries at its top, which need an empty folder" :
            _holdsOthers && _isFromAnyone && name.StartsWith('.') ? "It is hidden, and anyone can write to a public key" : null;
        if (problem is not null)
        {
            throw ToolException.Io("extract", ArchiveEntry.Quote(_shown == "." ? name : Path.Join(_shown, name)),
                $"{problem}. Name a new folder with --output-dir");
        }
    }

    /// <summary>Call it when everything in the tree has been flushed.</summary>
    public void Commit()
    {
        try
        {
            Interruption.End(
                IsNewFolder ? () => HostSystem.Current.MoveWithoutReplacing(Root, _destination) : MoveTopNames, Remove);
            HostSystem.Current.FlushFolder(_parent);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("extract into", Messages.Quote(_shown), exception);
        }
    }

    public void Dispose() => Interruption.End(Remove, Remove);

    // Moving a folder to another parent writes to it, so a read-only one is opened for that moment.
    private static void Move(string from, string to)
    {
        FileStatus? status = FileStatus.OfEntry(from);
        bool isReadOnly = status?.Kind == FileKind.Directory && !status.Mode.HasFlag(UnixFileMode.UserWrite) &&
            !Environment.IsPrivilegedProcess;
        if (isReadOnly)
        {
            HostSystem.Current.SetMode(from, status!.Mode | UnixFileMode.UserWrite);
        }

        HostSystem.Current.MoveWithoutReplacing(from, to);
        if (isReadOnly)
        {
            HostSystem.Current.SetMode(to, status!.Mode);
        }
    }

    private bool Create()
    {
        HostSystem.Current.CreatePrivateFolder(Root);
        return true;
    }

    // No system moves several entries at once, so a failure takes back those that have moved.
    private void MoveTopNames()
    {
        List<string> moved = [];
        try
        {
            foreach (string name in _topNames)
            {
                Move(Path.Join(Root, name), Path.Join(_destination, name));
                moved.Add(name);
            }
        }
        catch
        {
            moved.ForEach(name => Move(Path.Join(_destination, name), Path.Join(Root, name)));
            throw;
        }

        Directory.Delete(Root);
    }

    private void Remove()
    {
        if (!Directory.Exists(Root))
        {
            return;
        }

        // Folders may have got their recorded permissions already. Neither this nor the deleting follows a link.
        var foldersOnly = new EnumerationOptions { AttributesToSkip = FileAttributes.ReparsePoint };
        for (Stack<string> folders = new([Root]); folders.TryPop(out string? folder);)
        {
            _ = DiskSteps.Attempt(() => HostSystem.Current.SetMode(folder, OwnersAccess));
            Array.ForEach(Directory.GetDirectories(folder, "*", foldersOnly), folders.Push);
        }

        Directory.Delete(Root, recursive: true);
    }
}
