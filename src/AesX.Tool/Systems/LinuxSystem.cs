using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

[SupportedOSPlatform("linux")]
internal sealed class LinuxSystem : UnixSystem
{
    private const string Descriptors = "/proc/self/fd/";
    private const int CurrentDirectory = -100, NoFollow = 0x100;
    private const uint NoReplace = 1, Exchange = 2;
    private const uint CreationTime = 0x800, WantedFields = 0x7FF | CreationTime;

    private bool _hasSeenDescriptors;

    public override bool MayLackIcu => true;

    public override int LocalModesAt => 12;

    public override int WholeLinesMode => 2;

    protected override int OpenFilesResource => 7;

    protected override int WouldBlock => 11;

    protected override int AppendFlag => 0x400;

    public override bool IsUnsupported(int error) => error is 22 or 38 or 95;

    public override void LeaveProcessor(int processor)
    {
        Span<byte> allowed = stackalloc byte[128];
        if (processor < 8 * allowed.Length && Libc.GetAffinity(0, allowed.Length, allowed) == 0)
        {
            allowed[processor / 8] &= (byte)~(1 << (processor % 8));
            _ = Libc.SetAffinity(0, allowed.Length, allowed);
        }
    }

    public override (int Rows, int Columns)? MeasureTerminal(int descriptor)
    {
        const uint GetWindowSize = 0x5413;
        Span<ushort> size = [0, 0, 0, 0];
        return Libc.QueryDevice(descriptor, GetWindowSize, size) == 0 && size[0] > 0 && size[1] > 0 ? (size[0], size[1]) : null;
    }

    public override FileStatus? StatusOf(string path) => StatusOf(CurrentDirectory, path, flags: 0);

    public override FileStatus? StatusOfEntry(string path) => StatusOfEntry(CurrentDirectory, path);

    public static FileStatus? StatusOfEntry(int folder, string name) => StatusOf(folder, name, NoFollow);

    public override FileStatus StatusOf(SafeFileHandle file)
    {
        const int EmptyPath = 0x1000;
        Span<byte> status = stackalloc byte[StatusSize];
        int result = Libc.LinuxStatus(Libc.Number(file), "", EmptyPath, WantedFields, status);
        return result == 0 ? Parse(status) : throw Libc.Failure();
    }

    public override FileMetadata MetadataToKeep(Input input, string path, bool keepsTimes) =>
        new UnixMetadata.Kept(this, input.Status, keepsTimes, new ExtendedAttributes(this, input.Handle));

    public override FileMetadata MetadataToCopy(Input source) =>
        new UnixMetadata.Copied(this, source.Status with { Mode = AccessList.Flatten(source.Handle, source.Status.Mode) });

    public override void RemoveInheritedAccess(SafeFileHandle file) =>
        _ = Libc.RemoveAttribute(Libc.Number(file), AccessList.Attribute);

    public override SafeFileHandle? TryCreateUnnamedFile(string folder, bool isPrivate)
    {
        const int CloseOnExec = 0x80000, Unnamed = 0x400000;
        int directory = RuntimeInformation.ProcessArchitecture switch
        {
            Architecture.X64 => 0x10000,
            Architecture.Arm64 => 0x4000,
            _ => 0,
        };

        // Without /proc the file could not be named.
        _hasSeenDescriptors = _hasSeenDescriptors || Path.Exists(Descriptors);
        return directory != 0 && _hasSeenDescriptors
            ? Libc.Own(Libc.Open(folder, Unnamed | directory | Libc.ReadWrite | CloseOnExec, (int)ModeOfNewFile(isPrivate)))
            : null;
    }

    public override bool TryLink(SafeFileHandle unnamed, string path, out bool isTaken)
    {
        const int FollowLink = 0x400;
        int result = Libc.Link(CurrentDirectory, Descriptors + Libc.Number(unnamed), CurrentDirectory, path, FollowLink);
        isTaken = result != 0 && Libc.LastError == Libc.AlreadyExists;
        return result == 0;
    }

    public override bool TryExchange(string first, string second) => TryRename(first, second, Exchange);

    public override void Flush(SafeFileHandle file) => Sync(file);

    public override OpenFolder OpenFolder(string fullPath) => new LinuxFolder(fullPath, CurrentDirectory, fullPath);

    // Not every file system has this flag. .NET then checks the name first, and it also reports any real fault.
    public override void MoveWithoutReplacing(string from, string to)
    {
        if (!TryRename(from, to, NoReplace))
        {
            base.MoveWithoutReplacing(from, to);
        }
    }

    private static bool TryRename(string from, string to, uint flags)
    {
        try
        {
            return Libc.LinuxRename(CurrentDirectory, from, CurrentDirectory, to, flags) == 0;
        }
        catch (EntryPointNotFoundException)
        {
            // musl has this call only from version 1.2.6.
            return false;
        }
    }

    private static FileStatus? StatusOf(int folder, string path, int flags)
    {
        Span<byte> status = stackalloc byte[StatusSize];
        return Libc.LinuxStatus(folder, path, flags, WantedFields, status) == 0 ? Parse(status) : NothingOrThrow();
    }

    // struct statx is the same on every processor.
    private static FileStatus Parse(ReadOnlySpan<byte> status)
    {
        int mode = BitConverter.ToUInt16(status[28..]);
        return new(
            KindOf(mode),
            Device: BitConverter.ToUInt64(status[136..]),
            Inode: BitConverter.ToUInt64(status[32..]),
            Length: KindOf(mode) == FileKind.Regular ? BitConverter.ToInt64(status[40..]) : null)
        {
            Accessed = FileTime.FromUnix(status[64..]),
            Created = (BitConverter.ToUInt32(status) & CreationTime) != 0 ? FileTime.FromUnix(status[80..]) : null,
            Changed = FileTime.FromUnix(status[96..]),
            Modified = FileTime.FromUnix(status[112..]),
            IsPipe = IsPipe(mode),
            Links = BitConverter.ToUInt32(status[16..]),
            Mode = (UnixFileMode)(mode & 0xFFF),
            Owner = (BitConverter.ToUInt32(status[20..]), BitConverter.ToUInt32(status[24..])),
        };
    }
}
