using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// Makes runs that edit a file take turns, so that none loses another's change. The lock is on the folder, because each
/// edit replaces the file. Where there is none to be had, the check just before a replacement is all that remains.
/// </summary>
internal static class FolderLock
{
    /// <summary>Waits for the lock, which lasts until the handle is disposed.</summary>
    public static SafeFileHandle? Take(string file) => FileStatus.TryOf(file) is null ? null : TakeForNew(file);

    /// <summary>The same for a file that may not exist yet, in a folder that does.</summary>
    public static SafeFileHandle? TakeForNew(string file) =>
        HostSystem.Current.LockFolder(Path.GetDirectoryName(Paths.FollowLinks(file))!);
}
