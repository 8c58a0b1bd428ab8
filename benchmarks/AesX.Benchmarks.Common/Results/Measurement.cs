using System.Text.Json.Serialization;

namespace AesX.Benchmarks.Results;

/// <summary>The times of one benchmark, or the reason why there are none.</summary>
/// <param name="Study">The part of the report that it belongs to.</param>
/// <param name="Work">What is computed, such as "AES-128-CTR".</param>
/// <param name="Subject">Who computes it, or how.</param>
/// <param name="Bytes">The data in one call.</param>
public sealed record Measurement(string Study, string Work, string Subject, long Bytes)
{
    /// <summary>The bytes in one transfer, where the study varies that.</summary>
    public int? BufferBytes { get; init; }

    public int? Threads { get; init; }

    /// <summary>The back end or device that it ran on.</summary>
    public string? Backend { get; init; }

    /// <summary>Why it was not measured.</summary>
    public string? Missing { get; init; }

    /// <summary>The time of a call, in each sample.</summary>
    public IReadOnlyList<double> Nanoseconds { get; init; } = [];

    [JsonIgnore]
    public double MedianNanoseconds => (Nanoseconds.Order().ElementAt(Nanoseconds.Count / 2) + Nanoseconds.Order().ElementAt((Nanoseconds.Count - 1) / 2)) / 2;
}
