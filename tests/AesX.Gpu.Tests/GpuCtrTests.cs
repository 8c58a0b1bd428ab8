using System.Buffers;
using AesX.Files.Hazmat;
using CsCheck;

namespace AesX.Gpu.Tests;

/// <summary>Host memory and streams, in every mode.</summary>
public class GpuCtrTests
{
    private const int Buffer = Devices.BufferSize;

    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    [Theory]
    [MemberData(nameof(Devices.WithEveryMode), MemberType = typeof(Devices))]
    public async Task SpansMatchTheCpu(string device, GpuMode mode)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(device), mode);
        using IMemoryOwner<byte> lockedSource = gpu.AllocatePageLocked(11 * Buffer), lockedDestination = gpu.AllocatePageLocked(11 * Buffer);
        Gen<int> lengths = Gen.OneOf(Gen.Int[0, 100], Gen.Int[0, 10 * Buffer], Gen.Select(Gen.Int[1, 9], Gen.Int[-1, 1], (buffers, miss) => (buffers * Buffer) + miss));
        long total = 0;

        await Seeded.CheckAsync(Gen.Select(lengths, Gen.OneOf(Gen.Long[0, 200], Gen.Long[0, long.MaxValue]), Gen.Bool, Gen.Int[0, 2], Gen.Int[0, 20], Gen.Bool), test =>
        {
            (int length, long offset, bool isSourceLocked, int destinationKind, int start, bool isWide) = test;
            using var key = new TestCipher(isWide ? "64/16" : "16/16");
            key.CarryAfter(32, (((offset / key.BlockSize) + (length / 2 / key.BlockSize)) & uint.MaxValue) + 1);
            byte[] input = TestData.Random(length, seed: length);
            Span<byte> source = (isSourceLocked ? lockedSource.Memory.Span : new byte[start + length]).Slice(start, length);
            Span<byte> destination = destinationKind switch { 0 => source, 1 => lockedDestination.Memory.Span.Slice(3, length), _ => new byte[length] };
            input.CopyTo(source);

            gpu.Transform(key.Cipher, key.Counter, source, destination, offset);

            TestData.AssertSame(key.Expected(input, offset), destination);
            total += length;
            return Task.CompletedTask;
        });

        Assert.Null(gpu.Failure);
        Assert.InRange(gpu.BytesOnDevice, mode == GpuMode.Hybrid ? 0 : total, total);
    }

    [Theory]
    [MemberData(nameof(Devices.WithEveryMode), MemberType = typeof(Devices))]
    public async Task StreamsMatchTheCpu(string device, GpuMode mode)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(device), mode);
        using var key = new TestCipher();
        const long Offset = (4L << 30) - 20_001;
        foreach (int length in (int[])[0, 1, Buffer - 1, Buffer, Buffer + 1, 4 * Buffer, (8 * Buffer) + 10, (21 * Buffer) + 3])
        {
            foreach (bool isAsync in (bool[])[false, true])
            {
                byte[] input = TestData.Random(length, seed: length);
                using ScriptedStream source = new(input) { LongestRead = 3001, AsyncOnly = isAsync }, destination = new() { AsyncOnly = isAsync };
                var progress = new Reports();
                if (isAsync)
                {
                    await gpu.TransformAsync(key.Cipher, key.Counter, source, destination, Offset, progress: progress, cancellationToken: Cancellation);
                }
                else
                {
                    gpu.Transform(key.Cipher, key.Counter, source, destination, Offset, progress: progress, cancellationToken: Cancellation);
                }

                TestData.AssertSame(key.Expected(input, Offset), destination.Content.ToArray());
                Assert.Equal(progress.Order().Distinct(), progress);
                Assert.Equal(length, progress.LastOrDefault());
                Assert.Equal(0, source.Disposals + destination.Disposals);
                Assert.NotEqual(0, destination.Flushes);
            }
        }

        // These sources do not tell their lengths, so Auto keeps them on the CPU.
        Assert.Null(gpu.Failure);
        Assert.Equal(mode != GpuMode.Auto, gpu.BytesOnDevice > 0);
    }

    [Theory]
    [MemberData(nameof(Devices.All), MemberType = typeof(Devices))]
    public void HybridSharesALongSpan(string device)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(device), GpuMode.Hybrid);
        using var key = new TestCipher();
        byte[] input = TestData.Random(32 << 20, seed: 1), expected = key.Expected(input), output = new byte[input.Length];

        // A lane that the scheduler wakes late gets nothing.
        for (int attempt = 0; attempt < 100 && gpu.BytesOnDevice == 0; attempt++)
        {
            gpu.Transform(key.Cipher, key.Counter, input, output, threads: 1);
            TestData.AssertSame(expected, output);
        }

        Assert.InRange(gpu.BytesOnDevice, 1, input.Length - 1);
    }

    [Theory]
    [MemberData(nameof(Devices.WithEveryMode), MemberType = typeof(Devices))]
    public void ThreadsShareItWithTheirOwnKeys(string device, GpuMode mode)
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(device), mode);
        Parallel.For(0, 6, thread =>
        {
            using var cipher = BlockCipher.CreateAes(TestData.Random(16, seed: thread));
            byte[] counter = TestData.Random(16, seed: 7), data = TestData.Random((9 * Buffer) + thread, seed: thread), expected = [.. data];
            for (int offset = 0; offset < 3; offset++)
            {
                cipher.TransformCtr(counter, expected, expected, offset);
                gpu.Transform(cipher, counter, data, data, offset);
            }

            TestData.AssertSame(expected, data);
        });
        Assert.Null(gpu.Failure);
    }

    [Fact]
    public void LanesOverlap()
    {
        using var everyLane = new Barrier(Host.LanePool.LaneCount);
        var watched = new WatchedDevice { BeforeUpload = () => Assert.True(everyLane.SignalAndWait(Child.Patience)) };
        using GpuCtr gpu = Devices.CreateGpuCtr(watched.Device);
        using var key = new TestCipher();
        byte[] data = new byte[2 * Host.LanePool.LaneCount * Buffer];

        gpu.Transform(key.Cipher, key.Counter, data, data);
        gpu.Transform(key.Cipher, key.Counter, new MemoryStream(data, 0, Host.LanePool.LaneCount * Buffer), Stream.Null, cancellationToken: Cancellation);

        Assert.Null(gpu.Failure);
        Assert.Equal(3 * Host.LanePool.LaneCount, watched.Uploads.Count);
    }

    [Fact]
    public unsafe void PageLockedMemoryIsNotStaged()
    {
        var watched = new WatchedDevice();
        using GpuCtr gpu = Devices.CreateGpuCtr(watched.Device);
        using var key = new TestCipher();
        using IMemoryOwner<byte> source = gpu.AllocatePageLocked(2 * Buffer), destination = gpu.AllocatePageLocked(2 * Buffer);
        using MemoryHandle from = source.Memory.Pin(), to = destination.Memory.Pin();

        gpu.Transform(key.Cipher, key.Counter, source.Memory.Span, destination.Memory.Span);

        Assert.Equal([(nint)from.Pointer, (nint)from.Pointer + Buffer], watched.Uploads.Order());
        Assert.Equal([(nint)to.Pointer, (nint)to.Pointer + Buffer], watched.Downloads.Order());
    }

    [Fact]
    public async Task ItRunsTheOpenSslFormat()
    {
        using GpuCtr gpu = Devices.CreateGpuCtr(Devices.Get(Devices.EmulatorName));
        using var passphrase = new OpenSslPassphrase("secret", keySizeInBytes: 16);
        byte[] plaintext = TestData.Random((3 * Buffer) + 5, seed: 1);
        using MemoryStream ciphertext = new(), decrypted = new();

        await new OpenSslFormat(OpenSslMode.Ctr) { Base64 = true, CtrEngine = gpu }.EncryptAsync(passphrase, new MemoryStream(plaintext), ciphertext, cancellationToken: Cancellation);
        new OpenSslFormat(OpenSslMode.Ctr) { Base64 = true }.Decrypt(passphrase, new MemoryStream(ciphertext.ToArray()), decrypted, cancellationToken: Cancellation);

        TestData.AssertSame(plaintext, decrypted.ToArray());
        Assert.Equal(plaintext.Length, gpu.BytesOnDevice);
        Assert.Throws<ArgumentException>(() => new OpenSslFormat(OpenSslMode.Cbc) { CtrEngine = gpu });
    }

    [Fact]
    public void RefusesBadArgumentsAndWritesNothing()
    {
        using var gpu = new GpuCtr(GpuMode.Auto);
        using var key = new TestCipher();
        byte[] data = new byte[100];

        Assert.Throws<ArgumentOutOfRangeException>("mode", () => new GpuCtr((GpuMode)3));
        Assert.Throws<ArgumentOutOfRangeException>("bufferSize", () => new GpuCtr(bufferSize: GpuCtr.MinBufferSize - 1));
        Assert.Throws<ArgumentOutOfRangeException>("bufferSize", () => new GpuCtr(bufferSize: GpuCtr.MaxBufferSize + 1));
        Assert.Throws<ArgumentOutOfRangeException>("length", () => gpu.AllocatePageLocked(-1));
        Assert.Throws<ArgumentOutOfRangeException>("length", () => gpu.AllocatePageLocked(int.MaxValue));
        Assert.Throws<ArgumentNullException>("cipher", () => gpu.Transform(null!, key.Counter, data, data));
        Assert.Throws<ArgumentException>("initialCounter", () => gpu.Transform(key.Cipher, new byte[64], data, data));
        Assert.Throws<ArgumentException>("destination", () => gpu.Transform(key.Cipher, key.Counter, data, new byte[99]));
        Assert.Throws<ArgumentException>("destination", () => gpu.Transform(key.Cipher, key.Counter, data.AsSpan(1), data));
        Assert.Throws<ArgumentOutOfRangeException>("offset", () => gpu.Transform(key.Cipher, key.Counter, data, data, offset: -1));
        Assert.Throws<ArgumentOutOfRangeException>("threads", () => gpu.Transform(key.Cipher, key.Counter, data, data, threads: -1));
        Assert.Throws<ArgumentException>("initialCounter", () => gpu.Transform(key.Cipher, [], new MemoryStream(), Stream.Null, cancellationToken: Cancellation));
        Assert.Throws<ArgumentOutOfRangeException>("offset", () => gpu.Transform(key.Cipher, key.Counter, new MemoryStream(), Stream.Null, -1, cancellationToken: Cancellation));
        Assert.Equal(new byte[100], data);
    }

    private sealed class Reports : List<long>, IProgress<long>
    {
        public void Report(long value) => Add(value);
    }
}
