using System.CommandLine;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>
/// Where each input of encrypt or decrypt goes. All is decided before anything is written, so that no output of the
/// run can pass for an old file that may be replaced.
/// </summary>
internal sealed class OutputPlan : IDisposable
{
    private readonly FileSelection _files;
    private readonly Content _content;
    private readonly Func<string, string> _rename;
    private readonly string? _output;
    private readonly OutputFolder? _folder;
    private readonly bool _replaces, _preserves, _updates, _isRecursive;
    private readonly Dictionary<string, Planned> _planned = new(StringComparer.Ordinal);
    private readonly Dictionary<string, Planned> _byName = new(StringComparer.Ordinal);
    private readonly Dictionary<string, Planned> _byHardLink = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<FileStatus, Planned> _byFile = [];

    /// <param name="parsed">The command line.</param>
    /// <param name="files">The inputs. Those whose output is up to date are taken out.</param>
    /// <param name="content">What will be written.</param>
    /// <param name="rename">Gives an output's path from its input's, where the command line has none.</param>
    public OutputPlan(ParseResult parsed, FileSelection files, Content content, Func<string, string> rename)
    {
        (_files, _content, _rename) = (files, content, rename);
        _output = CommonOptions.Output.Get(parsed);
        (_preserves, _updates) = (parsed.Has(Preserve), parsed.Has(Update));
        _replaces = _updates || parsed.Has(CommonOptions.Force);
        _isRecursive = parsed.Has(CommonOptions.Recursive);
        RequireSense(parsed);
        if (Folder.Get(parsed) is { } folder)
        {
            _folder = new OutputFolder(folder, files, ownerOnly: content == Content.Private, followsLinks: !_isRecursive);
            if (files.PassedOver > 0 && content != Content.Private)
            {
                Messages.Warning(
                    $"-r passes over .aesx files, so {Messages.Quote(folder)} will lack {files.PassedOver} of the inputs' files.");
            }
        }

        List<Planned> outputs = files.Files.ConvertAll(Name);
        FileStatus?[] existing =
            ManyStatuses.TryOf(outputs.ConvertAll(PathToLookUp), followsLink: !_isRecursive, parsed.GetThreads());
        for (int index = 0; index < outputs.Count; index++)
        {
            if (PathToLookUp(outputs[index]) is null || NeedsWork(outputs[index], existing[index]))
            {
                _planned[outputs[index].Input.Path] = outputs[index];
            }
        }

        files.TakeOutUpToDate(file => !_planned.ContainsKey(file.Path));
    }

    public static NameOption Folder { get; } =
        new("--output-dir", NameKind.Folder, "Write into this directory, mirroring what lies below each one given.")
        {
            IsWritten = true,
        };

    public static Option<bool> Preserve { get; } =
        CommonOptions.Flag("--preserve", "Give each output its input's modification time and permission bits.");

    public static Option<bool> Update { get; } =
        CommonOptions.Flag("--update", "Skip outputs that are not older than their inputs, and replace the others.");

    /// <summary>Calls <paramref name="work"/> for each input that is left, with its path and the open file.</summary>
    public ExitCode ForEach(string done, Func<string, Input, FileResult> work) =>
        _files.ForEach(done, work, finish: _folder is null ? null : _folder.MirrorEmptyFolders);

    public Output Open(string path, Input input)
    {
        Planned output = _planned[path];
        if (output.Refusal is not null)
        {
            throw output.Refusal;
        }

        _folder?.Prepare(output.Input.Folder);
        if (_isRecursive && _output is null && FileStatus.TryOf(output.Path, followsLink: false) is { Kind: not FileKind.Regular })
        {
            throw ToolException.Io(
                "write", Messages.Quote(output.Path), "It is a link or not a regular file, which -r leaves alone");
        }

        // What has appeared under a new name is another output of this run, on a file system that ignores case.
        bool replaces =
            _replaces && (!output.IsNew || FileStatus.TryOf(output.Path, followsLink: false)?.Kind == FileKind.Link);
        return Output.Open(output.Path, _content, replaces, _files.Inputs, _preserves ? input : null);
    }

