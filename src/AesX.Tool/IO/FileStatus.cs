using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

internal enum FileKind
{
    Regular,
    Directory,
    BlockDevice,

    /// <summary>A pipe, socket, terminal or other character device.</summary>
    Stream,
}

/// <summary>What a file is, and which one, however its name is spelled. Links are followed.</summary>
internal sealed record FileStatus(FileKind Kind, ulong Device, ulong Inode)
{
    private const int StatusSize = 256;
    private const int EmptyPath = 0x1000;
    private const uint TypeAndInode = 0x101;

    /// <summary>Whether writing to one would change the other.</summary>
    public bool SharesContentWith(FileStatus? other) =>
        Kind != FileKind.Stream && other is not null && Inode != 0 && Device == other.Device && Inode == other.Inode;

    /// <summary>Null if nothing is there.</summary>
    /// <exception cref="IOException">It cannot be told. The message is the bare cause.</exception>
    public static FileStatus? Of(string path)
    {
        if (OperatingSystem.IsWindows())
        {
            return OfWindowsPath(path);
        }

        Span<byte> status = stackalloc byte[StatusSize];
        int result = OperatingSystem.IsLinux() ? Libc.LinuxStatus(Libc.CurrentDirectory, path, 0, TypeAndInode, status)
            : IsIntel ? Libc.IntelMacStatus(path, status) : Libc.MacStatus(path, status);
        return result != 0 && Libc.LastError == Libc.NoEntry ? null : Parse(result, status);
    }

    public static FileStatus Of(SafeFileHandle handle)
    {
        if (OperatingSystem.IsWindows())
        {
            return OfWindowsHandle(handle);
        }

        Span<byte> status = stackalloc byte[StatusSize];
        int descriptor = Libc.Number(handle);
        int result = OperatingSystem.IsLinux() ? Libc.LinuxStatus(descriptor, "", EmptyPath, TypeAndInode, status)
            : IsIntel ? Libc.IntelMacStatus(descriptor, status) : Libc.MacStatus(descriptor, status);
        return Parse(result, status);
    }

    private static bool IsIntel => RuntimeInformation.ProcessArchitecture == Architecture.X64;

    // Linux's struct statx and macOS's 64-bit struct stat are each the same on every processor.
    private static FileStatus Parse(int result, ReadOnlySpan<byte> status)
    {
        if (result != 0)
        {
            throw new IOException(Libc.Describe(Libc.LastError));
        }

        bool linux = OperatingSystem.IsLinux();
        FileKind kind = (BitConverter.ToUInt16(status[(linux ? 28 : 4)..]) >> 12) switch
        {
            8 => FileKind.Regular,
            4 => FileKind.Directory,
            6 => FileKind.BlockDevice,
            _ => FileKind.Stream,
        };
        return new(kind, linux ? BitConverter.ToUInt64(status[136..]) : BitConverter.ToUInt32(status), BitConverter.ToUInt64(status[(linux ? 32 : 8)..]));
    }

    private static FileStatus? OfWindowsPath(string path)
    {
        if (Path.GetFullPath(path).StartsWith(@"\\.\", StringComparison.Ordinal))
        {
            return new(FileKind.Stream, 0, 0);
        }

        if (!File.Exists(path))
        {
            return Directory.Exists(path) ? new(FileKind.Directory, 0, 0) : null;
        }

        using SafeFileHandle handle = File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);
        return OfWindowsHandle(handle);
    }

    private static FileStatus OfWindowsHandle(SafeFileHandle handle)
    {
        Span<uint> information = stackalloc uint[13];
        return Kernel32.GetFileType(handle) == Kernel32.DiskFile && Kernel32.GetFileInformationByHandle(handle, information) != 0
            ? new(FileKind.Regular, information[7], ((ulong)information[11] << 32) | information[12])
            : new(FileKind.Stream, 0, 0);
    }
}
