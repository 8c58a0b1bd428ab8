using AesX.Benchmarks.Report.Sections;
using AesX.Benchmarks.Results;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Report;

/// <summary>Puts the sections together, each with the runs that have its study.</summary>
internal static class ReportBuilder
{
    public static IReadOnlyList<Section> Sections { get; } =
        [new KeySizeSection(), new BlockSizeSection(), new MulticoreSection(), new HeterogeneousSection(), new CoDesignSection(), new LowEndSection(), new PeersSection()];

    public static Page Build(IReadOnlyList<Run> runs)
    {
        var body = new Page();
        List<(Section Section, int Run, Claim Claim)> headlines = [];
        foreach (Section section in Sections)
        {
            (int Index, StudyData Data)[] measured = [.. runs.Select(run => new StudyData(run, section.Study)).Index().Where(pair => pair.Item.All.Count > 0)];
            body.Heading(2, section.Title);
            body.Paragraph(measured.Length > 0 ? section.Method : $"Not run. `--study {section.Study}` measures it.");
            foreach ((int index, StudyData data) in measured)
            {
                if (runs.Count > 1)
                {
                    body.Heading(3, $"On machine {index + 1}");
                }

                var details = new Page($"{(index == 0 ? "" : $"{index + 1}-")}{section.Study}-");
                Claim[] claims = [.. section.Write(details, data).Select(claim => runs[index].IsDry && claim.Verdict < Verdict.NotMeasured ? claim with { Verdict = Verdict.NotMeasured } : claim)];
                body.Table(["Claim", "Published", "Here", "Verdict"], claims.Select(Row));
                body.Append(details);
                ListMissing(body, data);
                headlines.AddRange(claims.Where(claim => claim.IsHeadline).Select(claim => (section, index, claim)));
            }
        }

        var report = new Page();
        report.Heading(1, "What AES costs, and whether five papers still hold");
        report.Table(
            ["Study", "Claim", "Published", "Here", "Verdict"],
            headlines.Select(line => Row(line.Claim).Prepend($"[{line.Section.Title}](#{line.Section.Anchor}){(runs.Count > 1 ? $", machine {line.Run + 1}" : "")}")));
        DescribeRuns(report, runs);
        report.Append(body);
        return report;
    }

    private static IEnumerable<string> Row(Claim claim) => [claim.Statement, claim.Published, claim.Measured, claim.Verdict.Describe()];

    private static void DescribeRuns(Page page, IReadOnlyList<Run> runs)
    {
        page.Heading(2, "How it was measured");
        (string Name, Func<Run, string> Value)[] facts =
        [
            ("Processor", run => $"{run.Machine.Processor}, {run.Machine.Threads} threads"),
            ("System", run => $"{run.Machine.System}; {run.Machine.Runtime}"),
            ("AesX's back end", run => run.Machine.Backend),
            ("CUDA or OpenCL device", run => run.Machine.Device ?? "none"),
            ("Date", run => $"{run.Date:yyyy-MM-dd}"),
            ("Command", run => run.Command),
        ];
        page.Table(["", .. runs.Select((_, index) => $"Machine {index + 1}")], facts.Select(fact => runs.Select(run => Text.Literal(fact.Value(run))).Prepend(fact.Name)));
        foreach ((int index, Run _) in runs.Index().Where(pair => pair.Item.IsDry))
        {
            page.Paragraph($"**Machine {index + 1} made a dry run. Its times mean nothing, and give no verdict.**");
        }

        page.Paragraph($"""
            Each case checks its output against other code, and is then timed by BenchmarkDotNet; the GPU check has a timer of its own.
            A figure is a median. Its error bar, in brackets, spans the middle half of the samples, which a full run takes in {Plan.Full.Passes} passes
            far apart in time. A quick run has one pass, so its bars miss the drift of a shared machine. A ratio's bar is the worst case of
            two such bars. A claim holds or fails only if the whole bar is on one side.

            A GB is 10⁹ bytes and a KB is 1,000; KiB, MiB and GiB are powers of 1,024. Every sample is in `{ReportWriter.JsonName}`, and every
            median in `{ReportWriter.CsvName}`.
            """);
    }

    private static void ListMissing(Page page, StudyData data)
    {
        IEnumerable<string>[] rows =
        [
            .. from result in data.All
               where result.Missing is not null
               group result by (Name: result.Job ?? result.Subject, result.Missing) into same
               select (string[])[Text.Literal(same.Key.Name), $"{same.Count()}", Text.Literal(same.Key.Missing)],
        ];
        if (rows.Length > 0)
        {
            page.Table(["Not measured", "Cases", "Reason"], rows);
        }
    }
}
