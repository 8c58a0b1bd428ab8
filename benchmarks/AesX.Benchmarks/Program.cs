using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;

if (args is ["check"])
{
    return LiveBenchmark.CheckAll(SuiteConfig.Create());
}

if (args is [Interleaving.Command, .. string[] suites])
{
    return Interleaving.Run(SuiteConfig.Create(), suites);
}

Summary[] summaries = [.. BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(args, SuiteConfig.Create())];
return summaries.Any(summary => summary.HasCriticalValidationErrors || summary.Reports.Any(report => !report.Success)) ? 1 : 0;
