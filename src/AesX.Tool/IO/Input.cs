using AesX.Files;
using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>A file or standard input, opened only for reading.</summary>
internal sealed class Input : IDisposable
{
    public const string Standard = "-";
    public const string MangledName = "Its name is not valid UTF-8. Rename it";

    private readonly Stream _file;
    private readonly bool _isStandard;

    private Input(SafeFileHandle handle, string path)
    {
        (Handle, Name, _isStandard) = (handle, NameOf(path), path == Standard);
        Status = FileStatus.Of(handle);
        IsTerminal = Status.Kind == FileKind.Stream && HandleStream.IsTerminal(handle);
        Stream = _file = Status.Kind switch
        {
            FileKind.Directory => throw new IOException("It is a directory"),
            FileKind.Regular => new WatchedFile(handle, Status, Name),
            _ => new HandleStream(handle, Name),
        };
    }

    /// <summary>As messages show it.</summary>
    public string Name { get; }

    public SafeFileHandle Handle { get; }

    /// <summary>From when it was opened.</summary>
    public FileStatus Status { get; }

    /// <summary>Whether another program has written to the file since it was opened.</summary>
    public bool HasChanged => _file is WatchedFile && !FileStatus.Of(Handle).IsUntouchedSince(Status);

    /// <summary>After reading: whether it is standard input, a pipe or a device, and nothing came from it.</summary>
    public bool WasEmptyPipe =>
        _file is HandleStream { HasRead: false } || (_isStandard && _file is WatchedFile { HasRead: false });

    /// <summary>It seeks if the file is a regular one.</summary>
    public Stream Stream { get; private set; }

    public bool IsTerminal { get; }

    /// <summary>Whether <see cref="Stream"/> is what the input's armor holds.</summary>
    public bool IsArmored { get; private set; }

    /// <summary>The bytes that are left, if that is known.</summary>
    public long? Length => Stream.CanSeek ? Math.Max(0, Stream.Length - Stream.Position) : null;

    public static string NameOf(string path) => path == Standard ? "standard input" : Messages.Quote(path);

    public static Input Open(string path)
    {
        try
        {
            return new Input(path == Standard ? StandardStreams.Borrow(StandardStreams.Input) : OpenFile(path), path);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            throw ToolException.Io("read", NameOf(path), exception);
        }
    }

    /// <summary>The next bytes, which stay to be read.</summary>
    /// <param name="count">The most to return.</param>
    /// <param name="least">How many to wait for, if not all. There are fewer only at the end.</param>
    public byte[] Peek(int count, int? least = null)
    {
        byte[] next = new byte[count];
        Array.Resize(ref next, Stream.ReadAtLeast(next, least ?? count, throwOnEndOfStream: false));
        if (Stream.CanSeek)
        {
            Stream.Position -= next.Length;
        }
        else
        {
            // A terminal reports its end only once.
            Stream = new Replay(next, Stream, hasEnded: next.Length < (least ?? count));
        }

        return next;
    }

    public void RemoveArmor() => (Stream, IsArmored) = (AesxArmor.OpenReader(Stream), true);

    public void Dispose() => Stream.Dispose();

    private static SafeFileHandle OpenFile(string path) => FileStatus.Of(path) switch
    {
        null => throw new IOException(Paths.MayBeMangled(path) ? MangledName : "No such file or directory"),
        { Kind: FileKind.Directory } => throw new IOException("It is a directory"),
        _ => File.OpenHandle(Paths.Resolve(path), share: FileShare.ReadWrite, options: FileOptions.SequentialScan),
    };

    private sealed class Replay(ReadOnlyMemory<byte> first, Stream rest, bool hasEnded) : BlockingStream
    {
        public override bool CanRead => true;

        public override int Read(Span<byte> buffer)
        {
            int count = Math.Min(first.Length, buffer.Length);
            first.Span[..count].CopyTo(buffer);
            first = first[count..];
            return count > 0 || hasEnded ? count : rest.Read(buffer);
        }

        protected override void Dispose(bool disposing)
        {
            rest.Dispose();
            base.Dispose(disposing);
        }
    }
}
