using System.Reflection;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Running;

namespace AesX.Benchmarks.Harness;

/// <summary>Sets up and calls every benchmark once, in this process and untimed. A setup throws if outputs differ.</summary>
internal static class AgreementCheck
{
    public static int Run(IConfig config)
    {
        BenchmarkCase[] cases =
        [
            .. typeof(AgreementCheck).Assembly.GetExportedTypes()
                .Where(type => type is { IsClass: true, IsAbstract: false })
                .SelectMany(type => BenchmarkConverter.TypeToBenchmarks(type, config).BenchmarksCases),
        ];
        TextWriter console = Console.Out;
        Console.SetOut(TextWriter.Null);
        foreach (BenchmarkCase benchmark in cases)
        {
            object suite = Activator.CreateInstance(benchmark.Descriptor.Type)!;
            foreach (var parameter in benchmark.Parameters.Items)
            {
                benchmark.Descriptor.Type.GetProperty(parameter.Name)!.SetValue(suite, parameter.Value);
            }

            foreach (MethodInfo? step in (MethodInfo?[])[benchmark.Descriptor.GlobalSetupMethod, benchmark.Descriptor.WorkloadMethod, benchmark.Descriptor.GlobalCleanupMethod])
            {
                step?.Invoke(suite, null);
            }
        }

        console.WriteLine($"{cases.Length} benchmarks agree with their peers.");
        return cases.Length > 0 ? 0 : 1;
    }
}
