using System.Runtime.ExceptionServices;
using System.Security.Cryptography;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// The stream that a callback writes plaintext to. Disposing it only closes it: the last chunk is written
/// after the callback has returned, and only if every one of its writes succeeded.
/// </summary>
internal sealed class ChunkWriter : ForwardStream
{
    private const int ChunksPerWrite = 4;

    private readonly ChunkCipher _cipher;
    private readonly Stream _destination;
    private readonly Io _io;
    private readonly byte[] _partial = new byte[ChunkCipher.ChunkSize];
    private readonly byte[] _sealed = new byte[ChunksPerWrite * ChunkCipher.SealedChunkSize];
    private int _partialLength;
    private long _nextChunk;
    private int _busy;
    private volatile bool _closed;
    private volatile ExceptionDispatchInfo? _failure;

    private ChunkWriter(ChunkCipher cipher, Stream destination, Io io) => (_cipher, _destination, _io) = (cipher, destination, io);

    public override bool CanWrite => !_closed;

    /// <summary>A blocking callback in the shape of an async one.</summary>
    public static Func<Stream, CancellationToken, Task> Adapt(Action<Stream> writePlaintext) => (stream, _) =>
    {
        writePlaintext(stream);
        return Task.CompletedTask;
    };

    public static void RequireArguments(Delegate writePlaintext, Stream destination)
    {
        ArgumentNullException.ThrowIfNull(writePlaintext);
        Transfer.RequireWritable(destination);
    }

    /// <summary>Takes the cipher over.</summary>
    public static async ValueTask RunAsync(Func<Stream, CancellationToken, Task> writePlaintext, Stream destination, ValueTask<ChunkCipher> starting, Io io)
    {
        ChunkCipher cipher = await starting.ConfigureAwait(false);
        var writer = new ChunkWriter(cipher, destination, io);
        try
        {
            await io.WriteAsync(destination, cipher.Header).ConfigureAwait(false);
            await writePlaintext(writer, io.Cancellation).ConfigureAwait(false);
            await writer.FinishAsync().ConfigureAwait(false);
        }
        finally
        {
            // The key goes first, so that a write that is still running cannot seal cleared bytes.
            writer._closed = true;
            cipher.Dispose();
            CryptographicOperations.ZeroMemory(writer._partial);
        }
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        try
        {
            StartWrite(CancellationToken.None);
            while (!buffer.IsEmpty)
            {
                buffer = buffer[Take(buffer, out int length)..];
                if (length > 0)
                {
                    _destination.Write(_sealed, 0, length);
                }
            }

            Volatile.Write(ref _busy, 0);
        }
        catch (Exception exception)
        {
            _failure ??= ExceptionDispatchInfo.Capture(exception);
            throw;
        }
    }

    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        try
        {
            StartWrite(cancellationToken);
            Io io = cancellationToken.CanBeCanceled ? _io with { Cancellation = cancellationToken } : _io;
            while (!buffer.IsEmpty)
            {
                buffer = buffer[Take(buffer.Span, out int length)..];
                if (length > 0)
                {
                    await io.WriteAsync(_destination, _sealed.AsMemory(0, length)).ConfigureAwait(false);
                }
            }

            Volatile.Write(ref _busy, 0);
        }
        catch (Exception exception)
        {
            _failure ??= ExceptionDispatchInfo.Capture(exception);
            throw;
        }
    }

    // Only whole chunks can go out early. Writers flush on dispose, and an async-only destination would refuse that.
    public override void Flush()
    {
        if (!_io.IsAsync && !_closed)
        {
            _destination.Flush();
        }
    }

    public override Task FlushAsync(CancellationToken cancellationToken) =>
        _closed ? Task.CompletedTask : (_io with { Cancellation = cancellationToken }).FlushAsync(_destination).AsTask();

    protected override void Dispose(bool disposing)
    {
        _closed = true;
        base.Dispose(disposing);
    }

    private void StartWrite(CancellationToken cancellation)
    {
        ObjectDisposedException.ThrowIf(_closed, typeof(Stream));
        cancellation.ThrowIfCancellationRequested();
        Start();
    }

    private void Start()
    {
        bool overlaps = Interlocked.Exchange(ref _busy, 1) != 0;
        _failure?.Throw();
        _io.Cancellation.ThrowIfCancellationRequested();
        if (overlaps)
        {
            throw new InvalidOperationException("An earlier write has not finished. Await each one.");
        }
    }

    /// <summary>Returns how much of the plaintext it has sealed or kept.</summary>
    private int Take(ReadOnlySpan<byte> plaintext, out int sealedLength)
    {
        int taken = Math.Min(plaintext.Length / ChunkCipher.ChunkSize, ChunksPerWrite) * ChunkCipher.ChunkSize;
        ReadOnlySpan<byte> chunks = plaintext[..taken];
        if (_partialLength > 0 || taken == 0)
        {
            taken = Math.Min(plaintext.Length, ChunkCipher.ChunkSize - _partialLength);
            plaintext[..taken].CopyTo(_partial.AsSpan(_partialLength));
            _partialLength = (_partialLength + taken) % ChunkCipher.ChunkSize;
            chunks = _partialLength == 0 ? _partial : [];
        }

        sealedLength = _cipher.Seal(_nextChunk, chunks, _sealed, endsMessage: false);
        _nextChunk += chunks.Length / ChunkCipher.ChunkSize;
        return taken;
    }

    private async ValueTask FinishAsync()
    {
        _closed = true;
        Start();
        int length = _cipher.Seal(_nextChunk, _partial.AsSpan(0, _partialLength), _sealed, endsMessage: true);
        await _io.WriteAsync(_destination, _sealed.AsMemory(0, length)).ConfigureAwait(false);
        await _io.FlushAsync(_destination).ConfigureAwait(false);
    }
}
