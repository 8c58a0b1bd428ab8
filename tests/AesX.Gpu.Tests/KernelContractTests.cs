using System.Runtime.CompilerServices;
using AesX.Gpu.Kernels;
using AesX.Keys;

namespace AesX.Gpu.Tests;

/// <summary>What every kernel does on every device, through <see cref="DeviceCtr"/>.</summary>
public class KernelContractTests
{
    private const int Margin = 32;

    [Theory]
    [MemberData(nameof(Devices.All), MemberType = typeof(Devices))]
    public void GivesTheExampleOfSp80038A(string device)
    {
        using var cipher = BlockCipher.CreateAes(Convert.FromHexString("2b7e151628aed2a6abf7158809cf4f3c"));
        using var buffer = Devices.Accelerator(device).Allocate1D(Convert.FromHexString("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"));

        Devices.DeviceCtr(device).Transform(cipher, Convert.FromHexString("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"), buffer.View, buffer.View);

        Assert.Equal("874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff", Convert.ToHexStringLower(buffer.GetAsArray1D()));
    }

    [Theory]
    [MemberData(nameof(Devices.WithEveryCipher), MemberType = typeof(Devices))]
    public void EveryThreadDoesSeveralBlocks(string device, string name)
    {
        using var key = new TestCipher(name);
        int threads = device == Devices.EmulatorName ? 8 : Math.Max(4096, Devices.Accelerator(device).MaxNumThreads);

        Check(device, key, (((3 * threads) + 1) * key.BlockSize) + 7, offset: 3, sourceStart: 3, destinationStart: 19);
    }

    [Theory]
    [MemberData(nameof(Devices.WithBothBlockSizes), MemberType = typeof(Devices))]
    public void AnyLengthStartsAtAnyOffset(string device, string name)
    {
        using var key = new TestCipher(name);
        for (int offset = 0; offset <= key.BlockSize; offset += offset < 17 ? 1 : 15)
        {
            foreach (int length in (int[])[0, 1, 15, 16, 17, key.BlockSize - offset, key.BlockSize + 31, 3 * key.BlockSize])
            {
                Check(device, key, length, offset, sourceStart: offset % 16, destinationStart: offset % 16);
            }
        }
    }

    [Theory]
    [MemberData(nameof(Devices.WithBothBlockSizes), MemberType = typeof(Devices))]
    public void ViewsNeedNoAlignment(string device, string name)
    {
        using var key = new TestCipher(name);
        for (int start = 1; start < 16; start++)
        {
            Check(device, key, 200, offset: 0, sourceStart: start, destinationStart: 0);
            Check(device, key, 200, offset: 0, sourceStart: 0, destinationStart: start);
            Check(device, key, 200, offset: start, sourceStart: 0, destinationStart: 0);
        }
    }

    [Theory]
    [MemberData(nameof(Devices.WithBothBlockSizes), MemberType = typeof(Devices))]
    public void CarriesReachEveryPartOfTheCounter(string device, string name)
    {
        using var key = new TestCipher(name);
        foreach (int bits in (int[])[8, 16, 24, 32, 64, 96, 8 * key.BlockSize])
        {
            foreach (int blocks in (int[])[1, 2, 11, 20])
            {
                key.CarryAfter(bits, blocks);
                Check(device, key, 20 * key.BlockSize);
                Check(device, key, 20 * key.BlockSize, offset: 9, sourceStart: 9, destinationStart: 9);
            }
        }
    }

    [Theory]
    [MemberData(nameof(Devices.WithBothBlockSizes), MemberType = typeof(Devices))]
    public void HugeOffsetsCarryToo(string device, string name)
    {
        using var key = new TestCipher(name);
        key.CarryAfter(64, 1L << 32);
        foreach (long offset in (long[])[int.MaxValue, uint.MaxValue, ((1L << 32) * key.BlockSize) - 70, long.MaxValue - 100, long.MaxValue])
        {
            Check(device, key, 300, offset);
        }
    }

