using System.Runtime.Versioning;
using AesX.Tool.IO;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

[UnsupportedOSPlatform("windows")]
internal static class UnixMetadata
{
    private static void SetTimes(UnixSystem system, SafeFileHandle file, FileTime accessed, FileTime modified)
    {
        if (Libc.SetTimes(Libc.Number(file), [.. accessed.ToTimespec(), .. modified.ToTimespec()]) != 0 &&
            !system.IsUnsupported(Libc.LastError))
        {
            throw Libc.Failure("Its times cannot be kept");
        }
    }

    /// <summary>For a file that replaces the input. The times are those from before reading changed them.</summary>
    public sealed class Kept(UnixSystem system, FileStatus input, bool keepsTimes, FileMetadata? extended) : FileMetadata
    {
        // Only what differs is set, because a file system with fixed owners and modes, such as FAT, refuses to set them.
        public override void ApplyTo(SafeFileHandle file)
        {
            if (FileStatus.Of(file).Owner != input.Owner &&
                Libc.SetOwner(Libc.Number(file), input.Owner.User, input.Owner.Group) != 0)
            {
                throw Libc.Failure("Its owner and group cannot be kept");
            }

            system.RemoveInheritedAccess(file);
            extended?.ApplyTo(file);
            if (File.GetUnixFileMode(file) != input.Mode)
            {
                File.SetUnixFileMode(file, input.Mode);
            }

            if (keepsTimes)
            {
                SetTimes(system, file, input.Accessed, input.Modified);
            }
        }
    }

    /// <summary>Only the modification time. Where that cannot be set, the next --update makes the file again.</summary>
    public sealed class Stamp(FileTime modified) : FileMetadata
    {
        public override void ApplyTo(SafeFileHandle file) =>
            _ = Libc.SetTimes(Libc.Number(file), [.. modified.ToTimespec(), .. modified.ToTimespec()]);
    }

    /// <summary>The modification time and the nine permission bits, with the group that those are meant for.</summary>
    public sealed class Copied(UnixSystem system, FileStatus source) : FileMetadata
    {
        private const uint SameUser = uint.MaxValue;

        public override void ApplyTo(SafeFileHandle file)
        {
            FileStatus fresh = FileStatus.Of(file);
            int descriptor = Libc.Number(file), mode = (int)source.Permissions;
            if (fresh.Owner.Group != source.Owner.Group && Libc.SetOwner(descriptor, SameUser, source.Owner.Group) != 0)
            {
                mode = (int)source.PermissionsUnderAnotherGroup;
            }

            // The group's bits would also open the file to everyone on such a list.
            system.RemoveInheritedAccess(file);

            // The file is ours, so a refusal comes from a file system with fixed modes, such as FAT.
            if (Libc.SetMode(descriptor, mode) != 0 && Libc.LastError != Libc.NotPermitted &&
                !system.IsUnsupported(Libc.LastError))
            {
                throw Libc.Failure("Its permissions cannot be set");
            }

            SetTimes(system, file, fresh.Accessed, source.Modified);
        }
    }
}
