using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

/// <summary>The byte shuffles of <see cref="QuarteredState"/>. Byte 4n + m of a quarter is its row m, column n.</summary>
internal static class QuarterShuffles
{
    /// <summary>Sorts two 8-byte columns by the parity of their rows.</summary>
    public static Vector128<byte> ByParity
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15);
    }

    /// <summary>Undoes <see cref="ByParity"/>.</summary>
    public static Vector128<byte> Interleave
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    }

    /// <summary>Row m goes to -m.</summary>
    public static Vector128<byte> MirrorEven
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)0, 3, 2, 1, 4, 7, 6, 5, 8, 11, 10, 9, 12, 15, 14, 13);
    }

    /// <summary>Row m goes to -m - 1.</summary>
    public static Vector128<byte> MirrorOdd
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    }

    /// <summary><see cref="MirrorOdd"/>, with every column moved one place to the left.</summary>
    public static Vector128<byte> MirrorOddAndShift
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12, 3, 2, 1, 0);
    }

    /// <summary>Before a round of decryption, for both even quarters.</summary>
    public static Vector128<byte> InverseEven
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)0, 11, 2, 9, 4, 15, 6, 13, 8, 3, 10, 1, 12, 7, 14, 5);
    }

    /// <summary>The same, from the second odd quarter into the first.</summary>
    public static Vector128<byte> InverseIntoOdd0
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)3, 10, 1, 8, 7, 14, 5, 12, 11, 2, 9, 0, 15, 6, 13, 4);
    }

    /// <summary>The same, from the first odd quarter into the second.</summary>
    public static Vector128<byte> InverseIntoOdd1
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)7, 14, 5, 12, 11, 2, 9, 0, 15, 6, 13, 4, 3, 10, 1, 8);
    }

    /// <summary>Moves each column's bytes round by two rows.</summary>
    public static Vector128<byte> RotateTwoRows
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    }

    public static Vector128<byte> RotateOneRow
    {
        [MethodImpl(Jit.Inline)]
        get => Vector128.Create((byte)1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12);
    }
}
