using AesX.Benchmarks.Report;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Studies;
using AesX.Benchmarks.Suites;

namespace AesX.Benchmarks.Running;

/// <summary>The commands that print races and write no report.</summary>
internal static class RaceCommands
{
    /// <summary>Each one's median time, and in brackets that over the first one's, as the report computes it.</summary>
    /// <param name="names">Suites or studies, or none for every suite.</param>
    public static int PrintRatios(string[] names)
    {
        Study[] racing = [.. Study.Catalogue.Where(study => study.ListCases().Any(found => found.Race is not null))];
        if (names.Except(racing.Select(study => study.Name)).FirstOrDefault() is { } unknown)
        {
            Console.Error.WriteLine(
                $"There is no suite '{unknown}'. These exist: {string.Join(", ", racing.Select(study => study.Name))}.");
            return 1;
        }

        return Run(racing.Where(study => names.Length == 0 ? study is Suite : names.Contains(study.Name)), Plan.Ratios, Print);
    }

    /// <summary>Calls every racing case once, under its own limit. Setting one up checks its output.</summary>
    public static int CheckAll()
    {
        int count = 0, code = Run(Study.Catalogue, Plan.Dry, (_, results) => count += results.Length);
        Console.WriteLine($"{count} benchmarks agree with their peers.");
        return count > 0 ? code : 1;
    }

    private static void Print(string heading, Measurement[] results)
    {
        string Name(Measurement result) =>
            result.Subject + (result.Work == results[0].Work ? "" : $" in {result.Work}") +
            (result.Threads == results[0].Threads ? "" : " on one thread");
        string Describe(Measurement result) =>
            $"{Name(result)} {result.Time()?.Value:0} ns ({results[0].SpeedOver(result)?.Value:0.00})";
        Console.WriteLine($"{heading}: {string.Join(", ", results.Select(Describe))}");
    }

    private static int Run(IEnumerable<Study> studies, Plan plan, Action<string, Measurement[]> show)
    {
        int code = 0;
        var processes =
            from study in studies
            from found in study.ListCases()
            where found is { Race: not null, Id.Missing: null } && found.Id.Bytes <= plan.LargestData
            group found by (Study: study, Key: plan == Plan.Dry ? found.Limit.Id : study.GetProcessKey(found));
        foreach (var process in processes)
        {
            using var worker = new WorkerProcess(plan, process.First().Limit, process.Key.Study.Name);
            foreach (IGrouping<string, StudyCase> race in process.GroupBy(found => found.Group))
            {
                ILookup<bool, Measurement> ran = worker.Measure([.. race]).ToLookup(result => result.Missing is null);
                show($"{process.Key.Study.Name}, {race.Key}", [.. ran[true]]);
                foreach (Measurement failure in ran[false])
                {
                    Console.Error.WriteLine($"{failure.Key}: {failure.Missing}");
                    code = 1;
                }
            }
        }

        return code;
    }
}
