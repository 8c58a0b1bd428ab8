using System.Buffers;
using System.Security.Cryptography;
using AesX.Pipelines;

namespace AesX.Hazmat;

/// <summary>
/// A stream that applies CTR mode to whatever is read from or written to another. It seeks if that one does.
/// </summary>
/// <remarks>
/// <para>
/// Nothing detects tampering. Writing twice at one position uses its key stream twice, which reveals the XOR
/// of both versions to anyone who sees them. So does appending without an <c>offset</c>. A gap left by seeking
/// past the end, or by <see cref="SetLength"/>, reads back as the key stream itself.
/// </para>
/// <para>
/// It buffers nothing. A failed or cancelled transfer leaves the position unknown, so every later read,
/// write or seek fails too. It is for one caller at a time, and a call that overlaps another throws.
/// </para>
/// </remarks>
public sealed class CtrStream : Stream
{
    private const int WriteBufferSize = 128 * 1024;
    private const string PositionUnknown =
        "An earlier read or write failed or has not finished, so the position in the key stream is unknown.";

    private readonly Stream _inner;
    private readonly BlockCipher _cipher;
    private readonly byte[] _initialCounter;
    private readonly bool _leaveOpen;
    private readonly bool _seekable;
    private readonly long _origin;
    private readonly long _offset;
    private readonly FailureLatch _failure = new();
    private long _position;
    private bool _hasRead;
    private bool _hasWritten;
    private bool _disposed;

    /// <summary>Wraps a stream, whose present position becomes position 0.</summary>
    /// <param name="stream">
    /// The stream to read or write. If it cannot seek, the first transfer fixes the direction: two directions
    /// need two counters.
    /// </param>
    /// <param name="cipher">The key. It stays the caller's, and must not be disposed before this stream.</param>
    /// <param name="initialCounter">The first counter block of the key stream. It is copied.</param>
    /// <param name="leaveOpen">Whether <paramref name="stream"/> stays open when this one is disposed.</param>
    /// <param name="offset">
    /// The byte of the key stream at position 0. To append to a file, or to read a range, give that position.
    /// </param>
    /// <exception cref="ArgumentException">The counter is not one block, or the stream is closed.</exception>
    public CtrStream(
        Stream stream, BlockCipher cipher, ReadOnlySpan<byte> initialCounter, bool leaveOpen = false, long offset = 0)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentNullException.ThrowIfNull(cipher);
        Require.OneBlock(initialCounter, cipher.BlockSizeInBytes);
        ArgumentOutOfRangeException.ThrowIfNegative(offset);
        if (!stream.CanRead && !stream.CanWrite)
        {
            throw new ArgumentException("The stream can be neither read nor written.", nameof(stream));
        }

