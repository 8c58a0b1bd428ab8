using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Tests;

/// <summary>The commands that start many processes. Nothing here depends on a time.</summary>
public class ProcessCommandTests
{
    [Fact]
    public void ProcessesPrintsEachRaceAndTheSpread()
    {
        Prerequisite.Require(
            Libraries.InC.Any(peer => peer.ExplainMissing(new(Mode.Gcm), 64, Features.None) is null), "a native peer");

        Assert.Matches(
            @"(?s)^process 1: AesX .*process 2: AesX .* in 2 processes: slowest [\d.]+, median [\d.]+, fastest [\d.]+\s*$",
            Run("processes", "--count", "2").AssertDone().Text);
    }

    // Each of its processes fails if AesX was loaded early, the token is wrong, or the switch is not in effect.
    [Fact]
    public void FirstCallPrintsBothSizesOrWhyItCannot()
    {
        Outcome outcome = Run("first-call", "--count", "1");

        if (ProcessorClass.WithoutVaesKernels.Missing is { } reason)
        {
            Assert.Equal((1, reason), (outcome.ExitCode, outcome.Error.Trim()));
        }
        else
        {
            Assert.Matches(@"of 64 B: .*, ratio [\d.]+\s+first .* of 1 MiB: .*, ratio [\d.]+", outcome.AssertDone().Text);
        }
    }

    [Theory]
    [InlineData("processes", "0")]
    [InlineData("first-call", "many")]
    public void ABadCountIsWrongUsage(string command, string count)
    {
        Outcome outcome = Run(command, "--count", count);

        Assert.Equal(2, outcome.ExitCode);
        Assert.Contains("--count", outcome.Error);
    }

    private static Outcome Run(params string[] arguments)
    {
        using var child = new Child(BenchmarkProgram.Describe(arguments));
        return child.Finish();
    }
}
