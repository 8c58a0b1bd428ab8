using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends;

/// <summary>
/// Moves the first 1 to 16 bytes of a block between a register and memory, and touches no byte past them. Two accesses
/// that may overlap cover any length. A copy through the stack would stall, and would leave the block there.
/// </summary>
internal static class PartialBlock
{
    /// <summary>The rest of the block is zero.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Load(ref byte source, int length)
    {
        Debug.Assert(length is > 0 and <= BlockSizes.Aes, "It is part of a block.");
        ulong low, high = 0;
        if (length > 8)
        {
            low = Unsafe.ReadUnaligned<ulong>(ref source);
            high = Unsafe.ReadUnaligned<ulong>(ref At(ref source, length - 8)) >> (8 * (16 - length));
        }
        else if (length >= 4)
        {
            ulong end = Unsafe.ReadUnaligned<uint>(ref At(ref source, length - 4));
            low = Unsafe.ReadUnaligned<uint>(ref source) | (end << (8 * (length - 4)));
        }
        else
        {
            int middle = length >> 1, last = length - 1;
            low = source | ((uint)At(ref source, middle) << (8 * middle)) | ((uint)At(ref source, last) << (8 * last));
        }

        return Vector128.Create(low, high).AsByte();
    }

    [MethodImpl(Jit.Inline)]
    public static void Store(Vector128<byte> block, ref byte destination, int length)
    {
        Debug.Assert(length is > 0 and <= BlockSizes.Aes, "It is part of a block.");
        ulong low = block.AsUInt64().ToScalar();
        if (length > 8)
        {
            // The second store fills in the bytes that this one shifts past.
            Unsafe.WriteUnaligned(ref At(ref destination, length - 8), block.AsUInt64().GetElement(1) << (8 * (16 - length)));
            Unsafe.WriteUnaligned(ref destination, low);
        }
        else if (length >= 4)
        {
            Unsafe.WriteUnaligned(ref At(ref destination, length - 4), (uint)(low >> (8 * (length - 4))));
            Unsafe.WriteUnaligned(ref destination, (uint)low);
        }
        else
        {
            int middle = length >> 1, last = length - 1;
            At(ref destination, last) = (byte)((uint)low >> (8 * last));
            At(ref destination, middle) = (byte)((uint)low >> (8 * middle));
            destination = (byte)low;
        }
    }

    /// <summary>Ones in the first bytes, and zeros in the rest.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Mask(int length) =>
        Vector128.GreaterThan(Vector128.Create((sbyte)length), Vector128<sbyte>.Indices).AsByte();

    [MethodImpl(Jit.Inline)]
    private static ref byte At(ref byte start, int offset) => ref Unsafe.Add(ref start, (uint)offset);
}
