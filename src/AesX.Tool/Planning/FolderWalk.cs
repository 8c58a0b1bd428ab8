using System.IO.Enumeration;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>Which of the files in a folder a command takes.</summary>
internal enum WantedFiles
{
    /// <summary>Every file, as a mirror needs.</summary>
    All,

    /// <summary>All but the .aesx files, which are the outputs of earlier runs.</summary>
    Plain,

    /// <summary>The files that are named .aesx, or that start as an .aesx file does.</summary>
    Encrypted,
}

/// <summary>A folder that -r went through.</summary>
/// <param name="Path">Where it lies below the folder that the user named. That folder's own path is empty.</param>
/// <param name="Status">From when it was listed.</param>
/// <param name="IsEmpty">Whether it has no entries at all.</param>
internal sealed record SelectedFolder(string Path, FileStatus Status, bool IsEmpty);

/// <summary>Goes through folders for -r, follows no link, and adds what it finds to a selection.</summary>
/// <param name="wanted">The files to take.</param>
/// <param name="exclusions">What the user wants left out.</param>
/// <param name="refusesLinks">Whether a link or a special file is a failure.</param>
/// <param name="threads">The most to use, or 0 for all processors.</param>
internal sealed class FolderWalk(WantedFiles wanted, Exclusions exclusions, bool refusesLinks, int threads)
{
    /// <summary>The names in a folder, hidden ones too, in no particular order.</summary>
    public static string[] ListNames(string folder) =>
    [
        .. new FileSystemEnumerable<string>(
            Paths.Resolve(folder), (ref entry) => entry.FileName.ToString(),
            new EnumerationOptions { AttributesToSkip = 0, IgnoreInaccessible = false }),
    ];

    /// <summary>A pattern for plain files also leaves out their encrypted copies, so one pattern serves every command.</summary>
    /// <param name="path">The path below the folder that the user named.</param>
    /// <param name="kind">What is there.</param>
    public bool Excludes(string path, FileKind? kind)
    {
        path = path.Replace(Path.DirectorySeparatorChar, '/');
        return exclusions.Excludes(path, kind == FileKind.Directory) ||
            (wanted != WantedFiles.All && kind != FileKind.Directory && FileSelection.WithoutExtension(path) is { } plain &&
                exclusions.Excludes(plain, isFolder: false));
    }

    /// <param name="argument">A file or a folder on the command line.</param>
    /// <param name="found">Gets the files, the folders and the failures.</param>
    public void Add(string argument, FileSelection found) => Visit(argument, root: null, folder: "", status: null, found);

    private static bool StartsAsEncrypted(string path)
    {
        using Input input = Input.Open(path);
        return AesxHeader.Recognize(input.Peek(AesxHeader.Size)) is KnownFormat.Aesx or KnownFormat.AesxArmored;
    }

    /// <param name="path">Any entry.</param>
    /// <param name="root">The named folder that it is in. Null if it is on the command line itself.</param>
    /// <param name="folder">The path of its own folder below that root.</param>
    /// <param name="status">Its status, if that has been read.</param>
    /// <param name="found">Gets the results.</param>
    private void Visit(string path, string? root, string folder, FileStatus? status, FileSelection found)
    {
        try
        {
            status ??= FileStatus.OfEntry(path) ??
                throw new IOException(Paths.MayBeMangled(path) ? Input.MangledName : "It has gone");
            if (status.Kind == FileKind.Directory)
            {
                int before = found.Files.Count;
                VisitEntries(path, root ?? path, root is null ? "" : Path.Join(folder, Path.GetFileName(path)), status, found);
                if (root is null)
                {
                    found.NamedFolders.Add(new NamedFolder(path, HasInputs: found.Files.Count > before));
                }
            }
            else if (status.Kind != FileKind.Regular)
            {
                PassOverSpecial(path, isNamed: root is null, status.Kind == FileKind.Link ? "a link" : "not a regular file");
            }
            else if (wanted == WantedFiles.Encrypted && Path.GetFileName(path) is var name &&
                name.StartsWith(".aesx-", StringComparison.Ordinal) && name.EndsWith(".tmp", StringComparison.Ordinal))
            {
                throw new IOException("It is the temporary file of another run. If that run was killed, delete the file");
            }
            else if (IsWanted(path))
            {
                found.Add(new SelectedFile(path, status, root, folder));
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException or ToolException)
        {
            found.Unreadable.Add(exception as ToolException ?? ToolException.Io("read", Messages.Quote(path), exception));
        }
    }

    private void VisitEntries(string directory, string root, string folder, FileStatus status, FileSelection found)
    {
        string[] names = ListNames(directory);
        found.Folders.Add(new SelectedFolder(folder, status, IsEmpty: names.Length == 0));
        Array.Sort(names, StringComparer.Ordinal);
        string[] paths = Array.ConvertAll(names, name => Path.Join(directory, name));
        var statuses = new FileStatus?[names.Length];
        ManyFiles.ForEach(names.Length, threads, index => statuses[index] = FileStatus.TryOf(paths[index], followsLink: false));
        for (int index = 0; index < names.Length; index++)
        {
            if (!exclusions.IsEmpty && Excludes(Path.Join(folder, names[index]), statuses[index]?.Kind))
            {
                continue;
            }

            if (index > 0 && names[index] == names[index - 1])
            {
                found.Unreadable.Add(ToolException.Io("read", Messages.Quote(paths[index]), Input.MangledName));
            }
            else
            {
                Visit(paths[index], root, folder, statuses[index], found);
            }
        }
    }

    private bool IsWanted(string path) => wanted switch
    {
        WantedFiles.All => true,
        WantedFiles.Plain => !FileSelection.IsEncryptedName(path) && Path.GetFileName(path) != RecipientRecord.FileName,
        _ => FileSelection.IsEncryptedName(path) || StartsAsEncrypted(path),
    };

    private void PassOverSpecial(string path, bool isNamed, string what)
    {
        if (isNamed)
        {
            throw new IOException($"It is {what}, which -r leaves alone");
        }

        if (refusesLinks)
        {
            throw ToolException.Io("mirror", Messages.Quote(path),
                $"It is {what}. An archive keeps links: 'aesx encrypt FOLDER'. To leave such entries out, add --skip-links");
        }

        Messages.Note($"Skipped {Messages.Quote(path)}, which is {what}.");
    }
}
