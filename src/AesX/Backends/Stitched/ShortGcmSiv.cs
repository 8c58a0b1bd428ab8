// GCM-SIV on a whole short message under its derived keys, in one call, in registers and with one reduction.
//
// The tag is the counter, so encryption must hash all of the plaintext first. Decryption hashes each block as it comes out.
//
// Registers: ShortCtr's 8, 3 for the hash's sum and 3 for its temporaries.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;

namespace AesX.Backends.Stitched;

internal static unsafe class ShortGcmSiv<TRounds, T, TOps>
    where TRounds : struct, IRoundInstructions
    where T : unmanaged
    where TOps : struct, ICarrylessOps<Vector128<ulong>>
{
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule schedule, byte* table, in AeadMessage message, byte* tag)
    {
        Vector128<byte>* keys = (Vector128<byte>*)schedule.RoundKeys, lastKey = keys + schedule.Rounds;
        int length = message.Length;
        PlaintextHash plaintext;
        plaintext.Hash = new(table);
        plaintext.Place = BlockSizes.CountPadded(length) + 1;
        plaintext.Hash.AddPadded(message.AssociatedData, blocksAfter: (int)plaintext.Place);
        plaintext.Hash.Add(GcmBlocks.SivLengths(message), place: 1);
        byte* source = message.Input, destination = message.Output;
        if (message.Encrypts)
        {
            plaintext.Hash.AddPadded(new(source, length), blocksAfter: 1);
        }
        else
        {
            var counter = new LittleEndianCtr32Flow(GcmBlocks.SivCounter(Vector128.Load(tag)));
            ShortCtr<TRounds, LittleEndianCtr32Flow, PlaintextHash>.Run(
                keys, lastKey, counter, ref plaintext, source, destination, length);
        }

        Rounds<TRounds>.Run(GcmBlocks.SivTagInput(plaintext.Hash.Reduce(), message.Nonce), keys, lastKey).Store(tag);
        if (message.Encrypts)
        {
            NoObserver nobody = default;
            var counter = new LittleEndianCtr32Flow(GcmBlocks.SivCounter(Vector128.Load(tag)));
            ShortCtr<TRounds, LittleEndianCtr32Flow, NoObserver>.Run(
                keys, lastKey, counter, ref nobody, source, destination, length);
        }
    }

    private struct PlaintextHash : IBlockObserver
    {
        public ShortHash<T, TOps, PolyvalOrder> Hash;
        public nint Place;

        [MethodImpl(Jit.Inline)]
        public void See(Vector128<byte> output) => Hash.Add(output, Place--);
    }
}
