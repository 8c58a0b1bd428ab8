using System.Runtime.InteropServices;

namespace AesX.Tests;

/// <summary>An output that no array can hold is refused before any work. The inputs' pages are never touched.</summary>
public sealed unsafe class ArrayLimitTests : IDisposable
{
    private static readonly byte[] Key = new byte[32];

    private readonly byte* _zeros = (byte*)NativeMemory.AllocZeroed(int.MaxValue);

    public void Dispose() => NativeMemory.Free(_zeros);

    [Fact]
    public void ItIsAWrongArgument()
    {
        using var xaes = new XaesGcmCipher(Key);
        using var gcm = new GcmCipher(Key);
        using var aes = BlockCipher.CreateAes(Key);
        ReadOnlySpan<byte> Zeros(int belowLimit) => new(_zeros, int.MaxValue - belowLimit);

        Assert.Throws<ArgumentException>("plaintext", () => xaes.Seal(Zeros(45)));
        Assert.Throws<ArgumentException>("plaintext", () => gcm.Seal(Zeros(45)));
        Assert.Throws<ArgumentException>("message", () => gcm.Open(Zeros(0)));
        Assert.Throws<ArgumentException>("plaintext", () => aes.EncryptCbc(Zeros(45), new byte[16]));
        Assert.Throws<ArgumentException>("ciphertext", () => aes.DecryptEcb(Zeros(15), PaddingMode.None));
        Assert.Throws<ArgumentException>("plaintext", () => Cobblestone.Encrypt(Key, Zeros(45)));
    }
}
