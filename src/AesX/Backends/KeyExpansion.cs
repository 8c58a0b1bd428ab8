using System.Numerics;
using System.Runtime.CompilerServices;

namespace AesX.Backends;

/// <summary>
/// The key schedule of FIPS 197, on words of one column: four bytes for AES and eight for AES-512.
/// Words are little-endian, so RotWord is a rotation to the right.
/// </summary>
internal static unsafe class KeyExpansion
{
    public static int GetRounds(int blockSize, int keySize) =>
        blockSize == BlockSizes.Aes ? (keySize / sizeof(uint)) + 6 : (keySize / sizeof(ulong)) + 2;

    public static void Expand<TKernel>(ReadOnlySpan<byte> key, in KeySchedule keys)
        where TKernel : struct, IBlockKernel
    {
        int size = (keys.Rounds + 1) * TKernel.BlockSize;
        key.CopyTo(new Span<byte>(keys.RoundKeys, size));
        if (TKernel.BlockSize == BlockSizes.Aes)
        {
            ExpandAes<TKernel>((uint*)keys.RoundKeys, key.Length / sizeof(uint), size / sizeof(uint));
        }
        else
        {
            ExpandAes512<TKernel>((ulong*)keys.RoundKeys, key.Length / sizeof(ulong), size / sizeof(ulong));
        }

        TKernel.Prepare(keys);
    }

    [MethodImpl(Jit.Root)]
    private static void ExpandAes<TKernel>(uint* words, int keyWords, int totalWords)
        where TKernel : struct, IBlockKernel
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

    [MethodImpl(Jit.Root)]
    private static void ExpandAes512<TKernel>(ulong* words, int keyWords, int totalWords)
        where TKernel : struct, IBlockKernel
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
