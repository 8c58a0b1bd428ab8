using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

/// <summary>The Unix calls that .NET does not offer, or whose errors it hides.</summary>
internal static unsafe partial class Libc
{
    public const int NotPermitted = 1, NoEntry = 2, Interrupted = 4, AlreadyExists = 17, BrokenPipe = 32;
    public const int GetFlags = 1, GetOpenFlags = 3, ReadWrite = 2;

    private const string Library = "libc";

    public static int LastError => Marshal.GetLastPInvokeError();

    /// <summary>The last call's error, with the bare cause as its message.</summary>
    public static IOException Failure() => new(Marshal.GetLastPInvokeErrorMessage());

    public static IOException Failure(string effect) => new($"{effect}: {Marshal.GetLastPInvokeErrorMessage()}");

    /// <summary>Takes over what <see cref="Open"/> returned, unless that failed.</summary>
    public static SafeFileHandle? Own(int descriptor) => descriptor < 0 ? null : new(descriptor, ownsHandle: true);

    /// <summary>The caller keeps the handle open for as long as it uses the number.</summary>
    public static int Number(SafeFileHandle handle) => (int)handle.DangerousGetHandle();

    [LibraryImport(Library, EntryPoint = "read", SetLastError = true)]
    public static partial nint Read(int descriptor, Span<byte> buffer, nint count);

    [LibraryImport(Library, EntryPoint = "write", SetLastError = true)]
    public static partial nint Write(int descriptor, ReadOnlySpan<byte> buffer, nint count);

    [LibraryImport(Library, EntryPoint = "flock", SetLastError = true)]
    public static partial int Lock(int descriptor, int operation);

    [LibraryImport(Library, EntryPoint = "poll")]
    public static partial int Poll(ref PollRequest request, nuint count, int timeout);

    [LibraryImport(Library, EntryPoint = "isatty")]
    public static partial int IsTerminal(int descriptor);

    [LibraryImport(Library, EntryPoint = "tcdrain")]
    public static partial int Drain(int descriptor);

    [LibraryImport(Library, EntryPoint = "tcgetattr")]
    public static partial int GetTerminalMode(int descriptor, Span<byte> mode);

    [LibraryImport(Library, EntryPoint = "tcsetattr")]
    public static partial int SetTerminalMode(int descriptor, int when, ReadOnlySpan<byte> mode);

    /// <summary>The result is a variadic argument, which only Linux passes like any other.</summary>
    [LibraryImport(Library, EntryPoint = "ioctl")]
    public static partial int QueryDevice(int descriptor, nuint request, Span<ushort> result);

    [LibraryImport(Library, EntryPoint = "sched_getaffinity")]
    public static partial int GetAffinity(int thread, nint size, Span<byte> processors);

    [LibraryImport(Library, EntryPoint = "sched_setaffinity")]
    public static partial int SetAffinity(int thread, nint size, ReadOnlySpan<byte> processors);

    /// <summary>Only for commands that take no argument.</summary>
    [LibraryImport(Library, EntryPoint = "fcntl")]
    public static partial int Control(int descriptor, int command);

    [LibraryImport(Library, EntryPoint = "fsync", SetLastError = true)]
    public static partial int Sync(int descriptor);

    /// <summary>The mode is a variadic argument, which only Linux passes like any other.</summary>
    [LibraryImport(Library, EntryPoint = "open", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int Open(string path, int flags, int mode);

    [LibraryImport(Library, EntryPoint = "linkat", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int Link(int fromDirectory, string from, int toDirectory, string to, int flags);

    [LibraryImport(Library, EntryPoint = "renameat2", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int LinuxRename(int fromDirectory, string from, int toDirectory, string to, uint flags);

    [LibraryImport(Library, EntryPoint = "renamex_np", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int MacRename(string from, string to, uint flags);

    [LibraryImport(Library, EntryPoint = "acl_init")]
    public static partial nint MacCreateAccessList(int entries);

    [LibraryImport(Library, EntryPoint = "acl_set_fd")]
    public static partial int MacSetAccessList(int descriptor, nint list);

    [LibraryImport(Library, EntryPoint = "acl_free")]
    public static partial int MacFreeAccessList(nint list);

    /// <summary>Only for a file that exists, because the mode of a new one is a variadic argument.</summary>
    [LibraryImport(Library, EntryPoint = "openat", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int OpenAt(int directory, string path, int flags);

    [LibraryImport(Library, EntryPoint = "readlinkat", StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint ReadLink(int directory, string path, Span<byte> target, nint size);

    [LibraryImport(Library, EntryPoint = "lchown", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int SetOwnerOfLink(string path, uint user, uint group);

    [LibraryImport(Library, EntryPoint = "getrlimit")]
    public static partial int GetLimit(int resource, out Limit limit);

    [LibraryImport(Library, EntryPoint = "fchown", SetLastError = true)]
    public static partial int SetOwner(int descriptor, uint user, uint group);

    [LibraryImport(Library, EntryPoint = "fchmod", SetLastError = true)]
    public static partial int SetMode(int descriptor, int mode);

    [LibraryImport(Library, EntryPoint = "futimens", SetLastError = true)]
    public static partial int SetTimes(int descriptor, ReadOnlySpan<nint> accessedAndModified);

    /// <summary>This and the next three have other arguments on macOS.</summary>
    [LibraryImport(Library, EntryPoint = "flistxattr", SetLastError = true)]
    public static partial nint ListAttributes(int descriptor, Span<byte> names, nint size);

    [LibraryImport(Library, EntryPoint = "fgetxattr", SetLastError = true)]
    public static partial nint GetAttribute(int descriptor, ReadOnlySpan<byte> name, Span<byte> value, nint size);

    [LibraryImport(Library, EntryPoint = "fsetxattr", SetLastError = true)]
    public static partial int SetAttribute(
        int descriptor, ReadOnlySpan<byte> name, ReadOnlySpan<byte> value, nint size, int flags);

    [LibraryImport(Library, EntryPoint = "fremovexattr")]
    public static partial int RemoveAttribute(int descriptor, ReadOnlySpan<byte> name);

    [LibraryImport(Library, EntryPoint = "realpath", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial byte* RealPath(string path, byte* resolved);

    [LibraryImport(Library, EntryPoint = "statx", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int LinuxStatus(int directory, string path, int flags, uint mask, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "stat", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int MacStatus(string path, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "stat$INODE64", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int IntelMacStatus(string path, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "lstat", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int MacStatusOfEntry(string path, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "lstat$INODE64", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int IntelMacStatusOfEntry(string path, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "fstat", SetLastError = true)]
    public static partial int MacStatus(int descriptor, Span<byte> status);

    [LibraryImport(Library, EntryPoint = "fstat$INODE64", SetLastError = true)]
    public static partial int IntelMacStatus(int descriptor, Span<byte> status);

    public readonly record struct Limit(nuint Soft, nuint Hard);

    public readonly record struct PollRequest(int Descriptor, short Events, short Returned = 0)
    {
        public const short Readable = 1, Writable = 4;
    }
}
