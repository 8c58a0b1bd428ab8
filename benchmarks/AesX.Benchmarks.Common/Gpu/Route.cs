namespace AesX.Benchmarks.Gpu;

/// <summary>A way to run AES-128-CTR in the heterogeneous study. Results name it by <see cref="Routes.Name"/>.</summary>
public enum Route
{
    Cpu,
    Gpu,
    GpuFromPageable,
    Hybrid,
    HybridFromPageable,
    BaselineGpu,
    CopyBothWays,
    KernelAlone,
    BaselineKernelAlone,
}

public static class Routes
{
    public const string Study = "heterogeneous";

    public const string Work = "AES-128-CTR";

    /// <summary>Those that the paper's grid of data size by buffer size is measured for.</summary>
    public static IReadOnlyList<Route> InGrid { get; } = [Route.Cpu, Route.Gpu, Route.Hybrid, Route.BaselineGpu];

    /// <summary>The paper's range of data sizes, 1 MiB to 1 GiB.</summary>
    public static IReadOnlyList<int> DataSizes { get; } = [.. Enumerable.Range(0, 6).Select(step => 1 << (20 + (2 * step)))];

    /// <summary>The paper's range of buffer sizes, 16 KiB to 1 GiB.</summary>
    public static IReadOnlyList<int> BufferSizes { get; } = [.. Enumerable.Range(0, 9).Select(step => 1 << (14 + (2 * step)))];

    public static string Name(this Route route) => route switch
    {
        Route.Cpu => "CPU",
        Route.Gpu => "device",
        Route.GpuFromPageable => "device, pageable memory",
        Route.Hybrid => "hybrid",
        Route.HybridFromPageable => "hybrid, pageable memory",
        Route.BaselineGpu => "device, paper's kernel",
        Route.CopyBothWays => "copy both ways at once",
        Route.KernelAlone => "tuned kernel, data on the device",
        _ => "paper's kernel, data on the device",
    };
}
