using System.Runtime.Intrinsics;

namespace AesX.Backends.Carryless;

/// <summary>One width of a processor's carry-less multiply. Each 128-bit lane is a block, and stays apart.</summary>
internal unsafe interface ICarrylessOps<T>
    where T : unmanaged
{
    /// <summary>In both halves of every lane.</summary>
    static abstract T Repeat(ulong half);

    static abstract T Broadcast(Vector128<ulong> lane);

    /// <summary>The other lanes are zero.</summary>
    static abstract T InFirstLane(Vector128<ulong> lane);

    /// <summary>From one byte to a vector's length. The rest is zero, and no byte past them is read.</summary>
    static abstract T LoadPartial(byte* source, int length);

    static abstract Vector128<ulong> SumLanes(T value);

    static abstract T Xor(T a, T b);

    /// <summary>Reverses each block's bytes.</summary>
    static abstract T Reverse(T blocks);

    static abstract T SwapHalves(T value);

    static abstract T MultiplyLowHalves(T a, T b);

    static abstract T MultiplyHighHalves(T a, T b);
}
