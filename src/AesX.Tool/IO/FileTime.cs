namespace AesX.Tool.IO;

/// <summary>A time since 1970 as a file system keeps it, which is finer than a <see cref="DateTime"/>.</summary>
internal readonly record struct FileTime(long Seconds, long Nanoseconds)
{
    /// <summary>From 64 bits of seconds, and then the nanoseconds.</summary>
    public static FileTime FromUnix(ReadOnlySpan<byte> time) => new(BitConverter.ToInt64(time), BitConverter.ToUInt32(time[8..]));

    public static FileTime FromDateTime(DateTime utc) => new(
        new DateTimeOffset(utc, TimeSpan.Zero).ToUnixTimeSeconds(),
        utc.Ticks % TimeSpan.TicksPerSecond * TimeSpan.NanosecondsPerTick);

    public static FileTime FromWindows(long ticksSince1601)
    {
        (long seconds, long ticks) = Math.DivRem(ticksSince1601 - DateTime.UnixEpoch.ToFileTimeUtc(), TimeSpan.TicksPerSecond);
        return new(seconds, ticks * TimeSpan.NanosecondsPerTick);
    }

    /// <summary>Negative for a time in the future.</summary>
    public double SecondsAgo => (DateTime.UtcNow - DateTime.UnixEpoch).TotalSeconds - Seconds - (Nanoseconds / 1e9);

    public bool IsBefore(FileTime other) => Seconds == other.Seconds ? Nanoseconds < other.Nanoseconds : Seconds < other.Seconds;

    /// <summary>Whether it is the other time as a coarser file system keeps it: NTFS in 100 ns, or exFAT in 10 ms.</summary>
    public bool IsCutFrom(FileTime exact) =>
        Seconds == exact.Seconds &&
        (Nanoseconds == exact.Nanoseconds / 100 * 100 || Nanoseconds == exact.Nanoseconds / 10_000_000 * 10_000_000);

    public DateTime ToDateTime() =>
        DateTime.UnixEpoch.AddTicks((Seconds * TimeSpan.TicksPerSecond) + (Nanoseconds / TimeSpan.NanosecondsPerTick));

    public nint[] ToTimespec() => [(nint)Seconds, (nint)Nanoseconds];
}
