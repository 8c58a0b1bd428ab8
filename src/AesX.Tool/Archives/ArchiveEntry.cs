using System.Formats.Tar;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Archives;

/// <summary>An entry that has been read from an archive.</summary>
/// <param name="Name">As <see cref="Normalize"/> gives it. It is empty for the entry "./".</param>
/// <param name="Type">A regular file, a folder, a link of either kind, a device or a FIFO.</param>
/// <param name="Status">Its time, owner and permissions, and the length of its data.</param>
/// <param name="Target">What a link leads to. That of a hard link is a name like <paramref name="Name"/>.</param>
internal sealed record ArchiveEntry(string Name, TarEntryType Type, FileStatus Status, string Target)
{
    /// <summary>Drops "." and empty parts. It returns null for a path that is absolute or has a part "..".</summary>
    public static string? Normalize(string path)
    {
        string[] parts = Array.FindAll(path.Split('/'), part => part is not ("" or "."));
        return path.StartsWith('/') || parts.Contains("..") ? null : string.Join('/', parts);
    }

    /// <summary>A name for a message. Anyone may have chosen it, so it can be long.</summary>
    public static string Quote(string name)
    {
        const int Longest = 120;
        string printable = Messages.Printable(name);
        return Messages.Quote(printable.Length > Longest ? $"...{printable[^Longest..]}" : printable);
    }
}
