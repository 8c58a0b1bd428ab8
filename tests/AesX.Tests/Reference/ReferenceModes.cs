using System.Numerics;
using static AesX.Tests.Reference.ReferenceCipher;

namespace AesX.Tests.Reference;

/// <summary>The modes of SP 800-38A, one block at a time and without padding.</summary>
internal sealed class ReferenceModes(ReferenceCipher cipher)
{
    /// <summary>A counter block plus a number of blocks, which may be negative, modulo the block size.</summary>
    public static byte[] Add(byte[] counter, BigInteger blocks)
    {
        BigInteger modulus = BigInteger.One << (8 * counter.Length);
        BigInteger sum = (new BigInteger(counter, isUnsigned: true, isBigEndian: true) + blocks + modulus) % modulus;
        return (sum + modulus).ToByteArray(isUnsigned: true, isBigEndian: true)[1..];
    }

    public byte[] EncryptEcb(byte[] plaintext) => EachBlock(plaintext, block => cipher.Encrypt(block));

    public byte[] DecryptEcb(byte[] ciphertext) => EachBlock(ciphertext, cipher.Decrypt);

    public byte[] EncryptCbc(byte[] plaintext, byte[] iv)
    {
        byte[] previous = iv;
        return EachBlock(plaintext, block => previous = cipher.Encrypt(Xor(block, previous)));
    }

    public byte[] DecryptCbc(byte[] ciphertext, byte[] iv) => Xor(DecryptEcb(ciphertext), [.. iv, .. ciphertext]);

    public byte[] Ctr(byte[] source, byte[] initialCounter, long offset = 0)
    {
        int skip = (int)(offset % cipher.BlockSize);
        long index = offset / cipher.BlockSize;
        return EachBlock([.. new byte[skip], .. source], block => Xor(block, cipher.Encrypt(Add(initialCounter, index++))))[skip..];
    }

    private byte[] EachBlock(byte[] input, Func<byte[], byte[]> transform) => [.. input.Chunk(cipher.BlockSize).SelectMany(transform)];
}
