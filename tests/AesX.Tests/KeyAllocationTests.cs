using System.Runtime.CompilerServices;
using AesX.Keys;

namespace AesX.Tests;

/// <summary>A thread's next key gets the memory of its last, which must take nothing else along.</summary>
public unsafe class KeyAllocationTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1);

    [Fact]
    public void AReleasedBlockIsClearedAndServesOnlyAKeyThatFits()
    {
        using var owner = new MemoryStream();
        KeyAllocation first = KeyAllocation.Take(owner, 100_000);
        new Span<byte>(first.Start, 100_000).Fill(0xFF);
        first.ClearAndRelease(100_000);

        KeyAllocation larger = KeyAllocation.Take(owner, 100_001), same = KeyAllocation.Take(owner, 10), another = KeyAllocation.Take(owner, 10);

        Assert.Equal([false, true, false], new[] { larger, same, another }.Select(block => block == first));
        Assert.False(new Span<byte>(same.Start, 100_000).ContainsAnyExcept((byte)0));
        Assert.All([larger, same, another], block => block.ClearAndRelease(10));
    }

    [Fact]
    public void ADisposedCipherNeverReachesTheKeyThatGotItsMemory()
    {
        var first = new GcmCipher(new byte[32]);
        first.Dispose();
        using var second = new GcmCipher(Key);
        byte[] message = second.Seal(Key);

        first.Dispose();

        Assert.Throws<ObjectDisposedException>(() => first.Open(message));
        TestData.AssertSame(Key, second.Open(message));
    }

    // The block's own finalizer is already queued when the holder's runs.
    [Fact]
    public void AKeyMadeByAFinalizerThatDisposedAnotherSurvives()
    {
        var made = new StrongBox<GcmCipher>();
        Abandon(made);

        GC.Collect();
        GC.WaitForPendingFinalizers();

        using GcmCipher cipher = made.Value!;
        TestData.AssertSame(Key, cipher.Open(cipher.Seal(Key)));
    }

    // The loop allocates almost nothing on the managed heap, so only the native memory can cause a collection.
    [Fact]
    public void UndisposedKeysAreCollectedBeforeTheirMemoryPilesUp()
    {
        int collections = GC.CollectionCount(GC.MaxGeneration);
        for (int mebibytes = 0; GC.CollectionCount(GC.MaxGeneration) == collections; mebibytes++)
        {
            Assert.InRange(mebibytes, 0, 1000);
            _ = new LargeKey();

            // The collector ignores pressure for a while after each collection.
            Thread.Sleep(10);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Abandon(StrongBox<GcmCipher> made) => _ = new Holder(new GcmCipher(Key), made);

    private sealed class LargeKey() : KeyMemory(1024 * 1024);

    private sealed class Holder(GcmCipher held, StrongBox<GcmCipher> made)
    {
        ~Holder()
        {
            held.Dispose();
            made.Value = new GcmCipher(Key);
        }
    }
}
