using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>One input. It is a class because a list of structs would be compiled at every start.</summary>
/// <param name="Path">As the user gave it, or as it was found.</param>
/// <param name="Status">From when it was listed. Null if it was missing.</param>
/// <param name="Root">The folder on the command line in which it was found. Null if the file itself was named.</param>
/// <param name="Folder">The path of its own folder below that root.</param>
internal sealed record SelectedFile(string Path, FileStatus? Status, string? Root = null, string Folder = "");

/// <summary>A folder on the command line, and whether any input was found in it.</summary>
internal sealed record NamedFolder(string Path, bool HasInputs);

/// <summary>The files of one run. All are listed before any is written, so a run never meets its own outputs.</summary>
internal sealed class FileSelection
{
    public const string Extension = ".aesx";

    private readonly Dictionary<string, SelectedFile> _byPath = new(StringComparer.Ordinal);

    /// <param name="arguments">Files, and folders if there is a walk. None means standard input.</param>
    /// <param name="walk">Goes through the folders. Null without -r.</param>
    /// <param name="offersWalk">Whether the command has -r, so that a message may advise it.</param>
    public FileSelection(string[] arguments, FolderWalk? walk = null, bool offersWalk = false)
    {
        Walk = walk;
        if (walk is not null && arguments.Length == 0)
        {
            throw ToolException.Usage("-r needs a directory; '.' is the current one.");
        }

        arguments = arguments.Length == 0 ? [Input.Standard] : Paths.ShellExpandsWildcards ? arguments : ExpandWildcards(arguments);
        foreach (string argument in arguments)
        {
            FileStatus? status =
                argument.Length > 0 ? FileStatus.TryOf(argument) : throw ToolException.Usage("A file's name is empty.");
            if (walk is not null && argument != Input.Standard && status is not null)
            {
                walk.Add(argument, this);
            }
            else if (offersWalk && argument != Input.Standard && status?.Kind == FileKind.Directory)
            {
                Unreadable.Add(ToolException.Io("read", Messages.Quote(argument), "It is a directory. Use -r to go through it"));
            }
            else
            {
                Add(new SelectedFile(argument, status));
            }
        }

        IsSeveral = NamedFolders.Count > 0 || Files.Count + Unreadable.Count > 1;
        if (Files.Count + Unreadable.Count == 0)
        {
            throw new ToolException(ExitCode.Failure,
                $"-r found no file for this command in {Messages.Quote(arguments[0])}" +
                $"{(arguments.Length > 1 ? " or the other arguments" : "")}. Is the path right, and is its disk mounted?");
        }
    }

    /// <summary>Null without -r.</summary>
    public FolderWalk? Walk { get; }

    /// <summary>In the order in which they are worked on.</summary>
    public List<SelectedFile> Files { get; } = [];

    /// <summary>What has already failed while it was listed.</summary>
    public List<ToolException> Unreadable { get; } = [];

    public List<NamedFolder> NamedFolders { get; } = [];

    /// <summary>Every folder that -r went through, the named ones included.</summary>
    public List<SelectedFolder> Folders { get; } = [];

    /// <summary>How many files need no work. That is only ever found with --update.</summary>
    public int UpToDate { get; private set; }

    /// <summary>Whether the run may have more than one file.</summary>
    public bool IsSeveral { get; }

    /// <summary>Every file that the run reads, and so must not write.</summary>
    public HashSet<FileStatus> Inputs { get; } = [];

    /// <summary>A file that two different arguments lead to, as a folder and its subfolder do. Null if there is none.</summary>
    public string? ReachedTwice { get; private set; }

    /// <summary>Null if that of one file is not known.</summary>
    public long? TotalLength { get; private set; } = 0;

    public static bool IsEncryptedName(string path) => path.EndsWith(Extension, StringComparison.OrdinalIgnoreCase);

    /// <summary>Null unless the path's last part is NAME.aesx.</summary>
    public static string? WithoutExtension(string path) =>
        IsEncryptedName(path) && Path.GetFileName(path.AsSpan()).Length > Extension.Length ? path[..^Extension.Length] : null;

    public SelectedFile Find(string path) => _byPath[path];

    /// <summary>A path that is selected already is not added again.</summary>
    public void Add(SelectedFile file)
    {
        if (_byPath.TryAdd(file.Path, file))
        {
            Files.Add(file);
            if (file.Status is { } status)
            {
                TotalLength += status.Length;
                Inputs.Add(status);
            }
        }
        else if (_byPath[file.Path].Folder != file.Folder)
        {
            ReachedTwice = file.Path;
        }
    }

    /// <summary>
    /// A file that -r has listed may be replaced before it is opened. An editor's new version is fine. A link is not,
    /// because whoever can write to the folder could so make root read any file.
    /// </summary>
    public void RequireNoLinkFollowed(string path, FileStatus opened)
    {
        if (Find(path) is { Root: not null } file && opened != file.Status &&
            (opened != FileStatus.OfEntry(path) || !IsListedFolder(FileStatus.Of(Path.GetDirectoryName(path)!))))
        {
            throw new IOException("It or its folder was replaced after it was listed. Run the command again.");
        }

        bool IsListedFolder(FileStatus? status) => Folders.Exists(folder => folder.Status == status);
    }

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
}
