using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// The stream that a callback writes a binary file to. Disposing it only refuses further writes. The BEGIN line waits
/// for the first write, so that a callback that fails at once leaves nothing behind.
/// </summary>
internal sealed class ArmorWriter : ForwardStream
{
    private const string Unfinished = "An earlier write has failed or is still running, so the text cannot go on.";

    private static readonly byte[] BeginLine = [.. ArmorReader.BeginLine, (byte)'\n'];
    private static readonly byte[] EndLine = [.. ArmorReader.EndLine, (byte)'\n'];

    private readonly Stream _destination;
    private readonly Base64Writer _base64;
    private readonly Io _io;
    private readonly FailureLatch _failure = new();
    private bool _hasBegun;
    private volatile bool _isDisposed;

    private ArmorWriter(Stream destination, Base64Writer base64, Io io) =>
        (_destination, _base64, _io) = (destination, base64, io);

    public override bool CanWrite => !_isDisposed;

    public static async ValueTask RunAsync(Stream destination, Func<Stream, CancellationToken, Task> writeFile, Io io)
    {
        io.Cancellation.ThrowIfCancellationRequested();
        var base64 = new Base64Writer(destination, wraps: true);
        var writer = new ArmorWriter(destination, base64, io);
        using (writer)
        {
            await writeFile(writer, io.Cancellation).ConfigureAwait(false);
        }

        writer._failure.ThrowIfFailed();

        // Only now is no write using the pooled buffer. After a failure it is left to the collector.
        using (base64)
        {
            await writer.BeginAsync(io).ConfigureAwait(false);
            await base64.FinishAsync(io).ConfigureAwait(false);
        }

        await io.WriteAsync(destination, EndLine).ConfigureAwait(false);
        await io.FlushAsync(destination).ConfigureAwait(false);
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        BeginStep();
        Io.Finish(BeginAsync(Io.Blocking(_io.Cancellation)));
        _base64.Write(buffer);
        _failure.EndStep();
    }

    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        BeginStep();
        using var both = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken, _io.Cancellation);
        both.Token.ThrowIfCancellationRequested();
        await BeginAsync(Io.Async(both.Token)).ConfigureAwait(false);
        await _base64.WriteAsync(buffer, both.Token).ConfigureAwait(false);
        _failure.EndStep();
    }

    // Under WriteAsync a blocking flush does nothing, as a destination that allows only async calls would throw.
    public override void Flush()
    {
        if (CanWrite && !_io.IsAsync)
        {
            BeginStep();
            _destination.Flush();
            _failure.EndStep();
        }
    }

    public override async Task FlushAsync(CancellationToken cancellationToken)
    {
        if (CanWrite)
        {
            BeginStep();
            using var both = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken, _io.Cancellation);
            await _destination.FlushAsync(both.Token).ConfigureAwait(false);
            _failure.EndStep();
        }
    }

    protected override void Dispose(bool disposing)
    {
        _isDisposed = true;
        base.Dispose(disposing);
    }

    private void BeginStep()
    {
        try
        {
            ObjectDisposedException.ThrowIf(_isDisposed, typeof(Stream));
            _failure.BeginStep(Unfinished);
            _io.Cancellation.ThrowIfCancellationRequested();
        }
        catch (Exception exception)
        {
            // Bytes that were refused are missing too, even if the callback hides it.
            _failure.Record(exception);
            throw;
        }
    }

    private ValueTask BeginAsync(Io io) =>
        Interlocked.Exchange(ref _hasBegun, true) ? default : io.WriteAsync(_destination, BeginLine);
}
