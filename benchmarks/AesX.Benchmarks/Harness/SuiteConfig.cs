using AesX.Benchmarks.Contenders;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Filters;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Reports;
using Perfolizer.Horology;

namespace AesX.Benchmarks.Harness;

internal static class SuiteConfig
{
    /// <summary>The category of benchmarks that need OpenSSL's library.</summary>
    public const string NeedsOpenSsl = "OpenSSL";

    public const string NeedsVaes = "VAES";

    /// <summary>Short iterations keep a benchmark close in time to its peer, which matters on a shared machine.</summary>
    public static Job BaseJob => Job.Default.WithIterationTime(TimeInterval.FromMilliseconds(100)).WithMaxIterationCount(20).WithMinIterationCount(10);

    public static IConfig Create()
    {
        if (!Interleaving.IsChild)
        {
            Console.WriteLine($"// The OpenSSL peer: {OpenSsl.Description}");
        }

        return DefaultConfig.Instance
            .AddJob(BaseJob.AsDefault())
            .AddDiagnoser(new MemoryDiagnoser(new MemoryDiagnoserConfig(displayGenColumns: false)))
            .AddColumn(RateColumn.OfOneRow, RateColumn.Throughput, RateColumn.AverageDataRate)
            .WithSummaryStyle(SummaryStyle.Default.WithMaxParameterColumnWidth(100))
            .HideColumns("EnvironmentVariables", "Alloc Ratio")
            .AddFilter(new SimpleFilter(benchmark => OpenSsl.Missing is null || !benchmark.Descriptor.HasCategory(NeedsOpenSsl)))
            .AddFilter(new SimpleFilter(benchmark => !benchmark.Descriptor.HasCategory(NeedsVaes) || WideBackend.Missing is null));
    }
}
