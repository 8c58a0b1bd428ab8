using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;
using AesX.Backends.Stitched;

namespace AesX.Dispatch;

/// <summary>Picks the <see cref="IStitchedKernel"/> that joins a cipher kernel to a carry-less GHASH of any width.</summary>
internal interface IStitcher
{
    static abstract GcmEngine Pair<TKernel, T, TWide, TNarrow>(ModeEngine cipher, string hashName)
        where TKernel : struct, IBlockKernel
        where T : unmanaged
        where TWide : struct, ICarrylessOps<T>
        where TNarrow : struct, ICarrylessOps<Vector128<ulong>>;
}

internal readonly struct NoStitcher : IStitcher
{
    static GcmEngine IStitcher.Pair<TKernel, T, TWide, TNarrow>(ModeEngine cipher, string hashName) =>
        new GcmEngine<TKernel, CarrylessGhash<T, TWide, TNarrow>, NotStitched>(cipher, hashName);
}

/// <summary>For a kernel that encrypts with the standard round keys, on these instructions.</summary>
internal readonly struct Stitcher<TRounds> : IStitcher
    where TRounds : struct, IRoundInstructions
{
    static GcmEngine IStitcher.Pair<TKernel, T, TWide, TNarrow>(ModeEngine cipher, string hashName) =>
        new GcmEngine<TKernel, CarrylessGhash<T, TWide, TNarrow>, StitchedGcm<TRounds, T, TWide, TNarrow>>(cipher, hashName);
}

/// <summary>The machine code reads only the GHASH table of its own width, which is that of these types.</summary>
internal readonly struct VaesStitcher<TVector, TOps> : IStitcher
    where TVector : unmanaged
    where TOps : struct, ICarrylessOps<TVector>
{
    static GcmEngine IStitcher.Pair<TKernel, T, TWide, TNarrow>(ModeEngine cipher, string hashName) =>
        typeof(T) == typeof(TVector)
            ? new GcmEngine<TKernel, CarrylessGhash<T, TWide, TNarrow>, VaesGcm<TVector, TOps>>(cipher, hashName)
            : new GcmEngine<TKernel, CarrylessGhash<T, TWide, TNarrow>, NotStitched>(cipher, hashName);
}
