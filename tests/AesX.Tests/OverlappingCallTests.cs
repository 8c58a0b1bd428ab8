using System.Collections.Concurrent;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Tests;

/// <summary>An object that holds a message's state refuses a call that overlaps another, and that call changes nothing.</summary>
public class OverlappingCallTests
{
    private const int Piece = 4096, Calls = 300;

    private static readonly byte[] Key = TestData.Random(16, seed: 1), Iv = TestData.Random(16, seed: 2), Zeros = new byte[Piece];

    [Fact]
    public void AnExclusiveLeaseAdmitsNoOtherAndKeepsTheKey()
    {
        var key = new ExpandedKey<BlockKey>(new(Engines.Aes), Key);
        key.AcquireExclusive(this).Dispose();
        using (key.AcquireExclusive(this))
        {
            Assert.Throws<InvalidOperationException>(() => key.AcquireExclusive(this).Dispose());
            key.Dispose();
            Assert.False(key.IsCleared);
        }

        Assert.True(key.IsCleared);
        Assert.Throws<ObjectDisposedException>(() => key.AcquireExclusive(this).Dispose());
    }

    [Fact]
    public void GcmInPiecesNeverRepeatsItsKeyStream()
    {
        using var gcm = IncrementalGcm.CreateEncryptor(Key, Iv);
        using var whole = new GcmCipher(Key);
        byte[] tag = new byte[16];

        byte[][] pieces = Race<InvalidOperationException>(output => gcm.Transform(Zeros, output));
        gcm.GetTag(tag);

        byte[] expected = whole.EncryptJoined(Iv, new byte[pieces.Length * Piece], []);
        AssertSamePieces(expected[..^16], pieces);
        Assert.Equal(expected[^16..], tag);
    }

    [Fact]
    public void ACmacCoversExactlyTheCallsThatReturned()
    {
        using var cmac = new Cmac(Key);

        int count = Race<InvalidOperationException>(_ => cmac.AppendData(Zeros)).Length;

        Assert.Equal(Cmac.HashData(Key, new byte[count * Piece]), cmac.GetHashAndReset());
    }

    [Fact]
    public void ACbcTransformKeepsOneChain()
    {
        using var aes = new ManagedAes { Key = Key };
        using ICryptoTransform cbc = aes.CreateEncryptor(Key, Iv);

        byte[][] pieces = Race<InvalidOperationException>(output => cbc.TransformBlock(Zeros, 0, Piece, output, 0));

        AssertSamePieces(aes.EncryptCbc(new byte[pieces.Length * Piece], Iv, PaddingMode.None), pieces);
    }

    [Fact]
    public void AnEcbTransformHasNoStateAndServesEveryThread()
    {
        using var aes = new ManagedAes { Key = Key, Mode = CipherMode.ECB, Padding = PaddingMode.None };
        using ICryptoTransform ecb = aes.CreateEncryptor();

        byte[][] pieces = Race<InvalidOperationException>(output => ecb.TransformFinalBlock(Zeros, 0, Piece).CopyTo(output, 0));

        AssertSamePieces(aes.EncryptEcb(new byte[2 * Calls * Piece], PaddingMode.None), pieces);
    }

    [Fact]
    public void ACtrStreamNeverRepeatsItsKeyStream()
    {
        using var cipher = BlockCipher.CreateAes(Key);
        var written = new MemoryStream();
        using var stream = new CtrStream(written, cipher, Iv);

        byte[] expected = new byte[Race<IOException>(_ => stream.Write(Zeros)).Length * Piece];
        cipher.TransformCtr(Iv, expected, expected);

        TestData.AssertSame(expected, written.ToArray());
    }

    /// <summary>Makes the call on two threads at once, and returns the outputs of those that were not refused.</summary>
    private static byte[][] Race<TRefusal>(Action<byte[]> call)
        where TRefusal : Exception
    {
        ConcurrentQueue<byte[]> outputs = [];
        using var start = new Barrier(2);
        void Work()
        {
            start.SignalAndWait();
            for (int turn = 0; turn < Calls; turn++)
            {
                try
                {
                    byte[] output = new byte[Piece];
                    call(output);
                    outputs.Enqueue(output);
                }
                catch (TRefusal)
                {
                }
            }
        }

        Task other = Task.Factory.StartNew(Work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        Work();
        other.GetAwaiter().GetResult();
        return [.. outputs];
    }

    private static void AssertSamePieces(byte[] expected, byte[][] pieces) => Assert.Equal(
        expected.Chunk(Piece).Select(piece => Convert.ToBase64String(piece)).Order(StringComparer.Ordinal),
        pieces.Select(piece => Convert.ToBase64String(piece)).Order(StringComparer.Ordinal));
}
