using System.Runtime.InteropServices;

namespace AesX.Benchmarks.Leaks;

/// <summary>What a case's samples show.</summary>
internal sealed record Finding(LeakCase Case, int Samples, double MeanNanoseconds, double LargestT)
{
    /// <summary>Chance alone passes the first about once in 150,000 tests, and a run makes over a thousand. So only the second fails it.</summary>
    public const double SuspectAbove = 4.5, LeakAbove = 10;

    public bool Leaks => LargestT > LeakAbove;

    public bool IsSuspect => !Leaks && LargestT > SuspectAbove;

    public bool Passes => Leaks == Case.IsControl;

    public string Verdict => (Case.IsControl, Leaks) switch
    {
        (true, true) => "leak, as intended",
        (true, false) => "**control missed**",
        (false, true) => "**leak**",
        _ => IsSuspect ? "suspect" : "none seen",
    };

    public static Finding From(LeakCase subject, List<TimedSample> samples) =>
        new(subject, samples.Count, samples.Average(sample => sample.Nanoseconds), Welch.LargestT(CollectionsMarshal.AsSpan(samples)));
}
