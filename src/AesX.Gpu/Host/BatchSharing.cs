namespace AesX.Gpu.Host;

/// <summary>
/// Gives each batch of a hybrid stream to the CPU or to the device, whichever is free. Batches are written in order,
/// so a side is left out if one batch on it takes longer than the other side needs for a whole round of them.
/// </summary>
internal sealed class BatchSharing(int threads, TimeProvider time) : IDisposable
{
    /// <summary>The first also pays for cold memory.</summary>
    private const int Trials = 2;

    private readonly Side _cpu = new(Math.Min(threads, OpenGpu.LaneCount)), _gpu = new(OpenGpu.LaneCount);
    private readonly Lock _choosing = new();

    /// <summary>How many batches can be in work at once.</summary>
    public int Workers => _cpu.Slots + _gpu.Slots;

    public int ThreadsForEachBatch => threads / _cpu.Slots;

    /// <param name="length">The batch's bytes.</param>
    /// <param name="work">Is told whether to use the device.</param>
    public void Run(int length, Action<bool> work)
    {
        Side side = Choose();
        side.Free.WaitOne();
        long start = time.GetTimestamp();
        try
        {
            work(side == _gpu);
        }
        finally
        {
            side.Free.Release();
        }

        double pace = time.GetElapsedTime(start).TotalSeconds / Math.Max(1, length);
        lock (_choosing)
        {
            side.Batches--;
            side.Finished++;
            side.SecondsPerByte = Math.Min(side.SecondsPerByte, pace);
        }
    }

    public void Dispose()
    {
        _cpu.Free.Dispose();
        _gpu.Free.Dispose();
    }

    private Side Choose()
    {
        lock (_choosing)
        {
            Side side = !KeepsUp(_gpu, _cpu) ? _cpu : !KeepsUp(_cpu, _gpu) ? _gpu : _gpu.Rank.CompareTo(_cpu.Rank) <= 0 ? _gpu : _cpu;
            side.Batches++;
            return side;
        }
    }

    private bool KeepsUp(Side side, Side other) => side.Finished < Trials || side.SecondsPerByte <= Workers * other.SecondsPerByte / other.Slots;

    private sealed class Side(int slots)
    {
        public int Slots => slots;

        public Semaphore Free { get; } = new(slots, slots);

        public int Batches { get; set; }

        public long Finished { get; set; }

        /// <summary>The best so far.</summary>
        public double SecondsPerByte { get; set; } = double.PositiveInfinity;

        /// <summary>A side with room comes first, then one that is still on trial, and then the quicker.</summary>
        public (bool IsFull, long Tried, double SecondsPerByte) Rank => (Batches >= slots, Math.Min(Trials, Finished + Batches), SecondsPerByte);
    }
}
