using AesX.Pipelines;

namespace AesX;

/// <summary>
/// Lets one call at a time into a stream, and repeats its first failure. Without it an overlapping call, or a
/// dispose that cleared the buffers under a running one, would put wrong bytes under a valid tag.
/// </summary>
/// <param name="owner">The type that an <see cref="ObjectDisposedException"/> names.</param>
/// <param name="clear">Frees the buffers once the gate is closed and no call is running. It may run again.</param>
internal sealed class CallGate(Type owner, Action clear)
{
    private readonly object _lock = new();
    private readonly FailureLatch _failure = new();
    private bool _isBusy;
    private volatile bool _isClosed;

    public bool IsClosed => _isClosed;

    public bool HasFailed => _failure.First is not null;

    public void EnsureUsable()
    {
        ObjectDisposedException.ThrowIf(_isClosed, owner);
        _failure.ThrowIfFailed();
    }

    public Call Enter()
    {
        lock (_lock)
        {
            if (_isBusy)
            {
                Fail(new InvalidOperationException("An earlier call on this stream has not finished. Await each one."));
            }

            EnsureUsable();
            _isBusy = true;
            return new Call(this);
        }
    }

    public void Fail(Exception exception) => _failure.Record(exception);

    /// <summary>Refuses all later calls. Returns true only the first time.</summary>
    public bool Close()
    {
        lock (_lock)
        {
            bool wasOpen = !_isClosed;
            _isClosed = true;
            ClearIfDone();
            return wasOpen;
        }
    }

    private void ClearIfDone()
    {
        if (_isClosed && !_isBusy)
        {
            clear();
        }
    }

    public readonly struct Call(CallGate gate) : IDisposable
    {
        public void Dispose()
        {
            lock (gate._lock)
            {
                gate._isBusy = false;
                gate.ClearIfDone();
            }
        }
    }
}
