using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>What an output holds, which decides who may read it and whether a terminal may show it.</summary>
internal enum Content
{
    Ciphertext,
    CiphertextAsText,

    /// <summary>Plaintext or a key: for the owner alone.</summary>
    Private,
}

/// <summary>
/// Where every command writes. A regular file appears whole on <see cref="Commit"/> or not at all; anything
/// else is written to as it stands.
/// </summary>
internal sealed class Output : IDisposable
{
    public const string Standard = "-";

    private readonly string _name;
    private readonly HandleStream _file;
    private readonly PendingFile? _pending;

    private Output(string name, SafeFileHandle handle, Content content, PendingFile? pending = null)
    {
        _name = name;
        _pending = pending;
        Stream = _file = new HandleStream(handle, name);
        if (HandleStream.IsTerminal(handle))
        {
            Stream = content == Content.Ciphertext ? throw TerminalGuard.Refusal() : new TerminalGuard(_file);
        }
    }

    public Stream Stream { get; }

    public bool IsTerminal => Stream is TerminalGuard;

    /// <summary>Whether the shell has opened a file for it that others may read.</summary>
    public bool IsSharedFile => !OperatingSystem.IsWindows() && FileStatus.Of(_file.Handle).Kind == FileKind.Regular &&
        (File.GetUnixFileMode(_file.Handle) & (UnixFileMode.GroupRead | UnixFileMode.OtherRead)) != 0;

    /// <param name="path">A file, or <see cref="Standard"/>.</param>
    /// <param name="content">What will be written.</param>
    /// <param name="force">Whether an existing file may be replaced.</param>
    /// <param name="inputs">Files that must stay as they are, even so.</param>
    public static Output Open(string path, Content content, bool force, IReadOnlySet<FileStatus> inputs)
    {
        string name = path == Standard ? "standard output" : Messages.Quote(path);
        try
        {
            string target = path == Standard ? path : Paths.FollowLinks(path);
            if ((path == Standard ? StandardStreams.Output : Paths.AsDescriptor(target)) is int descriptor)
            {
                SafeFileHandle inherited = StandardStreams.Borrow(descriptor);
                RequireApart(FileStatus.Of(inherited), inputs, name);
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
                    return new Output(name, File.OpenHandle(Paths.Resolve(path), FileMode.Open, FileAccess.Write, FileShare.ReadWrite), content);
                default:
                    var pending = new PendingFile(target, isPrivate: content == Content.Private, replaces: force);
                    return new Output(name, pending.Handle, content, pending);
            }
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("write", name, exception);
        }
    }

    public void Commit()
    {
        try
        {
            (Stream as TerminalGuard)?.Finish();
            _pending?.Commit();
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("write", _name, exception);
        }
    }

    public void Dispose()
    {
        _file.Dispose();
        _pending?.Dispose();
    }

    private static void RequireApart(FileStatus? output, IReadOnlySet<FileStatus> inputs, string name)
    {
        if (output is { HoldsContent: true } && inputs.Contains(output))
        {
            throw ToolException.Usage($"Cannot write {name}: This command also reads it. Choose another output.");
        }
    }
}