    /// <summary>The output of an input that changed meanwhile is dated back, so that --update makes it again.</summary>
    public static FileResult Finish(Input input, Output output)
    {
        PendingFile? file = output.Finish();
        try
        {
            if (file is not null && input.HasChanged)
            {
                File.SetLastWriteTimeUtc(file.Handle, input.Status.Modified.ToDateTime().AddSeconds(-1));
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            // Not every file system lets times be set. The change gets a warning in any case.
        }

        return new FileResult(file);
    }

    public void Dispose() => _folder?.Dispose();

    private void RequireSense(ParseResult parsed)
    {
        if (_files.IsSeveral)
        {
            parsed.Forbid("(-o) names one output, but there are several inputs. Use --output-dir", CommonOptions.Output);
        }

        if (_output is not null)
        {
            parsed.Forbid("and --output (-o) exclude each other", Folder);
        }

        if (_output == Output.Standard || _files.Files.Exists(file => file.Path == Input.Standard))
        {
            parsed.Forbid("needs named files, not standard input or output", Folder, Preserve, Update);
        }
    }

    private Planned Name(SelectedFile file)
    {
        try
        {
            return new Planned { Input = file, Path = _output ?? (file.Path == Input.Standard ? Output.Standard : Rename(file)) };
        }
        catch (ToolException refusal)
        {
            return new Planned { Input = file, Refusal = refusal };
        }
    }

    /// <summary>Null where it does not matter yet what is there.</summary>
    private string? PathToLookUp(Planned output) =>
        output is { Refusal: null, Path: not Output.Standard } && (_updates || _files.IsSeveral) ? output.Path : null;

    private bool NeedsWork(Planned output, FileStatus? existing)
    {
        SelectedFile file = output.Input;
        output.IsNew = existing is null;
        if (!_files.IsSeveral || Claim(output, existing) is not { } earlier)
        {
            return !_updates || !IsUpToDate(existing, file);
        }

        if (file.Status is { HoldsContent: true } && file.Status == earlier.Input.Status)
        {
            // It is one input under two names.
            return false;
        }

        output.Refusal = ToolException.Io(
            "write", Messages.Quote(output.Path),
            $"It would be the output of both {Input.NameOf(earlier.Input.Path)} and {Input.NameOf(file.Path)}");
        if (_updates || _folder is not null)
        {
            // A later --update would take the earlier input's output for this one's.
            earlier.Refusal ??= output.Refusal;
        }

        return true;
    }

    // An output that is itself an input is left to be refused.
    private bool IsUpToDate(FileStatus? output, SelectedFile file) =>
        output?.Kind == FileKind.Regular && file.Status?.Kind == FileKind.Regular &&
        (!output.IsOlderThan(file.Status) ||
            (output.Device != file.Status.Device && output.Modified.IsCutFrom(file.Status.Modified))) &&
        !(output.HoldsContent && _files.Inputs.Contains(output));

    private string Rename(SelectedFile file)
    {
        // Going through a directory finds only regular files.
        string output = (!_isRecursive && Paths.IsDevice(file.Path))
            ? throw FileRun.NeedsOutput(file.Path, "is a device or a pipe")
            : _rename(file.Path);
        return _folder is null ? output : Path.Join(_folder.Root, file.Folder, Path.GetFileName(output.AsSpan()));
    }

    private static Planned? Claim<TKey>(Dictionary<TKey, Planned> claims, TKey key, Planned output)
        where TKey : notnull => claims.TryAdd(key, output) ? null : claims[key];

    /// <summary>The plan that has this output already, if there is one.</summary>
    /// <remarks>Different names lead to one file through links, or where case is ignored. Hard links part when replaced.</remarks>
    private Planned? Claim(Planned output, FileStatus? existing) => existing switch
    {
        { HoldsContent: true, Links: <= 1 } => Claim(_byFile, existing, output),
        { HoldsContent: true } => Claim(_byHardLink, $"{existing.Inode} {Resolve(output.Path)}", output),
        _ => Claim(_byName, Resolve(output.Path), output),
    };

    private string Resolve(string path)
    {
        try
        {
            // -r follows no link, and names each folder below --output-dir in one way.
            return !_isRecursive ? Paths.FollowLinks(path) : _folder is null ? Paths.Resolve(path) : path;
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            // Its folder is yet to be made, or opening it will report the cause.
            return path;
        }
    }

    private sealed class Planned
    {
        public string Path { get; init; } = "";

        public required SelectedFile Input { get; init; }

        /// <summary>Whether nothing was found there before the run.</summary>
        public bool IsNew { get; set; }

        /// <summary>It is reported in the input's turn.</summary>
        public ToolException? Refusal { get; set; }
    }
}
