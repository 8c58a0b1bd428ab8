namespace AesX.Tests.Contract;

public class PaddingTests
{
    private static readonly PaddingMode[] Removable = [PaddingMode.PKCS7, PaddingMode.ANSIX923, PaddingMode.ISO10126];

    [Theory]
    [MemberData(nameof(Variant.All), MemberType = typeof(Variant))]
    public void EveryPaddingIsWrittenAsDefinedAndRemoved(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        byte[] iv = variant.Iv;
        foreach (PaddingMode mode in (PaddingMode[])[PaddingMode.Zeros, .. Removable])
        {
            for (int length = 0; length <= 2 * variant.BlockSize; length++)
            {
                byte[] message = TestData.Random(length, seed: length);
                byte[] ecb = cipher.EncryptEcb(message, mode), cbc = cipher.EncryptCbc(message, iv, mode);
                byte[] unpadded = mode == PaddingMode.Zeros ? [.. message, .. new byte[ecb.Length - length]] : message;

                AssertPadded(message, cipher.DecryptEcb(ecb, PaddingMode.None), variant.BlockSize, mode);
                AssertPadded(message, cipher.DecryptCbc(cbc, iv, PaddingMode.None), variant.BlockSize, mode);
                Assert.Equal(ecb.Length, cipher.GetCiphertextLengthEcb(length, mode));
                Assert.Equal(unpadded, cipher.DecryptEcb(ecb, mode));
                Assert.Equal(unpadded, cipher.DecryptCbc(cbc, iv, mode));

                byte[] inPlace = [.. message, .. new byte[cbc.Length - length]];
                cipher.EncryptCbc(inPlace.AsSpan(0, length), iv, inPlace, mode);
                Assert.Equal(unpadded, inPlace[..cipher.DecryptCbc(inPlace, iv, inPlace, mode)]);
            }
        }
    }

    [Theory]
    [MemberData(nameof(Variant.Standard), MemberType = typeof(Variant))]
    public void DotNetAndAesXReadEachOther(string name)
    {
        var variant = Variant.Parse(name);
        using BlockCipher cipher = variant.Create();
        using var aes = Aes.Create();
        aes.Key = variant.Key;
        byte[] iv = variant.Iv;
        foreach (PaddingMode mode in (PaddingMode[])[PaddingMode.Zeros, .. Removable])
        {
            for (int length = 0; length <= 49; length++)
            {
                byte[] message = TestData.Random(length, seed: length);
                byte[] theirs = aes.EncryptCbc(message, iv, mode), expected = aes.DecryptCbc(theirs, iv, mode);

                Assert.Equal(expected, cipher.DecryptCbc(theirs, iv, mode));
                Assert.Equal(expected, aes.DecryptCbc(cipher.EncryptCbc(message, iv, mode), iv, mode));
                Assert.Equal(expected, cipher.DecryptEcb(aes.EncryptEcb(message, mode), mode));
                Assert.Equal(expected, aes.DecryptEcb(cipher.EncryptEcb(message, mode), mode));
            }
        }
    }

    [Theory]
    [InlineData(16)]
    [InlineData(64)]
    public void ExactlyTheValidPaddingsAreAcceptedAndOthersWriteNothing(int blockSize)
    {
        using BlockCipher cipher = blockSize == 16 ? BlockCipher.CreateAes(new byte[16]) : BlockCipher.CreateAes512(new byte[16]);
        byte[] iv = new byte[blockSize];
        foreach (PaddingMode mode in Removable)
        {
            for (int claimed = 0; claimed < 256; claimed++)
            {
                // The last byte spoils nothing: it stands for the block as it is.
                for (int spoiled = 1; spoiled <= (claimed <= blockSize ? blockSize : 1); spoiled++)
                {
                    byte[] padded = [.. Enumerable.Repeat(mode == PaddingMode.PKCS7 ? (byte)claimed : (byte)0, 3 * blockSize)];
                    padded[^spoiled] ^= (byte)(1 << (spoiled % 8));
                    padded[^1] = (byte)claimed;
                    byte[] buffer = cipher.EncryptCbc(padded, iv, PaddingMode.None), before = [.. buffer];

                    if (claimed >= 1 && claimed <= blockSize && (spoiled == 1 || spoiled > claimed || mode == PaddingMode.ISO10126))
                    {
                        Assert.Equal(padded[..^claimed], cipher.DecryptCbc(buffer, iv, mode));
                    }
                    else
                    {
                        Assert.Throws<CryptographicException>(() => cipher.DecryptCbc(buffer, iv, buffer, mode));
                        Assert.Equal(before, buffer);
                    }
                }
            }
        }
    }

    [Fact]
    public void BadPaddingThrowsFromEveryOverload()
    {
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        byte[] iv = new byte[16], destination = new byte[16];
        foreach (byte[] ciphertext in (byte[][])[[], cipher.EncryptEcb(new byte[16], PaddingMode.None)])
        {
            Assert.Throws<CryptographicException>(() => cipher.DecryptEcb(ciphertext, PaddingMode.PKCS7));
            Assert.Throws<CryptographicException>(() => cipher.DecryptEcb(ciphertext, destination, PaddingMode.PKCS7));
            Assert.Throws<CryptographicException>(() => cipher.TryDecryptEcb(ciphertext, destination, PaddingMode.PKCS7, out _));
            Assert.Throws<CryptographicException>(() => cipher.DecryptCbc(ciphertext, iv));
            Assert.Throws<CryptographicException>(() => cipher.TryDecryptCbc(ciphertext, iv, destination, out _));
        }
    }

    [Fact]
    public void Iso10126FillsWithRandomBytes()
    {
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        Assert.NotEqual(cipher.EncryptEcb([], PaddingMode.ISO10126), cipher.EncryptEcb([], PaddingMode.ISO10126));
    }

    private static void AssertPadded(byte[] message, byte[] padded, int blockSize, PaddingMode mode)
    {
        int count = blockSize - (message.Length % blockSize);
        byte[] padding = mode switch
        {
            PaddingMode.Zeros => new byte[count % blockSize],
            PaddingMode.PKCS7 => [.. Enumerable.Repeat((byte)count, count)],
            PaddingMode.ANSIX923 => [.. new byte[count - 1], (byte)count],
            _ => [.. padded.AsSpan(message.Length, count - 1), (byte)count],
        };
        Assert.Equal([.. message, .. padding], padded);
    }
}
