using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Text;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

/// <summary>Reaches the entries through the folder's descriptor, which also spares the kernel a walk for each path.</summary>
[SupportedOSPlatform("linux")]
internal sealed class LinuxFolder : OpenFolder
{
    private const int NonBlocking = 0x800, CloseOnExec = 0x80000, LongestLink = 4096;

    private readonly SafeFileHandle _handle;

    /// <param name="fullPath">The folder's absolute path.</param>
    /// <param name="parent">The descriptor of the folder in which <paramref name="name"/> is looked up.</param>
    /// <param name="name">The folder's name there.</param>
    public LinuxFolder(string fullPath, int parent, string name)
        : base(fullPath) => _handle = Open(parent, name);

    public override FileStatus Status
    {
        get
        {
            FileStatus status = FileStatus.Of(_handle);
            return status with { Mode = GetPlainMode(_handle, status) };
        }
    }

    /// <summary>O_NOFOLLOW and O_LARGEFILE. Arm and x86 swap their numbers, and POWER needs only the first.</summary>
    private static int NoFollowAndLarge => RuntimeInformation.ProcessArchitecture == Architecture.Ppc64le ? 0x8000 : 0x28000;

    public override FileStatus? StatusOf(string name) => LinuxSystem.StatusOfEntry(Libc.Number(_handle), name);

    public override OpenFolder OpenSubfolder(string name) => new LinuxFolder(PathOf(name), Libc.Number(_handle), name);

    public override SafeFileHandle OpenFile(string name) => Open(Libc.Number(_handle), name);

    public override string? ReadLink(string name)
    {
        Span<byte> target = stackalloc byte[LongestLink];
        nint length = Libc.ReadLink(Libc.Number(_handle), name, target, target.Length);
        return length < 0 ? null : Encoding.UTF8.GetString(target[..(int)length]);
    }

    public override UnixFileMode GetPlainMode(SafeFileHandle file, FileStatus status) =>
        AccessList.Flatten(file, status.Mode) |
        (status.Mode & (UnixFileMode.SetUser | UnixFileMode.SetGroup | UnixFileMode.StickyBit));

    public override void Dispose()
    {
        _handle.Dispose();
        base.Dispose();
    }

    // It does not wait, in case a FIFO has taken the entry's place. The caller compares what it got with what it saw.
    private static SafeFileHandle Open(int folder, string name) =>
        Libc.Own(Libc.OpenAt(folder, name, NoFollowAndLarge | NonBlocking | CloseOnExec)) ?? throw Libc.Failure();
}
