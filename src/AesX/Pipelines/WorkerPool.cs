namespace AesX.Pipelines;

/// <summary>
/// Runs a worker loop on the caller's thread, and on more threads when the loop asks for help. Each run of the loop is
/// one worker. The job is over when no worker is running, so nobody waits for a worker that has not started yet.
/// </summary>
/// <remarks>
/// Other workers may be using the caller's streams, so <see cref="Thread.Interrupt"/> must not make the call return
/// before they end. An interruption is therefore recorded as the job's failure, which stops the workers.
/// </remarks>
/// <param name="work">The loop. It returns when it finds nothing to do, or when too many workers are running.</param>
/// <param name="isUnfinished">Whether there is more to do. If so, the last worker runs again instead of ending.</param>
/// <param name="fail">Receives what a worker throws, and the interruption of a thread that waits here.</param>
/// <param name="isAsync">Whether workers run on the thread pool. Blocking workers get dedicated threads.</param>
internal sealed class WorkerPool(Func<ValueTask> work, Func<bool> isUnfinished, Action<Exception> fail, bool isAsync)
{
    private readonly object _gate = new();
    private readonly TaskCompletionSource _over = new();
    private int _running = 1;

    // Workers that have been asked for and have not started yet.
    private int _invited;

    // The caller's thread and the dedicated ones, whether they work or sleep.
    private int _threads = 1;

    // Help was asked for while the pool was full. A worker may have been about to end without seeing the new work,
    // so the next worker to end runs again.
    private bool _mustRunAgain;

    public int Running => Volatile.Read(ref _running);

    public async ValueTask RunAsync()
    {
        await RunWorkerAsync().ConfigureAwait(false);
        if (isAsync)
        {
            await _over.Task.ConfigureAwait(false);
        }
        else
        {
            Serve();
        }
    }

    /// <summary>Asks for one more worker. Only a worker may call it. It never waits, and may get no thread.</summary>
    /// <param name="size">The most workers that should run at once.</param>
    public void Invite(int size)
    {
        lock (_gate)
        {
            if (_running + _invited >= size)
            {
                _mustRunAgain = true;
                return;
            }

            try
            {
                if (isAsync)
                {
                    ThreadPool.QueueUserWorkItem(static pool => pool.ServeOnce(), this, preferLocal: false);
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
                // This is how .NET reports a limit on threads. The running workers can finish the job without it.
            }
        }
    }

    private void Serve()
    {
        while (TryBeginWork())
        {
            Io.Finish(RunWorkerAsync());
        }
    }

    private void ServeOnce()
    {
        if (TryBeginWork())
        {
            _ = RunWorkerAsync().AsTask();
        }
    }

    /// <summary>Sleeps until there is an invitation. Returns false if the job is over first.</summary>
    private bool TryBeginWork()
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

    private async ValueTask RunWorkerAsync()
    {
        bool wasLast;
        do
        {
            try
            {
                await work().ConfigureAwait(false);
            }
            catch (Exception exception)
            {
                fail(exception);
            }
        }
        while (!TryEndWork(out wasLast));

        if (wasLast)
        {
            _over.SetResult();
        }
    }

    private bool TryEndWork(out bool wasLast)
    {
        using Waiting.Held held = Waiting.Lock(_gate);
        if (_mustRunAgain || (_running == 1 && isUnfinished()))
        {
            (_mustRunAgain, wasLast) = (false, false);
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
