// 64 bytes as eight 64-bit integers, one for each bit of a byte. Rows run from the low end of a plane to
// the high, so moving between rows is a rotation. It needs no vectors, and a short message wastes little.
//
// Registers: the S-box spills on any processor with 16 of them; the other steps take a plane at a time.

using System.Numerics;
using System.Runtime.CompilerServices;

namespace AesX.Backends.Portable;

/// <summary>Where one cipher's bytes lie in a 64-bit plane, and its linear steps on one plane.</summary>
internal unsafe interface INarrowShape
{
    static abstract int BlockSize { get; }

    static abstract void Slice(byte* source, ulong* planes);

    static abstract void Unslice(ulong* planes, byte* destination);

    static abstract ulong ShiftRows(ulong plane);

    static abstract ulong InverseShiftRows(ulong plane);

    /// <summary>The reordering of rows, its own inverse, after which MixColumns is a circulant matrix.</summary>
    static abstract ulong Mirror(ulong plane);

    /// <summary>The circulant as <c>2 * toDouble + result</c>.</summary>
    static abstract ulong Mix(ulong plane, out ulong toDouble);
}

internal readonly unsafe struct NarrowLayout<TShape> : ISlicedLayout
    where TShape : struct, INarrowShape
{
    private const int Size = 8 * sizeof(ulong);

    public static int BlockSize => TShape.BlockSize;

    public static int BatchSize => Size;

    public static int StateSize => 2 * Size;

    public static int KeySize => Size;

    [MethodImpl(Jit.Root)]
    public static void SliceKey(byte* roundKey, byte* key)
    {
        byte* repeated = stackalloc byte[Size];
        for (int offset = 0; offset < Size; offset += BlockSize)
        {
            Bytes.Copy(roundKey, repeated + offset, BlockSize);
        }

        Slice(repeated, key);
        Bytes.Clear(repeated, Size);
    }

    public static void Slice(byte* source, byte* state) => TShape.Slice(source, (ulong*)state);

    public static void Unslice(byte* state, byte* destination) => TShape.Unslice((ulong*)state, destination);

    [MethodImpl(Jit.Inline)]
    public static void AddKey(byte* state, byte* key)
    {
        for (nint bit = 0; bit < 8; bit++)
        {
            ((ulong*)state)[bit] ^= ((ulong*)key)[bit];
        }
    }

    public static void SubBytes(byte* state) => SboxCircuit.Apply<ulong, Word64>((ulong*)state, 1);

    public static void InverseSubBytes(byte* state) => InverseSboxCircuit.Apply<ulong, Word64>((ulong*)state, 1);

    [MethodImpl(Jit.Root)]
    public static void ShiftRows(byte* state)
    {
        for (ulong* plane = (ulong*)state, end = plane + 8; plane < end; plane++)
        {
            *plane = TShape.ShiftRows(*plane);
        }
    }

    [MethodImpl(Jit.Root)]
    public static void InverseShiftRows(byte* state)
    {
        for (ulong* plane = (ulong*)state, end = plane + 8; plane < end; plane++)
        {
            *plane = TShape.InverseShiftRows(*plane);
        }
    }

    [MethodImpl(Jit.Root)]
    public static void Diffuse(byte* state, byte* key)
    {
        var planes = (ulong*)state;
        ulong carry = 0;
        for (nint bit = 0; bit < 8; bit++)
        {
            planes[bit] = carry ^ ((ulong*)key)[bit] ^ TShape.Mix(TShape.Mirror(TShape.ShiftRows(planes[bit])), out carry);
        }

        Reduce(planes, carry);
    }

    [MethodImpl(Jit.Root)]
    public static void InverseDiffuse(byte* state, byte* key)
    {
        ulong* planes = (ulong*)state, opposite = planes + 8;
        for (nint bit = 0; bit < 8; bit++)
        {
            planes[bit] ^= ((ulong*)key)[bit];
            opposite[bit] = BitOperations.RotateRight(planes[bit], 32);
        }

        Planes<ulong, Word64>.AddFourfoldSum(planes, opposite);
        ulong carry = 0;
        for (nint bit = 0; bit < 8; bit++)
        {
            planes[bit] = TShape.InverseShiftRows(TShape.Mirror(carry ^ TShape.Mix(planes[bit], out carry)));
        }

        Reduce(planes, TShape.InverseShiftRows(TShape.Mirror(carry)));
    }

    /// <summary>Folds in the plane that doubling pushed out: x^8 = x^4 + x^3 + x + 1.</summary>
    [MethodImpl(Jit.Inline)]
    private static void Reduce(ulong* planes, ulong overflow)
    {
        planes[0] ^= overflow;
        planes[1] ^= overflow;
        planes[3] ^= overflow;
        planes[4] ^= overflow;
    }
}