    [Theory]
    [MemberData(nameof(Devices.All), MemberType = typeof(Devices))]
    public void ThreadsShareItWithTheirOwnKeysAndStreams(string device) => Parallel.For(0, 4, thread =>
    {
        using var key = new TestCipher();
        using var cipher = BlockCipher.CreateAes(TestData.Random(16, seed: thread));
        using AcceleratorStream stream = Devices.Accelerator(device).CreateStream();
        byte[] input = TestData.Random(1000 + thread, seed: thread), expected = [.. input];
        using var buffer = Devices.Accelerator(device).Allocate1D(input);
        for (int offset = 0; offset < 30; offset++)
        {
            cipher.TransformCtr(key.Counter, expected, expected, offset);
            Devices.DeviceCtr(device).Transform(cipher, key.Counter, buffer.View, buffer.View, offset, stream);
        }

        TestData.AssertSame(expected, buffer.GetAsArray1D(stream));
    });

    [Fact]
    [Trait("Subset", "Long")]
    public void AViewMayBeLongerThan4GiB()
    {
        const long Length = (4L << 30) + KeyStream.LaunchLimit + 77;
        const int Sample = 4096;
        Accelerator accelerator = Devices.Accelerator(Devices.Real);
        Prerequisite.Require(accelerator.MemorySize > 2 * Length, "a device with 9 GiB");
        using var key = new TestCipher();
        using var buffer = accelerator.Allocate1D<byte>(Length);
        buffer.MemSetToZero();

        Devices.DeviceCtr(Devices.Real).Transform(key.Cipher, key.Counter, buffer.View, buffer.View);

        for (long seam = KeyStream.LaunchLimit; seam < Length + KeyStream.LaunchLimit; seam += KeyStream.LaunchLimit)
        {
            long start = Math.Min(seam - (Sample / 2), Length - Sample);
            TestData.AssertSame(key.Expected(new byte[Sample], start), buffer.View.BaseView.SubView(start, Sample).GetAsArray(), $"The part at {start}");
        }
    }

    [Fact]
    public unsafe void NoRoundKeyStaysOnTheStack()
    {
        string device = Devices.Real;
        using var key = new TestCipher();
        using var buffer = Devices.Accelerator(device).Allocate1D<byte>(100);
        Check(device, key, 100);
        byte[] roundKey;
        using (ExpandedKey<BlockKey>.Lease lease = key.Cipher.AcquireKey())
        {
            roundKey = new Span<byte>(lease.State.Schedule.RoundKeys + (5 * 16), 16).ToArray();
        }

        // A reused stack can hold another test's copy, and the collector's signal saves the registers there.
        // A copy that the call itself leaves is there every time.
        bool found = true;
        var thread = new Thread(() =>
        {
            for (int attempt = 0; found && attempt < 5; attempt++)
            {
                ClearBelowOnTheStack();
                Devices.DeviceCtr(device).Transform(key.Cipher, key.Counter, buffer.View, buffer.View);
                found = IsBelowOnTheStack(roundKey);
            }
        });
        thread.Start();
        thread.Join();
        Devices.Accelerator(device).Synchronize();

        Assert.False(found);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ClearBelowOnTheStack() => CryptographicOperations.ZeroMemory(stackalloc byte[256 * 1024]);

    [SkipLocalsInit]
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool IsBelowOnTheStack(byte[] value) => (stackalloc byte[256 * 1024]).IndexOf(value) >= 0;

    /// <summary>Also checks that no byte beside the output changes.</summary>
    private static void Check(
        string device, TestCipher key, int length, long offset = 0, int sourceStart = 0, int destinationStart = 0)
    {
        byte[] input = TestData.Random(length + (2 * Margin), seed: length), expected = TestData.Random(length + (3 * Margin), seed: 1);
        using var source = Devices.Accelerator(device).Allocate1D(input);
        using var destination = Devices.Accelerator(device).Allocate1D(expected);
        key.Expected(input.AsSpan(sourceStart, length), offset).CopyTo(expected, Margin + destinationStart);

        Devices.DeviceCtr(device).Transform(
            key.Cipher, key.Counter, source.View.BaseView.SubView(sourceStart, length), destination.View.BaseView.SubView(Margin + destinationStart), offset: offset);

        TestData.AssertSame(expected, destination.GetAsArray1D(), $"{length} bytes from {sourceStart} to {destinationStart} at offset {offset}");
        TestData.AssertSame(input, source.GetAsArray1D(), "The source");
    }
}
