using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary>The files of one run. All are listed before any is written, so a run never meets its own outputs.</summary>
internal sealed class FileSelection
{
    public const string Extension = ".aesx";

    private readonly List<string> _paths = [];
    private readonly HashSet<string> _seen = new(StringComparer.Ordinal);
    private readonly List<ToolException> _unreadable = [];
    private readonly bool _wantsEncrypted;

    /// <param name="arguments">Files and, if recursive, directories. None means standard input.</param>
    /// <param name="recursive">Whether to go through directories.</param>
    /// <param name="wantsEncrypted">Whether going through them takes the .aesx files or all the others.</param>
    public FileSelection(string[] arguments, bool recursive = false, bool wantsEncrypted = false)
    {
        _wantsEncrypted = wantsEncrypted;
        if (recursive && arguments.Length == 0)
        {
            throw ToolException.Usage("-r needs a directory; '.' is the current one.");
        }

        foreach (string argument in arguments.Length == 0 ? [Input.Standard] : OperatingSystem.IsWindows() ? ExpandWildcards(arguments) : arguments)
        {
            FileStatus? status = argument.Length > 0 ? FileStatus.TryOf(argument) : throw ToolException.Usage("A file's name is empty.");
            if (recursive && argument != Input.Standard && status is not null)
            {
                IsSeveral |= status.Kind == FileKind.Directory;
                Visit(argument);
            }
            else
            {
                Add(argument, status);
            }
        }

        IsSeveral |= _paths.Count > 1;
    }

    /// <summary>Whether the run may have more than one file.</summary>
    public bool IsSeveral { get; }

    /// <summary>Every file that the run reads, and so must not write.</summary>
    public HashSet<FileStatus> Inputs { get; } = [];

    /// <summary>Null if that of one file is not known.</summary>
    public long? TotalLength { get; private set; } = 0;

    public static bool IsEncryptedName(string path) => path.EndsWith(Extension, StringComparison.OrdinalIgnoreCase);

    /// <summary>One failure does not stop the other files, and the highest code wins.</summary>
    /// <param name="done">The verb for the totals, or null for none.</param>
    /// <param name="work">Returns false if it skipped the file.</param>
    public ExitCode ForEach(string? done, Func<string, Input, bool> work)
    {
        int succeeded = 0, failed = _unreadable.Count;
        ExitCode worst = ExitCode.Done;
        foreach (ToolException failure in _unreadable)
        {
            worst = Failures.Report(failure);
        }

        foreach (string path in _paths)
        {
            try
            {
                using Input input = Input.Open(path);
                succeeded += work(path, input) ? 1 : 0;
            }
            catch (Exception exception)
            {
                failed++;
                worst = (ExitCode)Math.Max((int)worst, (int)Failures.Report(exception, Input.NameOf(path)));
                if (exception is ToolException { EndsRun: true })
                {
                    return worst;
                }
            }
        }

        if (done is not null && (IsSeveral || _paths.Count == 0))
        {
            Messages.Note($"{succeeded} {done}, {failed} failed");
        }

        return worst;
    }

    // Windows' shells leave this to the program.
    private static string[] ExpandWildcards(string[] arguments) =>
    [
        .. arguments.SelectMany(argument =>
            Path.GetFileName(argument).ContainsAny('*', '?') && Path.GetDirectoryName(argument) is { } directory && Directory.Exists(Path.Join(directory, ".")) &&
            Directory.GetFileSystemEntries(Path.Join(directory, "."), Path.GetFileName(argument)) is [_, ..] matches
                ? matches.Select(match => Path.Join(directory, Path.GetFileName(match)))
                : [argument]),
    ];

    private void Add(string path, FileStatus? status)
    {
        if (_seen.Add(path))
        {
            _paths.Add(path);
            if (status is not null)
            {
                TotalLength += status.Length;
                Inputs.Add(status);
            }
        }
    }

    private void Visit(string path)
    {
        try
        {
            string resolved = Paths.Resolve(path);
            FileStatus? status = new FileInfo(resolved).LinkTarget is null ? FileStatus.Of(path) ?? throw new IOException("It has gone, or its name is not valid UTF-8") : null;
            if (status?.Kind == FileKind.Directory)
            {
                string[] entries = Directory.GetFileSystemEntries(resolved);
                Array.Sort(entries, StringComparer.Ordinal);
                Array.ForEach(entries, entry => Visit(Path.Join(path, Path.GetFileName(entry))));
            }
            else if (status?.Kind != FileKind.Regular)
            {
                Messages.Warning($"Skipped {Messages.Quote(path)}, which is {(status is null ? "a link" : "not a regular file")}.");
            }
            else if (IsEncryptedName(path) == _wantsEncrypted)
            {
                Add(path, status);
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            _unreadable.Add(ToolException.Io("read", Messages.Quote(path), exception));
        }
    }
}
