using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Security.AccessControl;
using System.Security.Principal;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

[SupportedOSPlatform("windows")]
internal sealed class WindowsSystem : HostSystem
{
    public override bool ShellExpandsWildcards => false;

    public override bool SignalsEndProcess => false;

    public override long MostOpenFiles => int.MaxValue;

    public override bool EveryTerminalTakesAnsi => false;

    public override int ErrorOf(Exception exception)
    {
        const int WindowsFacility = 0x8007;
        return exception.HResult >>> 16 == WindowsFacility ? exception.HResult & 0xFFFF : 0;
    }

    public override nint InheritedHandle(int descriptor) => Kernel32.GetStdHandle(Kernel32.StandardInput - descriptor);

    public override int Read(SafeFileHandle file, Span<byte> buffer) =>
        Kernel32.ReadFile(file, buffer, buffer.Length, out int read, 0) != 0 ||
        Marshal.GetLastPInvokeError() == Kernel32.BrokenPipe ? read : -1;

    public override int Write(SafeFileHandle file, ReadOnlySpan<byte> buffer) =>
        Kernel32.WriteFile(file, buffer, buffer.Length, out int written, 0) != 0 ? written : -1;

    public override bool IsClosedPipe(int error) => error is Kernel32.BrokenPipe or Kernel32.NoData or Kernel32.PipeNotConnected;

    public override bool IsTerminal(SafeFileHandle file) => Kernel32.GetConsoleMode(file, out _) != 0;

    // Windows has its own way with a console's encoding.
    public override TextWriter? ConsoleWriter(int descriptor) =>
        descriptor == StandardStreams.Error ? Console.Error : Console.IsOutputRedirected ? null : Console.Out;

    public override void ShowText(Stream terminal, char[] text, int length) => Console.Out.Write(text, 0, length);

    public override Terminal? TryOpenTerminal() => WindowsTerminal.TryOpen();

    public override string Resolve(string path) => Path.GetFullPath(path);

    public override FileStatus? StatusOf(string path)
    {
        // A device's name, unless a drive's root follows the prefix.
        if (Path.GetFullPath(path) is ['\\', '\\', '.', '\\', .. string device] and not [_, _, _, _, _, ':', '\\', ..])
        {
            bool isDisk = device.EndsWith(':') || device.StartsWith("PhysicalDrive", StringComparison.OrdinalIgnoreCase);
            return new(isDisk ? FileKind.BlockDevice : FileKind.Stream, 0, 0);
        }

        if (!File.Exists(path))
        {
            return Directory.Exists(path) ? new(FileKind.Directory, 0, 0) : null;
        }

        using SafeFileHandle file = File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);
        return StatusOf(file);
    }

    public override FileStatus StatusOf(SafeFileHandle file)
    {
        Span<uint> fields = stackalloc uint[13];
        static long Join(uint high, uint low) => ((long)high << 32) | low;
        if (Kernel32.GetFileType(file) != Kernel32.DiskFile || Kernel32.GetFileInformationByHandle(file, fields) == 0)
        {
            return new(FileKind.Stream, 0, 0) { IsPipe = Kernel32.GetFileType(file) == Kernel32.Pipe };
        }

        return new(FileKind.Regular, Device: fields[7], (ulong)Join(fields[11], fields[12]), Join(fields[8], fields[9]))
        {
            Modified = FileTime.FromWindows(Join(fields[6], fields[5])),
            Accessed = FileTime.FromWindows(Join(fields[4], fields[3])),
            Links = fields[10],
        };
    }

    public override FileMetadata MetadataToKeep(Input input, string path, bool keepsTimes) =>
        new WindowsMetadata.Kept(input, path, keepsTimes);

    public override FileMetadata MetadataToCopy(Input source) => new WindowsMetadata.Copied(source.Status);

    public override FileMetadata TimeToCopy(FileStatus source) => new WindowsMetadata.Copied(source);

    public override FileStream CreateFile(string path, bool isPrivate, FileMetadata? metadata)
    {
        FileSecurity? security = (metadata as WindowsMetadata.Kept)?.Security;
        if (isPrivate && security is null)
        {
            security = new FileSecurity();
            AllowOnlyOwner(security, InheritanceFlags.None);
        }

        return new FileInfo(path).Create(
            FileMode.CreateNew, FileSystemRights.Read | FileSystemRights.Write, FileShare.Delete, bufferSize: 1,
            FileOptions.None, security);
    }

    public override void CreatePrivateFolder(string path)
    {
        var security = new DirectorySecurity();
        AllowOnlyOwner(security, InheritanceFlags.ContainerInherit | InheritanceFlags.ObjectInherit);
        new DirectoryInfo(path).Create(security);
    }

    public override OpenFolder OpenFolder(string fullPath) => new WindowsFolder(fullPath);

    // Only this prefix lets the call take a path of more than 260 characters.
    public override void CreateHardLink(string path, string existing)
    {
        static string Long(string path) => path switch
        {
            ['\\', '\\', '?' or '.', ..] => path,
            ['\\', '\\', .. string share] => @"\\?\UNC\" + share,
            _ => @"\\?\" + path,
        };

        if (Kernel32.CreateHardLink(Long(path), Long(existing), security: 0) == 0)
        {
            throw new IOException(Marshal.GetLastPInvokeErrorMessage());
        }
    }

    // A tar does not say whether a link leads to a folder, and looking could contact a server that the archive names.
    public override void CreateSymbolicLink(string path, string target) => File.CreateSymbolicLink(path, target.Replace('/', '\\'));

    public override void Restore(SafeFileHandle file, FileStatus recorded) => new WindowsMetadata.Copied(recorded).ApplyTo(file);

    // The call for folders works for every kind of entry, and follows no link.
    public override void Restore(string path, FileStatus recorded) =>
        Directory.SetLastWriteTimeUtc(path, recorded.Modified.ToDateTime());

    private static void AllowOnlyOwner(FileSystemSecurity security, InheritanceFlags inheritance)
    {
        using WindowsIdentity owner = WindowsIdentity.GetCurrent();
        security.SetAccessRuleProtection(isProtected: true, preserveInheritance: false);
        security.AddAccessRule(new FileSystemAccessRule(
            owner.User!, FileSystemRights.FullControl, inheritance, PropagationFlags.None, AccessControlType.Allow));
    }
}
