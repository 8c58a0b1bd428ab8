namespace AesX.Benchmarks.Report;

/// <summary>Puts the studies together, each with the runs that have it.</summary>
internal static class ReportBuilder
{
    private static readonly string[] ClaimHeadings = ["Claim", "Published", "Here", "Verdict"];

    public static Page Build(IReadOnlyList<Run> runs)
    {
        Page report = new(), body = new();
        List<string[]> headlines = [];
        foreach (Study study in Catalogue.Studies)
        {
            var measured = runs.Index().Where(run => run.Item.Measurements.Any(result => result.Study == study.Name)).ToArray();
            body.Heading(2, study.Title);
            body.Paragraph(measured.Length > 0 ? study.Method : $"Not run. `--study {study.Name}` measures it.");
            foreach ((int index, Run run) in measured)
            {
                if (runs.Count > 1)
                {
                    body.Heading(3, $"On machine {index + 1}");
                }

                var data = new StudyData(run, study.Name);
                var details = new Page(FigurePrefix(index, study.Name));
                IReadOnlyList<Claim> claims = study.Write(details, data);
                body.SummaryTable(ClaimHeadings, claims.Select(claim => Row(claim, run)));
                body.Append(details);
                ListMissing(body, data);
                string link = $"[{study.Paper}](#{study.Anchor}){(runs.Count > 1 ? $", machine {index + 1}" : "")}";
                headlines.AddRange(from claim in claims where claim.IsHeadline select (string[])[link, .. Row(claim, run)]);
            }
        }

        report.Heading(1, "What AES costs, and whether five papers still hold");
        foreach ((int index, Run run) in runs.Index())
        {
            report.Append(Introduce(run, index, isAlone: runs.Count == 1));
        }

        report.Heading(2, "The papers' verdicts");
        report.SummaryTable(["Paper", .. ClaimHeadings], headlines);
        report.Heading(2, "Contents");
        report.Paragraph(string.Concat(Catalogue.Studies.Select(study => $"- [{study.Title}](#{study.Anchor})\n")) +
            "- [How it was measured](#how-it-was-measured)");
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
            $"{machine.Summarize()}; back end {machine.Backend}; " +
            $"{machine.Device ?? "no CUDA or OpenCL device"}; {run.Date:yyyy-MM-dd}."));
        if (run.IsDry)
        {
            page.Paragraph("**This was a dry run. Its times mean nothing, and give no verdict.**");
        }

        if (new StudyData(run, PeersStudy.StudyName) is { All.Count: > 0 } peers)
        {
            Headlines.WriteSpeeds(page, peers);
            PeersStudy.WriteOverview(page, peers);
        }

        Headlines.WriteKeySizes(page, run);
        return page;
    }

    private static string[] Row(Claim claim, Run run)
    {
        Verdict verdict = run.IsDry && claim.Verdict != Verdict.Untestable ? Verdict.NotMeasured : claim.Verdict;
        return [claim.Statement, claim.Published, claim.Measured, verdict.Describe()];
    }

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

            A GB is 10⁹ bytes and a KB is 1,000; KiB, MiB and GiB are powers of 1,024. Every sample is in `{ReportWriter.JsonName}`.
            From that file, `report --no-run --import {ReportWriter.JsonName} --output DIR` makes `{ReportWriter.HtmlName}`,
            which has every plot and table, and `{ReportWriter.CsvName}`, which has every median.
            """);
    }

    private static void ListMissing(Page page, StudyData data)
    {
        string[][] rows =
        [
            .. from result in data.All
               where result.Missing is not null
               group result by (Name: result.Subject == "AesX" ? result.Job ?? "AesX" : result.Subject, result.Missing) into same
               select (string[])[Text.Literal(same.Key.Name), $"{same.Count()}", Text.Literal(same.Key.Missing)],
        ];

        // That a peer lacks a mode is a detail. A peer that did not run at all, or a case that failed, changes the results.
        bool IsGapOfPeer(string[] row) =>
            row[2].StartsWith(row[0], StringComparison.Ordinal) && Libraries.Others.Any(peer => peer.Name == row[0]) &&
            data.All.Any(result => result.Subject == row[0] && result.Missing is null);
        ILookup<bool, string[]> byKind = rows.ToLookup(IsGapOfPeer);
        if (byKind[false].Any())
        {
            page.SummaryTable(["Not measured", "Cases", "Reason"], byKind[false]);
        }

        if (byKind[true].Any())
        {
            page.Table(["What a peer lacks", "Cases", "Reason"], byKind[true]);
        }
    }
}
