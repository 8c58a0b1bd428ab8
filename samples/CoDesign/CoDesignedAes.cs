namespace CoDesign;

/// <summary>The AES cipher (FIPS 197, sections 5.1 and 5.2) with every substitution left to the unit.</summary>
internal sealed class CoDesignedAes(SimulatedUnit unit)
{
    private const int WordSize = 4;
    private const int BlockSize = 16;

    public byte[] Encrypt(byte[] key, byte[] plaintext)
    {
        byte[][] roundKeys = ExpandKey(key);
        byte[] state = Xor(plaintext, roundKeys[0]);
        foreach (byte[] roundKey in roundKeys[1..^1])
        {
            state = Xor(MixColumns(ShiftRows(unit.SubBytes(state))), roundKey);
        }

        return Xor(ShiftRows(unit.SubBytes(state)), roundKeys[^1]);
    }

    private byte[][] ExpandKey(byte[] key)
    {
        List<byte[]> words = [.. key.Chunk(WordSize)];
        int keyWords = words.Count;
        int rounds = keyWords + 6;
        byte roundConstant = 1;
        for (int i = keyWords; i < (rounds + 1) * BlockSize / WordSize; i++)
        {
            byte[] word = words[i - 1];
            if (i % keyWords == 0)
            {
                word = unit.SubWord([.. word[1..], word[0]]);
                word[0] ^= roundConstant;
                roundConstant = GaloisField.Multiply(roundConstant, 2);
            }
            else if (keyWords > 6 && i % keyWords == 4)
            {
                word = unit.SubWord(word);
            }

            words.Add(Xor(words[i - keyWords], word));
        }

        return [.. words.SelectMany(word => word).Chunk(BlockSize)];
    }

    private static byte[] ShiftRows(byte[] state) => BuildState((row, column) => At(state, row, column + row));

    private static byte[] MixColumns(byte[] state) => BuildState((row, column) => (byte)(
        GaloisField.Multiply(At(state, row, column), 2)
        ^ GaloisField.Multiply(At(state, row + 1, column), 3)
        ^ At(state, row + 2, column)
        ^ At(state, row + 3, column)));

    private static byte[] BuildState(Func<int, int, byte> byteAt) =>
        [.. Enumerable.Range(0, BlockSize).Select(i => byteAt(i % WordSize, i / WordSize))];

    // The state is stored by columns; rows and columns wrap around.
    private static byte At(byte[] state, int row, int column) => state[((column * WordSize) + (row % WordSize)) % BlockSize];

    private static byte[] Xor(byte[] left, byte[] right) => [.. left.Zip(right, (a, b) => (byte)(a ^ b))];
}
