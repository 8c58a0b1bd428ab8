using System.Globalization;
using System.Net;
using CsvHelper;
using CsvHelper.Configuration;
using Markdig;
using Markdig.Extensions.AutoIdentifiers;
using Markdig.Syntax;
using Markdig.Syntax.Inlines;

namespace AesX.Benchmarks.Report;

/// <summary>Writes the numbers, a summary in Markdown, and everything as one HTML file.</summary>
internal static class ReportWriter
{
    public const string HtmlName = "index.html", MarkdownName = "README.md", FigureFolder = "plots";
    public const string JsonName = "results.json", CsvName = "results.csv";

    private const string Style = """
        body { font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
        h2 { margin-top: 3rem; border-bottom: 1px solid #d1d9e0; }
        table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1.2rem 0; font-size: 14px; font-variant-numeric: tabular-nums; }
        th, td { border: 1px solid #d1d9e0; padding: .3rem .6rem; text-align: left; }
        th, tr:nth-child(even) { background: #f6f8fa; }
        img { max-width: 100%; }
        summary { cursor: pointer; color: #0969da; font-size: 14px; margin: .6rem 0; }
        """;

    private static readonly string[] OwnNames = [HtmlName, MarkdownName, CsvName, JsonName];

    /// <summary>A project's own README or index must not be lost to a mistyped directory.</summary>
    public static void RequireNoStrangers(string directory)
    {
        string json = Path.Combine(directory, JsonName);
        if (File.Exists(json))
        {
            ResultFile.Read(json);
        }
        else if (OwnNames.Select(name => Path.Combine(directory, name)).FirstOrDefault(File.Exists) is { } stranger)
        {
            throw new IOException($"'{stranger}' is not part of a report, and would be replaced. Choose another directory.");
        }
    }

    public static void Write(string directory, IReadOnlyList<Run> runs)
    {
        ResultFile.Write(Path.Combine(directory, JsonName), runs);
        WriteCsv(Path.Combine(directory, CsvName), runs);
        Page page = ReportBuilder.Build(runs);
        Directory.CreateDirectory(Path.Combine(directory, FigureFolder));
        string summary = page.ToSummary();
        Dictionary<string, byte[]> pictures = page.Figures.ToDictionary(figure => figure.Key, figure => figure.Value());

        // The HTML holds its pictures itself, so only those of the summary need a file.
        foreach ((string path, byte[] png) in
            pictures.Where(picture => summary.Contains($"({picture.Key})", StringComparison.Ordinal)))
        {
            File.WriteAllBytes(Path.Combine(directory, path), png);
        }

        File.WriteAllText(Path.Combine(directory, MarkdownName), summary);
        File.WriteAllText(Path.Combine(directory, HtmlName), ToHtml(page, pictures));
    }

    private static string ToHtml(Page page, Dictionary<string, byte[]> pictures)
    {
        MarkdownPipeline pipeline = new MarkdownPipelineBuilder()
            .UsePipeTables().UseAutoIdentifiers(AutoIdentifierOptions.GitHub).DisableHtml().Build();
        string Render(Page.Block block)
        {
            MarkdownDocument document = Markdown.Parse(block.Markdown, pipeline);
            foreach (LinkInline image in document.Descendants<LinkInline>().Where(link => link.IsImage))
            {
                image.Url = $"data:image/png;base64,{Convert.ToBase64String(pictures[image.Url!])}";
            }

            string html = document.ToHtml(pipeline);
            return block.Fold is null
                ? html
                : $"<details><summary>{WebUtility.HtmlEncode(Markdown.ToPlainText(block.Fold).Trim())}</summary>\n{html}</details>\n";
        }

        return $"""
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width">
            <title>AesX benchmarks</title>
            <style>
            {Style}
            </style>
            {string.Concat(page.Blocks.Select(Render))}</html>

            """;
    }

    private static void WriteCsv(string path, IReadOnlyList<Run> runs)
    {
        static double? Short(double? value) => value is { } known ? Measurement.Round(known) : null;
        using var csv = new CsvWriter(new StreamWriter(path), new CsvConfiguration(CultureInfo.InvariantCulture) { NewLine = "\n" });
        csv.WriteRecords(
            from pair in runs.Index()
            from result in pair.Item.Measurements
            let time = result.Time()
            select new
            {
                Machine = pair.Index + 1,
                result.Study,
                result.Work,
                result.Subject,
                result.Job,
                result.Bytes,
                result.BufferBytes,
                result.Threads,
                result.Backend,
                Samples = result.Nanoseconds.Count,
                MedianNanoseconds = Short(time?.Value),
                LowerQuartileNanoseconds = Short(time?.Low),
                UpperQuartileNanoseconds = Short(time?.High),
                GBPerSecond = Short(result.Rate()?.Value),
                CpuSecondsPerGB = Short(result.CpuSecondsPerGB()?.Value),
                JoulesPerGB = Short(result.JoulesPerGB()?.Value),
                result.AllocatedBytes,
                result.FootprintBytes,
                result.Missing,
            });
    }
}
