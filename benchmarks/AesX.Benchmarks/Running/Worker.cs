using System.Diagnostics;
using System.Globalization;
using AesX.Benchmarks.Gpu;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Running;

/// <summary>A process that reads the keys of one study's cases, and answers each with a line of JSON.</summary>
internal static class Worker
{
    public const string Command = "report-worker", FootprintCommand = "report-footprint";

    /// <summary>Sets an answer apart from whatever a driver prints.</summary>
    public const string AnswerPrefix = "result: ";

    public static int Run(string studyName, string planName)
    {
        TextWriter answers = Silence();
        KeepToOneCoreIfLimited();
        Dictionary<string, StudyCase> cases = ListCases(studyName).ToDictionary(found => found.Id.Key);
        HashSet<string> warm = [];
        while (Console.ReadLine() is { } key)
        {
            StudyCase found = cases[key];
            bool isCold = warm.Add($"{found.Id.Subject} {found.Id.Work}") || found.Id.Threads > 1 || found.Id.Study == Routes.Study;
            answers.WriteLine(AnswerPrefix + ResultFile.ToLine(Measure(found, Plan.Named(planName), isCold)));
            if (found.Id.Bytes > 1 << 20)
            {
                GC.Collect();
            }
        }

        return 0;
    }

    /// <summary>Prints the resident memory of a process that has run one case and nothing else.</summary>
    public static int PrintFootprint(string studyName, string key)
    {
        TextWriter answers = Silence();
        using Workload workload = ListCases(studyName).First(found => found.Id.Key == key).Start();
        answers.WriteLine(Environment.WorkingSet);
        return 0;
    }

    private static IEnumerable<StudyCase> ListCases(string studyName) => Study.All.Single(study => study.Name == studyName).ListCases();

    private static TextWriter Silence()
    {
        TextWriter console = Console.Out;
        Console.SetOut(TextWriter.Null);
        return console;
    }

    // macOS has no affinity; there the runtime is only told that it has one core.
    private static void KeepToOneCoreIfLimited()
    {
        if (ProcessorClass.Current.HasOneCore && (OperatingSystem.IsLinux() || OperatingSystem.IsWindows()))
        {
            using var self = Process.GetCurrentProcess();
            self.ProcessorAffinity &= -self.ProcessorAffinity;
        }
    }

    private static Measurement Measure(StudyCase found, Plan plan, bool isCold)
    {
        try
        {
            using Workload workload = found.Start();
            return CaseTimer.Measure(found.Id, workload, plan, isCold) with { FootprintBytes = found.HasFootprint ? MeasureFootprint(found) : null };
        }
        catch (Exception exception) when (exception is OutOfMemoryException or AesX.Gpu.GpuException { InnerException: not InvalidOperationException and not null })
        {
            return found.Id with { Missing = exception.Message };
        }
        catch (Exception exception)
        {
            return found.Id with { Missing = Coordinator.FailurePrefix + exception.Message };
        }
    }

    private static long MeasureFootprint(StudyCase found)
    {
        ProcessStartInfo start = SelfProcess.Describe(found.Limit, FootprintCommand, found.Id.Study, found.Id.Key);
        start.RedirectStandardOutput = true;
        using Process child = Process.Start(start)!;
        return long.Parse(child.StandardOutput.ReadToEnd(), CultureInfo.InvariantCulture);
    }
}
