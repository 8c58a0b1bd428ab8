using System.Globalization;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Leaks;
using AesX.Benchmarks.Report;
using AesX.Benchmarks.Running;
using AesX.Benchmarks.Studies;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;

// A report reads the same wherever it was made.
CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = CultureInfo.InvariantCulture;

return args switch
{
    [ReportCommand.Name, .. string[] options] => ReportCommand.Run(options),
    [LeaksCommand.Name, .. string[] options] => LeaksCommand.Run(options),
    [Worker.Command, string study, string plan] => Worker.Run(study, plan),
    [Worker.FootprintCommand, string study, string key] => Worker.PrintFootprint(study, key),
    [Interleaving.Command, .. string[] suites] => Interleaving.Run(SuiteConfig.Create(), suites),
    ["check"] => LiveBenchmark.CheckAll(SuiteConfig.Create()),
    [ManyStreams.Name] => ManyStreams.Run(),
    _ => RunBenchmarkDotNet(args),
};

static int RunBenchmarkDotNet(string[] args)
{
    Type[] types = [.. typeof(Program).Assembly.GetExportedTypes().Where(type => LiveBenchmark.IsSuite(type) || type.IsSubclassOf(typeof(Study)))];
    Summary[] summaries = [.. BenchmarkSwitcher.FromTypes(types).Run(args, SuiteConfig.Create())];
    return summaries.Any(summary => summary.HasCriticalValidationErrors || summary.Reports.Any(report => !report.Success)) ? 1 : 0;
}
