using System.Buffers.Binary;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

internal static class Ccm
{
    public const int ShortestNonce = 7, LongestNonce = 13;

    /// <summary>The bytes that flags and the nonce leave in a block, for the message's length or a counter.</summary>
    public static int GetCountSize(int nonceSize) => BlockSizes.Aes - 1 - nonceSize;

    public static int GetLongestMessage(int nonceSize) =>
        GetCountSize(nonceSize) is var size and < sizeof(int) ? (1 << (8 * size)) - 1 : int.MaxValue;
}

/// <summary>
/// CCM, as NIST SP 800-38C defines it: a CBC-MAC of a header, the associated data and the plaintext, and CTR under the
/// same key. Counter 0 masks the tag.
/// </summary>
internal static unsafe class Ccm<TKernel>
    where TKernel : struct, IBlockKernel
{
    private const int Block = BlockSizes.Aes;

    /// <summary>From here on, the length of the associated data takes six bytes instead of two.</summary>
    private const int LongAssociatedData = 0xFF00;

    /// <summary>Writes the output and 16 bytes that start with the tag. Checking that is left to the caller.</summary>
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule keys, in AeadMessage message, int tagSize, byte* tag)
    {
        Debug.Assert(message.Length <= Ccm.GetLongestMessage(message.Nonce.Length), "The length has been checked.");
        Work work;
        Start(message, tagSize, &work);
        TKernel.Encrypt(keys, (byte*)&work.Chain, (byte*)&work.Chain, 2);
        AbsorbAssociatedData(keys, message.AssociatedData, &work.Chain);
        byte* source = message.Input, destination = message.Output;
        int whole = message.Length & -Block, tail = message.Length - whole;
        byte* counter = (byte*)&work.Counter;
        CbcMac<TKernel>.AbsorbWithCtr(
            keys, keys, new(message.Encrypts, (byte*)&work.Chain, counter, source, destination, whole));
        if (tail > 0)
        {
            TransformTail(keys, message.Encrypts, &work, source + whole, destination + whole, tail);
        }

        (work.Chain ^ work.Mask).Store(tag);
        Bytes.Clear(&work, sizeof(Work));
    }

    /// <summary>Sets the first counter, and the blocks whose encryptions are the first chain and the mask.</summary>
    [MethodImpl(Jit.Inline)]
    private static void Start(in AeadMessage message, int tagSize, Work* work)
    {
        // The nonce moves up by a byte, and the flags come before it.
        Vector128<ulong> nonce =
            PartialBlock.Load(ref MemoryMarshal.GetReference(message.Nonce), message.Nonce.Length).AsUInt64();
        ulong low = (nonce[0] << 8) | (uint)(Ccm.GetCountSize(message.Nonce.Length) - 1);
        ulong high = (nonce[1] << 8) | (nonce[0] >> 56);
        uint flags = (message.AssociatedData.IsEmpty ? 0u : 0x40) | ((uint)(tagSize - 2) / 2 << 3);
        ulong length = BinaryPrimitives.ReverseEndianness((ulong)message.Length);
        work->Chain = Vector128.Create(low | flags, high | length).AsByte();
        work->Mask = Vector128.Create(low, high).AsByte();
        work->Counter = Vector128.Create(low, high | (1UL << 56)).AsByte();
    }

    /// <summary>The data follows its own length, and so does not start on a block.</summary>
    [MethodImpl(Jit.Root)]
    private static void AbsorbAssociatedData(in KeySchedule keys, ReadOnlySpan<byte> data, Vector128<byte>* chain)
    {
        if (data.IsEmpty)
        {
            return;
        }

        Vector128<byte> block = default;
        var first = new Span<byte>(&block, Block);
        bool isLong = data.Length >= LongAssociatedData;
        BinaryPrimitives.WriteUInt16BigEndian(first, isLong ? (ushort)0xFFFE : (ushort)data.Length);
        BinaryPrimitives.WriteInt32BigEndian(first[2..], isLong ? data.Length : 0);
        Span<byte> room = first[(isLong ? 6 : 2)..];
        int taken = Math.Min(data.Length, room.Length);
        data[..taken].CopyTo(room);
        *chain ^= block;
        TKernel.Encrypt(keys, (byte*)chain, (byte*)chain, 1);
        fixed (byte* start = data)
        {
            CbcMac<TKernel>.AbsorbPadded(keys, chain, start + taken, data.Length - taken);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void TransformTail(
        in KeySchedule keys, bool encrypts, Work* work, byte* source, byte* destination, int length)
    {
        if (encrypts)
        {
            CbcMac<TKernel>.AbsorbPadded(keys, &work->Chain, source, length);
        }

        Ctr<TKernel>.Transform32(keys, (byte*)&work->Counter, source, destination, length);
        if (!encrypts)
        {
            CbcMac<TKernel>.AbsorbPadded(keys, &work->Chain, destination, length);
        }
    }

    // The first two are encrypted in one call.
    [StructLayout(LayoutKind.Sequential)]
    private struct Work
    {
        public Vector128<byte> Chain, Mask, Counter;
    }
}
