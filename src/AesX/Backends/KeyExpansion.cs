using System.Diagnostics;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace AesX.Backends;

/// <summary>
/// The key schedule of FIPS 197, on words of one column: four bytes for AES and Rijndael-256, and eight for AES-512.
/// Words are little-endian, so RotWord is a rotation to the right.
/// </summary>
internal static unsafe class KeyExpansion<TKernel>
    where TKernel : struct, IBlockKernel
{
    /// <summary>The bytes of a schedule, in whole cache lines.</summary>
    [MethodImpl(Jit.Inline)]
    public static int GetSize(int keySize, KeyUse use) =>
        GetRoundKeysSize(GetRounds(keySize)) + Bytes.RoundUp(TKernel.GetPreparedSize(GetRounds(keySize), use));

    /// <summary>Where <see cref="Expand"/> puts a schedule.</summary>
    [MethodImpl(Jit.Inline)]
    public static KeySchedule LayOut(int keySize, byte* memory) =>
        new(memory, memory + GetRoundKeysSize(GetRounds(keySize)), GetRounds(keySize));

    /// <summary>Writes a schedule into memory that starts on a cache line.</summary>
    [MethodImpl(Jit.Inline)]
    public static KeySchedule Expand(ReadOnlySpan<byte> key, KeyUse use, byte* memory)
    {
        Debug.Assert(key.Length is 16 or 24 or 32 or 64 or 128, "The key has been checked.");
        Debug.Assert(memory == Bytes.AlignUp(memory), "The memory starts on a cache line.");
        KeySchedule keys = LayOut(key.Length, memory);
        if (TKernel.TryExpand(key, memory))
        {
            TKernel.Prepare(keys, use);
        }
        else
        {
            ExpandByWords(key, memory, (keys.Rounds + 1) * TKernel.BlockSize);
            TKernel.Prepare(keys, use);
            Bytes.ClearFinishedFrames();
        }

        return keys;
    }

    [MethodImpl(Jit.Inline)]
    private static int GetRounds(int keySize) => KeySchedule.CountRounds(TKernel.BlockSize, keySize);

    [MethodImpl(Jit.Inline)]
    private static int GetRoundKeysSize(int rounds) => Bytes.RoundUp((rounds + 1) * TKernel.BlockSize);

    [MethodImpl(Jit.Root)]
    private static void ExpandByWords(ReadOnlySpan<byte> key, byte* roundKeys, int size)
    {
        key.CopyTo(new Span<byte>(roundKeys, size));
        if (TKernel.BlockSize != BlockSizes.Aes512)
        {
            ExpandAes((uint*)roundKeys, key.Length / sizeof(uint), size / sizeof(uint));
        }
        else
        {
            ExpandAes512((ulong*)roundKeys, key.Length / sizeof(ulong), size / sizeof(ulong));
        }
    }

    [MethodImpl(Jit.Inline)]
    private static void ExpandAes(uint* words, int keyWords, int totalWords)
    {
        uint roundConstant = 1;
        uint word = words[keyWords - 1];
        for (int i = keyWords, phase = 0; i < totalWords; i++, phase = phase + 1 == keyWords ? 0 : phase + 1)
        {
            if (phase == 0)
            {
                word = BitOperations.RotateRight(TKernel.SubWord(word), 8) ^ roundConstant;
                roundConstant = Double(roundConstant);
            }
            else if (phase == 4 && keyWords > 6)
            {
                word = TKernel.SubWord(word);
            }

            word ^= words[i - keyWords];
            words[i] = word;
        }
    }

    [MethodImpl(Jit.Inline)]
    private static void ExpandAes512(ulong* words, int keyWords, int totalWords)
    {
        uint roundConstant = 1;
        for (int i = keyWords; i < totalWords; i++)
        {
            ulong word = words[i - 1];
            if (i % keyWords == 0)
            {
                word = TKernel.SubWord((uint)word) | ((ulong)TKernel.SubWord((uint)(word >> 32)) << 32);
                word = BitOperations.RotateRight(word, 8) ^ roundConstant;
                roundConstant = Double(roundConstant);
            }

            words[i] = word ^ words[i - keyWords];
        }
    }

    [MethodImpl(Jit.Inline)]
    private static uint Double(uint element) => (element << 1) ^ ((element >> 7) * 0x11B);
}
