using AesX.Gpu.Host;

namespace AesX.Gpu.Tests;

/// <summary>Which side gets the work in the auto and hybrid modes.</summary>
public class SchedulingTests
{
    private const int MiB = 1 << 20, Buffer = Devices.BufferSize;

    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    [Fact]
    public void AutoWantsADeviceOnlyWhereTheProcessorLacksAesInstructions()
    {
        using var key = new TestCipher();
        bool lacksThem = key.Cipher.Backend.Split('-')[0] is "permute" or "portable";

        Assert.Equal(lacksThem, AutoTriesItsDevice(1L << 40));
    }

    [Fact]
    public void WithoutAesInstructionsAutoWantsADeviceFrom256MiB() => FreshProcess.Run(
        () => Assert.Equal([false, true], (bool[])[AutoTriesItsDevice((256 * MiB) - 1), AutoTriesItsDevice(256 * MiB)]),
        ("DOTNET_EnableAES", "0"), ("DOTNET_EnableArm64Aes", "0"));

    [Theory]
    [InlineData("span", 3 * Buffer, true)]
    [InlineData("span", (3 * Buffer) - 1, false)]
    [InlineData("file", 3 * Buffer, true)]
    [InlineData("file", (3 * Buffer) - 1, false)]
    [InlineData("pipe", 9 * Buffer, false)]
    public async Task AutoGivesTheDeviceWholeInputsThatAreKnownToBeLong(string kind, int length, bool usesDevice)
    {
        using var gpu = new GpuCtr(GpuMode.Auto, Buffer, Devices.Get(Devices.EmulatorName), autoThreshold: 3 * Buffer);
        using var key = new TestCipher();
        byte[] input = TestData.Random(length, seed: 1), output = new byte[length];

        if (kind == "span")
        {
            gpu.Transform(key.Cipher, key.Counter, input, output, offset: 5);
        }
        else
        {
            // The bytes before a file's position do not count.
            using Stream source = kind == "file" ? new MemoryStream([0, .. input]) { Position = 1 } : new ScriptedStream(input);
            await gpu.TransformAsync(key.Cipher, key.Counter, source, new MemoryStream(output), 5, cancellationToken: Cancellation);
        }

        TestData.AssertSame(key.Expected(input, offset: 5), output);
        Assert.Equal((usesDevice, usesDevice ? length : 0), (gpu.Device is not null, gpu.BytesOnDevice));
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
    public void ALanesPiecesShrinkTowardsTheEnd() => Assert.Equal(
        [8 * MiB, 5 * MiB, MiB / 4, 0, 0],
        ((int[])[800, 41, 2, 1, -8]).Select(remaining => SharedJob.GetLaneShare(remaining * MiB, bufferSize: 8 * MiB)));

    [Fact]
    public void AHybridStreamGivesTheCpuTheBatchesThatFindEveryLaneBusy()
    {
        const int Batches = 40;
        byte[] input = TestData.Random(Batches * Buffer, seed: 1);
        using var key = new TestCipher();
        using ScriptedStream source = new(input), destination = new();

        // The lanes hold their first batches until two more have been read, for which no lane is free.
        var watched = new WatchedDevice
        {
            BeforeUpload = () => Assert.True(
                SpinWait.SpinUntil(() => source.Content.Position >= (LanePool.LaneCount + 2) * Buffer, Child.Patience)),
        };
        using GpuCtr gpu = Devices.CreateGpuCtr(watched.Device, GpuMode.Hybrid);

        gpu.Transform(key.Cipher, key.Counter, source, destination, threads: 2, cancellationToken: Cancellation);

        TestData.AssertSame(key.Expected(input), destination.Content.ToArray());
        Assert.Null(gpu.Failure);
        Assert.InRange(gpu.BytesOnDevice, LanePool.LaneCount * Buffer, (Batches - 1) * Buffer);
    }

    // The device has no memory, so an attempt to open it shows as a failure. The source claims a length and is empty.
    private static bool AutoTriesItsDevice(long length)
    {
        using var gpu = new GpuCtr(GpuMode.Auto, device: new WatchedDevice { BuffersThatFit = 0 }.Device);
        using var key = new TestCipher();
        gpu.Transform(key.Cipher, key.Counter, new ClaimedLength(length), Stream.Null, cancellationToken: Cancellation);
        return gpu.Failure is not null;
    }

    private sealed class ClaimedLength(long length) : MemoryStream
    {
        public override long Length => length;
    }
}
