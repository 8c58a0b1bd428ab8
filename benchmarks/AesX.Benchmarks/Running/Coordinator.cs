using System.Diagnostics;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Running;

/// <summary>Has workers measure whatever the journal lacks, one at a time, and shows the progress.</summary>
internal sealed class Coordinator(Plan plan, Journal journal)
{
    /// <summary>Starts the reason of a case that should have run. Such a case is tried again on resuming.</summary>
    public const string FailurePrefix = "Failed: ";

    private readonly Dictionary<string, Measurement> _unmeasured = [];
    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private TimeSpan _lastShown;

    /// <summary>The chosen studies, and any others that the journal has from before.</summary>
    public IReadOnlyList<Measurement> Measure(IReadOnlyList<Study> chosen)
    {
        Dictionary<Study, StudyCase[]> cases = Study.All.ToDictionary(study => study, study => study.ListCases().Where(found => found.Id.Bytes <= plan.LargestData).ToArray());

        // Passes are outermost, so that they lie far apart in time.
        (int Pass, Study Study, StudyCase Case)[] all =
        [
            .. from pass in Enumerable.Range(1, plan.Passes)
               from study in chosen
               where pass == 1 || !study.HasOnePass
               from found in cases[study]
               where found.Id.Missing is null
               select (pass, study, found),
        ];
        var due = all.Where(step => journal.CountPasses(step.Case.Id) < step.Pass).ToArray();
        int done = all.Length - due.Length;
        if (done > 0)
        {
            Console.WriteLine($"Resuming: {Journal.FileName} has {done} of {all.Length} cases. Delete it to measure them again.");
        }

        foreach (var group in due.GroupBy(step => (step.Pass, step.Study, step.Study.GetProcessKey(step.Case))))
        {
            using var worker = new WorkerProcess(plan, group.First().Case.Limit, group.Key.Study.Name);
            foreach (IGrouping<string, StudyCase> together in group.Select(step => step.Case).GroupBy(found => found.Group))
            {
                ShowProgress($"{done}/{all.Length}, pass {group.Key.Pass}, {group.Key.Study.Name}: {together.First()}");
                done += together.Count();
                if (together.Where(found => !_unmeasured.ContainsKey(found.Id.Key)).ToArray() is [_, ..] wanted)
                {
                    Keep(worker.Measure(wanted));
                }
            }
        }

        ShowProgress($"{done}/{all.Length}", isLast: true);
        return
        [
            .. from study in Study.All
               where chosen.Contains(study) || cases[study].Any(found => journal.CountPasses(found.Id) > 0)
               from found in cases[study]
               select _unmeasured.GetValueOrDefault(found.Id.Key) ?? journal.Pool(found.Id) ?? found.Id with { Missing = found.Id.Missing ?? "The run was stopped before it." },
        ];
    }

    private void Keep(IReadOnlyList<Measurement> results)
    {
        journal.Add([.. results.Where(result => result.Missing is null)]);
        results.Where(result => result.Missing is not null).ToList().ForEach(result => _unmeasured[result.Key] = result);
    }

    // A terminal's line is redrawn; a log gets a new one now and then.
    private void ShowProgress(string text, bool isLast = false)
    {
        string line = $@"[{_clock.Elapsed:h\:mm\:ss}] {text}";
        if (!Console.IsOutputRedirected)
        {
            int width = Math.Max(40, Console.WindowWidth - 1);
            Console.Write($"\r{line.PadRight(width)[..width]}{(isLast ? "\n" : "")}");
        }
        else if (isLast || _clock.Elapsed - _lastShown > TimeSpan.FromSeconds(15))
        {
            _lastShown = _clock.Elapsed;
            Console.WriteLine(line);
        }
    }
}
