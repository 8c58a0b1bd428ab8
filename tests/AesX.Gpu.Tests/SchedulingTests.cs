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
        for (int call = 0; call < 8; call++)
        {
            onGpu.Add(choice.PrefersGpu(Work));
            choice.Record(Work, onGpu[^1], MiB, onGpu[^1] ? Second / speedUp : Second, Second);
        }

        Assert.Equal([false, false, true, true, true, keepsGpu, keepsGpu, keepsGpu], onGpu);
        Assert.False(choice.PrefersGpu(Work with { SizeClass = 20 }));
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
