// A GCM key, from its first bytes to the powers of H. XAES does this for each message, and GCM for a key's first message.
// Every step waits for the one before, so what counts is that no value goes through memory on the way. H is the encryption
// of zero, which takes each round key as it appears.
//
// Registers: 2 for the last two round keys, 1 for H and 3 temporaries; then ProductSum's.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;

namespace AesX.Backends.Stitched;

internal static unsafe class GcmKeySetup<TRounds, T, TWide, TNarrow>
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
        ExpandFrom(keys[0] = even, odd, keys, table, blocks);
    }

    /// <inheritdoc cref="IStitchedKernel.SetUpGcm256"/>
    [MethodImpl(Jit.Root)]
    public static void Expand(Vector128<byte>* keys, byte* table, int blocks) =>
        ExpandFrom(keys[0], keys[1], keys, table, blocks);

    [MethodImpl(Jit.Inline)]
    private static void ExpandFrom(Vector128<byte> even, Vector128<byte> odd, Vector128<byte>* keys, byte* table, int blocks)
    {
        Vector128<byte> hashKey = even;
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
