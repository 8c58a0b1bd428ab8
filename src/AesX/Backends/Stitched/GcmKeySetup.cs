// XAES's key for one message, from its derivation to the powers of H. Every step waits for the one before, so what counts
// is that no value goes through memory on the way. H is the encryption of zero, which takes each round key as it appears.
//
// Registers: 2 for the last two round keys, 1 for H and 3 temporaries; then ProductSum's.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;

namespace AesX.Backends.Stitched;

internal static unsafe class DerivedGcmKey<TRounds, T, TWide, TNarrow>
    where TRounds : struct, IRoundInstructions
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
    where TNarrow : struct, ICarrylessOps<Vector128<ulong>>
{
    private const uint LastRoundConstant = 0x40;

    /// <inheritdoc cref="IStitchedKernel.TryDeriveGcmKey"/>
    [MethodImpl(Jit.Root)]
    public static void Derive(in KeySchedule master, Vector128<byte>* keys, byte* table, int blocks)
    {
        Vector128<byte>* masterKeys = (Vector128<byte>*)master.RoundKeys, lastMasterKey = masterKeys + master.Rounds;
        Vector128<byte> even = Rounds<TRounds>.Run(keys[0], masterKeys, lastMasterKey);
        Vector128<byte> odd = Rounds<TRounds>.Run(keys[1], masterKeys, lastMasterKey);
        Vector128<byte> hashKey = keys[0] = even;
        for (uint roundConstant = 1; ; roundConstant *= 2, keys += 2)
        {
            hashKey = Rounds<TRounds>.Whole(hashKey, keys[1] = odd);
            even = keys[2] = VectorKeyExpansion<TRounds>.NextRotated(even, odd, roundConstant);
            if (roundConstant == LastRoundConstant)
            {
                break;
            }

            hashKey = Rounds<TRounds>.Whole(hashKey, even);
            odd = VectorKeyExpansion<TRounds>.NextUnrotated(odd, even);
        }

        Powers<T, TWide, TNarrow>.Fill<GhashOrder>(Rounds<TRounds>.WholeLast(hashKey, even), table, blocks);
    }
}
