namespace AesX.Benchmarks.Leaks;

/// <summary>Welch's t-test, of whether two classes of sample have the same mean.</summary>
internal static class Welch
{
    /// <summary>With fewer in a class, t is too far from normal for fixed thresholds.</summary>
    private const int FewestInClass = 30;

    /// <summary>Interrupts make a long upper tail, whose variance would hide a small shift of the rest.</summary>
    private static readonly double[] KeptFractions = [1, 0.999, 0.99, 0.95, 0.9, 0.75, 0.5, 0.25];

    /// <summary>The largest |t| of all the samples and of each crop. A crop has one ceiling for both classes, and keeps ties.</summary>
    public static double LargestT(ReadOnlySpan<TimedSample> samples)
    {
        double[] times = new double[samples.Length];
        for (int i = 0; i < times.Length; i++)
        {
            times[i] = samples[i].Nanoseconds;
        }

        Array.Sort(times);
        double largest = 0;
        foreach (double fraction in KeptFractions)
        {
            largest = Math.Max(largest, Math.Abs(T(samples, times[(int)Math.Ceiling(fraction * times.Length) - 1], FewestInClass)));
        }

        return largest;
    }

    /// <summary>Over the samples up to a ceiling: positive if the first class is slower, and 0 if a class has too few.</summary>
    public static double T(ReadOnlySpan<TimedSample> samples, double ceiling = double.PositiveInfinity, int fewestInClass = 2)
    {
        Span<Moments> classes = [default, default];
        foreach (TimedSample sample in samples)
        {
            if (sample.Nanoseconds <= ceiling)
            {
                classes[sample.IsSecondClass ? 1 : 0].Add(sample.Nanoseconds);
            }
        }

        (Moments first, Moments second) = (classes[0], classes[1]);

        // A coarse clock can give every sample of a crop the same time, and that would be 0 / 0.
        return Math.Min(first.Count, second.Count) < fewestInClass || first.Mean == second.Mean
            ? 0
            : (first.Mean - second.Mean) / Math.Sqrt(first.VarianceOfMean + second.VarianceOfMean);
    }

    /// <summary>By Welford's method, which loses no digits to cancellation.</summary>
    private struct Moments
    {
        private double _squaredDeviations;

        public int Count { get; private set; }

        public double Mean { get; private set; }

        public readonly double VarianceOfMean => _squaredDeviations / (Count - 1) / Count;

        public void Add(double value)
        {
            double deviation = value - Mean;
            Mean += deviation / ++Count;
            _squaredDeviations += deviation * (value - Mean);
        }
    }
}
