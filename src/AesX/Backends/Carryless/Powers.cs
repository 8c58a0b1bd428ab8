using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.Carryless;

/// <summary>Computes the powers of H for a <see cref="PowerTable{T}"/>.</summary>
/// <inheritdoc cref="CarrylessGhash{T, TWide, TNarrow}" path="/typeparam"/>
internal static unsafe class Powers<T, TWide, TNarrow>
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
    where TNarrow : struct, ICarrylessOps<Vector128<ulong>>
{
    private const int Block = BlockSizes.Aes;

    /// <summary>Up to here, a wide load would wait longer for the narrow stores before it than its width saves.</summary>
    private const int MostOneByOne = 6;

    /// <summary>Stores the powers up to this many, rounded up to a cache line at most.</summary>
    [MethodImpl(Jit.Inline)]
    public static void Fill<TOrder>(Vector128<byte> hashKey, byte* table, int blocks)
        where TOrder : struct, IByteOrder
    {
        byte* end = table + PowerTable<T>.PowersSize;
        Vector128<ulong> first =
            TOrder.IsReversed ? Polyval.TimesX(TNarrow.Reverse(hashKey.AsUInt64())) : hashKey.AsUInt64();
        Vector128<ulong> second = ProductSum<Vector128<ulong>, TNarrow>.Square(first);
        Store<Vector128<ulong>, TNarrow>(first, end - Block);
        Store<Vector128<ulong>, TNarrow>(second, end - (2 * Block));
        if (blocks <= 2)
        {
            return;
        }

        Store<Vector128<ulong>, TNarrow>(ProductSum<Vector128<ulong>, TNarrow>.Square(second), end - (4 * Block));
        Store<Vector128<ulong>, TNarrow>(ProductSum<Vector128<ulong>, TNarrow>.Multiply(second, first), end - (3 * Block));
        if (blocks > 4)
        {
            FillPastFour(end, Math.Min(blocks, PowerTable<T>.PowersSize / Block));
        }
    }

    [MethodImpl(Jit.Root)]
    private static void FillPastFour(byte* end, int wanted)
    {
        if (wanted <= MostOneByOne)
        {
            Grow<Vector128<ulong>, TNarrow>(end, 4 * Block, wanted * Block);
        }
        else
        {
            Grow<T, TWide>(end, 4 * Block, wanted * Block);
        }
    }

    /// <summary>
    /// Grows the powers before <paramref name="end"/> from one length in bytes to another. All that are known are
    /// multiplied by the highest of them, which doubles their number in the time of one product.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    private static void Grow<TVector, TOps>(byte* end, nint known, nint wanted)
        where TVector : unmanaged
        where TOps : struct, ICarrylessOps<TVector>
    {
        for (; known < wanted; known *= 2)
        {
            TVector highest = TOps.Broadcast(*(Vector128<ulong>*)(end - known));
            for (nint added = 0; added < known && known + added < wanted; added += sizeof(TVector))
            {
                byte* power = end - added - sizeof(TVector);
                Store<TVector, TOps>(ProductSum<TVector, TOps>.Multiply(*(TVector*)power, highest), power - known);
            }
        }
    }

    [MethodImpl(Jit.Inline)]
    private static void Store<TVector, TOps>(TVector powers, byte* place)
        where TVector : unmanaged
        where TOps : struct, ICarrylessOps<TVector>
    {
        *(TVector*)place = powers;
        *(TVector*)(place + PowerTable<T>.PowersSize) = ProductSum<TVector, TOps>.Fold(powers);
    }
}
