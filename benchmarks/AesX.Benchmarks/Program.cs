using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;

if (args is ["check"])
{
    return AgreementCheck.Run(SuiteConfig.Create());
}

Summary[] summaries = [.. BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(args, SuiteConfig.Create())];
return summaries.Any(summary => summary.HasCriticalValidationErrors || summary.Reports.Any(report => !report.Success)) ? 1 : 0;
