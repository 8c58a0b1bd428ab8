using AesX.Benchmarks.Gpu;

namespace AesX.Benchmarks.Report.Sections;

internal sealed class HeterogeneousSection : Section
{
    /// <summary>The wall is the smallest buffer that gets this share of the best rate.</summary>
    private const double NearBest = 0.9;

    private const int LargeData = 256 << 20;
    private const string NeedsGpu = "needs a GPU";

    public override string Study => Routes.Study;

    public override string Title => "CPU and GPU";

    public override string Paper => "Freeman, on CTR on a GPU";

    public override string Method => $"""
        Freeman, *Heterogeneous Cryptography: AES in Counter Mode*, ran one OpenCL kernel of AES-128-CTR on a Radeon Pro 460 and on a Core i7.
        Here "CPU" is AesX on all threads, called once for each buffer. "Device" is `GpuCtr` from page-locked memory. The paper's kernel does a block
        for each thread, from ordinary memory, with nothing overlapped. A wall is the smallest buffer that reaches {NearBest:0%} of the best rate.
        This study has one pass.
        """;

    public override IReadOnlyList<Claim> Write(Page page, StudyData data)
    {
        bool hasGpu = data.Machine.DeviceIsGpu, hasOpenClCpu = data.Machine.Device is not null && !hasGpu;
        string Name(Route route) => route.Name().Replace("device", hasGpu ? "GPU" : hasOpenClCpu ? "OpenCL CPU" : "device", StringComparison.Ordinal);
        Estimate? Rate(Route route, long bytes, long? buffer = null) => data.Find(Routes.Work, route.Name(), bytes, buffer: (int?)buffer).Rate();
        long[] buffers = [.. data.All.Select(result => (long?)result.BufferBytes).OfType<long>().Distinct().Order()];
        long[] sizes = [.. data.All.Where(result => result.BufferBytes is not null).Select(result => result.Bytes).Distinct().Order()];
        long largest = sizes.LastOrDefault(data.Sizes[^1]);
        Estimate? Best(Route route, long bytes, long[]? among = null) => (among ?? buffers).Select(buffer => Rate(route, bytes, buffer)).MaxBy(rate => rate?.Value ?? 0);
        long? FirstBuffer(Route route, double share) => buffers.Cast<long?>().FirstOrDefault(buffer => Rate(route, largest, buffer)?.Value >= share * Best(route, largest)?.Value);
        static string Size(long? bytes) => bytes is { } known ? Text.Size(known) : Text.Missing;
        if (hasOpenClCpu)
        {
            page.Paragraph("**This machine has no GPU.** Its device is an OpenCL driver that runs on the CPU, like the paper's second device. No figure below is a GPU's.");
        }

        page.Lines(
            "buffer",
            new($"{Text.Size(largest)} by buffer size", "Buffer", "GB/s", [.. Routes.InGrid.Select(route => new Series(Name(route), buffers.Select(buffer => Rate(route, largest, buffer))))]) { IsLogarithmic = true },
            buffers);
        page.Lines(
            "data",
            new("By data size, with the best buffer for each", "Data", "GB/s", [.. Routes.InGrid.Select(route => new Series(Name(route), sizes.Select(bytes => Best(route, bytes))))]) { IsLogarithmic = true },
            sizes);
        Route[] gridded = [.. Routes.InGrid.Where(route => buffers.Length > 0 && sizes.Any(bytes => Best(route, bytes) is not null))];
        page.Table(
            [$"On {Text.Size(largest)}", "Wall", "Best buffer", "Rate there"],
            [
                ["Radeon Pro 460, published", "32 MiB", "32 MiB", "935 MB/s"],
                ["OpenCL on a Core i7, published", "512 KiB", "1 to 2 MiB", "a third of that"],
                .. gridded.Select(
                    route => (string[])[Name(route), Size(FirstBuffer(route, NearBest)), Size(FirstBuffer(route, 1)),
                        Text.Rate(Best(route, largest))]),
            ]);
        page.Table(
            ["By buffer size", .. buffers.Select(Text.Size)],
            from route in gridded
            from bytes in sizes
            select (string[])[$"{Name(route)}, {Text.Size(bytes)}",
                .. buffers.Select(buffer => buffer > bytes ? "" : Text.Rate(Rate(route, bytes, buffer)?.Value))]);

        long[] compared = [.. data.All.Where(result => result.BufferBytes is null).Select(result => result.Bytes).Distinct().Order()];
        page.Table(
            ["With default buffers", .. compared.Select(Text.Size)],
            Enum.GetValues<Route>()
                .Select(route => (string[])[Name(route), .. compared.Select(bytes => Text.Rate(Rate(route, bytes)))]));

        var picture = new ModePicture();
        page.Picture("modes", "A picture, then under ECB, and then under CTR", picture.Draw);
        page.Paragraph("A picture, the same under ECB, and under CTR.");

        // A wall means that small buffers are slower, and that the largest gain nothing more.
        Verdict HasWall(Route route) => buffers.Length < 3 ? Verdict.NotMeasured : Verdicts.All(
            Verdicts.Above(Best(route, largest) / Rate(route, largest, buffers[0]), 1 / NearBest),
            Verdicts.Not(Verdicts.Above(Rate(route, largest, buffers[^1]) / Best(route, largest, buffers[..^1]), 1 / NearBest)));
        Claim Wall(string statement, string published, Route route) => new(statement, published, $"at {Size(FirstBuffer(route, NearBest))}", HasWall(route));
        Claim Faster(string statement, string published, Estimate? ratio, double threshold = 1) => new(statement, published, Text.WithBar(ratio, " times"), Verdicts.Above(ratio, threshold));
        Claim OnGpu(Claim claim) => hasGpu ? claim : Claim.Untestable(claim.Statement, claim.Published, NeedsGpu) with { IsHeadline = claim.IsHeadline };

        long top = compared.LastOrDefault();
        Estimate? alone = ((Estimate?[])[Rate(Route.Cpu, top), Rate(Route.Gpu, top)]).MaxBy(rate => rate?.Value ?? double.MaxValue);
        Claim openClWall = Wall("The paper's kernel on a CPU hits a wall as buffers grow", "at 512 KiB", Route.BaselineGpu);
        return
        [
            OnGpu(Faster("The GPU beats the CPU on large data", "up to 3 times", largest < LargeData ? null : Best(Route.Gpu, largest) / Best(Route.Cpu, largest)) with { IsHeadline = true }),
            OnGpu(Wall("The GPU hits a wall as buffers grow", "at 32 MiB", Route.BaselineGpu)),
            hasOpenClCpu ? openClWall : Claim.Untestable(openClWall.Statement, openClWall.Published, "needs an OpenCL CPU as the device"),
            OnGpu(Faster("A tuned kernel of many blocks for each thread is faster", "suggested", Rate(Route.KernelAlone, top) / Rate(Route.BaselineKernelAlone, top))),
            Faster($"AesX on the CPU beats the paper's kernel on {(hasGpu ? "the GPU" : "an OpenCL CPU")}", "predicted for AES-NI", Best(Route.Cpu, largest) / Best(Route.BaselineGpu, largest)),
            OnGpu(Faster("CPU and GPU together keep 95% of the better one's rate", "future work", Rate(Route.Hybrid, top) / alone, 0.95)),
            new(
                "ECB shows a picture's patterns, and CTR hides them", "figures 2 and 3", $"{picture.DistinctUnderEcb} and {picture.DistinctUnderCtr:N0} distinct blocks of {picture.Blocks:N0}",
                picture.DistinctUnderEcb < picture.Blocks / 10 && picture.DistinctUnderCtr == picture.Blocks ? Verdict.Holds : Verdict.Fails),
        ];
    }
}
