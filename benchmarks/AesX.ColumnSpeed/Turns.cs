using System.Diagnostics;

namespace AesX.ColumnSpeed;

/// <summary>
/// Times the same work on the plain and the encrypted table in turns, so that a change of load affects both.
/// </summary>
internal static class Turns
{
    /// <param name="name">The work.</param>
    /// <param name="turns">How many are counted. As many again come first, and only warm the JIT up.</param>
    /// <param name="count">The operations in one turn.</param>
    /// <param name="plain">One turn on the plain table.</param>
    /// <param name="encrypted">One turn on the encrypted table.</param>
    public static void Compare(string name, int turns, int count, Action plain, Action encrypted)
    {
        (double Plain, double Encrypted)[] times =
            [.. Enumerable.Range(0, 2 * turns).Select(_ => (Microseconds(plain), Microseconds(encrypted))).ToList().Skip(
                turns)];
        Console.WriteLine(
            $"{name}: plain {Median(times.Select(time => time.Plain)) / count:F2} µs, "
            + $"encrypted {Median(times.Select(time => time.Encrypted)) / count:F2} µs, "
            + $"{Median(times.Select(time => time.Encrypted / time.Plain)):F2}x");
    }

    private static double Microseconds(Action work)
    {
        GC.Collect();
        long start = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(start).TotalMicroseconds;
    }

    private static double Median(IEnumerable<double> times) => times.Order().ElementAt(times.Count() / 2);
}
