using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.Vaes;

/// <summary>
/// A routine's only argument. Its addresses and lengths are public. What they point to is secret, and so are
/// <see cref="Staged"/> and <see cref="SavedRegisters"/>, which are cleared.
/// </summary>
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct RoutineCall
{
    /// <summary>
    /// The collector cannot stop a thread inside a routine, so one call takes no more than this: microseconds.
    /// </summary>
    public const int LongestCall = 64 * 1024;

    /// <summary>The room that XTS needs at <see cref="Table"/>: two batches of tweaks, at the greatest width.</summary>
    public const int XtsRoom = 2 * Batches.Width * 64;

    public const int FirstKeyAt = 0, LastKeyAt = 8, SourceAt = 16, DestinationAt = 24, LengthAt = 32, ChainAt = 40;
    public const int TableAt = 48, HashAt = 56, HashedAt = 64, SavedRegistersAt = 80;
    public const int FirstCounterAt = 240, LengthsAt = 256, StagedAt = 272, StagedMaskAt = 304;

    [FieldOffset(FirstKeyAt)]
    public byte* FirstKey;

    /// <summary>For AES, an even number of rounds further on, and at least ten.</summary>
    [FieldOffset(LastKeyAt)]
    public byte* LastKey;

    [FieldOffset(SourceAt)]
    public byte* Source;

    [FieldOffset(DestinationAt)]
    public byte* Destination;

    /// <summary>
    /// In bytes: any number for a whole GCM message and for CTR on zmm, whole batches for <see cref="Routine.Gcm"/> and
    /// AES-512, and otherwise whole blocks.
    /// </summary>
    [FieldOffset(LengthAt)]
    public nint Length;

    /// <summary>
    /// The counter, the IV or the group of tweaks. After whole batches, the routine leaves the next one there, except
    /// for a whole GCM message.
    /// </summary>
    [FieldOffset(ChainAt)]
    public byte* Chain;

    /// <summary>GCM's powers of H, or room for XTS, which clears what it uses.</summary>
    [FieldOffset(TableAt)]
    public byte* Table;

    /// <summary>GHASH's state. The routines for a whole message leave its tag there.</summary>
    [FieldOffset(HashAt)]
    public byte* Hash;

    /// <summary>What GHASH reads: the source, or the destination a batch behind.</summary>
    [FieldOffset(HashedAt)]
    public byte* Hashed;

    /// <summary>
    /// xmm6 to xmm15 are callee-saved on Windows. They are saved here, because code without unwind data must not move the
    /// stack pointer.
    /// </summary>
    [FieldOffset(SavedRegistersAt)]
    public fixed byte SavedRegisters[10 * 16];

    /// <summary>For a whole GCM message, whose <see cref="Chain"/> points here.</summary>
    [FieldOffset(FirstCounterAt)]
    public Vector128<byte> FirstCounter;

    /// <summary>That message's last block for GHASH, with its bytes reversed.</summary>
    [FieldOffset(LengthsAt)]
    public Vector128<ulong> Lengths;

    /// <summary>
    /// On ymm, the last vector of that message's tail, padded with zeros: the source, and then the output.
    /// </summary>
    [FieldOffset(StagedAt)]
    public Vector256<byte> Staged;

    /// <summary>Ones in the bytes of <see cref="Staged"/> that are data.</summary>
    [FieldOffset(StagedMaskAt)]
    public Vector256<byte> StagedMask;

    /// <summary>
    /// Sets the fields that every routine reads. The last round key is <paramref name="lastKeyAt"/> bytes after the
    /// first.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    public static void Describe(
        out RoutineCall call, byte* firstKey, int lastKeyAt, byte* chain, byte* source, byte* destination)
    {
        Unsafe.SkipInit(out call);
        call.FirstKey = firstKey;
        call.LastKey = firstKey + lastKeyAt;
        call.Chain = chain;
        call.Source = call.Hashed = source;
        call.Destination = destination;
    }

    /// <summary>
    /// Runs a routine, and leaves the call's addresses past the data. The JIT polls for a collection at each call.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    public static void Run(byte* code, Routine routine, RoutineCall* call, int length)
    {
        for (int left = length; left > 0; left -= LongestCall)
        {
            int part = Math.Min(left, LongestCall);
            RunOnce(code, routine, call, part);
            call->Source += part;
            call->Destination += part;
            call->Hashed += part;
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void RunOnce(byte* code, Routine routine, RoutineCall* call, int length)
    {
        Debug.Assert(length is >= 0 and <= LongestCall, "The collector is not kept waiting.");
        call->Length = length;
        byte* entry = code + ((int*)code)[(int)routine];
        ((delegate* unmanaged[SuppressGCTransition]<RoutineCall*, void>)entry)(call);
    }
}
