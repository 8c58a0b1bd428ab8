using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>Makes what has been written survive a power cut.</summary>
internal static class Disk
{
    /// <summary>A network or thin disk may report only now that it is full, and on Unix .NET's flush can lose that error.</summary>
    public static void Flush(SafeFileHandle file)
    {
        while (!OperatingSystem.IsWindows() && Libc.Sync(Libc.Number(file)) != 0)
        {
            if (Libc.IsUnsupported(Libc.LastError))
            {
                // Some FUSE and network file systems cannot flush at all. That is no reason to throw the work away.
                return;
            }

            if (Libc.LastError != Libc.Interrupted)
            {
                throw Libc.Failure();
            }
        }

        if (!OperatingSystem.IsLinux())
        {
            RandomAccess.FlushToDisk(file);
        }
    }

    /// <summary>The user may delete the input next, so a new name should last too. Not every directory allows it.</summary>
    public static void FlushDirectory(string path)
    {
        if (!OperatingSystem.IsWindows() && Libc.Open(path, flags: 0, mode: 0) is >= 0 and int descriptor)
        {
            using var directory = new SafeFileHandle(descriptor, ownsHandle: true);
            _ = Libc.Sync(descriptor);
        }
    }
}
