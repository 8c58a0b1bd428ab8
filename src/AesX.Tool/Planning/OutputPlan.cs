using System.CommandLine;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Systems;

namespace AesX.Tool.Planning;

/// <summary>
/// Where each input of encrypt or decrypt goes. All is decided before anything is written, so that no output of the
/// run can pass for an old file that may be replaced.
/// </summary>
internal sealed class OutputPlan : IDisposable
{
    private readonly ParseResult _parsed;
    private readonly FileSelection _files;
    private readonly Content _content;
    private readonly Func<string, string> _rename;
    private readonly string? _output;
    private readonly OutputFolder? _folder;
    private readonly bool _replaces, _preserves, _updates, _isRecursive;
    private readonly Dictionary<string, PlannedOutput> _planned = new(StringComparer.Ordinal);
    private Updater? _updater;

    /// <param name="parsed">The command line.</param>
    /// <param name="files">The inputs.</param>
    /// <param name="content">What will be written.</param>
    /// <param name="rename">Gives an output's path from its input's, where the command line has none.</param>
    public OutputPlan(ParseResult parsed, FileSelection files, Content content, Func<string, string> rename)
    {
        (_parsed, _files, _content, _rename) = (parsed, files, content, rename);
        _output = CommonOptions.Output.Get(parsed);
        (_preserves, _updates) = (parsed.Has(FolderOptions.Preserve), parsed.Has(FolderOptions.Update));
        _replaces = _updates || parsed.Has(CommonOptions.Force);
        _isRecursive = parsed.Has(CommonOptions.Recursive);
        RequireSense();
        if (FolderOptions.OutputFolder.Get(parsed) is { } folder)
        {
            _folder = new OutputFolder(folder, files, ownerOnly: content == Content.Private, followsLinks: !_isRecursive);
        }

        List<PlannedOutput> outputs = files.Files.ConvertAll(Name);
        if (_output is null && _folder is null && !_updates && !files.IsSeveral &&
            outputs is [{ Refusal: null, Path: not Output.Standard } only])
        {
            StandardOutputCheck.RefuseIfExpected(only.Path);
        }

        if (_updates || files.IsSeveral)
        {
            LookUp(outputs);
        }

        outputs.ForEach(output => _planned[output.Input.Path] = output);
    }

    /// <summary>Works through the inputs that need it.</summary>
    /// <param name="run">Has the secret, under which --update checks the outputs that exist.</param>
    /// <param name="form">How the outputs are encrypted, or null if the run decrypts.</param>
    /// <param name="work">Takes an input's path and the open file.</param>
    public ExitCode ForEach(FileRun run, FileForm? form, Func<string, Input, FileResult> work)
    {
        _updater = _updates ? new Updater(_parsed, _files, _planned.Values, _folder?.Root, run.Secret, form) : null;
        HashSet<PlannedOutput>? current = _updater?.FindUpToDate();
        _files.TakeOutUpToDate(
            file => !_planned.TryGetValue(file.Path, out PlannedOutput? output) || current?.Contains(output) == true);
        return _files.ForEach(form is null ? "decrypted" : "encrypted", work, finish: () =>
        {
            _folder?.Finish();
            _updater?.Finish();
        });
    }

    public Output Open(string path, Input input)
    {
        PlannedOutput output = _planned[path];
        if (output.Refusal is not null)
        {
            throw output.Refusal;
        }

        _folder?.Prepare(output.Input.Folder);
        if (_isRecursive && _output is null &&
            FileStatus.TryOf(output.Path, followsLink: false) is { Kind: not FileKind.Regular and var kind })
        {
            throw ToolException.Io("write", Messages.Quote(output.Path), kind == FileKind.Directory
                ? "It is a folder, and its input is a file. Move the folder away"
                : "It is a link or not a regular file, which -r leaves alone");
        }

        // What has appeared under a new name is another output of this run, on a file system that ignores case.
        bool replaces =
            _replaces && (!output.IsNew || FileStatus.TryOf(output.Path, followsLink: false)?.Kind == FileKind.Link);
        FileMetadata? metadata =
            input.Status.Kind != FileKind.Regular ? null :
            _preserves ? HostSystem.Current.MetadataToCopy(input) :
            _updates ? HostSystem.Current.TimeToCopy(input.Status) : null;
        return Output.Open(output.Path, _content, replaces, _files.Inputs, metadata);
    }

    /// <summary>Ends the writing of what <see cref="Open"/> returned.</summary>
    public FileResult Finish(string path, Output output)
    {
        if (output.Pending is { } file)
        {
            _updater?.Accept(_planned[path], file);
        }

        return new FileResult(output.Finish());
    }

    public void Dispose()
    {
        _updater?.Dispose();
        _folder?.Dispose();
    }

    private void RequireSense()
    {
        if (_files.IsSeveral)
        {
            _parsed.Forbid("(-o) names one output, but there are several inputs. Use --output-dir", CommonOptions.Output);
        }

        if (_output is not null)
        {
            _parsed.Forbid("and --output (-o) exclude each other", FolderOptions.OutputFolder);
        }

        if (_output == Output.Standard || _files.Files.Exists(file => file.Path == Input.Standard))
        {
            _parsed.Forbid(
                "needs named files, not standard input or output",
                FolderOptions.OutputFolder, FolderOptions.Preserve, FolderOptions.Update);
        }

        if (_files.ReachedTwice is { } twice && _parsed.Has(FolderOptions.OutputFolder))
        {
            throw ToolException.Usage(
                $"Two of the arguments lead to {Messages.Quote(twice)}, so it has two places below --output-dir. " +
                "Name only the outer folder.");
        }

        if (!_updates || _files.NamedFolders.Count == 0)
        {
            _parsed.Forbid("needs --update, and -r with a folder", FolderOptions.Orphans);
        }

        if (_content == Content.Private && !_parsed.Has(FolderOptions.OutputFolder))
        {
            _parsed.Forbid("needs --output-dir, since any plain file could lie beside the encrypted ones", FolderOptions.Orphans);
        }
    }

    private PlannedOutput Name(SelectedFile file)
    {
        try
        {
            return new() { Input = file, Path = _output ?? (file.Path == Input.Standard ? Output.Standard : Rename(file)) };
        }
        catch (ToolException refusal)
        {
            return new() { Input = file, Refusal = refusal };
        }
    }

    private string Rename(SelectedFile file)
    {
        // Going through a directory finds only regular files.
        string output = (!_isRecursive && Paths.IsDevice(file.Path))
            ? throw FileRun.NeedsOutput(file.Path, "is a device or a pipe")
            : _rename(file.Path);
        return _folder is null ? output : Path.Join(_folder.Root, file.Folder, Path.GetFileName(output.AsSpan()));
    }

    /// <summary>Notes what is at each output's place, and drops an input that was given twice under different names.</summary>
    private void LookUp(List<PlannedOutput> outputs)
    {
        static bool IsFile(PlannedOutput output) => output is { Refusal: null, Path: not Output.Standard };
        ManyFiles.ForEach(outputs.Count, _parsed.GetThreads(), index =>
        {
            if (outputs[index] is var output && IsFile(output))
            {
                output.Existing = FileStatus.TryOf(output.Path, followsLink: !_isRecursive);
                output.IsNew = output.Existing is null;
            }
        });

        // A later --update could take the earlier input's output for the later input's, so there both fail.
        var claims = new OutputClaims(_isRecursive, isMirror: _folder is not null, failsBoth: _updates || _folder is not null);
        outputs.RemoveAll(output => IsFile(output) && !claims.Add(output));
    }
}
