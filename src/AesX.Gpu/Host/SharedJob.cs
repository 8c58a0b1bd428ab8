using AesX.Gpu.Kernels;
using AesX.Pipelines;

namespace AesX.Gpu.Host;

/// <summary>One span as a queue, from which a device's lanes and any number of CPU threads take pieces.</summary>
internal sealed class SharedJob(LanePool lanes, LoadedKernel kernel, Piece whole, int cpuThreads) : PieceQueue(whole.Length)
{
    /// <summary>A shorter piece is not worth the fixed cost of a trip to the device and back.</summary>
    private const int ShortestShare = 256 * 1024;

    /// <summary>
    /// How many bytes a lane takes when the CPU works too. All lanes together take at most half of what remains, so
    /// the pieces shrink towards the end, and the CPU seldom has to wait for the last one. Zero leaves the rest to the CPU.
    /// </summary>
    public static int GetLaneShare(long remaining, int bufferSize)
    {
        int unit = Math.Min(bufferSize, ShortestShare);
        return (int)Math.Clamp(remaining / (2 * LanePool.LaneCount) / unit * unit, 0, bufferSize);
    }

    public void Run() => Run(cpuThreads);

    public void WorkOn(Lane lane)
    {
        int bufferSize = lanes.BufferSize;
        while (TryTake(cpuThreads == 0 ? bufferSize : GetLaneShare(Remaining, bufferSize), out int start, out int count))
        {
            lanes.Transform(lane, kernel, whole.Slice(start, count));
            MarkFinished(count);
        }
    }

    protected override void RunPiece(int start, int count) => whole.Slice(start, count).RunOnCpu();

    protected override void InviteOtherWorkers() =>
        lanes.Invite(this, lanes: cpuThreads == 0 ? ((whole.Length - 1) / lanes.BufferSize) + 1 : LanePool.LaneCount);
}
