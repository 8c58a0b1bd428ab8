using System.Diagnostics.CodeAnalysis;
using System.Security.Cryptography;
using AesX.Pipelines;

namespace AesX;

/// <summary>Yields the plaintext of a <see cref="Cobblestone"/> message as it is read. It seeks if its source does.</summary>
/// <remarks>
/// Every byte that it yields is authentic, and so are its length and its end. A read that meets damage throws,
/// and so does every later one. Only reading to the end shows that the whole message is intact. It is for one
/// caller at a time.
/// </remarks>
[SuppressMessage("Performance", "CA1844", Justification = "WriteAsync only throws.")]
public sealed class DecryptingStream : Stream
{
    private const string ReadOnly =
        "A DecryptingStream can only be read. To decrypt into a stream, pass that to Cobblestone.Decrypt or AesxFile.Decrypt.";

    private readonly ChunkReader _reader;
    private long _firstChunkAt;
    private long? _length;
    private long _position;

    private DecryptingStream(ChunkReader reader) => _reader = reader;

    /// <inheritdoc/>
    public override bool CanRead => !_reader.IsDisposed;

    /// <inheritdoc/>
    public override bool CanWrite => false;

    /// <inheritdoc/>
    public override bool CanSeek => !_reader.IsDisposed && _length is not null;

    /// <inheritdoc/>
    public override long Length
    {
        get
        {
            _reader.EnsureUsable();
            return _length ?? throw new NotSupportedException("The source cannot seek.");
        }
    }

    /// <inheritdoc/>
    public override long Position
    {
        get
        {
            _ = Length;
            return _position;
        }

        set
        {
            ArgumentOutOfRangeException.ThrowIfNegative(value);
            Seek(value, SeekOrigin.Begin);
        }
    }

