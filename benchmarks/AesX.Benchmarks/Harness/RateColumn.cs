using System.Globalization;
using AesX.Benchmarks.Studies;
using BenchmarkDotNet.Columns;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;

namespace AesX.Benchmarks.Harness;

/// <summary>A rate in GB/s from mean times, of one row or of all the rows that differ from it only in size.</summary>
internal sealed class RateColumn(string name, string legend, Func<IReadOnlyCollection<(double Size, double Time)>, double> formula, bool spansSizes) : IColumn
{
    public static RateColumn OfOneRow { get; } = new("GB/s", "This row's bytes over its mean time, in 10^9 bytes a second", DataRates.Throughput, spansSizes: false);

    public static RateColumn Throughput { get; } = new("Throughput", "Total size over total time, across all sizes, in GB/s", DataRates.Throughput, spansSizes: true);

    public static RateColumn AverageDataRate { get; } = new("Average data rate", "The mean of size over time, across all sizes, in GB/s", DataRates.AverageDataRate, spansSizes: true);

    public string Id => name;

    public string ColumnName => name;

    public string Legend => legend;

    public bool AlwaysShow => true;

    public ColumnCategory Category => ColumnCategory.Statistics;

    public int PriorityInCategory => int.MaxValue;

    public bool IsNumeric => true;

    public UnitType UnitType => UnitType.Dimensionless;

    public bool IsAvailable(Summary summary) => true;

    public bool IsDefault(Summary summary, BenchmarkCase benchmarkCase) => false;

    public string GetValue(Summary summary, BenchmarkCase benchmarkCase)
    {
        (double Size, double Time)[] messages =
        [
            .. from row in summary.BenchmarksCases
               where row == benchmarkCase || (spansSizes && DifferOnlyInSize(row, benchmarkCase))
               select ((double)CaseOf(row).Id.Bytes, summary[row]?.ResultStatistics?.Mean ?? 0),
        ];
        return messages.All(message => message is { Size: > 0, Time: > 0 }) ? formula(messages).ToString("0.000", CultureInfo.InvariantCulture) : "NA";
    }

    public string GetValue(Summary summary, BenchmarkCase benchmarkCase, SummaryStyle style) => GetValue(summary, benchmarkCase);

    public static StudyCase CaseOf(BenchmarkCase row) => (StudyCase)row.Parameters[nameof(Study.Case)];

    private static bool DifferOnlyInSize(BenchmarkCase left, BenchmarkCase right) =>
        left.Job.DisplayInfo == right.Job.DisplayInfo &&
            (CaseOf(left).Id with { Bytes = CaseOf(right).Id.Bytes }).Key == CaseOf(right).Id.Key;
}
