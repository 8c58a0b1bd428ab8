using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace AesX.Benchmarks.Running;

/// <summary>What one call takes.</summary>
internal readonly record struct Usage(double Nanoseconds, double AllocatedBytes, double CpuNanoseconds, double Joules)
{
    private static readonly EnergyCounter? Energy = EnergyCounter.Find();

    /// <summary>It is compiled once and with no profile, or the JIT would inline one rival's call here and not the others'.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static Usage Of(Action run, TimeSpan duration)
    {
        long[]? energy = Energy?.Read();
        TimeSpan cpu = Environment.CpuUsage.TotalTime;
        long allocated = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp(), calls = 0;

        // The count grows, so that reading the clock adds next to nothing.
        for (long goal = 1; calls == 0 || Stopwatch.GetElapsedTime(start) < duration; goal += (goal / 8) + 1)
        {
            for (; calls < goal; calls++)
            {
                run();
            }
        }

        return new Usage(
            Math.Max(1, Stopwatch.GetElapsedTime(start).TotalNanoseconds) / calls,
            (double)(GC.GetAllocatedBytesForCurrentThread() - allocated) / calls,
            (Environment.CpuUsage.TotalTime - cpu).TotalNanoseconds / calls, (Energy?.JoulesSince(energy!) ?? 0) / calls);
    }
}
