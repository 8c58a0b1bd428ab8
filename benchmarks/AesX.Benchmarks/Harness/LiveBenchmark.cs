using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Running;

namespace AesX.Benchmarks.Harness;

/// <summary>A benchmark that has been set up in this process. The setup throws if its output differs from a peer's.</summary>
internal sealed class LiveBenchmark : IDisposable
{
    private readonly BenchmarkCase _case;
    private readonly object _suite;

    public LiveBenchmark(BenchmarkCase benchmark)
    {
        _case = benchmark;
        _suite = Activator.CreateInstance(benchmark.Descriptor.Type)!;
        foreach (var parameter in benchmark.Parameters.Items)
        {
            benchmark.Descriptor.Type.GetProperty(parameter.Name)!.SetValue(_suite, parameter.Value);
        }

        // Setups announce their back ends, for BenchmarkDotNet's log.
        TextWriter console = Console.Out;
        Console.SetOut(TextWriter.Null);
        benchmark.Descriptor.GlobalSetupMethod?.Invoke(_suite, null);
        Console.SetOut(console);
        Run = benchmark.Descriptor.WorkloadMethod.CreateDelegate<Action>(_suite);
    }

    public Action Run { get; }

    public static bool IsSuite(Type type) => type is { IsClass: true, IsAbstract: false } && type.Namespace == typeof(Suites.Suite).Namespace;

    public static IEnumerable<BenchmarkCase> List(IConfig config) => typeof(LiveBenchmark).Assembly.GetExportedTypes()
        .Where(IsSuite)
        .SelectMany(type => BenchmarkConverter.TypeToBenchmarks(type, config).BenchmarksCases);

    /// <summary>Calls every benchmark once, untimed.</summary>
    public static int CheckAll(IConfig config)
    {
        int count = 0;
        foreach (BenchmarkCase benchmark in List(config))
        {
            using var live = new LiveBenchmark(benchmark);
            live.Run();
            count++;
        }

        Console.WriteLine($"{count} benchmarks agree with their peers.");
        return count > 0 ? 0 : 1;
    }

    public void Dispose() => _case.Descriptor.GlobalCleanupMethod?.Invoke(_suite, null);
}
