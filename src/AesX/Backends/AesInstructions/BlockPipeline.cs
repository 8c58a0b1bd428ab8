// ECB, CTR and CBC decryption on the AES instructions.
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
    private const int Width = 8;

    [MethodImpl(Jit.Root)]
    public static void Run(Vector128<byte>* keys, int rounds, in TFlow start, byte* source, byte* destination, int blocks)
    {
        TFlow flow = start;
        Vector128<byte>* lastKey = keys + rounds;
        for (; blocks >= Width; blocks -= Width, source += Width * BlockSizes.Aes, destination += Width * BlockSizes.Aes)
        {
            Batch batch = default;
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
            for (nint round = 10; round < rounds; round += 2)
            {
                batch.Round(key[round - 1]);
                batch.Round(key[round]);
            }

            batch.End(ref flow, source, lastKey[-1], lastKey[0]);
            flow.Advance(source, Width);
            batch.Store(destination);
        }

        // The processor overlaps these few by itself.
        for (; blocks > 0; blocks--, source += BlockSizes.Aes, destination += BlockSizes.Aes)
        {
            Vector128<byte> state = Rounds<TRounds>.Middle(Rounds<TRounds>.Begin(flow.Input(source, 0), keys[0]), keys, rounds);
            state = Rounds<TRounds>.End(state, lastKey[-1], flow.LastKey(lastKey[0], source, 0));
            flow.Advance(source, 1);
            state.Store(destination);
        }
    }

    private struct Batch
    {
        private Vector128<byte> _b0, _b1, _b2, _b3, _b4, _b5, _b6, _b7;

        [MethodImpl(Jit.Inline)]
        public void Begin(ref TFlow flow, byte* source, Vector128<byte> key)
        {
            _b0 = Rounds<TRounds>.Begin(flow.Input(source, 0), key);
            _b1 = Rounds<TRounds>.Begin(flow.Input(source, 1), key);
            _b2 = Rounds<TRounds>.Begin(flow.Input(source, 2), key);
            _b3 = Rounds<TRounds>.Begin(flow.Input(source, 3), key);
            _b4 = Rounds<TRounds>.Begin(flow.Input(source, 4), key);
            _b5 = Rounds<TRounds>.Begin(flow.Input(source, 5), key);
            _b6 = Rounds<TRounds>.Begin(flow.Input(source, 6), key);
            _b7 = Rounds<TRounds>.Begin(flow.Input(source, 7), key);
        }

        [MethodImpl(Jit.Inline)]
        public void Round(Vector128<byte> key)
        {
            _b0 = TRounds.Round(_b0, key);
            _b1 = TRounds.Round(_b1, key);
            _b2 = TRounds.Round(_b2, key);
            _b3 = TRounds.Round(_b3, key);
            _b4 = TRounds.Round(_b4, key);
            _b5 = TRounds.Round(_b5, key);
            _b6 = TRounds.Round(_b6, key);
            _b7 = TRounds.Round(_b7, key);
        }

        [MethodImpl(Jit.Inline)]
        public void End(ref TFlow flow, byte* source, Vector128<byte> keyBeforeLast, Vector128<byte> key)
        {
            _b0 = Rounds<TRounds>.End(_b0, keyBeforeLast, flow.LastKey(key, source, 0));
            _b1 = Rounds<TRounds>.End(_b1, keyBeforeLast, flow.LastKey(key, source, 1));
            _b2 = Rounds<TRounds>.End(_b2, keyBeforeLast, flow.LastKey(key, source, 2));
            _b3 = Rounds<TRounds>.End(_b3, keyBeforeLast, flow.LastKey(key, source, 3));
            _b4 = Rounds<TRounds>.End(_b4, keyBeforeLast, flow.LastKey(key, source, 4));
            _b5 = Rounds<TRounds>.End(_b5, keyBeforeLast, flow.LastKey(key, source, 5));
            _b6 = Rounds<TRounds>.End(_b6, keyBeforeLast, flow.LastKey(key, source, 6));
            _b7 = Rounds<TRounds>.End(_b7, keyBeforeLast, flow.LastKey(key, source, 7));
        }

        [MethodImpl(Jit.Inline)]
        public readonly void Store(byte* destination)
        {
            _b0.Store(destination);
            _b1.Store(destination + 16);
            _b2.Store(destination + 32);
            _b3.Store(destination + 48);
            _b4.Store(destination + 64);
            _b5.Store(destination + 80);
            _b6.Store(destination + 96);
            _b7.Store(destination + 112);
        }
    }
}
