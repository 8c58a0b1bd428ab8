using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

[UnsupportedOSPlatform("windows")]
internal sealed class MacSystem : UnixSystem
{
    public override int LocalModesAt => 24;

    public override int WholeLinesMode => 0x100;

    protected override int OpenFilesResource => 8;

    protected override int WouldBlock => 35;

    protected override int AppendFlag => 8;

    private static bool IsIntel => RuntimeInformation.ProcessArchitecture == Architecture.X64;

    public override bool IsUnsupported(int error) => error is 22 or 78 or 45 or 102;

    public override FileStatus? StatusOf(string path)
    {
        Span<byte> status = stackalloc byte[StatusSize];
        int result = IsIntel ? Libc.IntelMacStatus(path, status) : Libc.MacStatus(path, status);
        return result == 0 ? Parse(status) : NothingOrThrow();
    }

    public override FileStatus? StatusOfEntry(string path)
    {
        Span<byte> status = stackalloc byte[StatusSize];
        int result = IsIntel ? Libc.IntelMacStatusOfEntry(path, status) : Libc.MacStatusOfEntry(path, status);
        return result == 0 ? Parse(status) : NothingOrThrow();
    }

    public override FileStatus StatusOf(SafeFileHandle file)
    {
        Span<byte> status = stackalloc byte[StatusSize];
        int result = IsIntel ? Libc.IntelMacStatus(Libc.Number(file), status) : Libc.MacStatus(Libc.Number(file), status);
        return result == 0 ? Parse(status) : throw Libc.Failure();
    }

    // Here an inherited list lets people in whatever the permission bits say, so a private file must lose it at once.
    public override FileStream CreateFile(string path, bool isPrivate, FileMetadata? metadata)
    {
        FileStream file = base.CreateFile(path, isPrivate, metadata);
        if (isPrivate)
        {
            RemoveInheritedAccess(file.SafeFileHandle);
        }

        return file;
    }

    public override void CreatePrivateFolder(string path)
    {
        base.CreatePrivateFolder(path);
        using SafeFileHandle folder = TryOpenFolder(path) ?? throw Libc.Failure();
        RemoveInheritedAccess(folder);
    }

    public override void RemoveInheritedAccess(SafeFileHandle file)
    {
        // The file is ours, so this fails only on a file system that has no such lists.
        nint empty = Libc.MacCreateAccessList(entries: 0);
        _ = Libc.MacSetAccessList(Libc.Number(file), empty);
        _ = Libc.MacFreeAccessList(empty);
    }

    public override bool TryExchange(string first, string second)
    {
        const uint Swap = 2;
        return Libc.MacRename(first, second, Swap) == 0;
    }

    // Here fsync stops at the drive's cache, which .NET's flush then empties.
    public override void Flush(SafeFileHandle file)
    {
        if (Sync(file))
        {
            base.Flush(file);
        }
    }

    // The 64-bit struct stat is the same on every processor.
    private static FileStatus Parse(ReadOnlySpan<byte> status)
    {
        int mode = BitConverter.ToUInt16(status[4..]);
        return new(
            KindOf(mode),
            Device: BitConverter.ToUInt32(status),
            Inode: BitConverter.ToUInt64(status[8..]),
            Length: KindOf(mode) == FileKind.Regular ? BitConverter.ToInt64(status[96..]) : null)
        {
            Accessed = FileTime.FromUnix(status[32..]),
            Modified = FileTime.FromUnix(status[48..]),
            Changed = FileTime.FromUnix(status[64..]),
            IsPipe = IsPipe(mode),
            Links = BitConverter.ToUInt16(status[6..]),
            Mode = (UnixFileMode)(mode & 0xFFF),
            Owner = (BitConverter.ToUInt32(status[16..]), BitConverter.ToUInt32(status[20..])),
        };
    }
}
