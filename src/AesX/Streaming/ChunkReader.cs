using System.Diagnostics.CodeAnalysis;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// The inside of both readable streams: pulls chunks from a source, and hands them out sealed or opened. It owns
/// the cipher, and after one failure repeats it.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Closing the gate disposes the buffers.")]
internal sealed class ChunkReader
{
    private const int MostChunksPerRead = 4;

    private readonly Stream _source;
    private readonly ChunkCipher _cipher;
    private readonly CallGate _gate;
    private readonly bool _encrypts;
    private readonly bool _leaveOpen;
    private readonly int _inputChunkSize;
    private readonly GrowingBuffer _inputBuffer = new();
    private readonly GrowingBuffer _outputBuffer = new();

    // What has been read but not transformed, and what has been transformed but not handed out.
    private Memory<byte> _input;
    private Memory<byte> _output;
    private bool _sourceHasEnded;
    private long _nextChunk;
    private int _skip;

    public ChunkReader(Stream source, ChunkCipher cipher, bool encrypts, bool leaveOpen)
    {
        (_source, _cipher, _encrypts, _leaveOpen) = (source, cipher, encrypts, leaveOpen);
        _inputChunkSize = encrypts ? ChunkCipher.ChunkSize : ChunkCipher.SealedChunkSize;
        _output = encrypts ? cipher.Header : default;
        _gate = new CallGate(encrypts ? typeof(EncryptingStream) : typeof(DecryptingStream), () =>
        {
            cipher.Dispose();
            _inputBuffer.Dispose();
            _outputBuffer.Dispose();
        });
    }

    public bool IsDisposed => _gate.IsClosed;

    /// <summary>Whether the last chunk has been sealed or opened.</summary>
    public bool HasReachedEnd { get; private set; }

    /// <summary>The bytes that can be read without touching another chunk.</summary>
    public int Buffered => _output.Length;

    private bool NeedsInput => _output.IsEmpty && !HasReachedEnd && !HasChunk;

    private bool HasChunk => _sourceHasEnded || _input.Length >= _inputChunkSize;

    /// <summary>Starts to get a stream's cipher. A wrong argument throws at once, and closes the source as any failure does.</summary>
    public static ValueTask<ChunkCipher> BeginOpening<T>(
        Stream source, bool leaveOpen, T arguments, Func<T, ValueTask<ChunkCipher>> begin)
        where T : allows ref struct
    {
        try
        {
            Transfer.RequireReadable(source);
            return begin(arguments);
        }
        catch when (!leaveOpen)
        {
            source?.Dispose();
            throw;
        }
    }

    public void EnsureUsable() => _gate.EnsureUsable();

    public int Read(Span<byte> buffer)
    {
        using CallGate.Call call = _gate.Enter();
        try
        {
            if (NeedsInput && !buffer.IsEmpty)
            {
                Io.Finish(FillAsync(buffer.Length, Io.Blocking()));
            }

            return Drain(buffer);
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    public async ValueTask<int> ReadAsync(Memory<byte> buffer, Io io)
    {
        io.Cancellation.ThrowIfCancellationRequested();
        using CallGate.Call call = _gate.Enter();
        try
        {
            if (NeedsInput && !buffer.IsEmpty)
            {
                await FillAsync(buffer.Length, io).ConfigureAwait(false);
            }

            return Drain(buffer.Span);
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    /// <summary>Goes to a position of the plaintext, from one that is <paramref name="distance"/> before it.</summary>
    /// <param name="position">Null for past the end of a message whose last chunk is known to be authentic.</param>
    /// <param name="distance">Negative to drop whatever is buffered.</param>
    /// <param name="origin">Where the first chunk is in the source.</param>
    public void MoveTo(long? position, long distance, long origin)
    {
        using CallGate.Call call = _gate.Enter();
        try
        {
            if (position is not long target)
            {
                (_output, HasReachedEnd) = (default, true);
            }
            else if (distance >= 0 && distance <= _output.Length)
            {
                _output = _output[(int)distance..];
            }
            else
            {
                (_nextChunk, _skip) = (target / ChunkCipher.ChunkSize, (int)(target % ChunkCipher.ChunkSize));
                _input = _output = default;
                _sourceHasEnded = HasReachedEnd = false;
                _source.Position = origin + (_nextChunk * ChunkCipher.SealedChunkSize);
            }
        }
        catch (Exception exception)
        {
            _gate.Fail(exception);
            throw;
        }
    }

    /// <summary>Returns the source if that is now to be disposed.</summary>
    public Stream? Close() => _gate.Close() && !_leaveOpen ? _source : null;

    // Waits for one chunk, and takes more only if they are ready and the caller has room for them.
    private async ValueTask FillAsync(int wanted, Io io)
    {
        int room = Math.Clamp(wanted / ChunkCipher.ChunkSize, 1, MostChunksPerRead) * _inputChunkSize, kept = _input.Length;
        long soFar = _nextChunk * _inputChunkSize;
        _input.CopyTo(_inputBuffer.Memory);
        int filled = await _inputBuffer.FillAsync(_source, kept, _inputChunkSize, room, soFar, io).ConfigureAwait(false);
        _gate.EnsureUsable();
        _input = _inputBuffer.Memory[..filled];
        _sourceHasEnded = filled < _inputChunkSize;
    }

    private int Drain(Span<byte> buffer)
    {
        int total = 0;
        while (total < buffer.Length && (!_output.IsEmpty || (!HasReachedEnd && HasChunk && TryTransformChunk(mustSucceed: total == 0))))
        {
            int count = Math.Min(_output.Length, buffer.Length - total);
            _output.Span[..count].CopyTo(buffer[total..]);
            _output = _output[count..];
            total += count;
        }

        return total;
    }

    // A bad chunk stays in the input, so the good bytes before it are handed out and the next read throws.
    private bool TryTransformChunk(bool mustSucceed)
    {
        ReadOnlySpan<byte> chunk = _input.Span[..Math.Min(_input.Length, _inputChunkSize)];
        bool isLast = chunk.Length < _inputChunkSize;
        Memory<byte> output = _outputBuffer.Get(_encrypts ? chunk.Length + ChunkCipher.TagSize : chunk.Length);
        int length = _encrypts ? _cipher.Seal(_nextChunk, chunk, output.Span, isLast) : chunk.Length - ChunkCipher.TagSize;
        if (!_encrypts && !_cipher.TryOpen(_nextChunk, chunk, output.Span))
        {
            return mustSucceed ? throw _cipher.Reject(_nextChunk, chunk) : false;
        }

        _output = output[_skip..length];
        _input = _input[chunk.Length..];
        (_nextChunk, _skip, HasReachedEnd) = (_nextChunk + 1, 0, isLast);
        return true;
    }
}
