using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Security.AccessControl;
using System.Security.Principal;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>
/// A file that gets its name only when it is whole and on the disk. On Linux it has none before, so not even
/// SIGKILL leaves it behind. Elsewhere it has a temporary one, which a failure or a signal removes.
/// </summary>
internal sealed class PendingFile : IDisposable
{
    public const string AlreadyExists = "It exists. Use --force to replace it";

    private const UnixFileMode OwnerOnly = UnixFileMode.UserRead | UnixFileMode.UserWrite;
    private const UnixFileMode Everyone = OwnerOnly | UnixFileMode.GroupRead | UnixFileMode.GroupWrite | UnixFileMode.OtherRead | UnixFileMode.OtherWrite;
    private const string Descriptors = "/proc/self/fd/";

    private readonly string _path;
    private readonly string _directory;
    private readonly bool _replaces;

    // Set while the file has a temporary name. A stream closes its handle when it is collected.
    private string? _temporary;
    private FileStream? _named;

    /// <param name="path">Absolute, and not a link.</param>
    /// <param name="isPrivate">Whether only the owner may ever read it.</param>
    /// <param name="replaces">Whether it may take the place of a file that is there by then.</param>
    public PendingFile(string path, bool isPrivate, bool replaces)
    {
        _path = path;
        _directory = Path.GetDirectoryName(path)!;
        _replaces = replaces;
        Handle = TryCreateUnnamed(isPrivate ? OwnerOnly : Everyone) ?? CreateNamed(isPrivate);
    }

    public SafeFileHandle Handle { get; }

    public void Commit()
    {
        FlushToDisk();
        if (_temporary is null && !TryLink(_path))
        {
            // A link cannot replace, so this takes a temporary name and a rename.
            TakeTemporaryName(name =>
            {
                if (!_replaces || !TryLink(name))
                {
                    throw new IOException(AlreadyExists);
                }
            });
        }

        if (_temporary is not null)
        {
            Handle.Dispose();
            Interruption.End(Rename, DeleteTemporary);
        }

        FlushDirectory();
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

    [SupportedOSPlatform("windows")]
    private static FileStream CreateOnWindows(string path, bool isPrivate)
    {
        FileSecurity? security = null;
        if (isPrivate)
        {
            using WindowsIdentity owner = WindowsIdentity.GetCurrent();
            security = new FileSecurity();
            security.SetAccessRuleProtection(isProtected: true, preserveInheritance: false);
            security.AddAccessRule(new FileSystemAccessRule(owner.User!, FileSystemRights.FullControl, AccessControlType.Allow));
        }

        return new FileInfo(path).Create(FileMode.CreateNew, FileSystemRights.Write, FileShare.Delete, bufferSize: 1, FileOptions.None, security);
    }

    // Any failure falls back to a named file, which then succeeds or reports the cause.
    private SafeFileHandle? TryCreateUnnamed(UnixFileMode mode)
    {
        const int WriteOnly = 1, CloseOnExec = 0x80000, Unnamed = 0x400000;
        if (!OperatingSystem.IsLinux() || RuntimeInformation.ProcessArchitecture is not (Architecture.X64 or Architecture.Arm64) || !Directory.Exists(Descriptors))
        {
            return null;
        }

        int directory = RuntimeInformation.ProcessArchitecture == Architecture.X64 ? 0x10000 : 0x4000;
        int descriptor = Libc.Open(_directory, Unnamed | directory | WriteOnly | CloseOnExec, (int)mode);
        return descriptor < 0 ? null : new SafeFileHandle(descriptor, ownsHandle: true);
    }

    private SafeFileHandle CreateNamed(bool isPrivate)
    {
        TakeTemporaryName(name => _named = OperatingSystem.IsWindows()
            ? CreateOnWindows(name, isPrivate)
            : new FileStream(name, new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write, BufferSize = 0, UnixCreateMode = isPrivate ? OwnerOnly : Everyone }));
        return _named!.SafeFileHandle;
    }

    // The name does not contain the output's, which may already be as long as a name can be.
    private void TakeTemporaryName(Action<string> create) => Interruption.Begin(
        () =>
        {
            string name = Path.Join(_directory, $".aesx-{Path.GetRandomFileName()}.tmp");
            create(name);
            _temporary = name;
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

        File.Move(_temporary!, _path, _replaces);
        _temporary = null;
    }

    /// <summary>False if the name is taken.</summary>
    private bool TryLink(string name)
    {
        const int FollowLink = 0x400;
        return Libc.Link(Libc.CurrentDirectory, Descriptors + Libc.Number(Handle), Libc.CurrentDirectory, name, FollowLink) == 0 ||
            (Libc.LastError == Libc.AlreadyExists ? false : throw new IOException(Libc.Describe(Libc.LastError)));
    }

    // A network or thin disk may report only now that it is full, and on Unix .NET's flush can lose that error.
    private void FlushToDisk()
    {
        if (!OperatingSystem.IsWindows() && Libc.Sync(Libc.Number(Handle)) != 0 && Libc.LastError != Libc.InvalidArgument)
        {
            throw new IOException(Libc.Describe(Libc.LastError));
        }

        if (!OperatingSystem.IsLinux())
        {
            RandomAccess.FlushToDisk(Handle);
        }
    }

    // The user may delete the input next, so the name should survive a power cut too. Not every directory allows it.
    private void FlushDirectory()
    {
        if (!OperatingSystem.IsWindows() && Libc.Open(_directory, flags: 0, mode: 0) is >= 0 and int descriptor)
        {
            using var directory = new SafeFileHandle(descriptor, ownsHandle: true);
            _ = Libc.Sync(descriptor);
        }
    }
}
