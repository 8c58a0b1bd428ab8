using ScottPlot;

namespace AesX.Benchmarks.Report;

/// <summary>Ratios as coloured cells, by row and column. Blue is above 1 and orange below.</summary>
internal sealed record HeatMap(string Title, string[] Rows, string[] Columns, Func<int, int, Estimate?> Ratio)
{
    private const int RowHeight = 22, Width = 1160;

    public byte[] Draw()
    {
        using var plot = new Plot();
        Chart.UsePlainFont(plot);
        foreach ((int column, string name) in Columns.Index())
        {
            // A heading of several lines grows upwards, away from the cells.
            Write(plot, name, column, 0.3 * name.AsSpan().Count('\n'), size: 11);
            for (int row = 0; row < Rows.Length; row++)
            {
                DrawCell(plot, Ratio(row, column)?.Value, column, -1 - row);
            }
        }

        plot.Axes.SetLimits(-0.5, Columns.Length - 0.5, -Rows.Length - 0.6, 1.6);
        plot.Axes.Left.SetTicks([.. Rows.Select((_, row) => -1.0 - row)], Rows);
        plot.Axes.Bottom.SetTicks([], []);
        plot.Axes.Left.TickLabelStyle.FontSize = 12;
        plot.Axes.FrameWidth(0);
        plot.HideGrid();
        plot.Title(Title, 17);
        return plot.GetImageBytes(Width, ((Rows.Length + 3) * RowHeight) + 40, ImageFormat.Png);
    }

    // The colour is full at four times as fast, and at a quarter.
    private static void DrawCell(Plot plot, double? ratio, double x, double y)
    {
        double strength = Math.Min(1, Math.Abs(Math.Log(ratio ?? 1, 4)));
        var cell = plot.Add.Rectangle(x - 0.48, x + 0.48, y - 0.46, y + 0.46);
        cell.FillColor = ratio is null ? Colors.White
            : Color.FromHex("#F3F3F3").InterpolateRgb(Color.FromHex(ratio > 1 ? "#0072B2" : "#D55E00"), strength);
        cell.LineWidth = 0;
        Write(plot, $"{ratio:0.00}", x, y, size: 12).LabelFontColor = strength > 0.7 ? Colors.White : Colors.Black;
    }

    private static ScottPlot.Plottables.Text Write(Plot plot, string text, double x, double y, int size)
    {
        ScottPlot.Plottables.Text label = plot.Add.Text(text, x, y);
        (label.LabelAlignment, label.LabelFontSize, label.LabelFontColor) = (Alignment.MiddleCenter, size, Colors.Black);
        return label;
    }
}
