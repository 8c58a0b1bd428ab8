using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

internal enum FileKind
{
    Regular,
    Directory,
    BlockDevice,

    /// <summary>A pipe, socket, terminal or other character device.</summary>
    Stream,

    /// <summary>Only where links are not followed.</summary>
    Link,
}

/// <summary>What a file is, and which one, however its name is spelled. Links are followed.</summary>
/// <remarks>Two are equal if they are of the same file.</remarks>
internal sealed record FileStatus(FileKind Kind, ulong Device, ulong Inode, long? Length = null)
{
    /// <summary>Whether writing to it would change what a reader of an equal one gets.</summary>
    public bool HoldsContent => Kind != FileKind.Stream && Inode != 0;

    /// <summary>Whether it is a regular file that its group or everyone may read. Never on Windows.</summary>
    public bool OthersCanRead => Kind == FileKind.Regular && (Mode & (UnixFileMode.GroupRead | UnixFileMode.OtherRead)) != 0;

    public FileTime Modified { get; init; }

    public FileTime Accessed { get; init; }

    /// <summary>On Unix: when it was last written to, or its links, owner or permissions changed.</summary>
    public FileTime Changed { get; init; }

    /// <summary>When the file was made. It is known only on Linux, and not on every file system there.</summary>
    public FileTime? Created { get; init; }

    /// <summary>Whether its modification time was set to an earlier one, as --update does, and no write has followed.</summary>
    public bool HasStamp => Modified.IsBefore(Created ?? Changed);

    /// <summary>Whether it is a pipe or a socket.</summary>
    public bool IsPipe { get; init; }

    /// <summary>How many names it has.</summary>
    public uint Links { get; init; }

    public UnixFileMode Mode { get; init; }

    /// <summary>The nine permission bits.</summary>
    public UnixFileMode Permissions => Mode & (UnixFileMode)0b111_111_111;

    /// <summary>
    /// The bits for a copy that belongs to another group. All but the owner get only what both this file's group and
    /// the other users have, so that the copy lets nobody new in.
    /// </summary>
    public UnixFileMode PermissionsUnderAnotherGroup
    {
        get
        {
            int mode = (int)Mode, common = mode & (mode >> 3) & 0b111;
            return (UnixFileMode)((mode & 0b111_000_000) | (common << 3) | common);
        }
    }

    public (uint User, uint Group) Owner { get; init; }

    /// <summary>Null if nothing is there.</summary>
    /// <exception cref="IOException">It cannot be told. The message is the bare cause.</exception>
    public static FileStatus? Of(string path) => HostSystem.Current.StatusOf(path);

    /// <summary>The same, but a link is not followed.</summary>
    public static FileStatus? OfEntry(string path) => HostSystem.Current.StatusOfEntry(path);

    public static FileStatus Of(SafeFileHandle handle) => HostSystem.Current.StatusOf(handle);

    /// <summary>Null also where it cannot be told. Opening the file then reports why.</summary>
    public static FileStatus? TryOf(string path, bool followsLink = true)
    {
        try
        {
            return path == Input.Standard ? Of(StandardStreams.Borrow(StandardStreams.Input)) :
                followsLink ? Of(path) : OfEntry(path);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    /// <summary>As far as its size and time tell.</summary>
    public bool HasSameContent(FileStatus earlier) => Length == earlier.Length && Modified == earlier.Modified;

    /// <summary>
    /// The same, but it also notices a writer that has put the modification time back. Adding or removing a name changes
    /// a file's status too, and is harmless to a reader that has the file open.
    /// </summary>
    public bool IsUntouchedSince(FileStatus earlier) =>
        HasSameContent(earlier) && (Changed == earlier.Changed || Links != earlier.Links);

    /// <summary>
    /// A file system's clock moves in ticks, so a second write in the tick of the first leaves the time as it was.
    /// This waits until that tick is over. From then on, every write shows in the file's time.
    /// </summary>
    public void WaitUntilWritesShow()
    {
        // FAT's tick is two seconds. The finer file systems follow the kernel's clock, whose tick is at most 16 ms.
        double tick = Modified.Nanoseconds == 0 && Changed.Nanoseconds == 0 ? 2.02 : 0.02;
        if (Kind == FileKind.Regular && Modified.SecondsAgo is var age && Math.Abs(age) < tick)
        {
            Thread.Sleep(TimeSpan.FromSeconds(tick - age));
        }
    }

    public bool Equals(FileStatus? other) => other is not null && Device == other.Device && Inode == other.Inode;

    public override int GetHashCode() => Inode.GetHashCode();
}
