namespace AesX.Testing;

/// <summary>A memory stream that can act like a pipe, a failing disk or a server's async-only body.</summary>
internal sealed class ScriptedStream : Stream
{
    public ScriptedStream(byte[]? content = null)
    {
        Content.Write(content ?? []);
        Content.Position = 0;
    }

    public MemoryStream Content { get; } = new();

    public int LongestRead { get; init; } = int.MaxValue;

    public bool AsyncOnly { get; init; }

    /// <summary>Makes each transfer move one byte and then throw.</summary>
    public bool Failing { get; set; }

    /// <summary>Makes the read throw that would have reported the end.</summary>
    public bool FailsAtEnd { get; init; }

    /// <summary>What each async transfer waits for.</summary>
    public Task Gate { get; set; } = Task.CompletedTask;

    public bool IgnoresCancellation { get; init; }

    public Action? BeforeRead { get; init; }

    /// <summary>Runs in each read that reports the end.</summary>
    public Action? AtEnd { get; init; }

    public Action? BeforeWrite { get; init; }

    public int Disposals { get; private set; }

    public int Flushes { get; private set; }

    public override bool CanRead => true;

    public override bool CanWrite => true;

    public override bool CanSeek => false;

    public override long Length => throw new NotSupportedException();

    public override long Position { get => throw new NotSupportedException(); set => throw new NotSupportedException(); }

    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    public override void SetLength(long value) => throw new NotSupportedException();

    public override void Flush() => Flushes++;

    public override int Read(byte[] buffer, int offset, int count)
    {
        Assert.False(AsyncOnly);
        return Take(buffer.AsSpan(offset, count));
    }

    public override void Write(byte[] buffer, int offset, int count)
    {
        Assert.False(AsyncOnly);
        Put(buffer.AsSpan(offset, count));
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await Task.Yield();
        await Gate.WaitAsync(IgnoresCancellation ? CancellationToken.None : cancellationToken);
        return Take(buffer.Span);
    }

    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await Task.Yield();
        await Gate.WaitAsync(IgnoresCancellation ? CancellationToken.None : cancellationToken);
        Put(buffer.Span);
    }

    protected override void Dispose(bool disposing)
    {
        Disposals++;
        base.Dispose(disposing);
    }

    private int Take(Span<byte> buffer)
    {
        BeforeRead?.Invoke();
        int count = Content.Read(buffer[..Math.Min(buffer.Length, Failing ? 1 : LongestRead)]);
        (count == 0 ? AtEnd : null)?.Invoke();
        return Failing || (FailsAtEnd && count == 0) ? throw new TimeoutException() : count;
    }

    private void Put(ReadOnlySpan<byte> buffer)
    {
        BeforeWrite?.Invoke();
        Content.Write(Failing ? buffer[..1] : buffer);
        if (Failing)
        {
            throw new TimeoutException();
        }
    }
}
