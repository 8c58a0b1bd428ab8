using System.Buffers.Binary;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends;

/// <summary>The special blocks of GCM and GCM-SIV, for the modes and for kernels that take a whole message.</summary>
internal static class GcmBlocks
{
    public const int NonceSize = 12;

    private const ulong TopBit = 1UL << 63;

    /// <summary>A 12-byte nonce, and then 1 as a big-endian counter.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> FirstCounter(ReadOnlySpan<byte> nonce) => PadNonce(nonce, padding: 1UL << 56).AsByte();

    /// <summary>Two lengths in bits, big-endian.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Lengths(ulong first, ulong second) => Vector128.Create(
        BinaryPrimitives.ReverseEndianness(8 * first), BinaryPrimitives.ReverseEndianness(8 * second)).AsByte();

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> SivLengths(in AeadMessage message) =>
        Vector128.Create(8UL * (uint)message.AssociatedData.Length, 8UL * (uint)message.Length).AsByte();

    /// <summary>The block whose encryption is the tag.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> SivTagInput(Vector128<byte> hash, ReadOnlySpan<byte> nonce) =>
        ((hash.AsUInt64() ^ PadNonce(nonce, padding: 0)) & Vector128.Create(ulong.MaxValue, ~TopBit)).AsByte();

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> SivCounter(Vector128<byte> tag) => (tag.AsUInt64() | Vector128.Create(0, TopBit)).AsByte();

    /// <summary>
    /// A little-endian 32-bit number, and then a 12-byte nonce. GCM-SIV and XAES derive keys from such blocks.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Derivation(uint label, ReadOnlySpan<byte> nonce)
    {
        Debug.Assert(nonce.Length >= NonceSize, "The nonce has been checked.");
        ref byte start = ref MemoryMarshal.GetReference(nonce);
        ulong low = label | ((ulong)Unsafe.ReadUnaligned<uint>(ref start) << 32);
        return Vector128.Create(low, Unsafe.ReadUnaligned<ulong>(ref Unsafe.Add(ref start, 4))).AsByte();
    }

    [MethodImpl(Jit.Inline)]
    private static Vector128<ulong> PadNonce(ReadOnlySpan<byte> nonce, ulong padding)
    {
        Debug.Assert(nonce.Length == NonceSize, "The nonce has been checked.");
        ref byte start = ref MemoryMarshal.GetReference(nonce);
        return Vector128.Create(
            Unsafe.ReadUnaligned<ulong>(ref start), Unsafe.ReadUnaligned<uint>(ref Unsafe.Add(ref start, 8)) | padding);
    }
}