    /// <summary>Checks the key and, if the source seeks, the last chunk.</summary>
    /// <param name="key">16 or 32 bytes. The caller may clear them as soon as this returns.</param>
    /// <param name="source">A message from its present position to its end.</param>
    /// <param name="context">What the message was encrypted with.</param>
    /// <param name="leaveOpen">Whether <paramref name="source"/> stays open when this stream is disposed or cannot be opened.</param>
    /// <param name="cancellationToken">Stops the opening.</param>
    /// <exception cref="ArgumentException">The key has another length, or the source cannot be read.</exception>
    /// <exception cref="AuthenticationTagMismatchException">The key or context is wrong, or the message is damaged or cut.</exception>
    public static DecryptingStream Open(
        ReadOnlySpan<byte> key, Stream source, ReadOnlySpan<byte> context = default, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        Io.Finish(OpenAsync(key, source, context.ToArray(), leaveOpen, Io.Blocking(cancellationToken)));

    /// <inheritdoc cref="Open"/>
    public static Task<DecryptingStream> OpenAsync(
        ReadOnlySpan<byte> key, Stream source, ReadOnlySpan<byte> context = default, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        OpenAsync(key, source, context.ToArray(), leaveOpen, Io.Async(cancellationToken)).AsTask();

    /// <inheritdoc/>
    public override long Seek(long offset, SeekOrigin origin)
    {
        long length = Length, target = Seeking.GetTarget(this, offset, origin, long.MaxValue);
        _reader.MoveTo(target < length ? target : null, target - _position, _firstChunkAt);
        return _position = target;
    }

    /// <inheritdoc/>
    public override int Read(Span<byte> buffer) => Advance(_reader.Read(buffer));

    /// <inheritdoc/>
    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        Advance(await _reader.ReadAsync(buffer, Io.Async(cancellationToken)).ConfigureAwait(false));

    /// <inheritdoc/>
    public override void CopyTo(Stream destination, int bufferSize)
    {
        ValidateCopyToArguments(destination, bufferSize);
        Io.Finish(ClearedCopy.RunAsync(this, destination, bufferSize, Io.Blocking()));
    }

    /// <inheritdoc/>
    public override Task CopyToAsync(Stream destination, int bufferSize, CancellationToken cancellationToken)
    {
        ValidateCopyToArguments(destination, bufferSize);
        return ClearedCopy.RunAsync(this, destination, bufferSize, Io.Async(cancellationToken)).AsTask();
    }

    /// <inheritdoc/>
    public override int Read(byte[] buffer, int offset, int count)
    {
        ValidateBufferArguments(buffer, offset, count);
        return Read(buffer.AsSpan(offset, count));
    }

    /// <inheritdoc/>
    public override int ReadByte()
    {
        byte value = 0;
        return Read(new Span<byte>(ref value)) == 0 ? -1 : value;
    }

    /// <inheritdoc/>
    public override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
    {
        ValidateBufferArguments(buffer, offset, count);
        return ReadAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();
    }

    /// <inheritdoc/>
    public override IAsyncResult BeginRead(byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(ReadAsync(buffer, offset, count), callback, state);

    /// <inheritdoc/>
    public override int EndRead(IAsyncResult asyncResult) => TaskToAsyncResult.End<int>(asyncResult);

    /// <inheritdoc/>
    public override void Flush()
    {
    }

    /// <inheritdoc/>
    public override void SetLength(long value) => throw new NotSupportedException();

    /// <inheritdoc/>
    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException(ReadOnly);

    /// <inheritdoc/>
    public override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        cancellationToken.IsCancellationRequested ? Task.FromCanceled(cancellationToken) : throw new NotSupportedException(ReadOnly);

    /// <inheritdoc/>
    public override async ValueTask DisposeAsync()
    {
        if (_reader.Close() is { } source)
        {
            await source.DisposeAsync().ConfigureAwait(false);
        }

        await base.DisposeAsync().ConfigureAwait(false);
    }

    /// <inheritdoc/>
    protected override void Dispose(bool disposing)
    {
        _reader.Close()?.Dispose();
        base.Dispose(disposing);
    }

    /// <summary>The header has been read by the time that the cipher is ready.</summary>
    internal static async ValueTask<DecryptingStream> OpenAsync(Stream source, ValueTask<ChunkCipher> starting, bool leaveOpen, Io io)
    {
        ChunkReader? reader = null;
        try
        {
            reader = new ChunkReader(source, await starting.ConfigureAwait(false), encrypts: false, leaveOpen);
            var stream = new DecryptingStream(reader);
            if (source.CanSeek)
            {
                await stream.AuthenticateLengthAsync(source, io).ConfigureAwait(false);
            }

            return stream;
        }
        catch
        {
            reader?.Close();
            if (!leaveOpen)
            {
                await io.DisposeAsync(source).ConfigureAwait(false);
            }

            throw;
        }
    }

    private static ValueTask<DecryptingStream> OpenAsync(
        ReadOnlySpan<byte> key, Stream source, byte[] context, bool leaveOpen, Io io) =>
        OpenAsync(
            source,
            ChunkReader.BeginOpening(source, leaveOpen, key, key => Cobblestone.ReadHeaderAsync(key, context, source, io)),
            leaveOpen, io);

    private async ValueTask AuthenticateLengthAsync(Stream source, Io io)
    {
        _firstChunkAt = source.Position;
        long lastChunkStart = (source.Length - _firstChunkAt) / ChunkCipher.SealedChunkSize * ChunkCipher.ChunkSize;
        _reader.MoveTo(lastChunkStart, distance: -1, _firstChunkAt);
        int read = await _reader.ReadAsync(new byte[1], io).ConfigureAwait(false);
        _length = _reader.HasReachedEnd ? lastChunkStart + read + _reader.Buffered : throw new IOException("The source is longer than its length says.");
        _reader.MoveTo(0, distance: -1, _firstChunkAt);
    }

    private int Advance(int count)
    {
        _position += count;
        return count;
    }
}
