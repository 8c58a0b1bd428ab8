using System.Runtime.ExceptionServices;

namespace AesX.Pipelines;

/// <summary>Remembers a stream's first failure, so that the stream keeps failing. Threads may race to set it.</summary>
[UsedByPackages]
internal sealed class FailureLatch
{
    private volatile ExceptionDispatchInfo? _first;
    private volatile string? _unfinishedStepMessage;

    /// <summary>The first exception that was recorded, if any.</summary>
    public Exception? First => _first?.SourceException;

    /// <summary>Returns whether this is the first failure. A later one is dropped.</summary>
    public bool Record(Exception exception) =>
        Interlocked.CompareExchange(ref _first, ExceptionDispatchInfo.Capture(exception), null) is null;

    /// <summary>
    /// Counts as a failure until <see cref="EndStep"/>. So a step that throws leaves the stream failed without a
    /// catch block, and a call that overlaps the step is refused.
    /// </summary>
    /// <param name="message">For the <see cref="IOException"/> that other calls get meanwhile.</param>
    public void BeginStep(string message)
    {
        _first?.Throw();
        if (Interlocked.CompareExchange(ref _unfinishedStepMessage, message, null) is { } running)
        {
            throw new IOException(running);
        }
    }

    public void EndStep() => _unfinishedStepMessage = null;

    /// <summary>Rethrows the first failure with its original stack trace, or reports an unfinished step.</summary>
    public void ThrowIfFailed()
    {
        _first?.Throw();
        if (_unfinishedStepMessage is { } message)
        {
            throw new IOException(message);
        }
    }
}
