using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>CBC over whole blocks. The IV must not overlap the blocks that are written.</summary>
internal static unsafe class Cbc<TKernel>
    where TKernel : struct, IBlockKernel
{
    [MethodImpl(Jit.Inline)]
    public static void Encrypt(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks)
    {
        if (!TKernel.TryEncryptCbc(keys, iv, source, destination, blocks))
        {
            EncryptBlockByBlock(keys, iv, source, destination, blocks);
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void Decrypt(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks)
    {
        if (!TKernel.TryDecryptCbc(keys, iv, source, destination, blocks))
        {
            DecryptThroughScratch(keys, iv, source, destination, blocks * TKernel.BlockSize);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void EncryptBlockByBlock(in KeySchedule keys, byte* previous, byte* source, byte* destination, int blocks)
    {
        for (; blocks > 0; blocks--, previous = destination, source += TKernel.BlockSize, destination += TKernel.BlockSize)
        {
            Bytes.Xor(source, previous, destination, TKernel.BlockSize);
            TKernel.Encrypt(keys, destination, destination, 1);
        }
    }

    // The scratch holds the previous ciphertext block and then a copy of this run, which decrypting in place destroys.
    [MethodImpl(Jit.Root)]
    private static void DecryptThroughScratch(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length)
    {
        byte* memory = stackalloc byte[Bytes.CacheLine + BlockSizes.Largest + Scratch.Size];
        byte* chain = Bytes.AlignUp(memory);
        Bytes.Copy(iv, chain, TKernel.BlockSize);
        while (length > 0)
        {
            int run = Math.Min(length, Scratch.Size);
            Bytes.Copy(source, chain + TKernel.BlockSize, run);
            TKernel.Decrypt(keys, source, destination, run / TKernel.BlockSize);
            Bytes.Xor(destination, chain, destination, run);
            Bytes.Copy(chain + run, chain, TKernel.BlockSize);
            source += run;
            destination += run;
            length -= run;
        }
    }
}
