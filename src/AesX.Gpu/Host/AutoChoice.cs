using AesX.Gpu.Kernels;

namespace AesX.Gpu.Host;

/// <summary>Work that can be expected to run at one speed.</summary>
/// <param name="Shape">The cipher.</param>
/// <param name="Threads">What the CPU may use.</param>
/// <param name="Origin">Where the data is.</param>
/// <param name="SizeClass">The logarithm of its length.</param>
internal readonly record struct Workload(CipherShape Shape, int Threads, Origin Origin, int SizeClass);

internal enum Origin
{
    PageableMemory,
    PageLockedMemory,
    Stream,
}

/// <summary>Times real work on the CPU and on the GPU, and picks the faster for each workload.</summary>
internal sealed class AutoChoice
{
    /// <summary>The first also pays for staging buffers.</summary>
    private const int Trials = 3;

    /// <summary>A tie goes to the CPU, whose code is constant-time.</summary>
    private const double Margin = 1.1;

    private readonly Dictionary<Workload, Timings> _timings = [];

    /// <summary>The CPU time that makes it worth a second or so to open a device and compile a kernel.</summary>
    public TimeSpan Patience { get; init; } = TimeSpan.FromSeconds(2);

    /// <summary>Longer work is cut into slices, so that even one call can change sides.</summary>
    public int SliceSize { get; init; } = 256 * 1024 * 1024;

    /// <summary>A round trip takes longer than any processor needs for less than this.</summary>
    public int ShortestWork { get; init; } = 64 * 1024;

    public bool PrefersGpu(Workload workload)
    {
        lock (_timings)
        {
            return _timings.TryGetValue(workload, out Timings timings) && timings.CpuBusy >= Patience &&
                (timings.GpuRuns < Trials || timings.BestGpuRate > Margin * timings.BestCpuRate);
        }
    }

    /// <param name="workload">What was done.</param>
    /// <param name="onGpu">Where.</param>
    /// <param name="bytes">How much.</param>
    /// <param name="elapsed">The whole time.</param>
    /// <param name="cpuBusy">The part of it that a faster cipher could have saved, which leaves out waiting for streams.</param>
    public void Record(Workload workload, bool onGpu, long bytes, TimeSpan elapsed, TimeSpan cpuBusy)
    {
        double rate = bytes / elapsed.TotalSeconds;
        lock (_timings)
        {
            Timings old = _timings.GetValueOrDefault(workload);
            _timings[workload] = onGpu
                ? old with { GpuRuns = old.GpuRuns + 1, BestGpuRate = Math.Max(old.BestGpuRate, rate) }
                : old with { CpuBusy = old.CpuBusy + cpuBusy, BestCpuRate = Math.Max(old.BestCpuRate, rate) };
        }
    }

    private readonly record struct Timings(TimeSpan CpuBusy, double BestCpuRate, long GpuRuns, double BestGpuRate);
}
