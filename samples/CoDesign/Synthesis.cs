using System.Text.Json;

namespace CoDesign;

/// <summary>Counts the unit's logic elements with Yosys.</summary>
internal static class Synthesis
{
    public const string ComparisonWithPaper = """
        The paper keeps its S-box in block memory; this count has all 16 S-boxes in logic.
        Its 5.48% growth of a Nios II system needs Altera's processor and tools and cannot be reproduced here.
        """;

    private const int Ep3c25LogicElements = 24_624;

    // Yosys has no Cyclone III target; Cyclone IV E has the same 4-input logic element.
    private const string Family = "cycloneive";
    private const string LogicElementCell = $"{Family}_lcell_comb";
    private const string StatisticsFile = "statistics.json";

    // Block memory needs a clock, so -nobram; -noflatten maps the S-box once instead of 16 times.
    private const string SynthIntel = $"synth_intel -family {Family} -top sub_bytes -nobram -noflatten";

    // Without the extra techmap, Yosys 0.23 leaves a multiplexer in each S-box unmapped and uncounted.
    private const string Script =
        $"{SynthIntel} -run :map_luts; techmap; {SynthIntel} -run map_luts:; tee -q -o {StatisticsFile} stat -json";

    public static string Run(Workspace workspace)
    {
        workspace.RunYosys(Script);
        var (version, logicElements) = ParseStatistics(File.ReadAllText(workspace.PathOf(StatisticsFile)));
        double percent = 100.0 * logicElements / Ep3c25LogicElements;
        return FormattableString.Invariant(
            $"{logicElements:N0} Cyclone IV E logic elements, {percent:F1}% of the EP3C25's {Ep3c25LogicElements:N0}, by {version}");
    }

    private static (string? Version, int LogicElements) ParseStatistics(string json)
    {
        try
        {
            using var statistics = JsonDocument.Parse(json);
            JsonElement cells = statistics.RootElement.GetProperty("design").GetProperty("num_cells_by_type");
            string[] uncounted = [.. cells.EnumerateObject().Select(cell => cell.Name).Where(name => name != LogicElementCell)];
            if (uncounted.Length > 0)
            {
                throw new CheckFailedException($"yosys left cells that are not combinational logic elements: {string.Join(", ", uncounted)}.");
            }

            return (statistics.RootElement.GetProperty("creator").GetString(), cells.GetProperty(LogicElementCell).GetInt32());
        }
        catch (Exception error) when (error is JsonException or KeyNotFoundException)
        {
            throw new CheckFailedException($"the statistics from yosys hold no count of {LogicElementCell} cells.");
        }
    }
}
