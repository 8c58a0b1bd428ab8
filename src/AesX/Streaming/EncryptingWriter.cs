using System.Diagnostics.CodeAnalysis;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// Encrypts what is written to it into a <see cref="Cobblestone"/> message, which authenticates only after
/// <see cref="Complete"/>.
/// </summary>
/// <remarks>
/// Disposing it never ends the message, so an exception inside <c>using</c> cannot make half a message authentic.
/// Disposing it with no <see cref="Complete"/> or <see cref="Abandon"/> throws, unless an exception explains why.
/// Give a stream that wraps it <c>leaveOpen: true</c>, and dispose that stream before completing this one. After one
/// failure or cancellation, other than a refused argument, it keeps failing and cannot be completed. It is for one caller
/// at a time.
/// </remarks>
[SuppressMessage("Naming", "CA1710", Justification = "EncryptingStream is the one that is read.")]
[SuppressMessage("Usage", "CA2215", Justification = "Stream itself has nothing to dispose.")]
public sealed class EncryptingWriter : Stream
{
    private const string Incomplete =
        "The EncryptingWriter was disposed before Complete, so its message is cut and cannot be decrypted. " +
        "If a stream or writer wraps it, give that leaveOpen: true, dispose it, and then call Complete. " +
        "To give up a message on purpose, call Abandon.";

    private readonly ChunkWriter _writer;
    private readonly ExceptionWatch _watch;
    private Stream? _ownedDestination;
    private volatile bool _isDisposed;

    /// <summary>Starts a new message. Nothing reaches the destination before the first chunk does.</summary>
    /// <param name="key">16 or 32 random bytes. The caller may clear them afterwards.</param>
    /// <param name="destination">Receives the message.</param>
    /// <param name="context">What the message is for. It is not stored, and decryption needs the same.</param>
    /// <param name="leaveOpen">Whether <paramref name="destination"/> stays open when this stream is disposed.</param>
    /// <exception cref="ArgumentException">The key has another length, or the destination cannot be written.</exception>
    public EncryptingWriter(
        ReadOnlySpan<byte> key, Stream destination, ReadOnlySpan<byte> context = default, bool leaveOpen = false)
    {
        Transfer.RequireWritable(destination);
        _writer = new ChunkWriter(ChunkCipher.Create(key, context, Envelope.Bare), destination, typeof(EncryptingWriter));
        _ownedDestination = leaveOpen ? null : destination;
        _watch = new ExceptionWatch();
    }

    private EncryptingWriter(ChunkCipher cipher, Stream destination, bool leaveOpen)
    {
        _writer = new ChunkWriter(cipher, destination, typeof(EncryptingWriter));
        _ownedDestination = leaveOpen ? null : destination;
        _watch = new ExceptionWatch();
    }

    /// <inheritdoc/>
    public override bool CanRead => false;

    /// <summary>True until the message is complete or abandoned, or this stream is disposed.</summary>
    public override bool CanWrite => !_writer.IsClosed;

    /// <inheritdoc/>
    public override bool CanSeek => false;

    /// <inheritdoc/>
    public override long Length => throw new NotSupportedException();

    /// <inheritdoc/>
    public override long Position
    {
        get => throw new NotSupportedException();
        set => throw new NotSupportedException();
    }

    /// <summary>
    /// Ends the message: writes its last chunk and flushes the destination, which stays open. Once it has succeeded,
    /// another call does nothing.
    /// </summary>
    /// <remarks>If an earlier call on this stream failed, this throws that exception again and writes nothing.</remarks>
    /// <exception cref="ObjectDisposedException">This stream was disposed first, perhaps by one that wraps it.</exception>
    public void Complete() => Io.Finish(CompleteAsync(Io.Blocking()));

    /// <inheritdoc cref="Complete"/>
    /// <param name="cancellationToken">Stops the work. The message can then no longer be completed.</param>
    public Task CompleteAsync(CancellationToken cancellationToken = default) =>
        CompleteAsync(Io.Async(cancellationToken)).AsTask();

    /// <summary>
    /// Gives up the message on purpose, so that disposing does not throw. What has been written does not authenticate.
    /// After <see cref="Complete"/> it does nothing.
    /// </summary>
    public void Abandon()
    {
        _watch.Stop();
        _writer.Dispose();
    }

    /// <inheritdoc/>
    public override void Write(ReadOnlySpan<byte> buffer)
    {
        EnsureIncomplete();
        _writer.Write(buffer, CancellationToken.None);
    }

