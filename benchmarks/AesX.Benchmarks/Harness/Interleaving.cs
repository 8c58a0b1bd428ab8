using System.Diagnostics;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;

namespace AesX.Benchmarks.Harness;

/// <summary>
/// Times the same benchmarks in turns of a few milliseconds. BenchmarkDotNet runs one after another, and a shared
/// machine drifts by more in that time than AesX and its closest peer differ.
/// </summary>
internal static class Interleaving
{
    public const string Command = "ratios";

    private const string JobVariable = "AESX_BENCHMARK_JOB";

    private static readonly TimeSpan Turn = TimeSpan.FromMilliseconds(5), WarmUp = TimeSpan.FromSeconds(0.7), Measurement = TimeSpan.FromSeconds(2);

    public static bool IsChild => Environment.GetEnvironmentVariable(JobVariable) is not null;

    /// <param name="config">The jobs and filters.</param>
    /// <param name="suites">Class names, or none for all.</param>
    public static int Run(IConfig config, string[] suites)
    {
        string? ownJob = Environment.GetEnvironmentVariable(JobVariable);
        BenchmarkCase[] chosen = [.. LiveBenchmark.List(config).Where(benchmark => suites.Length == 0 || suites.Contains(benchmark.Descriptor.Type.Name))];
        bool failed = chosen.Length == 0;
        foreach (IGrouping<string, BenchmarkCase> job in chosen.GroupBy(benchmark => benchmark.Job.HasValue(Job.IdCharacteristic) ? benchmark.Job.Id : ProcessorClass.Native.Id))
        {
            if (ownJob is null)
            {
                failed |= !RunInChild(job.Key, suites);
            }
            else if (ownJob == job.Key)
            {
                foreach (IGrouping<string, BenchmarkCase> rivals in job.GroupBy(benchmark => $"{benchmark.Descriptor.Type.Name} {benchmark.Parameters.DisplayInfo}"))
                {
                    Console.WriteLine($"{rivals.Key} {job.Key}: {Compare([.. rivals.OrderByDescending(benchmark => benchmark.Descriptor.Baseline)])}");
                }
            }
        }

        return failed ? 1 : 0;
    }

    private static bool RunInChild(string job, string[] suites)
    {
        ProcessStartInfo start = SelfProcess.Describe(ProcessorClass.All.Single(limit => limit.Id == job), [Command, .. suites]);
        start.Environment[JobVariable] = job;
        using Process child = Process.Start(start)!;
        child.WaitForExit();
        return child.ExitCode == 0;
    }

    /// <summary>Each one's median time, and the median over the rounds of its time divided by the first one's.</summary>
    private static string Compare(BenchmarkCase[] rivals)
    {
        LiveBenchmark[] live = [.. rivals.Select(benchmark => new LiveBenchmark(benchmark))];
        Measure(live, WarmUp);
        List<double[]> rounds = Measure(live, Measurement);
        Array.ForEach(live, benchmark => benchmark.Dispose());
        double Median(Func<double[], double> value) => rounds.Select(value).Order().ElementAt(rounds.Count / 2);
        return string.Join(", ", rivals.Select((benchmark, index) => FormattableString.Invariant(
            $"{benchmark.Descriptor.WorkloadMethod.Name} {Median(round => round[index]):0} ns ({Median(round => round[index] / round[0]):0.00})")));
    }

    private static List<double[]> Measure(LiveBenchmark[] live, TimeSpan duration)
    {
        List<double[]> rounds = [];
        for (long start = Stopwatch.GetTimestamp(); Stopwatch.GetElapsedTime(start) < duration;)
        {
            rounds.Add([.. live.Select(benchmark => TimeOneTurn(benchmark.Run))]);
        }

        return rounds;
    }

    // The count doubles, so that reading the clock adds next to nothing.
    private static double TimeOneTurn(Action run)
    {
        long start = Stopwatch.GetTimestamp(), calls = 0;
        for (long goal = 1; Stopwatch.GetElapsedTime(start) < Turn; goal *= 2)
        {
            for (; calls < goal; calls++)
            {
                run();
            }
        }

        return Stopwatch.GetElapsedTime(start).TotalNanoseconds / calls;
    }
}
