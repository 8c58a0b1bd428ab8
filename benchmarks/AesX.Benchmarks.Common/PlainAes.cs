namespace AesX.Benchmarks;

/// <summary>
/// Encryption one byte at a time, as the papers describe it, with the same code for 16- and 64-byte blocks.
/// It is a yardstick: it is slow, and its tables leak the key through the cache.
/// </summary>
public sealed class PlainAes
{
    private static readonly byte[] SboxTable = CreateSbox();

    // The state is a square of this side, filled by columns.
    private readonly int _side;
    private readonly byte[] _matrix;
    private readonly byte[] _roundKeys;

    public PlainAes(int blockSize, ReadOnlySpan<byte> key)
    {
        BlockSize = blockSize;
        _side = blockSize == 16 ? 4 : 8;
        Rounds = CountRounds(blockSize, key.Length);
        _matrix = [.. from row in Enumerable.Range(0, _side) from column in Enumerable.Range(0, _side) select Coefficient(row, column)];
        _roundKeys = new byte[(Rounds + 1) * blockSize];
        key.CopyTo(_roundKeys);
        ExpandKey(key.Length);
    }

    public static ReadOnlySpan<byte> Sbox => SboxTable;

    public int BlockSize { get; }

    public int Rounds { get; }

    public ReadOnlySpan<byte> RoundKeys => _roundKeys;

    public static int CountRounds(int blockSize, int keySize) => blockSize == 16 ? (keySize / 4) + 6 : (keySize / 8) + 2;

    /// <summary>Multiplies by x in AES's field.</summary>
    public static int Twice(int element) => (element << 1) ^ ((element >> 7) * 0x11B);

    public void EncryptEcb(ReadOnlySpan<byte> source, Span<byte> destination)
    {
        Span<byte> shifted = stackalloc byte[BlockSize];
        source.CopyTo(destination);
        for (int start = 0; start < source.Length; start += BlockSize)
        {
            Span<byte> state = destination.Slice(start, BlockSize);
            AddRoundKey(state, state, 0);
            for (int round = 1; round <= Rounds; round++)
            {
                SubBytes(state);
                ShiftRows(state, shifted);
                if (round < Rounds)
                {
                    MixColumns(shifted, state);
                }

                AddRoundKey(round < Rounds ? state : shifted, state, round);
            }
        }
    }

    // 3 generates the field, so the inverse of its nth power is its (255 - n)th.
    private static byte[] CreateSbox()
    {
        byte[] powers = new byte[256], sbox = new byte[256];
        powers[0] = 1;
        for (int n = 1; n < 256; n++)
        {
            powers[n] = (byte)(Twice(powers[n - 1]) ^ powers[n - 1]);
        }

        sbox[0] = 0x63;
        for (int n = 0; n < 255; n++)
        {
            int spread = powers[255 - n];
            spread ^= (spread << 1) ^ (spread << 2) ^ (spread << 3) ^ (spread << 4);
            sbox[powers[n]] = (byte)(spread ^ (spread >> 8) ^ 0x63);
        }

        return sbox;
    }

    private static void SubBytes(Span<byte> bytes)
    {
        foreach (ref byte value in bytes)
        {
            value = SboxTable[value];
        }
    }

    private byte Coefficient(int row, int column) => _side == 4
        ? ((column - row) & 3) switch { 0 => (byte)2, 1 => (byte)3, _ => (byte)1 }
        : ((column + row) & 7) switch { 0 => (byte)2, 2 => (byte)3, _ => (byte)1 };

    private void ShiftRows(ReadOnlySpan<byte> state, Span<byte> shifted)
    {
        for (int i = 0; i < shifted.Length; i++)
        {
            shifted[i] = state[(i + ((i & (_side - 1)) * _side)) & (BlockSize - 1)];
        }
    }

    private void MixColumns(ReadOnlySpan<byte> state, Span<byte> mixed)
    {
        for (int column = 0; column < BlockSize; column += _side)
        {
            for (int row = 0; row < _side; row++)
            {
                int sum = 0;
                for (int term = 0; term < _side; term++)
                {
                    int coefficient = _matrix[(row * _side) + term], value = state[column + term];
                    sum ^= ((coefficient & 1) * value) ^ ((coefficient >> 1) * Twice(value));
                }

                mixed[column + row] = (byte)sum;
            }
        }
    }

    private void AddRoundKey(ReadOnlySpan<byte> state, Span<byte> result, int round)
    {
        for (int i = 0; i < result.Length; i++)
        {
            result[i] = (byte)(state[i] ^ _roundKeys[(round * BlockSize) + i]);
        }
    }

    private void ExpandKey(int keySize)
    {
        for (int start = keySize, constant = 1; start < _roundKeys.Length; start += _side)
        {
            Span<byte> word = _roundKeys.AsSpan(start, _side);
            bool beginsKey = start % keySize == 0;
            for (int i = 0; i < _side; i++)
            {
                word[i] = _roundKeys[start - _side + ((i + (beginsKey ? 1 : 0)) % _side)];
            }

            if (beginsKey || (_side == 4 && keySize > 24 && start % keySize == 16))
            {
                SubBytes(word);
            }

            if (beginsKey)
            {
                word[0] ^= (byte)constant;
                constant = Twice(constant);
            }

            for (int i = 0; i < _side; i++)
            {
                word[i] ^= _roundKeys[start - keySize + i];
            }
        }
    }
}
