namespace AesX.Keys;

/// <summary>
/// Tells the collector how much native memory the keys hold. It sees only their small managed objects, so it would
/// otherwise let gigabytes of undisposed keys pile up between two collections.
/// </summary>
/// <remarks>
/// The collector counts every addition toward its next full collection, even one that was removed at once. So only a large
/// net change is reported, and a program that disposes its keys causes no collections.
/// </remarks>
internal static class MemoryPressure
{
    private const long Step = 1024 * 1024;

    private static long s_unreported;
    private static int s_finalized, s_finalizedAtLastWait;

    public static void CountFinalizedKey() => Interlocked.Increment(ref s_finalized);

    /// <param name="bytes">Negative for memory that has been freed.</param>
    public static void Change(long bytes)
    {
        if (Math.Abs(Interlocked.Add(ref s_unreported, bytes)) < Step)
        {
            return;
        }

        long change = Interlocked.Exchange(ref s_unreported, 0);
        if (change > 0)
        {
            GC.AddMemoryPressure(change);
            WaitWhileKeysAreFinalized();
        }
        else if (change < 0)
        {
            GC.RemoveMemoryPressure(-change);
        }
    }

    /// <summary>
    /// A loop can make keys faster than the one finalizer thread clears them, so it has to let that thread catch up.
    /// <see cref="GC.WaitForPendingFinalizers"/> would deadlock if some finalizer needed a lock that the caller holds.
    /// This wait ends as soon as a millisecond passes with no progress.
    /// </summary>
    private static void WaitWhileKeysAreFinalized()
    {
        int seen = Volatile.Read(ref s_finalizedAtLastWait);
        for (int now; (now = Volatile.Read(ref s_finalized)) != seen; seen = now)
        {
            Thread.Sleep(1);
        }

        Volatile.Write(ref s_finalizedAtLastWait, seen);
    }
}
