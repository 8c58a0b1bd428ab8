namespace AesX.Pipelines;

/// <summary>
/// Lowers the number of a stream's workers while the machine is busy. A worker that is preempted while it holds a batch
/// keeps all the others waiting, so fewer workers are then faster. A transform never blocks. If a transform takes far
/// longer than the best time so far, its thread must have been preempted, and that is called a delay here.
/// </summary>
/// <remarks>Workers call it without a lock. A lost update only makes the answer a little late.</remarks>
internal sealed class WorkerLimit
{
    /// <summary>Cold caches and changes of clock speed slow a transform by less than this factor.</summary>
    private const int MostVariation = 3;

    /// <summary>A preempted thread loses a scheduler's time slice, which is longer than this.</summary>
    private static readonly TimeSpan ShortestDelay = TimeSpan.FromMilliseconds(0.7);

    /// <summary>Even an idle machine has some delays, so it takes two within this time to halve the workers.</summary>
    private static readonly TimeSpan Burst = TimeSpan.FromMilliseconds(50);

    /// <summary>This long after the last change, a transform with no delay doubles the workers again.</summary>
    private static readonly TimeSpan Calm = TimeSpan.FromMilliseconds(200);

    private readonly int _most;
    private double _bestTicksPerByte = double.PositiveInfinity;
    private TimeSpan _lastDelay = -Burst;
    private TimeSpan _lastChange;
    private volatile int _workers;

    public WorkerLimit(int most) => _workers = _most = most;

    public int Workers => _workers;

    /// <summary>Takes a transform's input length, and its start and end on one clock that begins at zero.</summary>
    public void Record(int bytes, TimeSpan start, TimeSpan end)
    {
        long ticks = (end - start).Ticks;
        if (ticks > ShortestDelay.Ticks + (MostVariation * _bestTicksPerByte * bytes))
        {
            if (start - _lastDelay < Burst)
            {
                (_workers, _lastChange) = (Math.Max(1, _workers / 2), end);
            }

            _lastDelay = end;
        }
        else if (end - _lastChange > Calm)
        {
            (_workers, _lastChange) = (Math.Min(_most, 2 * _workers), end);
        }

        if (bytes > 0)
        {
            _bestTicksPerByte = Math.Min(_bestTicksPerByte, (double)ticks / bytes);
        }
    }
}
