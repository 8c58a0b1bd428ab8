using System.Formats.Tar;
using AesX.Tool.IO;

namespace AesX.Tool.Archives;

/// <summary>Turns the entries of a folder into the bytes of a tar.</summary>
/// <param name="leavesOut">Whether a regular file stays out of the archive. It is called on any thread, and may throw.</param>
internal sealed class EntryPacker(Func<SourceEntry, FileStatus, bool> leavesOut)
{
    /// <summary>Up to this size, opening a file takes longer than reading it.</summary>
    private const int LargestSmallFile = 16 * 1024;

    private readonly Dictionary<(ulong Device, ulong Inode), FirstName> _firstNames = [];

    /// <summary>Adds an entry that does not depend on the others. Several threads may call it, each with its own buffer.</summary>
    /// <returns>False for a large file, or one with several names. Those are left to <see cref="AddInTurn"/>.</returns>
    public bool TryAddEarly(SourceEntry entry, TarBuffer buffer) => Add(entry, buffer, isInTurn: false, out _);

    /// <summary>Adds an entry when all before it have been added.</summary>
    /// <returns>The data of a large file, which belongs after the buffer's bytes and still needs its padding.</returns>
    public (SourceFile Data, long Length)? AddInTurn(SourceEntry entry, TarBuffer buffer)
    {
        Add(entry, buffer, isInTurn: true, out (SourceFile, long)? large);
        return large;
    }

    private static void AddLink(SourceEntry entry, FileStatus status, TarBuffer buffer)
    {
        string target = entry.Folder.Handle.ReadLink(entry.Name) ?? throw entry.Changed();
        if (Paths.MayBeMangled(target))
        {
            throw entry.Refusal("The path that it links to is not valid UTF-8");
        }

        buffer.AddHeader(entry, TarEntryType.SymbolicLink, status, status.Mode, target);
    }

    private static (SourceFile, long)? AddFile(SourceEntry entry, FileStatus status, TarBuffer buffer)
    {
        SourceFile? file = new(entry, status);
        try
        {
            buffer.AddHeader(entry, TarEntryType.RegularFile, status, file.Mode);
            if (status.Length is > LargestSmallFile and long length)
            {
                (SourceFile large, file) = (file, null);
                return (large, length);
            }

            // The read that finds the end checks that the file has not changed.
            file.ReadExactly(buffer.AddData((int)status.Length!.Value));
            _ = file.Read(stackalloc byte[1]);
            return null;
        }
        finally
        {
            file?.Dispose();
        }
    }

    // Nothing of a small file has left the buffer when it turns out to have changed, so it can be read again.
    private bool Add(SourceEntry entry, TarBuffer buffer, bool isInTurn, out (SourceFile, long)? large)
    {
        for (int start = buffer.Length, tries = 1; ; tries++)
        {
            try
            {
                return AddOnce(entry, buffer, isInTurn, out large);
            }
            catch (EntryChangedException) when (tries < EntryChangedException.Tries)
            {
                buffer.Length = start;
            }
            catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
            {
                throw entry.Failure(exception);
            }
        }
    }

    private bool AddOnce(SourceEntry entry, TarBuffer buffer, bool isInTurn, out (SourceFile, long)? large)
    {
        large = null;
        if (entry.Name.Length == 0)
        {
            buffer.AddHeader(entry, TarEntryType.Directory, entry.Folder.Status, entry.Folder.Status.Mode);
            return true;
        }

        FileStatus status = entry.ReadStatus();
        if (status.Kind is not (FileKind.Regular or FileKind.Link))
        {
            // It was no folder when it was listed.
            throw status.Kind == FileKind.Directory
                ? entry.Changed()
                : entry.Refusal("It is a socket, a device or a FIFO, which an archive cannot hold. Leave it out with --exclude");
        }

        if (!isInTurn && (status.Links > 1 || status.Length > LargestSmallFile))
        {
            return false;
        }

        if ((status.Kind == FileKind.Regular && leavesOut(entry, status)) ||
            (status.Links > 1 && TryAddHardLink(entry, status, buffer)))
        {
            return true;
        }

        if (status.Kind == FileKind.Link)
        {
            AddLink(entry, status, buffer);
        }
        else
        {
            large = AddFile(entry, status, buffer);
        }

        if (status is { Links: > 1, HoldsContent: true })
        {
            _firstNames[(status.Device, status.Inode)] =
                new(entry.Folder.Stored, entry.Name, status.Changed) { NamesLeft = status.Links - 1 };
        }

        return true;
    }

    private bool TryAddHardLink(SourceEntry entry, FileStatus status, TarBuffer buffer)
    {
        if (!_firstNames.TryGetValue((status.Device, status.Inode), out FirstName? first))
        {
            return false;
        }

        // The file has changed since its first name was stored, or a new file has got its number.
        if (first.Changed != status.Changed)
        {
            throw entry.Changed();
        }

        buffer.AddHeader(entry, TarEntryType.HardLink, status, status.Mode, first.Folder + first.Name);
        if (--first.NamesLeft == 0)
        {
            _firstNames.Remove((status.Device, status.Inode));
        }

        return true;
    }

    private sealed record FirstName(string Folder, string Name, FileTime Changed)
    {
        public uint NamesLeft { get; set; }
    }
}
