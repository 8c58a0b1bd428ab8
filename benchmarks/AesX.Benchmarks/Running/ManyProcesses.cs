using AesX.Benchmarks.Suites;

namespace AesX.Benchmarks.Running;

/// <summary>Runs one short race in many processes, because the JIT and the layout of memory differ between them.</summary>
internal static class ManyProcesses
{
    public const string Name = "processes";

    private const int Bytes = 64;

    public static int Run(string[] arguments) => Commands.RunWithCount(
        new(Name, $"Races GCM encryption on {Bytes} bytes against the native peers, in one new process after another."),
        arguments, usualCount: 100, Run);

    private static int Run(int count)
    {
        var suite = new GcmLengths();
        string work = new Work(Mode.Gcm).Name;
        StudyCase[] race =
            [.. suite.ListCases().Where(found => found.Id is { Bytes: Bytes, Missing: null } id && id.Work == work)];
        if (race.Length < 2)
        {
            return Commands.Fail(1, "No native peer can run here.");
        }

        List<double> ratios = [];
        while (ratios.Count < count)
        {
            using var worker = new WorkerProcess(Plan.Quick, ProcessorClass.Native, suite.Name);
            Measurement[] results = worker.Measure(race);
            if (Commands.ListFailures(results.Where(result => result.Missing is not null)) is not 0 and int code)
            {
                return code;
            }

            Measurement ours = results[0], best = results[1..].MinBy(result => result.Time()?.Value)!;
            ratios.Add(ours.SpeedOver(best)!.Value.Value);
            Console.WriteLine($"process {ratios.Count}: AesX on {ours.Backend} {ours.Time()?.Value:0.0} ns, " +
                $"{best.Subject} {best.Time()?.Value:0.0} ns ({ratios[^1]:0.00})");
        }

        Console.WriteLine($"{work}, {Bytes} B, speed over the best native peer in {count} processes: " +
            $"slowest {ratios.Min():0.00}, median {Estimate.Of(ratios)?.Value:0.00}, fastest {ratios.Max():0.00}");
        return 0;
    }
}
