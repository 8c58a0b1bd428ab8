using System.IO.Enumeration;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// A folder whose entries are reached by their names, from any thread. This class goes by paths. A system that can
/// hold a folder open overrides it, so that no link which is put in a folder's place can lead the reader elsewhere.
/// </summary>
/// <param name="fullPath">Absolute, with no link in it.</param>
internal class OpenFolder(string fullPath) : IDisposable
{
    /// <summary>The folder's own status, with the permissions that <see cref="GetPlainMode"/> describes.</summary>
    public virtual FileStatus Status => StatusOf(".") ?? throw new DirectoryNotFoundException();

    /// <summary>The names in ordinal order. A link to a folder may be among either kind.</summary>
    /// <param name="opened">The folder's status from when it was opened.</param>
    /// <exception cref="DirectoryNotFoundException">The folder has gone, or another has taken its place.</exception>
    public (List<string> Files, List<string> Folders) List(FileStatus opened)
    {
        List<string> files = [], folders = [];
        var everything = new EnumerationOptions { AttributesToSkip = 0, IgnoreInaccessible = false };
        foreach ((string name, bool isFolder) in new FileSystemEnumerable<(string, bool)>(
            fullPath, (ref entry) => (entry.FileName.ToString(), entry.IsDirectory), everything))
        {
            (isFolder ? folders : files).Add(name);
        }

        // The listing went by the path, so it could otherwise hold another folder's names.
        if (FileStatus.OfEntry(fullPath) != opened)
        {
            throw new DirectoryNotFoundException();
        }

        files.Sort(StringComparer.Ordinal);
        folders.Sort(StringComparer.Ordinal);
        return (files, folders);
    }

    /// <summary>Null if nothing is there. A link is not followed.</summary>
    public virtual FileStatus? StatusOf(string name) => FileStatus.OfEntry(PathOf(name));

    public virtual OpenFolder OpenSubfolder(string name) => new(PathOf(name));

    public virtual SafeFileHandle OpenFile(string name) =>
        File.OpenHandle(PathOf(name), share: FileShare.ReadWrite | FileShare.Delete);

    /// <summary>Null if it is no link.</summary>
    public virtual string? ReadLink(string name) => new FileInfo(PathOf(name)).LinkTarget;

    /// <summary>The permission bits that, without an access control list, let in nobody whom the file keeps out.</summary>
    public virtual UnixFileMode GetPlainMode(SafeFileHandle file, FileStatus status) => status.Mode;

    public virtual void Dispose()
    {
    }

    protected string PathOf(string name) => Path.Join(fullPath, name);
}
