using System.Text;

namespace AesX.Benchmarks.Report;

/// <summary>Markdown and its pictures.</summary>
/// <param name="figurePrefix">Sets these pictures' names apart from those of other pages.</param>
internal sealed class Page(string figurePrefix = "")
{
    private readonly StringBuilder _markdown = new();

    /// <summary>By relative path.</summary>
    public Dictionary<string, byte[]> Figures { get; } = [];

    public void Heading(int level, string text) => Paragraph($"{new string('#', level)} {text}");

    public void Paragraph(string text) => _markdown.Append(text).Append("\n\n");

    public void Table(IEnumerable<string> headings, IEnumerable<IEnumerable<string>> rows) =>
        Paragraph(string.Join('\n', ((IEnumerable<string>[])[headings, headings.Select(_ => "---"), .. rows]).Select(cells => $"| {string.Join(" | ", cells)} |")));

    public void Lines(string name, Chart chart, IReadOnlyList<long> sizes) => Plot(name, chart, () => chart.DrawLines(sizes));

    public void Groups(string name, Chart chart, IEnumerable<string> groups) => Plot(name, chart, () => chart.DrawGroups([.. groups]));

    public void Picture(string name, string description, Func<byte[]> draw)
    {
        string path = $"{ReportWriter.FigureFolder}/{figurePrefix}{name}.png";
        try
        {
            Figures.Add(path, draw());
            Paragraph($"![{Text.Literal(description)}]({path})");
        }
        catch (Exception exception) when (exception is DllNotFoundException or TypeInitializationException or BadImageFormatException)
        {
            Paragraph($"A picture is missing, because the drawing library does not load here: {Text.Literal(description)}.");
        }
    }

    public void Append(Page other)
    {
        _markdown.Append(other._markdown);
        other.Figures.ToList().ForEach(figure => Figures.Add(figure.Key, figure.Value));
    }

    public override string ToString() => _markdown.ToString().TrimEnd() + "\n";

    // With nothing of ours to show, the table of what was not measured says why.
    private void Plot(string name, Chart chart, Func<byte[]> draw)
    {
        if (chart.Series.Any(series => !series.IsReference && series.Values.Any(value => value is not null)))
        {
            Picture(name, chart.Title, draw);
        }
    }
}
