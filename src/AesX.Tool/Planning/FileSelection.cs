using System.IO.Enumeration;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>One input. It is a class because a list of structs would be compiled at every start.</summary>
/// <param name="Path">As the user gave it, or as it was found.</param>
/// <param name="Status">From when it was listed. Null if it was missing.</param>
/// <param name="Folder">Where it lies below the directory that the user gave.</param>
internal sealed record SelectedFile(string Path, FileStatus? Status, string Folder);

/// <summary>The files of one run. All are listed before any is written, so a run never meets its own outputs.</summary>
internal sealed class FileSelection
{
    public const string Extension = ".aesx";

    private readonly HashSet<string> _seen = new(StringComparer.Ordinal);
    private readonly bool _wantsEncrypted;
    private readonly int _threads;
    private string? _skippedByName;

    /// <param name="arguments">Files and, if recursive, directories. None means standard input.</param>
    /// <param name="recursive">Whether to go through directories, or null for a command that cannot.</param>
    /// <param name="wantsEncrypted">Whether going through them takes the .aesx files or all the others.</param>
    /// <param name="threads">The most to use for going through them, or 0 for all processors.</param>
    public FileSelection(string[] arguments, bool? recursive = null, bool wantsEncrypted = false, int threads = 1)
    {
        (_wantsEncrypted, _threads) = (wantsEncrypted, threads);
        if (recursive == true && arguments.Length == 0)
        {
            throw ToolException.Usage("-r needs a directory; '.' is the current one.");
        }

        arguments = arguments.Length == 0 ? [Input.Standard] : Paths.ShellExpandsWildcards ? arguments : ExpandWildcards(arguments);
        foreach (string argument in arguments)
        {
            FileStatus? status =
                argument.Length > 0 ? FileStatus.TryOf(argument) : throw ToolException.Usage("A file's name is empty.");
            if (recursive == true && argument != Input.Standard && status is not null)
            {
                Visit(argument, folder: null);
            }
            else if (recursive == false && argument != Input.Standard && status?.Kind == FileKind.Directory)
            {
                Unreadable.Add(ToolException.Io("read", Messages.Quote(argument), "It is a directory. Use -r to go through it"));
            }
            else
            {
                Add(argument, status, folder: "");
            }
        }

        IsSeveral |= Files.Count + Unreadable.Count > 1;
        if (Files.Count == 0 && _skippedByName is not null)
        {
            throw ToolException.Usage(
                $"-r passes over {Messages.Quote(_skippedByName)} because of its name, which leaves nothing to do. Leave out -r.");
        }
    }

    /// <summary>In the order in which they are worked on.</summary>
    public List<SelectedFile> Files { get; } = [];

    /// <summary>What has already failed while it was listed.</summary>
    public List<ToolException> Unreadable { get; } = [];

    /// <summary>The directories on the command line.</summary>
    public List<string> NamedFolders { get; } = [];

    /// <summary>The directories with nothing in them, by their paths below a named one.</summary>
    public List<string> EmptyFolders { get; } = [];

    /// <summary>How many files going through directories has left out for their names.</summary>
    public int PassedOver { get; private set; }

    /// <summary>How many files need no work. That is only ever found with --update.</summary>
    public int UpToDate { get; private set; }

    /// <summary>Whether the run may have more than one file.</summary>
    public bool IsSeveral { get; private set; }

    /// <summary>Every file that the run reads, and so must not write.</summary>
    public HashSet<FileStatus> Inputs { get; } = [];

    /// <summary>Null if that of one file is not known.</summary>
    public long? TotalLength { get; private set; } = 0;

    public static bool IsEncryptedName(string path) => path.EndsWith(Extension, StringComparison.OrdinalIgnoreCase);

    /// <summary>Leaves them among the <see cref="Inputs"/>.</summary>
    public void TakeOutUpToDate(Predicate<SelectedFile> isUpToDate) => UpToDate = Files.RemoveAll(file =>
    {
        bool goes = isUpToDate(file);
        TotalLength -= goes ? file.Status?.Length : 0;
        return goes;
    });

    // Windows' shells leave this to the program.
    private static string[] ExpandWildcards(string[] arguments) =>
    [
        .. arguments.SelectMany(argument =>
            Path.GetFileName(argument).ContainsAny('*', '?') && Path.GetDirectoryName(argument) is { } directory &&
            Directory.Exists(Path.Join(directory, ".")) &&
            Directory.GetFileSystemEntries(Path.Join(directory, "."), Path.GetFileName(argument)) is [_, ..] matches
                ? matches.Select(match => Path.Join(directory, Path.GetFileName(match)))
                : [argument]),
    ];

    private void Add(string path, FileStatus? status, string folder)
    {
        if (_seen.Add(path))
        {
            Files.Add(new SelectedFile(path, status, folder));
            if (status is not null)
            {
                TotalLength += status.Length;
                Inputs.Add(status);
            }
        }
    }

    /// <param name="path">A file or directory.</param>
    /// <param name="folder">Where it lies below a named directory. Null if it is on the command line itself.</param>
    /// <param name="known">Its status, if that has been read.</param>
    private void Visit(string path, string? folder, FileStatus? known = null)
    {
        bool isNamed = folder is null;
        try
        {
            FileStatus status = known ?? FileStatus.OfEntry(path) ??
                throw new IOException(Paths.MayBeMangled(path) ? Input.MangledName : "It has gone");
            if (status.Kind == FileKind.Directory)
            {
                if (isNamed)
                {
                    NamedFolders.Add(path);
                }

                VisitEntries(path, isNamed ? "" : Path.Join(folder, Path.GetFileName(path)));
            }
            else if (status.Kind != FileKind.Regular)
            {
                string what = status.Kind == FileKind.Link ? "a link" : "not a regular file";
                if (isNamed)
                {
                    throw new IOException($"It is {what}, which -r leaves alone");
                }

                Messages.Warning($"Skipped {Messages.Quote(path)}, which is {what}.");
            }
            else if (IsEncryptedName(path) == _wantsEncrypted)
            {
                Add(path, status, folder ?? "");
            }
            else
            {
                _skippedByName ??= isNamed ? path : null;
                PassedOver++;
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            Unreadable.Add(ToolException.Io("read", Messages.Quote(path), exception));
        }
    }

    private void VisitEntries(string directory, string folder)
    {
        IsSeveral = true;
        var everything = new EnumerationOptions { AttributesToSkip = 0, IgnoreInaccessible = false };
        string[] entries =
            [.. new FileSystemEnumerable<string>(Paths.Resolve(directory), (ref entry) => entry.FileName.ToString(), everything)];
        if (entries.Length == 0)
        {
            EmptyFolders.Add(folder);
        }

        Array.Sort(entries, StringComparer.Ordinal);
        string[] paths = Array.ConvertAll(entries, entry => Path.Join(directory, entry));
        FileStatus?[] statuses = ManyStatuses.TryOf(paths, followsLink: false, _threads);
        for (int index = 0; index < entries.Length; index++)
        {
            if (index > 0 && entries[index] == entries[index - 1])
            {
                Unreadable.Add(ToolException.Io("read", Messages.Quote(paths[index]), Input.MangledName));
            }
            else
            {
                Visit(paths[index], folder, statuses[index]);
            }
        }
    }
}