    /// <inheritdoc/>
    [SuppressMessage("ApiDesign", "RS0027", Justification = "The signature is Stream's.")]
    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        EnsureIncomplete();
        return _writer.WriteAsync(buffer, Io.Async(cancellationToken));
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
    public override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
    {
        ValidateBufferArguments(buffer, offset, count);
        return WriteAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();
    }

    /// <inheritdoc/>
    public override IAsyncResult BeginWrite(
        byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(WriteAsync(buffer, offset, count), callback, state);

    /// <inheritdoc/>
    public override void EndWrite(IAsyncResult asyncResult) => TaskToAsyncResult.End(asyncResult);

    /// <summary>
    /// Flushes the destination. It cannot push out a partial chunk: up to 16 KiB stay behind until the chunk is
    /// full or the message is complete.
    /// </summary>
    public override void Flush() => Io.Finish(FlushAsync(Io.Blocking()));

    /// <inheritdoc cref="Flush"/>
    /// <param name="cancellationToken">Stops the work. The message can then no longer be completed.</param>
    public override Task FlushAsync(CancellationToken cancellationToken) =>
        FlushAsync(Io.Async(cancellationToken)).AsTask();

    /// <inheritdoc/>
    public override int Read(byte[] buffer, int offset, int count) => throw new NotSupportedException(
        "An EncryptingWriter can only be written. To read ciphertext, use an EncryptingStream.");

    /// <inheritdoc/>
    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    /// <inheritdoc/>
    public override void SetLength(long value) => throw new NotSupportedException();

    /// <summary>Writes nothing. If the message is not complete, it never will be.</summary>
    /// <exception cref="InvalidOperationException">
    /// Neither <see cref="Complete"/> nor <see cref="Abandon"/> was called, and the calling code has had no exception since
    /// it opened this stream. The keys are cleared and the destination is disposed all the same.
    /// </exception>
    public override async ValueTask DisposeAsync()
    {
        if (Close(out bool wasForgotten) is { } destination)
        {
            await destination.DisposeAsync().ConfigureAwait(false);
        }

        ThrowIfForgotten(wasForgotten);
    }

    /// <inheritdoc cref="DisposeAsync"/>
    /// <param name="disposing">Always true, since there is no finalizer.</param>
    protected override void Dispose(bool disposing)
    {
        Close(out bool wasForgotten)?.Dispose();
        ThrowIfForgotten(wasForgotten);
    }

    /// <summary>
    /// It is not async, so that a wrong argument throws at once. Any failure disposes the destination, unless that
    /// is to be left open.
    /// </summary>
    [UsedByPackages]
    internal static ValueTask<EncryptingWriter> OpenAsync(
        Stream destination, Func<ValueTask<ChunkCipher>> begin, bool leaveOpen, Io io)
    {
        try
        {
            Transfer.RequireWritable(destination);
            return WaitAsync(begin());
        }
        catch when (!leaveOpen)
        {
            destination?.Dispose();
            throw;
        }

        async ValueTask<EncryptingWriter> WaitAsync(ValueTask<ChunkCipher> starting)
        {
            try
            {
                return new EncryptingWriter(await starting.ConfigureAwait(false), destination, leaveOpen);
            }
            catch when (!leaveOpen)
            {
                await io.DisposeAsync(destination).ConfigureAwait(false);
                throw;
            }
        }
    }

    private static void ThrowIfForgotten(bool wasForgotten)
    {
        if (wasForgotten)
        {
            throw new InvalidOperationException(Incomplete);
        }
    }

    private ValueTask CompleteAsync(Io io)
    {
        if (_writer.IsFinished)
        {
            return default;
        }

        return _isDisposed ? throw new ObjectDisposedException(objectName: null, Incomplete) : FinishAsync(io);
    }

    private async ValueTask FinishAsync(Io io)
    {
        await _writer.FinishAsync(io).ConfigureAwait(false);
        _watch.Stop();
    }

    // A wrapper flushes when it is disposed, which is often after Complete.
    private ValueTask FlushAsync(Io io) => CanWrite ? _writer.FlushAsync(io) : default;

    private void EnsureIncomplete()
    {
        if (_writer.IsFinished && !_isDisposed)
        {
            throw new InvalidOperationException(
                "The message is complete, and lacks these bytes. Dispose whatever wraps the writer before Complete.");
        }
    }

    /// <summary>Returns the destination if the caller must dispose it.</summary>
    /// <param name="wasForgotten">Whether the message is lost, and nothing has told the caller so.</param>
    private Stream? Close(out bool wasForgotten)
    {
        wasForgotten = _watch.Stop() && !_watch.HasCallerThrown && !_writer.HasFailed;
        _isDisposed = true;
        _writer.Dispose();
        return Interlocked.Exchange(ref _ownedDestination, null);
    }
}
