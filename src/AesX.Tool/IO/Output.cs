using AesX.Tool.Reporting;
using AesX.Tool.Systems;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>What an output holds, which decides who may read it and whether a terminal may show it.</summary>
internal enum Content
{
    Ciphertext,
    CiphertextAsText,

    /// <summary>Plaintext, which is for the owner alone. A file that the shell has opened stays as the shell made it.</summary>
    Private,

    /// <summary>A key, which is for the owner alone even in a file that the shell has opened.</summary>
    Key,

    /// <summary>
    /// Plaintext that is checked only at its end. It is private too, and needs an output that can be withheld.
    /// </summary>
    Unverified,
}

/// <summary>
/// Where every command writes. A regular file appears whole or not at all, by way of a <see cref="CommitQueue"/>;
/// anything else is written to as it stands.
/// </summary>
internal sealed class Output : IDisposable
{
    public const string Standard = "-";

    private const string Discard = "/dev/null";

    private readonly HandleStream _file;
    private bool _isHandedOver;

    private Output(string name, SafeFileHandle handle, Content content, PendingFile? pending = null)
    {
        Name = name;
        Pending = pending;
        HasWrittenDirectly |= pending is null;
        Stream = _file = new HandleStream(handle, name);
        if (HandleStream.IsTerminal(handle))
        {
            Stream = content == Content.Ciphertext ? throw TerminalGuard.Refusal() : new TerminalGuard(_file);
        }
    }

    /// <summary>Whether the run has opened an output such as a pipe, from which nothing can be taken back.</summary>
    public static bool HasWrittenDirectly { get; private set; }

    /// <summary>As messages show it.</summary>
    public string Name { get; }

    public Stream Stream { get; }

    /// <summary>The path of the file that it will replace, unless there is none or that is empty.</summary>
    public string? Replaces { get; private init; }

    /// <summary>Null unless it is a regular file that will be named later.</summary>
    public PendingFile? Pending { get; }

    public bool IsTerminal => Stream is TerminalGuard;

    /// <param name="path">A file, or <see cref="Standard"/>.</param>
    /// <param name="content">What will be written.</param>
    /// <param name="force">Whether an existing file may be replaced.</param>
    /// <param name="inputs">Files that must stay as they are, even so.</param>
    /// <param name="metadata">The times or permissions that it gets, if it is a regular file.</param>
    public static Output Open(
        string path, Content content, bool force, IReadOnlySet<FileStatus> inputs, FileMetadata? metadata = null)
    {
        string name = path == Standard ? "standard output" : Messages.Quote(path);
        try
        {
            string target = path == Standard ? path : Paths.FollowLinks(path);
            if ((path == Standard ? StandardStreams.Output : Paths.AsDescriptor(target)) is int descriptor)
            {
                RequireVerified(content);
                SafeFileHandle inherited = StandardStreams.Borrow(descriptor);
                RequireApart(FileStatus.Of(inherited), inputs, name);
                if (content == Content.Key)
                {
                    MakePrivate(inherited);
                }

                return new Output(name, inherited, content);
            }

            FileStatus? existing = FileStatus.Of(path);
            RequireApart(existing, inputs, name);
            switch (existing?.Kind)
            {
                case FileKind.Directory:
                    throw new IOException("It is a directory");
                case FileKind.Regular or FileKind.BlockDevice when !force:
                case null when !force && Paths.IsLink(path):
                    throw new IOException(PendingFile.AlreadyExists);
                case FileKind.Stream or FileKind.BlockDevice:
                    RequireVerified(target == Discard ? Content.Private : content);
                    SafeFileHandle device =
                        File.OpenHandle(Paths.Resolve(path), FileMode.Open, FileAccess.Write, FileShare.ReadWrite);
                    return new Output(name, device, content);
                default:
                    bool isPrivate = content is Content.Private or Content.Key or Content.Unverified;
                    var pending = new PendingFile(target, name, isPrivate, replaces: force, metadata);
                    return new Output(name, pending.Handle, content, pending) { Replaces = existing?.Length > 0 ? target : null };
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("write", name, exception);
        }
    }

    /// <summary>
    /// An output that takes an input's place, with its owner and permissions, unless that changes meanwhile.
    /// </summary>
    /// <param name="path">The input's path. If that is a link, its target is replaced.</param>
    /// <param name="input">The open input.</param>
    /// <param name="keepsTimes">Whether it gets the input's times too.</param>
    public static Output Replace(string path, Input input, bool keepsTimes)
    {
        try
        {
            string target = Paths.FollowLinks(path);
            if (Paths.AsDescriptor(target) is not null)
            {
                throw new IOException("It stands for an open file. Give that file's own name");
            }

            FileMetadata metadata = HostSystem.Current.MetadataToKeep(input, target, keepsTimes);
            var pending = new PendingFile(target, input.Name, isPrivate: true, replaces: true, metadata)
            {
                Predecessor = input.Status,
            };
            return new Output(input.Name, pending.Handle, Content.Ciphertext, pending);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("replace", input.Name, exception);
        }
    }

    /// <summary>Makes a folder if it is missing. It reaches the disk with the next committed file.</summary>
    public static void CreateFolder(string path, bool ownerOnly)
    {
        try
        {
            NewFolders.Create(path, ownerOnly);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("create", Messages.Quote(path), exception);
        }
    }

    /// <summary>Ends the writing. If it is a regular file, the caller takes that over, to commit it.</summary>
    public PendingFile? Finish()
    {
        (Stream as TerminalGuard)?.Finish();
        Pending?.Length = _file.BytesWritten;
        _isHandedOver = Pending is not null;
        return Pending;
    }

    /// <summary>Ends the writing of a run's only output, and gives a regular file its name.</summary>
    public void Commit()
    {
        if (Finish() is { } file)
        {
            using var queue = new CommitQueue(failure => throw failure);
            queue.Add(file);
            queue.Commit();
        }
    }

    public void Dispose()
    {
        if (!_isHandedOver)
        {
            _file.Dispose();
            Pending?.Dispose();
        }
    }

    // Nothing has been written yet, so whoever could read the file so far has seen no key.
    private static void MakePrivate(SafeFileHandle file)
    {
        if (FileStatus.Of(file).OthersCanRead &&
            !HostSystem.Current.TrySetMode(file, UnixFileMode.UserRead | UnixFileMode.UserWrite))
        {
            throw new IOException("Other users can read it, and that cannot be changed. Write the key to a new file");
        }
    }

    private static void RequireVerified(Content content)
    {
        if (content == Content.Unverified)
        {
            throw ToolException.Usage(
                "The tag is checked only at the end, so the plaintext cannot go to standard output, a pipe or a device. " +
                "Use -o FILE.");
        }
    }

    private static void RequireApart(FileStatus? output, IReadOnlySet<FileStatus> inputs, string name)
    {
        if (output is { HoldsContent: true } && inputs.Contains(output))
        {
            throw ToolException.Usage($"Cannot write {name}: This command also reads it. Choose another output.");
        }
    }
}
