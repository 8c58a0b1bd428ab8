namespace AesX.Benchmarks.Leaks;

/// <summary>The time of one call, on an input of one class.</summary>
internal readonly record struct TimedSample(bool IsSecondClass, double Nanoseconds);
