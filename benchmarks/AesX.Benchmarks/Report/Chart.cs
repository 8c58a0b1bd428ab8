using System.Runtime.InteropServices;
using ScottPlot;
using ScottPlot.TickGenerators;

namespace AesX.Benchmarks.Report;

/// <param name="Name">Its entry in the legend.</param>
/// <param name="Values">One for each position, or null where there is none.</param>
/// <param name="IsReference">A published figure or a ceiling, which is drawn more lightly.</param>
internal sealed record Series(string Name, IEnumerable<Estimate?> Values, bool IsReference = false);

/// <summary>A plot of estimates with their error bars.</summary>
internal sealed record Chart(string Title, string XLabel, string YLabel, IReadOnlyList<Series> Series)
{
    private const int Width = 900, Height = 480;

    // Okabe and Ito's colours, which readers with colour blindness can tell apart.
    private static readonly Color[] Palette = Color.FromHex(["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#999999"]);

    private static readonly string[] PlainFonts = ["Segoe UI", "Helvetica", "DejaVu Sans", "Liberation Sans", "Noto Sans"];

    private static readonly MarkerShape[] Markers =
        [MarkerShape.FilledCircle, MarkerShape.FilledSquare, MarkerShape.FilledTriangleUp, MarkerShape.FilledDiamond, MarkerShape.FilledTriangleDown];

    public static bool CanDraw => NativeLibrary.TryLoad("libSkiaSharp", typeof(SkiaSharp.SKBitmap).Assembly, null, out _);

    public bool IsLogarithmic { get; init; }

    /// <summary>A value to mark with a line, such as the 1 of a ratio.</summary>
    public double? Level { get; init; }

    public static void UsePlainFont(Plot plot) =>
        plot.Font.Set(Array.Find(PlainFonts, SkiaSharp.SKFontManager.Default.FontFamilies.Contains) ?? Fonts.Default);

    /// <summary>Lines over sizes on a logarithmic axis.</summary>
    public byte[] DrawLines(IReadOnlyList<long> sizes)
    {
        using var plot = new Plot();
        double[] positions = [.. sizes.Select(size => Math.Log2(size))];
        foreach ((int index, Series series) in Series.Index())
        {
            Draw(plot, index, series, positions, joinsPoints: true);
        }

        // A label that would touch the one before is left out.
        double gap = (positions[^1] - positions[0]) / 15, last = double.NegativeInfinity;
        plot.Axes.Bottom.SetTicks(positions, [.. positions.Select((x, index) => x - last >= gap && (last = x) == x ? Text.Size(sizes[index]) : "")]);
        double margin = Math.Max(0.2, gap / 2);
        return Finish(plot, positions[0] - margin, positions[^1] + margin);
    }

    /// <summary>Bars side by side; or, on a logarithmic axis, which has no zero to stand on, points.</summary>
    public byte[] DrawGroups(IReadOnlyList<string> groups)
    {
        using var plot = new Plot();
        double width = (IsLogarithmic ? 0.5 : 0.8) / Series.Count;
        foreach ((int index, Series series) in Series.Index())
        {
            double[] positions = [.. groups.Select((_, group) => group + ((index - ((Series.Count - 1) / 2.0)) * width))];
            if (IsLogarithmic)
            {
                Draw(plot, index, series, positions, joinsPoints: false);
                continue;
            }

            Color color = Palette[index % Palette.Length].WithAlpha(series.IsReference ? 0.45 : 1);
            (double X, Estimate Y)[] points = Locate(series, positions);
            if (points.Length > 0)
            {
                plot.Add.Bars(points.Select(point => new Bar { Position = point.X, Value = point.Y.Value, Size = 0.92 * width, FillColor = color, LineWidth = 0 }).ToList()).LegendText = series.Name;
                DrawErrors(plot, points, Colors.Black);
            }
        }

        plot.Axes.Bottom.SetTicks([.. groups.Select((_, group) => (double)group)], [.. groups]);
        plot.Grid.XAxisStyle.IsVisible = false;
        return Finish(plot, -0.6, groups.Count - 0.4);
    }

    private static void DrawErrors(Plot plot, (double X, Estimate Y)[] points, Color color)
    {
        (double X, Estimate Y)[] uncertain = [.. points.Where(point => point.Y.Low < point.Y.High)];
        plot.Add.Plottable(new ScottPlot.Plottables.ErrorBar(
            [.. uncertain.Select(point => point.X)], [.. uncertain.Select(point => point.Y.Value)], null, null,
            [.. uncertain.Select(point => point.Y.High - point.Y.Value)], [.. uncertain.Select(point => point.Y.Value - point.Y.Low)])
        { Color = color });
    }

    private double Scale(double value) => IsLogarithmic ? Math.Log10(value) : value;

    private (double X, Estimate Y)[] Locate(Series series, double[] positions) =>
    [
        .. from pair in positions.Zip(series.Values)
           where pair.Second is not null
           let y = pair.Second.GetValueOrDefault()
           select (pair.First, new Estimate(Scale(y.Value), Scale(y.Low), Scale(y.High))),
    ];

    private void Draw(Plot plot, int index, Series series, double[] positions, bool joinsPoints)
    {
        if (Locate(series, positions) is [_, ..] points)
        {
            var scatter = plot.Add.Scatter(points.Select(point => new Coordinates(point.X, point.Y.Value)).ToArray(), Palette[index % Palette.Length]);
            scatter.LegendText = series.Name;
            scatter.LineWidth = joinsPoints ? 2 : 0;
            scatter.LinePattern = series.IsReference ? LinePattern.Dashed : LinePattern.Solid;
            scatter.MarkerShape = Markers[index % Markers.Length];
            scatter.MarkerSize = joinsPoints ? 7 : 11;
            DrawErrors(plot, points, scatter.Color);
        }
    }

    private byte[] Finish(Plot plot, double left, double right)
    {
        Estimate[] values = [.. Series.SelectMany(series => series.Values).Append(Level).OfType<Estimate>()];
        double top = Scale(values.Max(value => value.High)), bottom = IsLogarithmic ? Scale(values.Min(value => value.Low)) : 0;
        double margin = Math.Max(top - bottom, IsLogarithmic ? 1 : 0) * 0.06;
        plot.Axes.SetLimits(left, right, IsLogarithmic ? bottom - margin : 0, top + margin);
        if (IsLogarithmic)
        {
            double[] steps = top - bottom > 3.5 ? [1] : top - bottom > 1 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
            double[] ticks = [.. from power in Enumerable.Range(-9, 18) from step in steps select step * Math.Pow(10, power)];
            plot.Axes.Left.TickGenerator = new NumericManual([.. ticks.Select(Math.Log10)], [.. ticks.Select(tick => $"{tick:0.#########}")]);
        }

        if (Level is { } level)
        {
            plot.Add.HorizontalLine(Scale(level), 1, Colors.Black, LinePattern.Dotted);
        }

        plot.Title(Title, 17);
        plot.XLabel(XLabel, 14);
        plot.YLabel(YLabel, 14);
        plot.Axes.Bottom.TickLabelStyle.FontSize = plot.Axes.Left.TickLabelStyle.FontSize = 12;
        plot.Legend.FontSize = 13;
        if (Series.Count > 1)
        {
            plot.ShowLegend(Edge.Bottom);
        }
        else
        {
            plot.HideLegend();
        }

        UsePlainFont(plot);
        plot.Legend.OutlineWidth = 0;
        plot.Legend.ShadowColor = Colors.Transparent;
        return plot.GetImageBytes(Width, Height, ImageFormat.Png);
    }
}
