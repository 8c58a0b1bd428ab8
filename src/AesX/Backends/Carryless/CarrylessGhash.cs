// GHASH on a carry-less multiplier. A group of n blocks becomes (state + b1) H^n + b2 H^(n-1) + ... + bn H,
// so its products are independent and share one reduction. Block by block, each would wait for the last.
//
// Registers: 3 for the sum, 1 for the state and 3 temporaries. The powers are read from a PowerTable as they are needed.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.Carryless;

/// <typeparam name="T">The widest vector.</typeparam>
/// <typeparam name="TWide">The instructions for it.</typeparam>
/// <typeparam name="TNarrow">Those for one block, which serve short inputs and tails.</typeparam>
internal readonly unsafe struct CarrylessGhash<T, TWide, TNarrow> : IGhashKernel
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
    where TNarrow : struct, ICarrylessOps<Vector128<ulong>>
{
    // A partial vector of four blocks can reach past the last power. Those lanes are multiplied by zero.
    public static int TableSize
    {
        [MethodImpl(Jit.Inline)]
        get => (2 * PowersSize) + (sizeof(T) > 2 * BlockSizes.Aes ? Bytes.CacheLine : 0);
    }

    private static int PowersSize
    {
        [MethodImpl(Jit.Inline)]
        get => PowerTable<T>.PowersSize;
    }

    [MethodImpl(Jit.Root)]
    public static void Prepare<TOrder>(byte* hashKey, byte* table, int blocks)
        where TOrder : struct, IByteOrder => Powers<T, TWide, TNarrow>.Fill<TOrder>(Vector128.Load(hashKey), table, blocks);

    [MethodImpl(Jit.Inline)]
    public static void Clear(byte* table, int blocks)
    {
        int filled = Bytes.RoundUp(Math.Min(blocks, PowersSize / BlockSizes.Aes) * BlockSizes.Aes);
        if (filled >= PowersSize)
        {
            Bytes.ClearLines(table, TableSize);
        }
        else
        {
            Bytes.ClearLines(table + PowersSize - filled, filled);
            Bytes.ClearLines(table + (2 * PowersSize) - filled, filled);
        }
    }

    [MethodImpl(Jit.Root)]
    public static void Update<TOrder>(byte* table, byte* state, byte* data, int blocks)
        where TOrder : struct, IByteOrder
    {
        Vector128<ulong> hash = Load<Vector128<ulong>, TNarrow, TOrder>(state);
        int tail = blocks % Batches.Width * BlockSizes.Aes;
        int left = (blocks * BlockSizes.Aes) - tail;
        for (; left >= PowerTable<T>.GroupSize; left -= PowerTable<T>.GroupSize, data += PowerTable<T>.GroupSize)
        {
            hash = HashWholeGroup<TOrder>(table + PowersSize - PowerTable<T>.GroupSize, hash, data);
        }

        if (left > 0)
        {
            hash = HashGroup<T, TWide, TOrder>(table, hash, data, left);
            data += left;
        }

        if (tail > 0)
        {
            hash = HashGroup<Vector128<ulong>, TNarrow, TOrder>(table, hash, data, tail);
        }

        StoreState<TOrder>(hash, state);
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryFinish<TOrder>(byte* table, byte* state, byte* data, int length, byte* lastBlock)
        where TOrder : struct, IByteOrder
    {
        Finish<TOrder>(table, state, data, length, lastBlock);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static void StoreState<TOrder>(Vector128<ulong> hash, byte* state)
        where TOrder : struct, IByteOrder => (TOrder.IsReversed ? TNarrow.Reverse(hash) : hash).AsByte().Store(state);

    /// <summary>
    /// The last group takes the partial vector and the last block too, so they need no reduction of their own.
    /// </summary>
    [MethodImpl(Jit.Root)]
    private static void Finish<TOrder>(byte* table, byte* state, byte* data, int length, byte* lastBlock)
        where TOrder : struct, IByteOrder
    {
        Vector128<ulong> hash = Load<Vector128<ulong>, TNarrow, TOrder>(state);
        for (int group; length > PowersSize - BlockSizes.Aes; length -= group, data += group)
        {
            group = Math.Min(length & -sizeof(T), PowersSize);
            hash = HashGroup<T, TWide, TOrder>(table, hash, data, group);
        }

        ProductSum<T, TWide> sum = default;
        T carried = TWide.InFirstLane(hash);
        byte* lastPower = table + PowersSize - BlockSizes.Aes;
        byte* powers = lastPower - (BlockSizes.CountPadded(length) * BlockSizes.Aes);
        for (; length >= sizeof(T); length -= sizeof(T), data += sizeof(T), powers += sizeof(T), carried = default)
        {
            sum.Add(TWide.Xor(Load<T, TWide, TOrder>(data), carried), (T*)powers, (T*)(powers + PowersSize));
        }

        if (length > 0)
        {
            T partial = TWide.LoadPartial(data, length);
            partial = TOrder.IsReversed ? TWide.Reverse(partial) : partial;
            sum.Add(TWide.Xor(partial, carried), (T*)powers, (T*)(powers + PowersSize));
            carried = default;
        }

        sum.Add(
            TWide.Xor(TWide.InFirstLane(Load<Vector128<ulong>, TNarrow, TOrder>(lastBlock)), carried),
            TWide.InFirstLane(*(Vector128<ulong>*)lastPower),
            TWide.InFirstLane(*(Vector128<ulong>*)(lastPower + PowersSize)));
        StoreState<TOrder>(TWide.SumLanes(sum.Reduce()), state);
    }

    [MethodImpl(Jit.Inline)]
    private static TVector Load<TVector, TOps, TOrder>(byte* blocks)
        where TVector : unmanaged
        where TOps : struct, ICarrylessOps<TVector>
        where TOrder : struct, IByteOrder =>
        TOrder.IsReversed ? TOps.Reverse(Unsafe.ReadUnaligned<TVector>(blocks)) : Unsafe.ReadUnaligned<TVector>(blocks);

    /// <summary><see cref="HashGroup"/> on eight vectors, without the loop's own instructions.</summary>
    [MethodImpl(Jit.Inline)]
    private static Vector128<ulong> HashWholeGroup<TOrder>(byte* powers, Vector128<ulong> hash, byte* data)
        where TOrder : struct, IByteOrder
    {
        ProductSum<T, TWide> sum = default;
        AddVector<TOrder>(ref sum, powers, data, 1);
        AddVector<TOrder>(ref sum, powers, data, 2);
        AddVector<TOrder>(ref sum, powers, data, 3);
        AddVector<TOrder>(ref sum, powers, data, 4);
        AddVector<TOrder>(ref sum, powers, data, 5);
        AddVector<TOrder>(ref sum, powers, data, 6);
        AddVector<TOrder>(ref sum, powers, data, 7);
        sum.Add(TWide.Xor(Load<T, TWide, TOrder>(data), TWide.InFirstLane(hash)), (T*)powers, (T*)(powers + PowersSize));
        return TWide.SumLanes(sum.Reduce());
    }

    [MethodImpl(Jit.Inline)]
    private static void AddVector<TOrder>(ref ProductSum<T, TWide> sum, byte* powers, byte* data, int index)
        where TOrder : struct, IByteOrder =>
        sum.Add(Load<T, TWide, TOrder>(data + (index * sizeof(T))), (T*)powers + index, (T*)(powers + PowersSize) + index);

    [MethodImpl(Jit.Inline)]
    private static Vector128<ulong> HashGroup<TVector, TOps, TOrder>(
        byte* table, Vector128<ulong> hash, byte* data, int length)
        where TVector : unmanaged
        where TOps : struct, ICarrylessOps<TVector>
        where TOrder : struct, IByteOrder
    {
        byte* powers = table + PowersSize - length;
        ProductSum<TVector, TOps> sum = default;

        // The first vector goes last, because only it must wait for the group before.
        for (nint offset = sizeof(TVector); offset < length; offset += sizeof(TVector))
        {
            sum.Add(
                Load<TVector, TOps, TOrder>(data + offset),
                (TVector*)(powers + offset), (TVector*)(powers + PowersSize + offset));
        }

        TVector first = TOps.Xor(Load<TVector, TOps, TOrder>(data), TOps.InFirstLane(hash));
        sum.Add(first, (TVector*)powers, (TVector*)(powers + PowersSize));
        return TOps.SumLanes(sum.Reduce());
    }
}
