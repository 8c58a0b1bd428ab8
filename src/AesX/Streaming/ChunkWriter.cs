using System.Diagnostics;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// Seals plaintext into chunks as it is written. It owns the cipher, and after one failure keeps failing. Only
/// <see cref="FinishAsync"/> writes the last chunk, without which a message does not authenticate.
/// </summary>
internal sealed class ChunkWriter : IDisposable
{
    private const int ChunksPerWrite = 4;

    private readonly ChunkCipher _cipher;
    private readonly Stream _destination;
    private readonly CallGate _gate;
    private readonly GrowingBuffer _partial = new();
    private readonly GrowingBuffer _sealed = new();
    private ReadOnlyMemory<byte> _unsentHeader;
    private int _partialLength;
    private long _nextChunk;

    /// <param name="cipher">The message's keys.</param>
    /// <param name="destination">Receives the message. It is never disposed here.</param>
    /// <param name="owner">The type that an <see cref="ObjectDisposedException"/> names.</param>
    public ChunkWriter(ChunkCipher cipher, Stream destination, Type owner)
    {
        (_cipher, _destination, _unsentHeader) = (cipher, destination, cipher.Header);
        _gate = new CallGate(owner, () =>
        {
            cipher.Dispose();
            _partial.Dispose();
            _sealed.Dispose();
        });
    }

    /// <summary>Whether the message has been finished or abandoned.</summary>
    public bool IsClosed => _gate.IsClosed;

    public bool HasFailed => _gate.HasFailed;

    /// <summary>Whether the last chunk has been written and flushed.</summary>
    public bool IsFinished { get; private set; }

    /// <summary>Sends the header ahead of any write. Otherwise it goes out with the first chunk.</summary>
    public ValueTask WriteHeaderAsync(Io io)
    {
        Debug.Assert(!_unsentHeader.IsEmpty);
        _unsentHeader = default;
        return io.WriteAsync(_destination, _cipher.Header);
    }

    public void Write(ReadOnlySpan<byte> plaintext, CancellationToken cancellation)
    {
        using CallGate.Call call = _gate.Enter();
        try
        {
            cancellation.ThrowIfCancellationRequested();
            while (!plaintext.IsEmpty)
            {
                plaintext = plaintext[Take(plaintext, out ReadOnlyMemory<byte> output)..];
                if (!output.IsEmpty)
                {
                    Io.Finish(Io.Blocking(cancellation).WriteAsync(_destination, output));
                }
            }
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    public ValueTask WriteAsync(ReadOnlyMemory<byte> plaintext, Io io) => SendAsync(plaintext, flushes: false, io);

    /// <summary>Flushes the destination. The partial chunk stays behind: only the last chunk may be short.</summary>
    public ValueTask FlushAsync(Io io) => SendAsync(default, flushes: true, io);

    /// <summary>Writes the last chunk, flushes, and clears the keys.</summary>
    public async ValueTask FinishAsync(Io io)
    {
        using CallGate.Call call = _gate.Enter();
        try
        {
            ReadOnlyMemory<byte> last = Seal(_partial.Memory.Span[.._partialLength], endsMessage: true);
            await io.WriteAsync(_destination, last).ConfigureAwait(false);
            await io.FlushAsync(_destination).ConfigureAwait(false);
            IsFinished = true;
            _gate.Close();
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    /// <summary>Records a write that was lost before it got here, so that the message cannot be finished.</summary>
    public void Fail(Exception exception) => _gate.Fail(exception);

    /// <summary>Refuses all later calls, and clears the keys and the partial chunk. It writes nothing.</summary>
    public void Dispose() => _gate.Close();

    private async ValueTask SendAsync(ReadOnlyMemory<byte> plaintext, bool flushes, Io io)
    {
        using CallGate.Call call = _gate.Enter();
        try
        {
            io.Cancellation.ThrowIfCancellationRequested();
            while (!plaintext.IsEmpty)
            {
                plaintext = plaintext[Take(plaintext.Span, out ReadOnlyMemory<byte> output)..];
                if (!output.IsEmpty)
                {
                    await io.WriteAsync(_destination, output).ConfigureAwait(false);
                }
            }

            if (flushes)
            {
                await io.FlushAsync(_destination).ConfigureAwait(false);
            }
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    /// <summary>
    /// Seals a few whole chunks, or adds to the partial chunk and seals that once it is full. Returns how much of
    /// the plaintext it consumed.
    /// </summary>
    private int Take(ReadOnlySpan<byte> plaintext, out ReadOnlyMemory<byte> output)
    {
        Debug.Assert(!plaintext.IsEmpty && _partialLength < ChunkCipher.ChunkSize);
        _gate.EnsureUsable();
        int taken = Math.Min(plaintext.Length / ChunkCipher.ChunkSize, ChunksPerWrite) * ChunkCipher.ChunkSize;
        ReadOnlySpan<byte> chunks = plaintext[..taken];
        if (_partialLength > 0 || taken == 0)
        {
            taken = Math.Min(plaintext.Length, ChunkCipher.ChunkSize - _partialLength);
            Span<byte> partial = _partial.Get(_partialLength + taken, keep: _partialLength).Span;
            plaintext[..taken].CopyTo(partial[_partialLength..]);
            _partialLength = (_partialLength + taken) % ChunkCipher.ChunkSize;
            chunks = _partialLength == 0 ? _partial.Memory.Span : [];
        }

        output = chunks.IsEmpty ? default : Seal(chunks, endsMessage: false);
        return taken;
    }

    /// <summary>Returns what to send next, which is valid until the next call.</summary>
    private ReadOnlyMemory<byte> Seal(ReadOnlySpan<byte> chunks, bool endsMessage)
    {
        int count = (chunks.Length / ChunkCipher.ChunkSize) + (endsMessage ? 1 : 0);
        Memory<byte> output = _sealed.Get(_unsentHeader.Length + chunks.Length + (count * ChunkCipher.TagSize));
        _unsentHeader.CopyTo(output);
        _cipher.Seal(_nextChunk, chunks, output.Span[_unsentHeader.Length..], endsMessage);
        _unsentHeader = default;
        _nextChunk += count;
        return output;
    }
}
