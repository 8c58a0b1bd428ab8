using System.Runtime.Versioning;
using System.Text;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

/// <summary>What Linux and macOS share. They differ mostly in their numbers and the layout of their structures.</summary>
[UnsupportedOSPlatform("windows")]
internal abstract class UnixSystem : HostSystem
{
    /// <summary>Room for either system's structure.</summary>
    protected const int StatusSize = 256;

    private const UnixFileMode OwnerOnly = UnixFileMode.UserRead | UnixFileMode.UserWrite;
    private const UnixFileMode Everyone =
        OwnerOnly | UnixFileMode.GroupRead | UnixFileMode.GroupWrite | UnixFileMode.OtherRead | UnixFileMode.OtherWrite;

    public override bool ShellExpandsWildcards => true;

    // They do nothing to a container's first process.
    public override bool SignalsEndProcess => Environment.ProcessId != 1;

    public override long MostOpenFiles =>
        Libc.GetLimit(OpenFilesResource, out Libc.Limit limit) == 0 ? (long)Math.Min(limit.Soft, int.MaxValue) : 0;

    public override bool EveryTerminalTakesAnsi => true;

    /// <summary>The offset of c_lflag in a termios structure.</summary>
    public abstract int LocalModesAt { get; }

    /// <summary>ICANON.</summary>
    public abstract int WholeLinesMode { get; }

    /// <summary>RLIMIT_NOFILE.</summary>
    protected abstract int OpenFilesResource { get; }

    /// <summary>EAGAIN.</summary>
    protected abstract int WouldBlock { get; }

    /// <summary>O_APPEND.</summary>
    protected abstract int AppendFlag { get; }

    /// <summary>Whether the error says that a file system lacks a feature: EINVAL, ENOSYS, ENOTSUP or EOPNOTSUPP.</summary>
    public abstract bool IsUnsupported(int error);

    /// <summary>Drops the access control list that a new file got from its folder.</summary>
    public virtual void RemoveInheritedAccess(SafeFileHandle file)
    {
    }

    public override int ErrorOf(Exception exception) => exception is IOException { HResult: > 0 and int error } ? error : 0;

    // The runtime's own files take the numbers that are free, and are marked close-on-exec.
    public override nint InheritedHandle(int descriptor) => Libc.Control(descriptor, Libc.GetFlags) == 0 ? descriptor : -1;

    public override int Read(SafeFileHandle file, Span<byte> buffer)
    {
        nint read;
        do
        {
            read = Libc.Read(Libc.Number(file), buffer, buffer.Length);
        }
        while (read < 0 && WaitToRetry(file, Libc.PollRequest.Readable));
        return (int)read;
    }

    public override int Write(SafeFileHandle file, ReadOnlySpan<byte> buffer)
    {
        nint written;
        do
        {
            written = Libc.Write(Libc.Number(file), buffer, buffer.Length);
        }
        while (written < 0 && WaitToRetry(file, Libc.PollRequest.Writable));
        return (int)written;
    }

    public override bool IsClosedPipe(int error) => error == Libc.BrokenPipe;

    public override bool IsAppending(SafeFileHandle file) => (Libc.Control(Libc.Number(file), Libc.GetOpenFlags) & AppendFlag) != 0;

    public override bool IsTerminal(SafeFileHandle file) => Libc.IsTerminal(Libc.Number(file)) == 1;

    public override void ShowText(Stream terminal, char[] text, int length) =>
        terminal.Write(Encoding.UTF8.GetBytes(text, 0, length));

    public override Terminal? TryOpenTerminal() => UnixTerminal.TryOpen(this);

    public override string Resolve(string path) => UnixPaths.Resolve(path);

    public override SafeFileHandle OpenToRead(string path) => Libc.Own(Libc.Open(path, flags: 0, mode: 0)) ?? throw Libc.Failure();

    public override FileMetadata MetadataToKeep(Input input, string path, bool keepsTimes) =>
        new UnixMetadata.Kept(this, input.Status, keepsTimes, extended: null);

    public override FileMetadata MetadataToCopy(Input source) => new UnixMetadata.Copied(this, source.Status);

    public override FileMetadata TimeToCopy(FileStatus source) => new UnixMetadata.Stamp(source.Modified);

    public override bool TrySetMode(SafeFileHandle file, UnixFileMode mode) => Libc.SetMode(Libc.Number(file), (int)mode) == 0;

    public override void SetFolderMode(string path, UnixFileMode mode)
    {
        // A refusal comes from a file system with fixed modes, such as FAT, or from a folder that another user manages.
        using SafeFileHandle folder = TryOpenFolder(path) ?? throw Libc.Failure();
        if (!TrySetMode(folder, mode) && Libc.LastError != Libc.NotPermitted && !IsUnsupported(Libc.LastError))
        {
            throw Libc.Failure();
        }
    }

