using System.CommandLine;
using AesX.Benchmarks.Results;

namespace AesX.Benchmarks.Leaks;

/// <summary>Looks for timing leaks by the dudect method of Reparaz, Balasch and Verbauwhede.</summary>
internal static class LeaksCommand
{
    public const string Name = "leaks";

    /// <summary>Fewer show nothing, and more take gigabytes.</summary>
    private const int FewestSamples = 100, MostSamples = 20_000_000;

    /// <summary>Shared among all cases, however many the processor has. Warming up and the statistics add the rest of 90 seconds.</summary>
    private static readonly TimeSpan SamplingTime = TimeSpan.FromSeconds(78);

    private static readonly Option<int?> Samples = new("--samples") { HelpName = "N", Description = "Samples for each case. Without it, all cases share about 90 seconds." };
    private static readonly Option<string> Filter = new("--filter") { HelpName = "TEXT", Description = "Only the cases whose subject contains this, and the controls." };

    public static int Run(string[] arguments)
    {
        var command = new Command(Name, "Tests whether the time of an operation depends on its secrets.") { Samples, Filter, new System.CommandLine.Help.HelpOption() };
        command.SetAction(Run);
        ParseResult parsed = command.Parse(arguments);
        int code = parsed.Invoke();
        return parsed.Errors.Count > 0 ? 2 : code;
    }

    private static int Run(ParseResult parsed)
    {
        int? samples = parsed.GetValue(Samples);
        if (samples is < FewestSamples or > MostSamples)
        {
            return Refuse($"--samples must be from {FewestSamples} to {MostSamples}.");
        }

        string filter = parsed.GetValue(Filter) ?? "";
        bool Matches(LeakCase subject) => subject.Subject.Contains(filter, StringComparison.OrdinalIgnoreCase);
        IReadOnlyList<LeakCase> all = LeakCases.Create();
        if (!all.Any(Matches))
        {
            return Refuse($"No subject on this processor contains '{filter}'.");
        }

        LeakCase[] chosen = [.. all.Where(subject => subject.IsControl).Union(all.Where(Matches))];
        TimeSpan timeLimit = samples is null ? SamplingTime / all.Count : TimeSpan.MaxValue;
        Sampler.WarmUp(chosen);
        Finding[] findings = [.. chosen.Select(subject => Finding.From(subject, new Sampler(subject).Collect(samples ?? MostSamples, timeLimit)))];

        var report = new LeakReport(Machine.Describe(), findings);
        Console.Write(report);
        return report.ExitCode;
    }

    private static int Refuse(string reason)
    {
        Console.Error.WriteLine(reason);
        return 2;
    }
}
