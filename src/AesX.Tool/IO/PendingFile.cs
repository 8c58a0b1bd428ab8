using AesX.Tool.Reporting;
using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// A file that gets its name only when it is whole and on the disk. On Linux it has none before, so not even
/// SIGKILL leaves it behind. Elsewhere it has a temporary one, which a failure or a signal removes.
/// </summary>
internal sealed class PendingFile : IDisposable
{
    public const string AlreadyExists = "It exists. Use --force to replace it";

    // Set once a file system or a sandbox has refused to name an unnamed file.
    private static bool s_linksAreRefused;

    private readonly string _path;
    private readonly bool _isPrivate;
    private readonly bool _replaces;
    private readonly FileMetadata? _metadata;

    // Set while the file has a temporary name. A stream closes its handle when it is collected.
    private string? _temporary;
    private FileStream? _named;

    /// <param name="path">Absolute, and not a link.</param>
    /// <param name="name">As messages show it.</param>
    /// <param name="isPrivate">Whether only the owner may read it, until it gets the metadata if there is any.</param>
    /// <param name="replaces">Whether it may take the place of a file that is there by then.</param>
    /// <param name="metadata">What it gets once it is whole.</param>
    public PendingFile(string path, string name, bool isPrivate, bool replaces, FileMetadata? metadata = null)
    {
        (_path, Name, _isPrivate, _replaces, _metadata) = (path, name, isPrivate, replaces, metadata);
        Directory = Path.GetDirectoryName(path)!;

        // Any failure falls back to a named file, which then succeeds or reports the cause.
        Handle = (s_linksAreRefused ? null : HostSystem.Current.TryCreateUnnamedFile(Directory, isPrivate)) ?? CreateNamed();
    }

    public string Name { get; }

    public string Directory { get; }

    public SafeFileHandle Handle { get; private set; }

    /// <summary>What has been written to it.</summary>
    public long Length { get; set; }

    /// <summary>The only file that it may replace, as that file was when it was read. Null if it may replace any.</summary>
    public FileStatus? Predecessor { get; init; }

    /// <summary>Several files may be flushed at once, on any threads.</summary>
    public void Flush()
    {
        _metadata?.ApplyTo(Handle);
        HostSystem.Current.Flush(Handle);
    }

    /// <summary>Only after <see cref="Flush"/>.</summary>
    public void TakeName()
    {
        // A link cannot replace, so that takes a temporary name and a rename.
        if (_temporary is null && (Predecessor is not null || !TryLink(_path)))
        {
            TakeTemporaryName(TryLink);
            if (_temporary is null)
            {
                CopyToNamedFile();
            }
        }

        if (_temporary is not null)
        {
            Handle.Dispose();
            Interruption.End(Rename, DeleteTemporary);
        }
    }

    public void Dispose()
    {
        _named?.Dispose();
        Handle.Dispose();
        if (_temporary is not null)
        {
            Interruption.End(DeleteTemporary, DeleteTemporary);
        }
    }

    private SafeFileHandle CreateNamed()
    {
        TakeTemporaryName(name =>
        {
            _named = HostSystem.Current.CreateFile(name, _isPrivate, _metadata);
            return true;
        });
        return _named!.SafeFileHandle;
    }

    // The input may have been a pipe, so the work cannot simply be done again.
    private void CopyToNamedFile()
    {
        s_linksAreRefused = true;
        using var unnamed = new FileStream(Handle, FileAccess.Read, bufferSize: 0) { Position = 0 };
        Handle = CreateNamed();
        unnamed.CopyTo(_named!);
        Flush();
    }

    // The name does not contain the output's, which may already be as long as a name can be.
    private void TakeTemporaryName(Func<string, bool> tryCreate) => Interruption.Begin(
        () =>
        {
            string name = Path.Join(Directory, $".aesx-{Path.GetRandomFileName()}.tmp");
            _temporary = tryCreate(name) ? name : null;
            return _temporary is not null;
        },
        DeleteTemporary);

    private void DeleteTemporary()
    {
        File.Delete(_temporary!);
        _temporary = null;
    }

    private void Rename()
    {
        if (!_replaces && Path.Exists(_path))
        {
            throw new IOException(AlreadyExists);
        }

        // The exchange itself moves the time of the last status change, so only the first check can look at that time.
        if (Predecessor is not null && !(IsPredecessor(_path) && FileStatus.Of(_path)?.Changed == Predecessor.Changed))
        {
            throw ChangedMeanwhile();
        }

        if (Predecessor is null || !HostSystem.Current.TryExchange(_temporary!, _path))
        {
            File.Move(_temporary!, _path, _replaces);
            _temporary = null;
        }
        else if (IsPredecessor(_temporary!))
        {
            DeleteTemporary();
        }
        else
        {
            // Another program wrote the file just after the check above. Its file goes back, and must never be deleted.
            string theirs = _temporary!;
            _temporary = null;
            File.Move(theirs, _path, overwrite: true);
            throw ChangedMeanwhile();
        }
    }

    private bool IsPredecessor(string path) =>
        FileStatus.Of(path) is { Links: <= 1 } now && now == Predecessor && now.HasSameContent(Predecessor);

    private ToolException ChangedMeanwhile() =>
        ToolException.Io("replace", Name, "Another program changed it meanwhile. Try again when nothing writes to it");

    /// <summary>
    /// False if the name is taken and may be replaced, or if links are refused. A real fault shows again in the copy.
    /// </summary>
    private bool TryLink(string name) =>
        HostSystem.Current.TryLink(Handle, name, out bool isTaken) ||
        (isTaken && !_replaces ? throw new IOException(AlreadyExists) : false);
}
