namespace AesX.Gpu.Host;

/// <summary>
/// Sizes a lane's pieces in a hybrid job, so that the CPU is not left waiting for the last of them. The pace is
/// how far the whole queue moves for each byte that one lane does, and carries over from job to job.
/// </summary>
internal sealed class Pace(int bufferSize, TimeProvider time)
{
    /// <summary>A round trip's fixed cost makes less than this pointless.</summary>
    private const int ShortestUsefulPiece = 256 * 1024;

    /// <summary>The pace if the CPU did nothing, and so the most hopeful guess.</summary>
    private const double Fastest = OpenGpu.LaneCount;

    /// <summary>A lane that has stood aside makes no new measurement, so an old one must lapse.</summary>
    private static readonly TimeSpan Memory = TimeSpan.FromSeconds(1);

    private readonly int _shortest = Math.Min(bufferSize, ShortestUsefulPiece);
    private volatile Measurement? _latest;

    /// <summary>A piece that should take half as long as the rest of the queue, or 0 to leave it all to the CPU.</summary>
    public int ChoosePiece(long remaining)
    {
        double? pace = _latest is { } latest && time.GetElapsedTime(latest.Timestamp) < Memory ? latest.Pace : null;
        long affordable = (long)(remaining / (2 * (pace ?? Fastest)));
        return affordable < _shortest ? 0 : pace is null ? _shortest : (int)Math.Min(bufferSize, affordable / _shortest * _shortest);
    }

    public void Record(int piece, long remainingBefore, long remainingAfter)
    {
        double pace = 1 + ((double)(Math.Max(0, remainingBefore) - Math.Max(0, remainingAfter)) / piece);

        // Once the queue is empty it stops moving, so the lane was slower than it seems.
        _latest = new Measurement(remainingAfter > 0 ? pace : 4 * Math.Max(pace, Fastest), time.GetTimestamp());
    }

    public void StandAside() => _latest = new Measurement(double.PositiveInfinity, time.GetTimestamp());

    private sealed record Measurement(double Pace, long Timestamp);
}
