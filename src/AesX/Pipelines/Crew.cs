namespace AesX.Pipelines;

/// <summary>
/// Runs one piece of code on the caller's thread, and on more threads when it asks for help. Each run is a shift,
/// and the job is over when no shift is running. So help that is slow to arrive holds nothing up.
/// </summary>
/// <param name="shift">Works until it can do no more, or is not needed.</param>
/// <param name="isUnfinished">Whether there is more to do. If so, the last shift runs again instead of ending.</param>
/// <param name="fail">Is told what a shift threw, or that a thread was interrupted.</param>
/// <param name="isAsync">Whether help comes from the pool. Shifts that block get threads of their own.</param>
internal sealed class Crew(Func<ValueTask> shift, Func<bool> isUnfinished, Action<Exception> fail, bool isAsync)
{
    private readonly object _gate = new();
    private readonly TaskCompletionSource _over = new();
    private int _running = 1;
    private int _invited;
    private int _threads = 1;

    // An invitation came while everyone seemed busy. A shift that was just then ending runs again, so that it is not lost.
    private bool _isOvertimeWanted;

    public int Running => Volatile.Read(ref _running);

    public async ValueTask RunAsync()
    {
        await RunShiftAsync().ConfigureAwait(false);
        if (isAsync)
        {
            await _over.Task.ConfigureAwait(false);
        }
        else
        {
            Serve();
        }
    }

    /// <summary>Called from a shift. It never waits, and does nothing if no thread can be had.</summary>
    /// <param name="size">The most shifts that should run at once.</param>
    public void Invite(int size)
    {
        using Waiting.Held held = Waiting.Lock(_gate);
        if (_running + _invited >= size)
        {
            _isOvertimeWanted = true;
            return;
        }

        try
        {
            if (isAsync)
            {
                ThreadPool.QueueUserWorkItem(static crew => crew.ServeOnce(), this, preferLocal: false);
            }
            else if (_threads > _running + _invited)
            {
                Monitor.Pulse(_gate);
            }
            else if (!OperatingSystem.IsBrowser())
            {
                new Thread(Serve) { IsBackground = true, Name = "AesX stream" }.Start();
                _threads++;
            }

            _invited++;
        }
        catch (OutOfMemoryException)
        {
            // This is how .NET reports a limit on threads. Those that are at work can finish alone.
        }
    }

    private void Serve()
    {
        while (TryBeginShift())
        {
            Io.Finish(RunShiftAsync());
        }
    }

    private void ServeOnce()
    {
        if (TryBeginShift())
        {
            _ = RunShiftAsync().AsTask();
        }
    }

    /// <summary>Sleeps until there is an invitation. False if the job is over first.</summary>
    private bool TryBeginShift()
    {
        using Waiting.Held held = Waiting.Lock(_gate);
        while (_running > 0 && _invited == 0 && !OperatingSystem.IsBrowser())
        {
            try
            {
                Monitor.Wait(_gate);
            }
            catch (ThreadInterruptedException interruption)
            {
                fail(interruption);
            }
        }

        if (_running == 0)
        {
            return false;
        }

        _invited--;
        _running++;
        return true;
    }

    private async ValueTask RunShiftAsync()
    {
        bool wasLast;
        do
        {
            try
            {
                await shift().ConfigureAwait(false);
            }
            catch (Exception exception)
            {
                fail(exception);
            }
        }
        while (!TryEndShift(out wasLast));

        if (wasLast)
        {
            _over.SetResult();
        }
    }

    private bool TryEndShift(out bool wasLast)
    {
        using Waiting.Held held = Waiting.Lock(_gate);
        if (_isOvertimeWanted || (_running == 1 && isUnfinished()))
        {
            (_isOvertimeWanted, wasLast) = (false, false);
            return false;
        }

        wasLast = --_running == 0;
        if (wasLast && _threads > 1)
        {
            Monitor.PulseAll(_gate);
        }

        return true;
    }
}
