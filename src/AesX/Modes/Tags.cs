using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>
/// Hands out or checks the first 1 to 16 bytes of a computed tag. What is not handed out is a secret, because the right
/// tag for a forgery would make it authentic. So every method clears it.
/// </summary>
internal static unsafe class Tags
{
    /// <summary>A received tag, padded with zeros.</summary>
    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Load(ReadOnlySpan<byte> tag) => tag.Length == AeadMessage.FullTagSize
        ? Vector128.LoadUnsafe(ref MemoryMarshal.GetReference(tag))
        : PartialBlock.Load(ref MemoryMarshal.GetReference(tag), tag.Length);

    [MethodImpl(Jit.Inline)]
    public static void WriteAndClear(Vector128<byte>* computed, Span<byte> tag)
    {
        Debug.Assert(tag.Length is > 0 and <= AeadMessage.FullTagSize, "The tag's length has been checked.");
        if (tag.Length == AeadMessage.FullTagSize)
        {
            computed->CopyTo(tag);
        }
        else
        {
            new ReadOnlySpan<byte>(computed, AeadMessage.FullTagSize)[..tag.Length].CopyTo(tag);
        }

        Bytes.ClearBlock(computed);
    }

    /// <summary><see cref="CheckAndClear"/>, which also clears a forgery's plaintext.</summary>
    [MethodImpl(Jit.Inline)]
    public static bool CheckOrClearOutput(Vector128<byte>* computed, ReadOnlySpan<byte> received, Span<byte> output)
    {
        bool isAuthentic = CheckAndClear(computed, received);
        Bytes.ClearSpills();
        if (!isAuthentic)
        {
            CryptographicOperations.ZeroMemory(output);
            VectorRegisters.Clear();
        }

        return isAuthentic;
    }

    /// <summary>Compares in constant time. FixedTimeEquals would take as long as a short message does.</summary>
    [MethodImpl(Jit.Inline)]
    public static bool CheckAndClear(Vector128<byte>* computed, ReadOnlySpan<byte> received)
    {
        Debug.Assert(received.Length is > 0 and <= AeadMessage.FullTagSize, "The tag's length has been checked.");
        ref byte start = ref MemoryMarshal.GetReference(received);
        return Verdict.Reveal(received.Length == AeadMessage.FullTagSize
            ? MatchWhole(computed, ref start)
            : MatchPart(computed, ref start, received.Length));
    }

    [MethodImpl(Jit.Root)]
    private static bool MatchWhole(Vector128<byte>* computed, ref byte received) =>
        ClearAndTest(computed, difference: *computed ^ Vector128.LoadUnsafe(ref received));

    [MethodImpl(Jit.Root)]
    private static bool MatchPart(Vector128<byte>* computed, ref byte received, int length) =>
        ClearAndTest(computed, difference: (*computed & PartialBlock.Mask(length)) ^ PartialBlock.Load(ref received, length));

    [MethodImpl(Jit.Inline)]
    private static bool ClearAndTest(Vector128<byte>* computed, Vector128<byte> difference)
    {
        Bytes.ClearBlock(computed);
        ulong any = difference.AsUInt64().ToScalar() | difference.AsUInt64().GetElement(1);
        return ((uint)any | (uint)(any >> 32)) == 0;
    }
}
