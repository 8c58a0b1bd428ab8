using AesX.Gpu.Host;
using AesX.Gpu.Kernels;

namespace AesX.Gpu.Tests;

/// <summary>The decisions of the auto and hybrid modes, on made-up timings.</summary>
public class SchedulingTests
{
    private const int MiB = 1 << 20;

    private static readonly Workload Work = new(new CipherShape(16, 10), Threads: 0, Origin.PageableMemory, SizeClass: 28);
    private static readonly TimeSpan Second = TimeSpan.FromSeconds(1);

    [Theory]
    [InlineData(0.5, false)]
    [InlineData(1.05, false)]
    [InlineData(1.2, true)]
    public void AutoKeepsTheGpuOnlyIfItsTrialsWin(double speedUp, bool keepsGpu)
    {
        var choice = new AutoChoice();
        List<bool> onGpu = [];
        for (int call = 0; call < 10; call++)
        {
            onGpu.Add(choice.PrefersGpu(Work));
            choice.Record(Work, onGpu[^1], MiB, onGpu[^1] ? Second / speedUp : Second, Second);
        }

        Assert.Equal([false, false, true, false, true, false, true, false, keepsGpu, keepsGpu], onGpu);
        Assert.False(choice.PrefersGpu(Work with { SizeClass = 20 }));
    }

    [Fact]
    public void AutoThinksAgainAfterAMinuteOfWork()
    {
        var choice = new AutoChoice { Patience = TimeSpan.Zero };
        bool Call(double gpuSeconds)
        {
            bool onGpu = choice.PrefersGpu(Work);
            choice.Record(Work, onGpu, MiB, onGpu ? gpuSeconds * Second : Second, Second);
            return onGpu;
        }

        Assert.All(Enumerable.Range(0, 20).Select(_ => Call(0.5)).ToArray()[6..], Assert.True);
        Assert.All(Enumerable.Range(0, 60).Select(_ => Call(2)).ToArray()[40..], Assert.False);
    }

    [Theory]
    [InlineData(0.5, true)]
    [InlineData(100, false)]
    public void AHybridStreamTriesBothSidesAndThenPrefersTheQuicker(double gpuSeconds, bool prefersGpu)
    {
        var clock = new Clock();
        using var sharing = new BatchSharing(threads: 2, clock);
        List<bool> sides = [];
        for (int batch = 0; batch < 6; batch++)
        {
            sharing.Run(MiB, onGpu =>
            {
                sides.Add(onGpu);
                clock.Now += (long)(clock.TimestampFrequency * (onGpu ? gpuSeconds : 1));
            });
        }

        Assert.Equal(2, sides.Take(4).Count(onGpu => onGpu));
        Assert.Equal([prefersGpu, prefersGpu], sides[4..]);
    }

    [Fact]
    public void WaitingForAStreamIsNoReasonToTryTheGpu()
    {
        var choice = new AutoChoice();
        choice.Record(Work, onGpu: false, MiB, 100 * Second, cpuBusy: Second);

        Assert.False(choice.PrefersGpu(Work));
    }

    [Fact]
    public void AutoOpensNoDeviceForALittleWork()
    {
        using var gpu = new GpuCtr(GpuMode.Auto, device: Devices.Get(Devices.EmulatorName));
        using var key = new TestCipher();
        byte[] data = new byte[100_000];

        gpu.Transform(key.Cipher, key.Counter, data, data);

        TestData.AssertSame(key.Expected(new byte[data.Length]), data);
        Assert.Null(gpu.Device);
    }

    [Fact]
    public void ALanesPiecesShrinkTowardsTheEnd()
    {
        var pace = new Pace(8 * MiB, new Clock());
        Assert.Equal(MiB / 4, pace.ChoosePiece(1000 * MiB));

        // The others did nine bytes for each of this lane's.
        pace.Record(MiB, remainingBefore: 900 * MiB, remainingAfter: 891 * MiB);

        Assert.Equal([8 * MiB, 5 * MiB, MiB / 4, 0], ((int[])[800, 100, 5, 4]).Select(remaining => pace.ChoosePiece(remaining * MiB)));
    }

    [Fact]
    public void ALaneThatHeldUpTheEndStandsAsideForAWhile()
    {
        var clock = new Clock();
        var pace = new Pace(8 * MiB, clock);
        pace.Record(MiB / 4, remainingBefore: 16 * MiB, remainingAfter: -MiB);
        Assert.Equal(0, pace.ChoosePiece(16 * MiB));

        clock.Now += 2 * clock.TimestampFrequency;
        Assert.Equal(MiB / 4, pace.ChoosePiece(16 * MiB));
    }

    private sealed class Clock : TimeProvider
    {
        public long Now { get; set; }

        public override long GetTimestamp() => Now;
    }
}
