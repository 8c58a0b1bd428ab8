namespace AesX.Pipelines;

/// <summary>
/// Tells how many workers the machine has room for. A worker that loses its processor while it holds a batch keeps all
/// the others waiting, so on a busy machine fewer are faster. A transform only computes, so when one takes far longer
/// than it can, its thread was put aside.
/// </summary>
/// <remarks>Workers call it without a lock. A lost update only makes the answer a little late.</remarks>
internal sealed class Crowding
{
    /// <summary>Caches and clock speeds explain less than this, and a scheduler's time slice is longer than that.</summary>
    private const int MostVariation = 3;
    private static readonly TimeSpan ShortestDelay = TimeSpan.FromMilliseconds(0.7);

    /// <summary>An idle machine has a delay now and then too, so only two within this time count.</summary>
    private static readonly TimeSpan Burst = TimeSpan.FromMilliseconds(50);

    /// <summary>After so long without that, there may be room again.</summary>
    private static readonly TimeSpan Calm = TimeSpan.FromMilliseconds(200);

    private readonly int _most;
    private double _bestTicksPerByte = double.PositiveInfinity;
    private TimeSpan _lastDelay = -Burst;
    private TimeSpan _lastChange;
    private volatile int _workers;

    public Crowding(int most) => _workers = _most = most;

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
