// XTS multiplies its tweak by x for each block, modulo x^128 + x^7 + x^2 + x + 1, on little-endian numbers.
// One after another, each doubling would wait for the last. But tweak i + 8 is tweak i times x^8, which is a
// shift with one fold, so a group of eight comes from the group before in a few wide instructions.
//
// Registers: 3 temporaries. The group stays in memory, because the loop that uses it has none to spare.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace AesX.Backends;

/// <summary>Groups of eight tweaks, which start on a cache line.</summary>
internal static unsafe class XtsTweaks
{
    public const int Count = Batches.Width, Size = Count * Block;

    private const int Block = BlockSizes.Aes;

    // The shuffle that rotates a tweak by a byte.
    private const ulong First = 0x060504030201000F, Second = 0x0E0D0C0B0A090807;

    [MethodImpl(Jit.Root)]
    public static void Begin(byte* first, byte* group)
    {
        Bytes.Copy(first, group, Block);
        if (Vector128.IsHardwareAccelerated)
        {
            Vector128<byte> tweak = Vector128.Load(first);
            for (nint start = Block; start < Size; start += Block)
            {
                (tweak = Double(tweak)).Store(group + start);
            }

            return;
        }

        for (int index = 1; index < Count; index++)
        {
            Shift(first, group + (index * Block), index);
        }
    }

    /// <summary>The next group may replace this one.</summary>
    [MethodImpl(Jit.Inline)]
    public static void Advance(byte* group, byte* next)
    {
        if (Vector512.IsHardwareAccelerated && Avx512BW.IsSupported)
        {
            Advance512(group, next);
            Advance512(group + 64, next + 64);
        }
        else if (Avx2.IsSupported)
        {
            Advance256(group, next);
            Advance256(group + 32, next + 32);
            Advance256(group + 64, next + 64);
            Advance256(group + 96, next + 96);
        }
        else
        {
            for (nint start = 0; start < Size; start += Block)
            {
                Shift(group + start, next + start, Count);
            }
        }
    }

    /// <summary>Multiplies a tweak by x. The bit that leaves each half is spread into a mask for the other half.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Double(Vector128<byte> tweak)
    {
        Vector128<int> carries = Vector128.Shuffle(tweak.AsInt32(), Vector128.Create(3, 3, 1, 1)) >> 31;
        return ((tweak.AsUInt64() + tweak.AsUInt64()) ^ (carries.AsUInt64() & Vector128.Create(0x87UL, 1))).AsByte();
    }

    /// <summary>Multiplies one tweak by x to a power from 1 to 57.</summary>
    [MethodImpl(Jit.Inline)]
    public static void Shift(byte* tweak, byte* result, int bits)
    {
        if (Vector128.IsHardwareAccelerated)
        {
            Vector128<ulong> value = Vector128.Load((ulong*)tweak);
            Vector128<ulong> carries =
                Vector128.Shuffle((value >>> (64 - bits)).AsUInt32(), Vector128.Create(2u, 3, 0, 1)).AsUInt64();
            Vector128<ulong> top = carries & Vector128.Create(ulong.MaxValue, 0);
            ((value << bits) ^ carries ^ (top << 1) ^ (top << 2) ^ (top << 7)).Store((ulong*)result);
            return;
        }

        ulong low = ((ulong*)tweak)[0], high = ((ulong*)tweak)[1], overflow = high >> (64 - bits);
        ((ulong*)result)[0] = (low << bits) ^ overflow ^ (overflow << 1) ^ (overflow << 2) ^ (overflow << 7);
        ((ulong*)result)[1] = (high << bits) ^ (low >> (64 - bits));
    }

    // Rotating each tweak by a byte brings its overflow to the bottom, where it is the fold's own first term.
    [MethodImpl(Jit.Inline)]
    private static void Advance256(byte* tweaks, byte* next)
    {
        Vector256<ulong> rotated =
            Avx2.Shuffle(Vector256.Load(tweaks), Vector256.Create(First, Second, First, Second).AsByte()).AsUInt64();
        Vector256<ulong> top = rotated & Vector256.Create(0xFFUL, 0, 0xFF, 0);
        (rotated ^ (top << 1) ^ (top << 2) ^ (top << 7)).Store((ulong*)next);
    }

    [MethodImpl(Jit.Inline)]
    private static void Advance512(byte* tweaks, byte* next)
    {
        Vector512<byte> rotation = Vector512.Create(First, Second, First, Second, First, Second, First, Second).AsByte();
        Vector512<ulong> rotated = Avx512BW.Shuffle(Vector512.Load(tweaks), rotation).AsUInt64();
        Vector512<ulong> top = rotated & Vector512.Create(0xFFUL, 0, 0xFF, 0, 0xFF, 0, 0xFF, 0);
        (rotated ^ (top << 1) ^ (top << 2) ^ (top << 7)).Store((ulong*)next);
    }
}
