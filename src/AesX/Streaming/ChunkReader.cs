using System.Runtime.ExceptionServices;
using System.Security.Cryptography;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// The inside of both readable streams: pulls chunks from a source, and hands them out sealed or opened. It owns
/// the cipher, and after one failure repeats it.
/// </summary>
internal sealed class ChunkReader
{
    private const int MostChunksPerRead = 4;

    private readonly Stream _source;
    private readonly ChunkCipher _cipher;
    private readonly bool _encrypts;
    private readonly bool _leaveOpen;
    private readonly int _inputChunkSize;
    private readonly byte[] _inputBuffer;
    private readonly byte[] _outputBuffer = new byte[ChunkCipher.SealedChunkSize];

    // What has been read but not transformed, and what has been transformed but not handed out.
    private Memory<byte> _input;
    private Memory<byte> _output;
    private bool _sourceHasEnded;
    private long _nextChunk;
    private int _skip;
    private ExceptionDispatchInfo? _failure;

    public ChunkReader(Stream source, ChunkCipher cipher, bool encrypts, bool leaveOpen)
    {
        (_source, _cipher, _encrypts, _leaveOpen) = (source, cipher, encrypts, leaveOpen);
        _inputChunkSize = encrypts ? ChunkCipher.ChunkSize : ChunkCipher.SealedChunkSize;
        _inputBuffer = new byte[MostChunksPerRead * _inputChunkSize];
        _output = encrypts ? cipher.Header : default;
    }

    public bool IsDisposed { get; private set; }

    /// <summary>Whether the last chunk has been sealed or opened.</summary>
    public bool HasReachedEnd { get; private set; }

    /// <summary>The bytes that can be read without touching another chunk.</summary>
    public int Buffered => _output.Length;

    private bool NeedsInput => _output.IsEmpty && !HasReachedEnd && !HasChunk;

    private bool HasChunk => _sourceHasEnded || _input.Length >= _inputChunkSize;

    public void EnsureUsable()
    {
        ObjectDisposedException.ThrowIf(IsDisposed, _encrypts ? typeof(EncryptingStream) : typeof(DecryptingStream));
        _failure?.Throw();
    }

    public int Read(Span<byte> buffer)
    {
        EnsureUsable();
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
            _failure = ExceptionDispatchInfo.Capture(exception);
            throw;
        }
    }

    public async ValueTask<int> ReadAsync(Memory<byte> buffer, Io io)
    {
        EnsureUsable();
        io.Cancellation.ThrowIfCancellationRequested();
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
            _failure = ExceptionDispatchInfo.Capture(exception);
            throw;
        }
    }

    /// <summary>Drops buffered bytes.</summary>
    public void Skip(int count) => _output = _output[count..];

    /// <summary>Goes to a position of the plaintext, in a source whose first chunk is at <paramref name="origin"/>.</summary>
    public void MoveTo(long position, long origin)
    {
        try
        {
            (_nextChunk, _skip) = (position / ChunkCipher.ChunkSize, (int)(position % ChunkCipher.ChunkSize));
            _input = _output = default;
            _sourceHasEnded = HasReachedEnd = false;
            _source.Position = origin + (_nextChunk * ChunkCipher.SealedChunkSize);
        }
        catch (Exception exception)
        {
            _failure = ExceptionDispatchInfo.Capture(exception);
            throw;
        }
    }

    /// <summary>Goes past the end of a message whose last chunk is known to be authentic.</summary>
    public void MoveToEnd() => (_output, HasReachedEnd) = (default, true);

    /// <summary>Returns the source if that is now to be disposed.</summary>
    public Stream? Close()
    {
        bool first = !IsDisposed;
        IsDisposed = true;
        _cipher.Dispose();
        CryptographicOperations.ZeroMemory(_encrypts ? _inputBuffer : _outputBuffer);
        return first && !_leaveOpen ? _source : null;
    }

    // Waits for one chunk, and takes more only if they are ready and the caller has room for them.
    private async ValueTask FillAsync(int wanted, Io io)
    {
        int room = Math.Clamp(wanted / ChunkCipher.ChunkSize, 1, MostChunksPerRead) * _inputChunkSize, kept = _input.Length;
        _input.CopyTo(_inputBuffer);
        int filled = kept + await io.ReadAtLeastAsync(_source, _inputBuffer.AsMemory(kept..room), _inputChunkSize - kept).ConfigureAwait(false);
        _input = _inputBuffer.AsMemory(0, filled);
        _sourceHasEnded = filled < _inputChunkSize;
    }

    private int Drain(Span<byte> buffer)
    {
        int total = 0;
        while (total < buffer.Length && (!_output.IsEmpty || (!HasReachedEnd && HasChunk && TryTransformChunk(mustSucceed: total == 0))))
        {
            int count = Math.Min(_output.Length, buffer.Length - total);
            _output.Span[..count].CopyTo(buffer[total..]);
            Skip(count);
            total += count;
        }

        return total;
    }

    // A bad chunk stays in the input, so the good bytes before it are handed out and the next read throws.
    private bool TryTransformChunk(bool mustSucceed)
    {
        ReadOnlySpan<byte> chunk = _input.Span[..Math.Min(_input.Length, _inputChunkSize)];
        bool isLast = chunk.Length < _inputChunkSize;
        int length = _encrypts ? _cipher.Seal(_nextChunk, chunk, _outputBuffer, isLast) : chunk.Length - ChunkCipher.TagSize;
        if (!_encrypts && !_cipher.TryOpen(_nextChunk, chunk, _outputBuffer))
        {
            return mustSucceed ? throw _cipher.Reject(_nextChunk, chunk) : false;
        }

        _output = _outputBuffer.AsMemory(_skip..length);
        _input = _input[chunk.Length..];
        (_nextChunk, _skip, HasReachedEnd) = (_nextChunk + 1, 0, isLast);
        return true;
    }
}
