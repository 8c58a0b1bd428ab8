using AesX.Tests.Reference;

namespace AesX.Tests;

/// <summary>Keeps the warnings in docs/aes-512.md true.</summary>
public class Aes512WeaknessTests
{
    [Fact]
    public void MixColumnsHasABranchNumberOfAtMostFive()
    {
        var cipher = new ReferenceCipher(64, new byte[16]);

        // Equal bytes in two rows cancel in the column's sum, which is all that most output rows see.
        byte[] difference = new byte[64];
        difference[0] = difference[2] = 1;

        Assert.Equal(3, cipher.MixColumns(difference).Count(value => value != 0));
    }

    [Theory]
    [InlineData(0)]
    [InlineData(13)]
    [InlineData(63)]
    public void AllBytesSumToZeroAfterThreeRoundsOfTheFourRoundCipher(int activeByte)
    {
        byte[] key = TestData.Random(16, seed: activeByte), plaintext = TestData.Random(64, seed: 99);
        using var cipher = BlockCipher.CreateAes512(key);
        byte[] lastKey = new ReferenceCipher(64, key).RoundKeys[4];
        byte[] rightGuess = new byte[64], wrongGuess = new byte[64];
        for (int value = 0; value < 256; value++)
        {
            plaintext[activeByte] = (byte)value;
            byte[] ciphertext = cipher.EncryptEcb(plaintext, PaddingMode.None);

            // Undoing the last round is the Square attack's test of a key guess. Its ShiftRows only moves the sums.
            rightGuess = ReferenceCipher.Xor(rightGuess, ReferenceCipher.InverseSubBytes(ReferenceCipher.Xor(ciphertext, lastKey)));
            wrongGuess = ReferenceCipher.Xor(wrongGuess, ReferenceCipher.InverseSubBytes(ciphertext));
        }

        Assert.Equal(new byte[64], rightGuess);
        Assert.NotEqual(new byte[64], wrongGuess);
    }
}
