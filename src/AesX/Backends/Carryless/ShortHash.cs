using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends.X86;

namespace AesX.Backends.Carryless;

/// <summary>
/// GHASH or POLYVAL over a few blocks, in registers. A block is multiplied by H to the power of its place, counted from the
/// end of the message, where the last block is 1. So blocks may come in any order, and one reduction serves them all.
/// </summary>
/// <typeparam name="T">The vector of the <see cref="CarrylessGhash{T, TWide, TNarrow}"/> that made the table.</typeparam>
/// <typeparam name="TOps">The instructions for one block.</typeparam>
/// <typeparam name="TOrder">Which of the two hashes.</typeparam>
internal unsafe struct ShortHash<T, TOps, TOrder>(byte* table)
    where T : unmanaged
    where TOps : struct, ICarrylessOps<Vector128<ulong>>
    where TOrder : struct, IByteOrder
{
    private const int Block = BlockSizes.Aes;

    // Only one is used. A wider table means that x86's 256-bit multiply is there, which takes two blocks for the price
    // of one.
    private ProductSum<Vector128<ulong>, TOps> _singles;
    private ProductSum<Vector256<ulong>, Pclmul256> _pairs;

    [MethodImpl(Jit.Inline)]
    public void Add(Vector128<byte> block, nint place)
    {
        Vector128<ulong> value = Reorder(block.AsUInt64());
        if (sizeof(T) == Block)
        {
            _singles.Add(value, (Vector128<ulong>*)Power(place), (Vector128<ulong>*)Folded(place));
        }
        else
        {
            // Against zeros, it does not matter what the powers' second lane holds.
            Vector256<ulong> power = (*(Vector128<ulong>*)Power(place)).ToVector256Unsafe();
            _pairs.Add(value.ToVector256(), power, (*(Vector128<ulong>*)Folded(place)).ToVector256Unsafe());
        }
    }

    /// <summary>Adds the block at a place, and the one that follows it.</summary>
    [MethodImpl(Jit.Inline)]
    public void AddPair(Vector128<byte> first, Vector128<byte> second, nint place)
    {
        if (sizeof(T) == Block)
        {
            Add(first, place);
            Add(second, place - 1);
        }
        else
        {
            AddWide(Vector256.Create(first, second).AsUInt64(), place);
        }
    }

    /// <summary>The same for two blocks in memory.</summary>
    [MethodImpl(Jit.Inline)]
    public void AddPair(ref byte blocks, nint place)
    {
        if (sizeof(T) == Block)
        {
            AddPair(Vector128.LoadUnsafe(ref blocks), Vector128.LoadUnsafe(ref blocks, Block), place);
        }
        else
        {
            AddWide(Vector256.LoadUnsafe(ref blocks).AsUInt64(), place);
        }
    }

    /// <summary>Adds bytes, padded with zeros to whole blocks, that have this many blocks after them.</summary>
    [MethodImpl(Jit.Inline)]
    public void AddPadded(ReadOnlySpan<byte> data, int blocksAfter)
    {
        ref byte next = ref MemoryMarshal.GetReference(data);
        for (int left = data.Length; left > 0; left -= Block)
        {
            ref byte block = ref Unsafe.Add(ref next, (uint)(data.Length - left));
            Add(
                left >= Block ? Vector128.LoadUnsafe(ref block) : PartialBlock.Load(ref block, left),
                place: BlockSizes.CountPadded(left) + blocksAfter);
        }
    }

    /// <summary>The hash, once every block has been added.</summary>
    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Reduce() =>
        Reorder(sizeof(T) == Block ? _singles.Reduce() : Pclmul256.SumLanes(_pairs.Reduce())).AsByte();

    [MethodImpl(Jit.Inline)]
    private static Vector128<ulong> Reorder(Vector128<ulong> block) => TOrder.IsReversed ? TOps.Reverse(block) : block;

    [MethodImpl(Jit.Inline)]
    private void AddWide(Vector256<ulong> pair, nint place)
    {
        pair = TOrder.IsReversed ? Pclmul256.Reverse(pair) : pair;
        _pairs.Add(pair, (Vector256<ulong>*)Power(place), (Vector256<ulong>*)Folded(place));
    }

    [MethodImpl(Jit.Inline)]
    private readonly byte* Power(nint place)
    {
        Debug.Assert(place is > 0 and <= PowerTable<T>.FewestPowers, "Every table has that many powers.");
        return table + (PowerTable<T>.PowersSize - (place * Block));
    }

    [MethodImpl(Jit.Inline)]
    private readonly byte* Folded(nint place) => table + ((2 * PowerTable<T>.PowersSize) - (place * Block));
}
