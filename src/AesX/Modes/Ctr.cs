using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>CTR whose counter is the whole block, big-endian, and wraps. The counter is not a secret.</summary>
internal static unsafe class Ctr<TKernel>
    where TKernel : struct, IBlockKernel
{
    private static int BlockSize => TKernel.BlockSize;

    /// <summary>Adds the key stream from byte <paramref name="offset"/> on to <paramref name="length"/> bytes.</summary>
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule keys, byte* initialCounter, ulong offset, byte* source, byte* destination, int length)
    {
        byte* counter = stackalloc byte[BlockSizes.Largest];
        Bytes.Copy(initialCounter, counter, BlockSize);
        ulong advance = offset / (uint)BlockSize;
        int skip = (int)(offset % (uint)BlockSize);
        while (length > 0)
        {
            Add(counter, advance);
            int run;
            if (skip > 0 || length < BlockSize)
            {
                run = Math.Min(length, BlockSize - skip);
                TransformPartialBlock(keys, counter, skip, source, destination, run);
                advance = 1;
                skip = 0;
            }
            else
            {
                // Kernels count in 32 bits, so a run ends where those carry.
                advance = Math.Min((uint)(length / BlockSize), (1UL << 32) - ReadLow32(counter));
                run = (int)advance * BlockSize;
                TransformBlocks(keys, counter, source, destination, run);
            }

            source += run;
            destination += run;
            length -= run;
        }
    }

    /// <summary>Whole blocks, in which only the last 32 bits count, and wrap. Nothing here branches on the counter.</summary>
    [MethodImpl(Jit.Inline)]
    public static void TransformBlocks(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        if (!TKernel.TryCtr32(keys, counter, source, destination, (int)((uint)length / BlockSize)))
        {
            TransformThroughScratch(keys, counter, source, destination, length);
        }
    }

    [MethodImpl(Jit.Inline)]
    private static void Add(byte* counter, ulong amount)
    {
        for (byte* word = counter + BlockSize - sizeof(ulong); amount != 0 && word >= counter; word -= sizeof(ulong))
        {
            var bytes = new Span<byte>(word, sizeof(ulong));
            ulong sum = BinaryPrimitives.ReadUInt64BigEndian(bytes) + amount;
            BinaryPrimitives.WriteUInt64BigEndian(bytes, sum);
            amount = sum < amount ? 1UL : 0UL;
        }
    }

    [MethodImpl(Jit.Inline)]
    private static Span<byte> Low32(byte* counter) => new(counter + BlockSize - sizeof(uint), sizeof(uint));

    [MethodImpl(Jit.Inline)]
    private static uint ReadLow32(byte* counter) => BinaryPrimitives.ReadUInt32BigEndian(Low32(counter));

    [MethodImpl(Jit.Root)]
    private static void TransformPartialBlock(in KeySchedule keys, byte* counter, int skip, byte* source, byte* destination, int length)
    {
        byte* keyStream = stackalloc byte[BlockSizes.Largest];
        TKernel.Encrypt(keys, counter, keyStream, 1);
        Bytes.Xor(source, keyStream + skip, destination, length);
        Bytes.Clear(keyStream, BlockSize);
    }

    [MethodImpl(Jit.Root)]
    private static void TransformThroughScratch(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        byte* memory = stackalloc byte[Bytes.CacheLine + Scratch.Size];
        byte* keyStream = Bytes.AlignUp(memory);
        int used = Math.Min(length, Scratch.Size);
        uint low = ReadLow32(counter);
        while (length > 0)
        {
            int run = Math.Min(length, Scratch.Size);
            for (byte* block = keyStream; block < keyStream + run; block += BlockSize)
            {
                Bytes.Copy(counter, block, BlockSize);
                BinaryPrimitives.WriteUInt32BigEndian(Low32(block), low++);
            }

            TKernel.Encrypt(keys, keyStream, keyStream, run / BlockSize);
            Bytes.Xor(source, keyStream, destination, run);
            source += run;
            destination += run;
            length -= run;
        }

        Bytes.Clear(keyStream, used);
    }
}