        _inner = stream;
        _cipher = cipher;
        _initialCounter = initialCounter.ToArray();
        _leaveOpen = leaveOpen;
        _offset = offset;
        _seekable = stream.CanSeek;
        _origin = _seekable ? stream.Position : 0;
    }

    /// <inheritdoc/>
    public override bool CanRead => !_disposed && _inner.CanRead && (_seekable || !_hasWritten);

    /// <inheritdoc/>
    public override bool CanWrite => !_disposed && _inner.CanWrite && (_seekable || !_hasRead);

    /// <inheritdoc/>
    public override bool CanSeek => !_disposed && _seekable;

    /// <inheritdoc/>
    public override long Length
    {
        get
        {
            EnsureSeekable();
            return Math.Max(0, _inner.Length - _origin);
        }
    }

    /// <inheritdoc/>
    public override long Position
    {
        get
        {
            EnsureSeekable();
            return _position;
        }

        set
        {
            ArgumentOutOfRangeException.ThrowIfNegative(value);
            Seek(value, SeekOrigin.Begin);
        }
    }

    /// <inheritdoc/>
    public override long Seek(long offset, SeekOrigin origin)
    {
        EnsureSeekable();
        long target = Seeking.GetTarget(this, offset, origin, long.MaxValue - Math.Max(_origin, _offset));
        Move(() => _inner.Position = _origin + target);
        return target;
    }

    /// <inheritdoc/>
    public override void SetLength(long value)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(value);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(value, long.MaxValue - _origin);
        EnsureSeekable();
        Move(() => _inner.SetLength(_origin + value));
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
    public override int Read(Span<byte> buffer)
    {
        StartRead();
        return FinishRead(buffer[.._inner.Read(buffer)]);
    }

    /// <inheritdoc/>
    public override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
    {
        ValidateBufferArguments(buffer, offset, count);
        return ReadAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();
    }

    /// <inheritdoc/>
    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        cancellationToken.ThrowIfCancellationRequested();
        StartRead();
        int count = await _inner.ReadAsync(buffer, cancellationToken).ConfigureAwait(false);
        if (count == 0)
        {
            // A source may answer cancellation by ending, which must not pass for the end of the data.
            cancellationToken.ThrowIfCancellationRequested();
        }

        return FinishRead(buffer.Span[..count]);
    }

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
    public override void Write(byte[] buffer, int offset, int count)
    {
        ValidateBufferArguments(buffer, offset, count);
        Write(buffer.AsSpan(offset, count));
    }

    /// <inheritdoc/>
    public override void WriteByte(byte value) => Write(new ReadOnlySpan<byte>(in value));

    /// <inheritdoc/>
    public override void Write(ReadOnlySpan<byte> buffer)
    {
        StartWrite();
        using var staging = new Staging(buffer.Length);
        for (int count; (count = Math.Min(buffer.Length, WriteBufferSize)) > 0; buffer = buffer[count..])
        {
            Transform(buffer[..count], staging.Array);
            _inner.Write(staging.Array, 0, count);
        }

        _failure.EndStep();
    }

    /// <inheritdoc/>
    public override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
    {
        ValidateBufferArguments(buffer, offset, count);
        return WriteAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();
    }

    /// <inheritdoc/>
    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        cancellationToken.ThrowIfCancellationRequested();
        StartWrite();
        using var staging = new Staging(buffer.Length);
        for (int count; (count = Math.Min(buffer.Length, WriteBufferSize)) > 0; buffer = buffer[count..])
        {
            Transform(buffer.Span[..count], staging.Array);
            await _inner.WriteAsync(staging.Array.AsMemory(0, count), cancellationToken).ConfigureAwait(false);
        }

        _failure.EndStep();
    }

    /// <inheritdoc/>
    public override IAsyncResult BeginRead(
        byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(ReadAsync(buffer, offset, count), callback, state);

    /// <inheritdoc/>
    public override int EndRead(IAsyncResult asyncResult) => TaskToAsyncResult.End<int>(asyncResult);

    /// <inheritdoc/>
    public override IAsyncResult BeginWrite(
        byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(WriteAsync(buffer, offset, count), callback, state);

    /// <inheritdoc/>
    public override void EndWrite(IAsyncResult asyncResult) => TaskToAsyncResult.End(asyncResult);

    /// <inheritdoc/>
    public override void Flush()
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        _inner.Flush();
    }

    /// <inheritdoc/>
    public override Task FlushAsync(CancellationToken cancellationToken)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        return _inner.FlushAsync(cancellationToken);
    }

    /// <inheritdoc/>
    public override async ValueTask DisposeAsync()
    {
        if (MarkDisposed())
        {
            await _inner.DisposeAsync().ConfigureAwait(false);
        }

        await base.DisposeAsync().ConfigureAwait(false);
    }

    /// <inheritdoc/>
    protected override void Dispose(bool disposing)
    {
        if (disposing && MarkDisposed())
        {
            _inner.Dispose();
        }

        base.Dispose(disposing);
    }

    /// <summary>Returns whether the inner stream is now to be disposed.</summary>
    private bool MarkDisposed()
    {
        bool first = !_disposed;
        _disposed = true;
        return first && !_leaveOpen;
    }

    /// <summary>Moves the inner stream and the key stream together, with no transfer in between.</summary>
    private void Move(Action moveInner)
    {
        _failure.BeginStep(PositionUnknown);
        try
        {
            moveInner();
            _position = _inner.Position - _origin;
        }
        finally
        {
            _failure.EndStep();
        }
    }

    private void StartRead()
    {
        EnsureUsable(CanRead, "This stream cannot be read.");
        _hasRead = true;
        _failure.BeginStep(PositionUnknown);
    }

    private void StartWrite()
    {
        EnsureUsable(CanWrite, "This stream cannot be written.");
        _hasWritten = true;
        _failure.BeginStep(PositionUnknown);
    }

    private int FinishRead(Span<byte> data)
    {
        Transform(data, data);
        _failure.EndStep();
        return data.Length;
    }

    private void Transform(ReadOnlySpan<byte> source, Span<byte> destination)
    {
        _cipher.TransformCtr(_initialCounter, source, destination, checked(_offset + _position));
        _position += source.Length;
    }

    private void EnsureSeekable() => EnsureUsable(_seekable, "This stream cannot seek.");

    private void EnsureUsable(bool isSupported, string otherwise)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        if (!isSupported)
        {
            throw new NotSupportedException(otherwise);
        }

        _failure.ThrowIfFailed();
    }

    /// <summary>A pooled buffer for output. That is plaintext when the stream decrypts, so it is cleared.</summary>
    private readonly struct Staging : IDisposable
    {
        private readonly int _used;

        public Staging(int length)
        {
            _used = Math.Min(length, WriteBufferSize);
            Array = ArrayPool<byte>.Shared.Rent(_used);
        }

        public byte[] Array { get; }

        public void Dispose()
        {
            CryptographicOperations.ZeroMemory(Array.AsSpan(0, _used));
            ArrayPool<byte>.Shared.Return(Array);
        }
    }
}
