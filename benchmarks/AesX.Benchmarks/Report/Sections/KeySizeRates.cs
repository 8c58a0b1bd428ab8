using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Studies;

namespace AesX.Benchmarks.Report.Sections;

/// <summary>The paper's two rates over its six sizes, in GB/s. They are missing if any size is.</summary>
internal sealed record KeySizeRates(Estimate? Throughput, Estimate? AverageDataRate)
{
    public static KeySizeRates Published(Work direction, int keyBits) => From([.. KeySizePaper.GetMilliseconds(direction, keyBits).Select(time => (Estimate?)(time * 1e6))]);

    public static KeySizeRates Measured(StudyData data, Work direction, int keyBits, string? job = null) =>
        From([.. KeySizeStudy.Sizes.Select(
            bytes => data.Find((direction with { KeyBits = keyBits }).Name, KeySizeStudy.Subject, bytes, job).Time())]);

    /// <summary>Each key size's rate over that of the next, in both directions.</summary>
    public static IEnumerable<Estimate?> Steps(Func<Work, int, KeySizeRates> rates, Func<KeySizeRates, Estimate?> rate) =>
        from direction in KeySizeStudy.Directions
        from pair in KeySizeStudy.KeyBits.Zip(KeySizeStudy.KeyBits[1..])
        select rate(rates(direction, pair.First)) / rate(rates(direction, pair.Second));

    private static KeySizeRates From(Estimate?[] nanoseconds)
    {
        Estimate? Apply(Func<IReadOnlyCollection<(double, double)>, double> formula)
        {
            double With(Func<Estimate, double> part) => formula([.. KeySizeStudy.Sizes.Zip(nanoseconds, (bytes, time) => ((double)bytes, part(time!.Value)))]);
            return nanoseconds.Contains(null) ? null : new Estimate(With(time => time.Value), With(time => time.High), With(time => time.Low));
        }

        return new(Apply(DataRates.Throughput), Apply(DataRates.AverageDataRate));
    }
}
