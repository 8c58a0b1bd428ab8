using System.Collections.Concurrent;
using System.CommandLine;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;
using AesX.Tool.Systems;

namespace AesX.Tool.Archives;

/// <summary>Encrypts the plaintext into the output, in the form that the command line asks for.</summary>
internal delegate void Encryption(AesxSecret secret, Stream plaintext, Output output, ProgressBar progress);

/// <summary>A run of <c>aesx encrypt FOLDER</c>.</summary>
internal sealed class FolderArchive : IDisposable
{
    private const string Extension = ".tar" + FileSelection.Extension;

    private readonly ParseResult _parsed;
    private readonly string _folder, _fullPath, _name, _outputPath;
    private readonly Exclusions _exclusions;
    private readonly HashSet<FileStatus> _inputs = [];
    private readonly SecretOptions _secretOptions;
    private readonly FileSecret _secret;

    /// <param name="parsed">The command line.</param>
    /// <param name="folder">What <see cref="FindFolder"/> returned. If it is a link, that is followed.</param>
    /// <param name="cost">Of stretching the passphrase, or null for the default.</param>
    public FolderArchive(ParseResult parsed, string folder, Argon2Cost? cost)
    {
        parsed.Forbid("is for -r. An archive is one file, which -o names", FolderOptions.OutputFolder);
        parsed.Forbid("is for -r. An archive is always written whole, with its times and permissions", FolderOptions.Others);
        (_parsed, _folder, _exclusions) = (parsed, folder, new Exclusions(parsed));
        _fullPath = Path.TrimEndingDirectorySeparator(Paths.Resolve(folder + '/'));

        // "." and ".." are no names, so the folder goes by its real one. The root of a file system has none at all.
        string path = folder.TrimEnd('/', Path.DirectorySeparatorChar);
        path = Path.GetFileName(path) is "" or "." or ".." ? _fullPath : path;
        _name = Path.GetFileName(path) is [_, ..] name ? name : ".";
        _outputPath = CommonOptions.Output.Get(parsed) ?? path + Extension;
        if (!parsed.Has(CommonOptions.Output))
        {
            StandardOutputCheck.RefuseIfExpected(_name != "." ? _outputPath : throw FileRun.NeedsOutput(folder, "has no name"));
        }

        _secretOptions = new SecretOptions(parsed, SecretFlags.Current, _inputs);
        _secret = new FileSecret(_secretOptions, encrypts: true, cost);
    }

    /// <summary>The folder to archive, or null if the command line is about files.</summary>
    public static string? FindFolder(ParseResult parsed, string[] arguments)
    {
        string? folder = parsed.Has(CommonOptions.Recursive) ? null : Array.Find(
            arguments, argument => argument != Input.Standard && FileStatus.TryOf(argument)?.Kind == FileKind.Directory);
        return folder is null || arguments.Length == 1 ? folder : throw ToolException.Usage(
            $"{Messages.Quote(folder)} is a directory. Give it alone to make an archive of it, " +
            "or use -r to encrypt each of its files.");
    }

    public ExitCode Write(Content content, Encryption encrypt)
    {
        for (int tries = 1; ; tries++)
        {
            using Output output = Output.Open(_outputPath, content, _parsed.Has(CommonOptions.Force), _inputs);
            try
            {
                WriteOnce(output, encrypt);
                return ExitCode.Done;
            }
            catch (EntryChangedException changed)
            {
                // What has gone to a pipe cannot be taken back. A file that has no name yet is simply dropped.
                if (output.Pending is null || tries == EntryChangedException.Tries)
                {
                    throw ToolException.Io("archive", Messages.Quote(changed.Path),
                        "It changed or vanished while it was read. Stop what writes to it, archive a snapshot, or use --exclude");
                }
            }
        }
    }

    public void Dispose() => _secret.Dispose();

    private void WriteOnce(Output output, Encryption encrypt)
    {
        AesxSecret secret = _secret.Get();
        ConcurrentQueue<string> leftOut = [];
        Func<SourceEntry, FileStatus, bool> isOutput = RecognizeOutput(output);
        bool LeavesOut(SourceEntry entry, FileStatus status)
        {
            RequireNoSecret(entry, status);
            if (!isOutput(entry, status))
            {
                return false;
            }

            leftOut.Enqueue(entry.Shown);
            return true;
        }

        SourceFolder root = OpenRoot();
        using (root.Handle)
        using (var progress = new ProgressBar(total: null))
        using (var tar = new ArchiveStream(root, new TreeWalk(_exclusions), new EntryPacker(LeavesOut), _parsed.GetThreads()))
        {
            encrypt(secret, tar, output, progress.Begin(Messages.Quote(_folder), output.IsTerminal));
        }

        // The folder on which a disk belongs is empty when that disk is not mounted.
        if (output.Replaces is not null && FolderWalk.ListNames(_fullPath).Length == 0)
        {
            throw ToolException.Io("write", output.Name,
                $"{Messages.Quote(_folder)} is empty, so the file that is there is kept. Is its disk mounted? " +
                "If the folder is meant to be empty, delete the file first");
        }

        output.Commit();
        foreach (string path in leftOut)
        {
            Messages.Note($"Left out {Messages.Quote(path)}, which is the archive itself.");
        }
    }

    private SourceFolder OpenRoot()
    {
        try
        {
            OpenFolder handle = HostSystem.Current.OpenFolder(_fullPath);
            string shown = Path.EndsInDirectorySeparator(_folder) ? _folder : _folder + '/';
            return new SourceFolder(handle, handle.Status, shown, Stored: _name + '/', Relative: "");
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("archive", Messages.Quote(_folder), exception);
        }
    }

    /// <summary>Knows the file that is being written, and the one that it will replace. Other names of that one stay in.</summary>
    private Func<SourceEntry, FileStatus, bool> RecognizeOutput(Output output)
    {
        FileStatus? written = output.Stream is HandleStream file ? FileStatus.Of(file.Handle) : null;
        FileStatus? replaced = _outputPath == Output.Standard ? null : FileStatus.TryOf(_outputPath);
        string? replacedPath = replaced is null ? null : Paths.FollowLinks(_outputPath);
        return (entry, status) => status.HoldsContent && (status == written ||
            (status == replaced && (status.Links <= 1 || Path.GetFullPath(entry.Relative, _fullPath) == replacedPath)));
    }

    private void RequireNoSecret(SourceEntry entry, FileStatus status)
    {
        if (!status.HoldsContent || !_secretOptions.Files.Contains(status))
        {
            return;
        }

        using Input input = Input.Open(Path.Join(_fullPath, entry.Relative));
        if (_secret.IsKeptIn(input))
        {
            throw ToolException.Usage(
                $"{Messages.Quote(entry.Shown)} holds the secret, so it would be locked inside the archive. " +
                "Keep it somewhere else, or leave it out with --exclude.");
        }
    }
}
