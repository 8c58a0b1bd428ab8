using System.Runtime.Versioning;
using AesX.Keys;

namespace AesX.Files;

/// <summary>
/// Starts stretches in order, within limits on their number and their memory. Each gets a thread of its own: on the
/// pool it would hold up unrelated work, or never start because every pool thread is waiting for its result.
/// </summary>
/// <param name="mostThreads">How many may run at once.</param>
/// <param name="budgetKiB">What they may take together. One that needs more than that runs alone.</param>
[UnsupportedOSPlatform("browser")]
internal sealed class StretchQueue(int mostThreads, long budgetKiB)
{
    private readonly object _gate = new();
    private readonly Queue<Job> _waiting = [];
    private int _running;
    private long _usedKiB;

    /// <summary>One for the process: at most 1 GiB, and at most a quarter of the machine's or the container's memory.</summary>
    public static StretchQueue Shared { get; } = new(
        Environment.ProcessorCount,
        Math.Min(Argon2Cost.Maximum.MemoryKiB, GC.GetGCMemoryInfo().TotalAvailableMemoryBytes / 4 / 1024));

    /// <summary>The task is completed from the stretch's own thread, so a blocking wait for it needs no pool.</summary>
    public Task<SecretBytes> Enqueue(int memoryKiB, Func<SecretBytes> stretch)
    {
        var job = new Job(memoryKiB, stretch);
        lock (_gate)
        {
            _waiting.Enqueue(job);
        }

        return job.Result.Task;
    }

    /// <summary>Follows <see cref="Enqueue"/>. Hold no lock: where no thread can be had, the caller does the work.</summary>
    public void StartThoseThatFit()
    {
        while (TakeNextIfItFits() is { } job)
        {
            var thread = new Thread(() =>
            {
                Execute(job);
                StartThoseThatFit();
            })
            { IsBackground = true, Name = "AesX Argon2" };
            try
            {
                thread.UnsafeStart();
            }
            catch (OutOfMemoryException)
            {
                // The process may have no more threads.
                Execute(job);
            }
        }
    }

    private Job? TakeNextIfItFits()
    {
        lock (_gate)
        {
            if (!_waiting.TryPeek(out Job? next) ||
                (_running > 0 && (_running == mostThreads || _usedKiB + next.MemoryKiB > budgetKiB)))
            {
                return null;
            }

            (_running, _usedKiB) = (_running + 1, _usedKiB + next.MemoryKiB);
            return _waiting.Dequeue();
        }
    }

    private void Execute(Job job)
    {
        try
        {
            job.Result.SetResult(job.Stretch());
        }
        catch (OperationCanceledException)
        {
            job.Result.SetCanceled();
        }
        catch (Exception exception)
        {
            job.Result.SetException(exception);
        }

        lock (_gate)
        {
            (_running, _usedKiB) = (_running - 1, _usedKiB - job.MemoryKiB);
        }
    }

    private sealed record Job(int MemoryKiB, Func<SecretBytes> Stretch)
    {
        public TaskCompletionSource<SecretBytes> Result { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);
    }
}
