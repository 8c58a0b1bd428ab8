// ECB, CTR, XTS, and CBC and CFB decryption, on the AES instructions.
//
// A round takes about four cycles and two can start in each, so one block at a time leaves seven
// eighths of the unit idle. Eight independent blocks fill it.
//
// Registers: 8 blocks, 1 round key, 1 for the flow and 2 temporaries, which fits x86's 16. Round keys
// are loaded as they are needed, because 11 to 39 of them would not.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

internal static unsafe class BlockPipeline<TRounds, TFlow>
    where TRounds : struct, IRoundInstructions
    where TFlow : struct, IBlockFlow
{
    private const int Width = Batches.Width;

    [MethodImpl(Jit.Inline)]
    public static void Run(Vector128<byte>* keys, int rounds, in TFlow start, byte* source, byte* destination, int blocks)
    {
        if (blocks < Width)
        {
            RunFew(keys, rounds, start, source, destination, blocks);
        }
        else
        {
            RunBlocks(keys, rounds, start, source, destination, blocks);
        }

        Bytes.ClearSpills();
    }

    [MethodImpl(Jit.Root)]
    private static void RunBlocks(
        Vector128<byte>* keys, int rounds, in TFlow start, byte* source, byte* destination, int blocks)
    {
        TFlow flow = start;
        Vector128<byte>* lastKey = keys + rounds;
        for (; blocks >= Width; blocks -= Width, source += Width * BlockSizes.Aes, destination += Width * BlockSizes.Aes)
        {
            BlockBatch<TRounds, TFlow> batch = default;
            batch.Begin(ref flow, source, keys[0]);
            Vector128<byte>* key = Rounds<TRounds>.MiddleKeys(keys);
            batch.Round(key[0]);
            batch.Round(key[1]);
            batch.Round(key[2]);
            batch.Round(key[3]);
            batch.Round(key[4]);
            batch.Round(key[5]);
            batch.Round(key[6]);
            batch.Round(key[7]);
            batch.Round(key[8]);
            batch.Finish(ref flow, source, destination, key, lastKey);
        }

        RunSingly(keys, lastKey, ref flow, source, destination, blocks);
    }

    // At this length the number of instructions is what counts, and four blocks share each load of a round key.
    [MethodImpl(Jit.Root)]
    private static void RunFew(Vector128<byte>* keys, int rounds, in TFlow start, byte* source, byte* destination, int blocks)
    {
        const int Half = HalfBatch<TRounds>.Width;
        TFlow flow = start;
        Vector128<byte>* lastKey = keys + rounds;
        if (blocks >= Half)
        {
            HalfBatch<TRounds> half;
            Vector128<byte> key = Rounds<TRounds>.InputKey(keys[0]);
            half.B0 = flow.Input(key, source, 0);
            half.B1 = flow.Input(key, source, 1);
            half.B2 = flow.Input(key, source, 2);
            half.B3 = flow.Input(key, source, 3);
            half.RunMiddleRounds(keys, lastKey);
            Vector128<byte> keyBeforeLast = Rounds<TRounds>.KeyBefore(lastKey);
            key = *lastKey;
            half.B0 = Rounds<TRounds>.End(half.B0, keyBeforeLast, flow.LastKey(key, source, 0));
            half.B1 = Rounds<TRounds>.End(half.B1, keyBeforeLast, flow.LastKey(key, source, 1));
            half.B2 = Rounds<TRounds>.End(half.B2, keyBeforeLast, flow.LastKey(key, source, 2));
            half.B3 = Rounds<TRounds>.End(half.B3, keyBeforeLast, flow.LastKey(key, source, 3));
            flow.Advance(source, Half);
            half.Store(destination);
            source += HalfBatch<TRounds>.Size;
            destination += HalfBatch<TRounds>.Size;
            blocks -= Half;
        }

        RunSingly(keys, lastKey, ref flow, source, destination, blocks);
    }

    // The processor overlaps these few by itself.
    [MethodImpl(Jit.Inline)]
    private static void RunSingly(
        Vector128<byte>* keys, Vector128<byte>* lastKey, ref TFlow flow, byte* source, byte* destination, int blocks)
    {
        for (; blocks > 0; blocks--, source += BlockSizes.Aes, destination += BlockSizes.Aes)
        {
            Vector128<byte> state =
                Rounds<TRounds>.Middle(flow.Input(Rounds<TRounds>.InputKey(keys[0]), source, 0), keys, lastKey);
            state = Rounds<TRounds>.End(state, Rounds<TRounds>.KeyBefore(lastKey), flow.LastKey(lastKey[0], source, 0));
            flow.Advance(source, 1);
            state.Store(destination);
        }
    }
}
