namespace AesX.Benchmarks.Report;

/// <summary>Markdown and its pictures.</summary>
/// <param name="figurePrefix">Sets these pictures' names apart from those of other pages.</param>
internal sealed class Page(string figurePrefix = "")
{
    private const int LongestOpenTable = 6;

    public List<Block> Blocks { get; } = [];

    /// <summary>How to draw each, by relative path.</summary>
    public Dictionary<string, Func<byte[]>> Figures { get; } = [];

    public void Heading(int level, string text) => Paragraph($"{new string('#', level)} {text}");

    public void Paragraph(string text) => Blocks.Add(new(text));

    /// <summary>A detail, which only the HTML has. There a long one is folded away.</summary>
    public void Table(string[] headings, IEnumerable<IEnumerable<string>> rows)
    {
        int count = rows.Count();
        string fold = $"{count} rows: {string.Join(", ", headings.Where(heading => heading.Length > 0).Take(4))}, …";
        Blocks.Add(new(FormatTable(headings, rows), IsDetail: true, count > LongestOpenTable ? fold : null));
    }

    /// <summary>A remark on such a table.</summary>
    public void Footnote(string text) => Blocks.Add(new(text, IsDetail: true));

    public void SummaryTable(string[] headings, IEnumerable<IEnumerable<string>> rows) => Paragraph(FormatTable(headings, rows));

    /// <summary>With <paramref name="isDetail"/>, only the HTML shows the plot.</summary>
    public void Lines(string name, Chart chart, long[] sizes, bool isDetail = false) =>
        Plot(name, chart, () => chart.DrawLines(sizes), isDetail);

    public void Groups(string name, Chart chart, IEnumerable<string> groups) =>
        Plot(name, chart, () => chart.DrawGroups([.. groups]));

    public void HeatMap(string name, HeatMap map) => Picture(name, map.Title, map.Draw);

    public void Picture(string name, string description, Func<byte[]> draw, bool isDetail = false)
    {
        string path = $"{ReportWriter.FigureFolder}/{figurePrefix}{name}.png";
        if (Chart.CanDraw)
        {
            Figures.Add(path, draw);
            Blocks.Add(new($"![{Text.Literal(description)}]({path})", isDetail));
        }
        else
        {
            Paragraph($"A picture is missing, because the drawing library does not load here: {Text.Literal(description)}.");
        }
    }

    public void Append(Page other)
    {
        Blocks.AddRange(other.Blocks);
        other.Figures.ToList().ForEach(figure => Figures.Add(figure.Key, figure.Value));
    }

    public override string ToString() => string.Join("\n\n", Blocks.Select(block => block.Markdown)) + "\n";

    /// <summary>Without the details, which the CSV has too.</summary>
    public string ToSummary() =>
        string.Join("\n\n", Blocks.Where(block => !block.IsDetail).Select(block => block.Markdown)) + "\n";

    private static string FormatTable(string[] headings, IEnumerable<IEnumerable<string>> rows) =>
        string.Join('\n', ((IEnumerable<string>[])[headings, headings.Select(_ => "---"), .. rows])
            .Select(cells => $"| {string.Join(" | ", cells)} |"));

    private void Plot(string name, Chart chart, Func<byte[]> draw, bool isDetail = false)
    {
        if (chart.HasMeasurements)
        {
            Picture(name, chart.Title, draw, isDetail);
        }
    }

    /// <param name="Markdown">A heading, a paragraph or a table.</param>
    /// <param name="IsDetail">Whether the summary leaves it out.</param>
    /// <param name="Fold">What stands for it until it is opened, or null if it is always shown.</param>
    internal sealed record Block(string Markdown, bool IsDetail = false, string? Fold = null);
}
