namespace AesX.Benchmarks.Report;

internal enum Verdict
{
    Holds,
    Fails,

    /// <summary>The error bar reaches both sides.</summary>
    Unclear,

    /// <summary>It could be tested, but a measurement is missing.</summary>
    NotMeasured,

    /// <summary>It needs other hardware, or is not about speed.</summary>
    Untestable,
}

/// <summary>A statement, with the published figure beside ours.</summary>
internal sealed record Claim(string Statement, string Published, string Measured, Verdict Verdict)
{
    public bool IsHeadline { get; init; }

    public static Claim Untestable(string statement, string published, string why) => new(statement, published, why, Verdict.Untestable);
}

internal static class Verdicts
{
    public static Verdict Above(Estimate? value, double threshold) =>
        value is not { } known ? Verdict.NotMeasured : known.Low > threshold ? Verdict.Holds : known.High <= threshold ? Verdict.Fails : Verdict.Unclear;

    public static Verdict Between(Estimate? value, double least, double most) => All(Above(value, least), Not(Above(value, most)));

    public static Verdict Not(Verdict verdict) => verdict switch { Verdict.Holds => Verdict.Fails, Verdict.Fails => Verdict.Holds, _ => verdict };

    /// <summary>One failure refutes the whole, but it holds only if every part does.</summary>
    public static Verdict All(params IEnumerable<Verdict> parts)
    {
        Verdict[] all = [.. parts];
        return all.Contains(Verdict.Fails) ? Verdict.Fails : all.Length == 0 ? Verdict.NotMeasured : all.Max();
    }

    public static string Describe(this Verdict verdict) => verdict switch
    {
        Verdict.Holds => "**Holds**",
        Verdict.Fails => "**Does not hold**",
        Verdict.Unclear => "Within the error bars",
        Verdict.NotMeasured => "Not measured",
        _ => "Cannot be tested here",
    };
}
