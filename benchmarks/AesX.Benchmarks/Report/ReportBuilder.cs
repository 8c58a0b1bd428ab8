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

                var details = new Page(FigurePrefix(index, section.Study));
                Claim[] claims = [.. section.Write(details, data).Select(claim => runs[index].IsDry && claim.Verdict < Verdict.NotMeasured ? claim with { Verdict = Verdict.NotMeasured } : claim)];
                body.SummaryTable(["Claim", "Published", "Here", "Verdict"], claims.Select(Row));
                body.Append(details);
                ListMissing(body, data);
                headlines.AddRange(claims.Where(claim => claim.IsHeadline).Select(claim => (section, index, claim)));
            }
        }

        var report = new Page();
        report.Heading(1, "What AES costs, and whether five papers still hold");
        foreach ((int index, Run run) in runs.Index())
        {
            report.Append(Introduce(run, index, isAlone: runs.Count == 1));
        }

        report.Heading(2, "The papers' verdicts");
        report.SummaryTable(
            ["Paper", "Claim", "Published", "Here", "Verdict"],
            headlines.Select(line => Row(line.Claim).Prepend(
                $"[{line.Section.Paper}](#{line.Section.Anchor}){(runs.Count > 1 ? $", machine {line.Run + 1}" : "")}")));
        report.Heading(2, "Contents");
        report.Paragraph(
            string.Join('\n', Sections.Select(section => $"- [{section.Title}](#{section.Anchor})")
                .Append("- [How it was measured](#how-it-was-measured)")));
        report.Append(body);
        DescribeMethod(report, runs);
        return report;
    }

    private static string FigurePrefix(int run, string study) => $"{(run == 0 ? "" : $"{run + 1}-")}{study}-";

    private static Page Introduce(Run run, int index, bool isAlone)
    {
        var page = new Page(FigurePrefix(index, PeersStudy.StudyName));
        Machine machine = run.Machine;
        page.Paragraph((isAlone ? "" : $"**Machine {index + 1}.** ") + Text.Literal(
            $"{machine.Processor}, {machine.Threads} threads; {machine.System}; {machine.Runtime}; back end {machine.Backend}; " +
            $"{machine.Device ?? "no CUDA or OpenCL device"}; {run.Date:yyyy-MM-dd}."));
        if (run.IsDry)
        {
            page.Paragraph("**This was a dry run. Its times mean nothing, and give no verdict.**");
        }

        if (new StudyData(run, PeersStudy.StudyName) is { All.Count: > 0 } peers)
        {
            PeersSection.WriteOverview(page, peers);
        }

        return page;
    }

    private static IEnumerable<string> Row(Claim claim) =>
        [claim.Statement, claim.Published, claim.Measured, claim.Verdict.Describe()];

    private static void DescribeMethod(Page page, IReadOnlyList<Run> runs)
    {
        page.Heading(2, "How it was measured");
        page.SummaryTable(["Machine", "Command"], runs.Select((run, index) => (string[])[$"{index + 1}", Text.Literal(run.Command)]));
        page.Paragraph($"""
            Each case checks its output against other code. The papers' studies are then timed by BenchmarkDotNet; the GPU check has a timer of its own.
            Libraries take turns of 2 ms instead, and their ratio is the median over the rounds. A loss of more than 5%, error bar and all, is in bold.
            A figure is a median. Its error bar, in brackets, spans the middle half of the samples, which a full run takes in {Plan.Full.Passes} passes
            far apart in time. A quick run has one pass, so its bars miss the drift of a shared machine. Any other ratio's bar is the worst
            case of two such bars. A claim holds or fails only if the whole bar is on one side.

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
               group result by (Name: result.Job is null || result.Subject != "AesX" ? result.Subject : result.Job, result.Missing) into same
               select (string[])[Text.Literal(same.Key.Name), $"{same.Count()}", Text.Literal(same.Key.Missing)],
        ];
        if (rows.Length > 0)
        {
            page.SummaryTable(["Not measured", "Cases", "Reason"], rows);
        }
    }
}
