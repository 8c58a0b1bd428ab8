using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using AesX.Backends.Carryless;
using static AesX.Backends.X86.Reversal;

namespace AesX.Backends.X86;

/// <summary>The halves of the shuffle that reverses a block.</summary>
internal static class Reversal
{
    public const ulong Low = 0x08090A0B0C0D0E0F, High = 0x0001020304050607;
}

internal readonly unsafe struct Pclmul128 : ICarrylessOps<Vector128<ulong>>
{
    public static bool IsSupported => Pclmulqdq.IsSupported && Ssse3.IsSupported && !Evex.BreaksAesHere;

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> Repeat(ulong half) => Vector128.Create(half);

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> Broadcast(Vector128<ulong> lane) => lane;

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> InFirstLane(Vector128<ulong> lane) => lane;

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> LoadPartial(byte* source, int length) =>
        PartialBlock.Load(ref *source, length).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> SumLanes(Vector128<ulong> value) => value;

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> Xor(Vector128<ulong> a, Vector128<ulong> b) => a ^ b;

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> Reverse(Vector128<ulong> blocks) =>
        Ssse3.Shuffle(blocks.AsByte(), Vector128.Create(Low, High).AsByte()).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> SwapHalves(Vector128<ulong> value) =>
        Sse2.Shuffle(value.AsUInt32(), 0b01_00_11_10).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> MultiplyLowHalves(Vector128<ulong> a, Vector128<ulong> b) =>
        Pclmulqdq.CarrylessMultiply(a, b, 0x00);

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> MultiplyHighHalves(Vector128<ulong> a, Vector128<ulong> b) =>
        Pclmulqdq.CarrylessMultiply(a, b, 0x11);
}

internal readonly unsafe struct Pclmul256 : ICarrylessOps<Vector256<ulong>>
{
    // IlcInstructionSet=native can have AVX-512's 32 registers without its multiply. Native AOT 10.0 then drops the
    // top bit of this instruction's register numbers, and the tags come out wrong.
    public static bool IsSupported =>
        Pclmulqdq.V256.IsSupported && Avx2.IsSupported && (Pclmulqdq.V512.IsSupported || !Avx512F.IsSupported);

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> Repeat(ulong half) => Vector256.Create(half);

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> Broadcast(Vector128<ulong> lane) => Vector256.Create(lane, lane);

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> InFirstLane(Vector128<ulong> lane) => lane.ToVector256();

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> LoadPartial(byte* source, int length)
    {
        int whole = (length - 1) & BlockSizes.Aes;
        Vector128<ulong> last = Pclmul128.LoadPartial(source + whole, length - whole);
        return whole == 0 ? last.ToVector256() : Vector256.Create(Vector128.Load((ulong*)source), last);
    }

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> SumLanes(Vector256<ulong> value) => value.GetLower() ^ value.GetUpper();

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> Xor(Vector256<ulong> a, Vector256<ulong> b) => a ^ b;

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> Reverse(Vector256<ulong> blocks) =>
        Avx2.Shuffle(blocks.AsByte(), Vector256.Create(Low, High, Low, High).AsByte()).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> SwapHalves(Vector256<ulong> value) =>
        Avx2.Shuffle(value.AsUInt32(), 0b01_00_11_10).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> MultiplyLowHalves(Vector256<ulong> a, Vector256<ulong> b) =>
        Pclmulqdq.V256.CarrylessMultiply(a, b, 0x00);

    [MethodImpl(Jit.Inline)]
    public static Vector256<ulong> MultiplyHighHalves(Vector256<ulong> a, Vector256<ulong> b) =>
        Pclmulqdq.V256.CarrylessMultiply(a, b, 0x11);
}

internal readonly unsafe struct Pclmul512 : ICarrylessOps<Vector512<ulong>>
{
    public static bool IsSupported => Pclmulqdq.V512.IsSupported && Avx512BW.IsSupported && Vector512.IsHardwareAccelerated;

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> Repeat(ulong half) => Vector512.Create(half);

    // Vector512.Create would build it in two steps, and on the stack.
    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> Broadcast(Vector128<ulong> lane)
    {
        Vector512<ulong> first = lane.ToVector256Unsafe().ToVector512Unsafe();
        return Avx512F.Shuffle4x128(first, first, 0);
    }

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> InFirstLane(Vector128<ulong> lane) => lane.ToVector256().ToVector512();

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> LoadPartial(byte* source, int length)
    {
        Vector512<byte> wanted = Vector512.LessThan(Vector512<byte>.Indices, Vector512.Create((byte)length));
        return Avx512BW.MaskLoad(source, wanted, Vector512<byte>.Zero).AsUInt64();
    }

    [MethodImpl(Jit.Inline)]
    public static Vector128<ulong> SumLanes(Vector512<ulong> value) =>
        Pclmul256.SumLanes(value.GetLower() ^ value.GetUpper());

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> Xor(Vector512<ulong> a, Vector512<ulong> b) => a ^ b;

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> Reverse(Vector512<ulong> blocks) =>
        Avx512BW.Shuffle(blocks.AsByte(), Vector512.Create(Low, High, Low, High, Low, High, Low, High).AsByte()).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> SwapHalves(Vector512<ulong> value) =>
        Avx512F.Shuffle(value.AsUInt32(), 0b01_00_11_10).AsUInt64();

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> MultiplyLowHalves(Vector512<ulong> a, Vector512<ulong> b) =>
        Pclmulqdq.V512.CarrylessMultiply(a, b, 0x00);

    [MethodImpl(Jit.Inline)]
    public static Vector512<ulong> MultiplyHighHalves(Vector512<ulong> a, Vector512<ulong> b) =>
        Pclmulqdq.V512.CarrylessMultiply(a, b, 0x11);
}
