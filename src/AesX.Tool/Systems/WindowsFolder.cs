using System.Runtime.Versioning;
using AesX.Tool.IO;

namespace AesX.Tool.Systems;

/// <summary>Gives each entry its time, and permission bits that keep it private on Unix, since Windows has none.</summary>
[SupportedOSPlatform("windows")]
internal sealed class WindowsFolder(string fullPath) : OpenFolder(fullPath)
{
    private const UnixFileMode OwnerOnly = UnixFileMode.UserRead | UnixFileMode.UserWrite;

    public override FileStatus? StatusOf(string name) => base.StatusOf(name) switch
    {
        null => null,
        { Kind: FileKind.Regular } file => file with { Mode = OwnerOnly },
        var other => other with
        {
            Mode = OwnerOnly | UnixFileMode.UserExecute,
            Modified = FileTime.FromDateTime(File.GetLastWriteTimeUtc(PathOf(name))),
        },
    };

    public override OpenFolder OpenSubfolder(string name) => new WindowsFolder(PathOf(name));

    public override string? ReadLink(string name) => base.ReadLink(name)?.Replace('\\', '/');
}
