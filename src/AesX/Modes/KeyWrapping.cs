using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>
/// The check value of a wrapped key: eight known bytes that are encrypted with it, here as a little-endian number.
/// </summary>
internal static unsafe class KeyWrapping
{
    /// <summary>Key wrap works on halves of a block.</summary>
    public const int Half = BlockSizes.Aes / 2;

    private const ulong PlainCheck = 0xA6A6_A6A6_A6A6_A6A6;
    private const uint PaddedMark = 0xA659_59A6;

    /// <summary>RFC 3394's is a constant. RFC 5649's is a shorter one, and then the key's length, big-endian.</summary>
    public static ulong GetCheck(bool isPadded, int length) =>
        isPadded ? PaddedMark | ((ulong)BinaryPrimitives.ReverseEndianness((uint)length) << 32) : PlainCheck;

    /// <summary>
    /// The length of an unwrapped key, or 0 if it is not authentic. Nothing branches on a secret, so the time taken does not
    /// tell whether the mark, the length or the padding was wrong.
    /// </summary>
    [MethodImpl(Jit.Root)]
    public static int Measure(bool isPadded, ulong* check, byte* halves, int length)
    {
        if (!isPadded)
        {
            return length & ~IsNotZero(*check ^ PlainCheck);
        }

        // Masks, because a 32-bit process would divide in a helper that branches.
        ulong claimedPadding = (ulong)(length - (long)BinaryPrimitives.ReverseEndianness((uint)(*check >> 32)));
        ulong wrong = ((uint)*check ^ PaddedMark) | (claimedPadding & ~(Half - 1UL));
        int padding = (int)claimedPadding & (Half - 1);
        for (int fromEnd = 0; fromEnd < Half - 1; fromEnd++)
        {
            int isPadding = (fromEnd - padding) >> 31;
            wrong |= (uint)(halves[length - 1 - fromEnd] & isPadding);
        }

        return (length - padding) & ~IsNotZero(wrong);
    }

    /// <summary>All ones or all zeros.</summary>
    [MethodImpl(Jit.Inline)]
    private static int IsNotZero(ulong value) => (int)((long)(value | (0 - value)) >> 63);
}

/// <summary>
/// Key wrap, as NIST SP 800-38F defines it. It passes six times over the halves, and encrypts each together with the check
/// value, to which it then adds the number of the step. A single half, which only the padded kind allows, takes one step.
/// </summary>
internal static unsafe class KeyWrapping<TKernel>
    where TKernel : struct, IBlockKernel
{
    private const int Half = KeyWrapping.Half, Passes = 6;

    /// <summary>Works in place, on the check value and on <paramref name="length"/> bytes of halves.</summary>
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule keys, bool wraps, ulong* check, byte* halves, int length)
    {
        int count = length / Half;
        long steps = count == 1 ? 1 : (long)Passes * count;
        Vector128<ulong> block;
        for (long done = 0, index = wraps ? 0 : count - 1; done < steps; done++)
        {
            ulong step = count == 1 ? 0 : BinaryPrimitives.ReverseEndianness((ulong)(wraps ? done + 1 : steps - done));
            byte* half = halves + (index * Half);
            block = Vector128.Create(*check ^ (wraps ? 0 : step), Unsafe.ReadUnaligned<ulong>(half));
            if (wraps)
            {
                TKernel.Encrypt(keys, (byte*)&block, (byte*)&block, 1);
                index = index == count - 1 ? 0 : index + 1;
            }
            else
            {
                TKernel.Decrypt(keys, (byte*)&block, (byte*)&block, 1);
                index = index == 0 ? count - 1 : index - 1;
            }

            *check = block[0] ^ (wraps ? step : 0);
            Unsafe.WriteUnaligned(half, block[1]);
        }

        Bytes.ClearBlock((Vector128<byte>*)&block);
    }
}
