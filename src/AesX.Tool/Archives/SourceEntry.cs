using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Archives;

/// <summary>A folder that is being archived. Its three paths end in a slash, unless they are empty.</summary>
/// <param name="Handle">Reaches its entries.</param>
/// <param name="Status">From when it was opened.</param>
/// <param name="Shown">As the user would spell it.</param>
/// <param name="Stored">As the archive names it.</param>
/// <param name="Relative">Below the folder that the user named.</param>
internal sealed record SourceFolder(OpenFolder Handle, FileStatus Status, string Shown, string Stored, string Relative);

/// <summary>A name in a folder that is being archived. An empty name stands for the folder itself.</summary>
internal sealed record SourceEntry(SourceFolder Folder, string Name)
{
    public string Shown => Folder.Shown + Name;

    public string Stored => Folder.Stored + Name;

    public string Relative => Folder.Relative + Name;

    /// <summary>A link is not followed.</summary>
    public FileStatus ReadStatus() =>
        Folder.Handle.StatusOf(Name) ?? throw (Paths.MayBeMangled(Name) ? Refusal(Input.MangledName) : Changed());

    public Exception Changed() => new EntryChangedException(Shown);

    public Exception Refusal(string cause) => ToolException.Io("archive", Messages.Quote(Shown), cause);

    public Exception Failure(Exception cause) => ToolException.Io("archive", Messages.Quote(Shown), cause);
}
