using AesX.Hazmat;

namespace AesX.Files.Tests;

/// <summary>It is here because CI repeats the core's tests on back ends that would take minutes over it.</summary>
public class LongGcmTests
{
    [Fact]
    [Trait("Subset", "Long")]
    public void AMessagePast4GiBAgreesWithOpenSslInConstantMemory()
    {
        const int Pieces = 4100, PieceSize = (1 << 20) - 3;
        byte[] key = [.. Enumerable.Range(0, 32).Select(index => (byte)index)], nonce = key[..12], tag = new byte[16];
        byte[] zeros = new byte[PieceSize], piece = new byte[PieceSize];
        using var encryptor = IncrementalGcm.CreateEncryptor(key, nonce, "large"u8);
        using var decryptor = IncrementalGcm.CreateDecryptor(key, nonce, "large"u8);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        bool cameBack = true;

        for (int index = 0; index < Pieces; index++)
        {
            encryptor.Transform(zeros, piece);
            decryptor.Transform(piece, piece);
            cameBack &= !piece.ContainsAnyExcept((byte)0);
        }

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - allocated, 0, PieceSize);
        Assert.True(cameBack);
        encryptor.GetTag(tag);
        decryptor.VerifyTag(tag);

        // From pyca/cryptography 48, which calls OpenSSL.
        Assert.Equal("f69dc8fd05a6b96c33c57a4f75e68c3c", Convert.ToHexStringLower(tag));
    }
}
