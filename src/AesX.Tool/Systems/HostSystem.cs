using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

/// <summary>
/// All that the tool does differently on each operating system. A virtual member's body is what a system without
/// that feature does. The message of an <see cref="IOException"/> made here is the bare cause.
/// </summary>
internal abstract class HostSystem
{
    /// <summary>Chosen at first use, which spares every start a static constructor.</summary>
    public static HostSystem Current => field ??=
        OperatingSystem.IsWindows() ? new WindowsSystem() : OperatingSystem.IsLinux() ? new LinuxSystem() : new MacSystem();

    // The process

    public abstract bool ShellExpandsWildcards { get; }

    public virtual bool MayLackIcu => false;

    /// <summary>Whether a signal that was caught and not cancelled ends the process with its usual exit code.</summary>
    public abstract bool SignalsEndProcess { get; }

    public abstract long MostOpenFiles { get; }

    /// <summary>Keeps the calling thread off that processor.</summary>
    public virtual void LeaveProcessor(int processor)
    {
    }

    /// <summary>The system's error behind an exception of .NET, or 0.</summary>
    public abstract int ErrorOf(Exception exception);

    // Open files

    /// <summary>An invalid one if the process inherited no such file.</summary>
    public abstract nint InheritedHandle(int descriptor);

    /// <summary>Waits for some bytes. It returns 0 at the end, or -1 and sets the last error.</summary>
    public abstract int Read(SafeFileHandle file, Span<byte> buffer);

    /// <summary>Waits until some bytes are written. On a failure it returns -1 and sets the last error.</summary>
    public abstract int Write(SafeFileHandle file, ReadOnlySpan<byte> buffer);

    public abstract bool IsClosedPipe(int error);

    /// <summary>Whether the file was opened so that every write goes to its end, as the shell's &gt;&gt; does.</summary>
    public virtual bool IsAppending(SafeFileHandle file) => false;

    // Terminals

    public abstract bool EveryTerminalTakesAnsi { get; }

    public abstract bool IsTerminal(SafeFileHandle file);

    public virtual (int Rows, int Columns)? MeasureTerminal(int descriptor) => null;

    /// <summary>The writer to use for standard output or error, unless that takes UTF-8.</summary>
    public virtual TextWriter? ConsoleWriter(int descriptor) => null;

    public abstract void ShowText(Stream terminal, char[] text, int length);

    /// <summary>The process's own terminal, if it has one, whatever its standard streams are.</summary>
    public abstract Terminal? TryOpenTerminal();

    // Files and folders

    /// <inheritdoc cref="Paths.Resolve"/>
    public abstract string Resolve(string path);

    /// <summary>Null if nothing is there.</summary>
    public abstract FileStatus? StatusOf(string path);

    /// <summary>Does not follow a link at the path's end.</summary>
    public virtual FileStatus? StatusOfEntry(string path) => Paths.IsLink(path) ? new(FileKind.Link, 0, 0) : StatusOf(path);

    public abstract FileStatus StatusOf(SafeFileHandle file);

    /// <summary>Opens a regular file with the least work, for <see cref="Read"/>.</summary>
    public virtual SafeFileHandle OpenToRead(string path) => File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);

    /// <summary>What a file that replaces the input will keep of it.</summary>
    public abstract FileMetadata MetadataToKeep(Input input, string path, bool keepsTimes);

    /// <summary>The modification time and permission bits, for a file that is made from the source.</summary>
    public abstract FileMetadata MetadataToCopy(Input source);

    /// <summary>The modification time alone, for a file that is made from the source.</summary>
    public abstract FileMetadata TimeToCopy(FileStatus source);

    /// <summary>Sets the permission bits. False if the system or the file's owner does not allow it.</summary>
    public virtual bool TrySetMode(SafeFileHandle file, UnixFileMode mode) => false;

    /// <summary>Sets a folder's permission bits, where it has any that this user can set.</summary>
    public virtual void SetFolderMode(string path, UnixFileMode mode)
    {
    }

    /// <summary>A new file, for writing and reading. The metadata is for a system that takes permissions only now.</summary>
    public abstract FileStream CreateFile(string path, bool isPrivate, FileMetadata? metadata);

    /// <summary>A file that goes with the process unless it gets a name. Null after any failure.</summary>
    public virtual SafeFileHandle? TryCreateUnnamedFile(string folder, bool isPrivate) => null;

    /// <summary>Names an unnamed file. It replaces no other.</summary>
    public virtual bool TryLink(SafeFileHandle unnamed, string path, out bool isTaken) => isTaken = false;

    /// <summary>Gives each of two files the other's name, in one step. False if that failed or cannot be done here.</summary>
    public virtual bool TryExchange(string first, string second) => false;

    public abstract void CreatePrivateFolder(string path);

    /// <summary>Makes what has been written survive a power cut.</summary>
    public virtual void Flush(SafeFileHandle file) => RandomAccess.FlushToDisk(file);

    /// <summary>Makes new names last too, where the folder allows it.</summary>
    public virtual void FlushFolder(string path)
    {
    }

    /// <summary>Waits for a lock that lasts until the handle is disposed. Null if there is none to be had.</summary>
    public virtual SafeFileHandle? LockFolder(string path) => null;

    // Archives

    /// <param name="fullPath">Absolute, with no link in it.</param>
    public virtual OpenFolder OpenFolder(string fullPath) => new(fullPath);

    /// <summary>If the existing entry is a symbolic link, it is not followed.</summary>
    public abstract void CreateHardLink(string path, string existing);

    /// <summary>The target has '/' between its parts, and need not exist.</summary>
    public virtual void CreateSymbolicLink(string path, string target) => File.CreateSymbolicLink(path, target);

    /// <summary>Sets the permission bits.</summary>
    public virtual void SetMode(string path, UnixFileMode mode)
    {
    }

    /// <summary>Renames a file, link or folder, and fails if the new name is taken.</summary>
    public virtual void MoveWithoutReplacing(string from, string to) => Directory.Move(from, to);

    /// <summary>Gives an extracted file its recorded time and permissions, and its owner if the process is root's.</summary>
    public abstract void Restore(SafeFileHandle file, FileStatus recorded);

    /// <summary>The same for a symbolic link or a folder. A folder is also flushed.</summary>
    public abstract void Restore(string path, FileStatus recorded);
}
