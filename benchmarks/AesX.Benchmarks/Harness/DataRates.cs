namespace AesX.Benchmarks.Harness;

/// <summary>The two rates of Adedeji and Famoriji, in the units of their arguments.</summary>
internal static class DataRates
{
    /// <summary>The total size over the total time, in which long messages weigh most.</summary>
    public static double Throughput(IReadOnlyCollection<(double Size, double Time)> messages) => messages.Sum(message => message.Size) / messages.Sum(message => message.Time);

    /// <summary>The mean of size over time, in which every message weighs the same.</summary>
    public static double AverageDataRate(IReadOnlyCollection<(double Size, double Time)> messages) => messages.Average(message => message.Size / message.Time);
}
