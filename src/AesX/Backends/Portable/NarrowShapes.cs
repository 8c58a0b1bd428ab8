using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;
using Transpose = AesX.Backends.Portable.BitTranspose<ulong, AesX.Backends.Portable.Word64>;

namespace AesX.Backends.Portable;

/// <summary>Four AES blocks: bit 16r + 4c + k of a plane is row r, column c of block k.</summary>
internal readonly unsafe struct NarrowAesShape : INarrowShape
{
    private const ulong OddRows = 0xFFFF0000FFFF0000;
    private const ulong LowerRows = 0xFFFFFFFF00000000;

    public static int BlockSize => BlockSizes.Aes;

    // Word 4h + k starts with columns h and h + 2 of block k, byte by byte in turn. Transposing bits within
    // bytes then leaves the position (r, c / 2, h, k), which is the layout.
    [MethodImpl(Jit.Root)]
    public static void Slice(byte* source, ulong* planes)
    {
        for (int block = 0; block < 4; block++, source += BlockSize)
        {
            ulong low = Unsafe.ReadUnaligned<ulong>(source), high = Unsafe.ReadUnaligned<ulong>(source + 8);
            Transpose.Exchange(ref low, ref high, 8, 0x00FF00FF00FF00FF);
            Transpose.Exchange(ref low, ref high, 16, 0x0000FFFF0000FFFF);
            Transpose.Exchange(ref low, ref high, 32, 0x00000000FFFFFFFF);
            planes[block] = low;
            planes[block + 4] = high;
        }

        Transpose.BitsWithinBytes((byte*)planes, (byte*)planes, 1);
    }

    [MethodImpl(Jit.Root)]
    public static void Unslice(ulong* planes, byte* destination)
    {
        Transpose.BitsWithinBytes((byte*)planes, (byte*)planes, 1);
        for (int block = 0; block < 4; block++, destination += BlockSize)
        {
            ulong low = planes[block], high = planes[block + 4];
            Transpose.Exchange(ref low, ref high, 32, 0x00000000FFFFFFFF);
            Transpose.Exchange(ref low, ref high, 16, 0x0000FFFF0000FFFF);
            Transpose.Exchange(ref low, ref high, 8, 0x00FF00FF00FF00FF);
            Unsafe.WriteUnaligned(destination, low);
            Unsafe.WriteUnaligned(destination + 8, high);
        }
    }

    [MethodImpl(Jit.Inline)]
    public static ulong ShiftRows(ulong plane) => RotateRows(RotateRows(plane, OddRows, 4), LowerRows, 8);

    [MethodImpl(Jit.Inline)]
    public static ulong InverseShiftRows(ulong plane) => RotateRows(RotateRows(plane, OddRows, 12), LowerRows, 8);

    [MethodImpl(Jit.Inline)]
    public static ulong Mirror(ulong plane) => plane;

    [MethodImpl(Jit.Inline)]
    public static ulong Mix(ulong plane, out ulong toDouble)
    {
        ulong nextRow = BitOperations.RotateRight(plane, 16);
        toDouble = plane ^ nextRow;
        return nextRow ^ BitOperations.RotateRight(toDouble, 32);
    }

    [MethodImpl(Jit.Inline)]
    private static ulong RotateRows(ulong plane, ulong rows, int bits) =>
        BitFields.RotateRight(plane, rows, 0x0001000100010001, 16, bits);
}

/// <summary>One AES-512 block: bit 8r + c of a plane is row r, column c.</summary>
internal readonly unsafe struct NarrowAes512Shape : INarrowShape
{
    private const ulong RowsWithOne = 0xFF00FF00FF00FF00;
    private const ulong RowsWithTwo = 0xFFFF0000FFFF0000;
    private const ulong RowsWithFour = 0xFFFFFFFF00000000;

    public static int BlockSize => BlockSizes.Aes512;

    public static void Slice(byte* source, ulong* planes) => Transpose.BitsWithinBytes(source, (byte*)planes, 1);

    public static void Unslice(ulong* planes, byte* destination) => Transpose.BitsWithinBytes((byte*)planes, destination, 1);

    [MethodImpl(Jit.Inline)]
    public static ulong ShiftRows(ulong plane) =>
        RotateRows(RotateRows(RotateRows(plane, RowsWithOne, 1), RowsWithTwo, 2), RowsWithFour, 4);

    [MethodImpl(Jit.Inline)]
    public static ulong InverseShiftRows(ulong plane) =>
        RotateRows(RotateRows(RotateRows(plane, RowsWithOne, 7), RowsWithTwo, 6), RowsWithFour, 4);

    /// <summary>Row i takes row -i.</summary>
    [MethodImpl(Jit.Inline)]
    public static ulong Mirror(ulong plane) => BitOperations.RotateLeft(BinaryPrimitives.ReverseEndianness(plane), 8);

    /// <summary>Row i becomes 2 (u[i] + u[i - 2]) + u[i] + the sum of all rows.</summary>
    [MethodImpl(Jit.Inline)]
    public static ulong Mix(ulong plane, out ulong toDouble)
    {
        toDouble = plane ^ BitOperations.RotateLeft(plane, 16);
        ulong sameParity = toDouble ^ BitOperations.RotateLeft(toDouble, 32);
        return plane ^ sameParity ^ BitOperations.RotateLeft(sameParity, 8);
    }

    [MethodImpl(Jit.Inline)]
    private static ulong RotateRows(ulong plane, ulong rows, int bits) =>
        BitFields.RotateRight(plane, rows, 0x0101010101010101, 8, bits);
}

file static class BitFields
{
    /// <summary>Rotates each selected field of a word. All but the word are constants, so the masks fold.</summary>
    [MethodImpl(Jit.Inline)]
    public static ulong RotateRight(ulong word, ulong selected, ulong lowestBits, int width, int bits)
    {
        ulong wrapping = selected & (lowestBits * ((1UL << bits) - 1));
        return (word & ~selected) | ((word & (selected & ~wrapping)) >> bits) | ((word & wrapping) << (width - bits));
    }
}