    public override FileStream CreateFile(string path, bool isPrivate, FileMetadata? metadata) => new(
        path,
        new FileStreamOptions
        {
            Mode = FileMode.CreateNew,
            Access = FileAccess.ReadWrite,
            BufferSize = 0,
            UnixCreateMode = ModeOfNewFile(isPrivate),
        });

    public override void CreatePrivateFolder(string path) =>
        Directory.CreateDirectory(path, OwnerOnly | UnixFileMode.UserExecute);

    public override void FlushFolder(string path)
    {
        using SafeFileHandle? folder = TryOpenFolder(path);
        if (folder is not null)
        {
            _ = Libc.Sync(Libc.Number(folder));
        }
    }

    public override SafeFileHandle? LockFolder(string path)
    {
        const int Exclusive = 2;
        SafeFileHandle? folder = TryOpenFolder(path);
        while (folder is not null && Libc.Lock(Libc.Number(folder), Exclusive) != 0 && Libc.LastError == Libc.Interrupted)
        {
        }

        return folder;
    }

    // Both paths are absolute, so the two descriptors are not used.
    public override void CreateHardLink(string path, string existing)
    {
        if (Libc.Link(-1, existing, -1, path, flags: 0) != 0)
        {
            throw Libc.Failure();
        }
    }

    public override void SetMode(string path, UnixFileMode mode) => File.SetUnixFileMode(path, mode);

    public override void Restore(SafeFileHandle file, FileStatus recorded)
    {
        if (Environment.IsPrivilegedProcess)
        {
            recorded = recorded with { Accessed = recorded.Modified };
            new UnixMetadata.Kept(this, recorded, keepsTimes: true, extended: null).ApplyTo(file);
            return;
        }

        new UnixMetadata.Copied(this, recorded).ApplyTo(file);
        if ((recorded.Mode & (UnixFileMode.SetGroup | UnixFileMode.StickyBit)) is not 0 and var special)
        {
            File.SetUnixFileMode(file, File.GetUnixFileMode(file) | special);
        }
    }

    public override void Restore(string path, FileStatus recorded)
    {
        if (recorded.Kind == FileKind.Directory)
        {
            using SafeFileHandle folder = TryOpenFolder(path) ?? throw Libc.Failure();
            Restore(folder, recorded);
            Sync(folder);
            return;
        }

        if (Environment.IsPrivilegedProcess && Libc.SetOwnerOfLink(path, recorded.Owner.User, recorded.Owner.Group) != 0)
        {
            throw Libc.Failure("Its owner and group cannot be kept");
        }

        // .NET sets the time of the link itself, and not that of its target.
        File.SetLastWriteTimeUtc(path, recorded.Modified.ToDateTime());
    }

    protected static UnixFileMode ModeOfNewFile(bool isPrivate) => isPrivate ? OwnerOnly : Everyone;

    /// <summary>What a failed look-up of a path gives.</summary>
    protected static FileStatus? NothingOrThrow() => Libc.LastError == Libc.NoEntry ? null : throw Libc.Failure();

    protected static FileKind KindOf(int mode) => (mode >> 12) switch
    {
        8 => FileKind.Regular,
        4 => FileKind.Directory,
        6 => FileKind.BlockDevice,
        10 => FileKind.Link,
        _ => FileKind.Stream,
    };

    protected static bool IsPipe(int mode) => mode >> 12 is 1 or 12;

    /// <summary>A network or thin disk may report only now that it is full, and .NET's flush can lose that error.</summary>
    /// <returns>False on a FUSE or network file system that cannot flush, which is no reason to lose the work.</returns>
    protected bool Sync(SafeFileHandle file)
    {
        while (Libc.Sync(Libc.Number(file)) != 0)
        {
            if (IsUnsupported(Libc.LastError))
            {
                return false;
            }

            if (Libc.LastError != Libc.Interrupted)
            {
                throw Libc.Failure();
            }
        }

        return true;
    }

    protected static SafeFileHandle? TryOpenFolder(string path) => Libc.Own(Libc.Open(path, flags: 0, mode: 0));

    // Another process can leave an inherited pipe or terminal non-blocking.
    private bool WaitToRetry(SafeFileHandle file, short events)
    {
        if (Libc.LastError != Libc.Interrupted && Libc.LastError != WouldBlock)
        {
            return false;
        }

        var request = new Libc.PollRequest(Libc.Number(file), events);
        _ = Libc.Poll(ref request, 1, timeout: -1);
        return true;
    }
}
