// An AES-512 state as four AES states, split by the parity of row and column: byte (m, n) of a quarter
// is row 2m + p, column 2n + q of the whole.
//
// ShiftRows. Even rows move by an even distance, which within a quarter is AES's ShiftRows. Odd rows
// do the same but change column parity, and those that land in odd columns move one place further.
//
// MixColumns. With e and o the even and odd rows of a column, and MC the AES matrix,
//     out_even[m] = MC(e)[-m] + sum(o)        out_odd[m] = MC(o)[-m - 1] + sum(e).
// So an AES round leaves the rows of each quarter "mirrored", and lacks only the column sums. MC keeps
// a column's sum, so those can be taken from its output. The inverse matrix mirrors before MC instead.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.Arm;
using System.Runtime.Intrinsics.X86;

namespace AesX.Backends.AesInstructions;

internal unsafe struct QuarteredState
{
    // Named for the parity of their rows, and numbered for that of their columns.
    private Vector128<byte> _even0, _odd0, _even1, _odd1;

    [MethodImpl(Jit.Inline)]
    public void Load(byte* block)
    {
        Vector128<byte> byParity = QuarterShuffles.ByParity;
        _even0 = Vector128.ShuffleNative(Vector128.Load(block), byParity);
        _odd0 = Vector128.ShuffleNative(Vector128.Load(block + 16), byParity);
        _even1 = Vector128.ShuffleNative(Vector128.Load(block + 32), byParity);
        _odd1 = Vector128.ShuffleNative(Vector128.Load(block + 48), byParity);
        TransposeWords();
    }

    /// <summary>Leaves this state meaningless.</summary>
    [MethodImpl(Jit.Inline)]
    public void Store(byte* block)
    {
        TransposeWords();
        Interleave(_even0).Store(block);
        Interleave(_odd0).Store(block + 16);
        Interleave(_even1).Store(block + 32);
        Interleave(_odd1).Store(block + 48);
    }

    /// <summary><see cref="Store"/>, with <paramref name="data"/> added.</summary>
    [MethodImpl(Jit.Inline)]
    public void StoreSum(byte* data, byte* block)
    {
        TransposeWords();
        (Interleave(_even0) ^ Vector128.Load(data)).Store(block);
        (Interleave(_odd0) ^ Vector128.Load(data + 16)).Store(block + 16);
        (Interleave(_even1) ^ Vector128.Load(data + 32)).Store(block + 32);
        (Interleave(_odd1) ^ Vector128.Load(data + 48)).Store(block + 48);
    }

    /// <summary>Becomes a mirrored state with a big-endian number added to the last four bytes of its block.</summary>
    [MethodImpl(Jit.Inline)]
    public void LoadCounter(QuarteredState* mirrored, uint low)
    {
        Vector128<byte> bytes = Vector128.CreateScalar(low).AsByte();
        _even0 = KeyQuarter(mirrored, 0);
        _odd0 = KeyQuarter(mirrored, 1);
        _even1 = KeyQuarter(mirrored, 2) ^
            Vector128.ShuffleNative(bytes, Vector128.Create((byte)4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 1, 3, 4));
        _odd1 = KeyQuarter(mirrored, 3) ^
            Vector128.ShuffleNative(bytes, Vector128.Create((byte)4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0, 2, 4, 4));
    }

    /// <summary>Row m goes to -m in the even quarters and to -m - 1 in the odd. Its own inverse.</summary>
    [MethodImpl(Jit.Inline)]
    public void Mirror()
    {
        _even0 = MirrorEven(_even0);
        _even1 = MirrorEven(_even1);
        _odd0 = MirrorOdd(_odd0);
        _odd1 = MirrorOdd(_odd1);
    }

    /// <summary>Takes a mirrored state to where AES's ShiftRows completes that of AES-512.</summary>
    [MethodImpl(Jit.Inline)]
    public void AlignForEncryption()
    {
        _even0 = MirrorEven(_even0);
        _even1 = MirrorEven(_even1);
        Vector128<byte> odd0 = MirrorOdd(_odd1);
        _odd1 = Vector128.ShuffleNative(_odd0, QuarterShuffles.MirrorOddAndShift);
        _odd0 = odd0;
    }

    /// <summary>Takes a plain state to where AES's InvShiftRows completes that of AES-512, mirrored.</summary>
    [MethodImpl(Jit.Inline)]
    public void AlignForDecryption()
    {
        Vector128<byte> even = QuarterShuffles.InverseEven;
        _even0 = Vector128.ShuffleNative(_even0, even);
        _even1 = Vector128.ShuffleNative(_even1, even);
        Vector128<byte> odd0 = Vector128.ShuffleNative(_odd1, QuarterShuffles.InverseIntoOdd0);
        _odd1 = Vector128.ShuffleNative(_odd0, QuarterShuffles.InverseIntoOdd1);
        _odd0 = odd0;
    }

    /// <summary>Adds to each byte the sum of the rows of the other parity in its column. Its own inverse.</summary>
    [MethodImpl(Jit.Inline)]
    public void AddColumnSums()
    {
        AddColumnSums(ref _even0, ref _odd0);
        AddColumnSums(ref _even1, ref _odd1);
    }

    [MethodImpl(Jit.Inline)]
    public void AddKey(QuarteredState* key)
    {
        _even0 ^= KeyQuarter(key, 0);
        _odd0 ^= KeyQuarter(key, 1);
        _even1 ^= KeyQuarter(key, 2);
        _odd1 ^= KeyQuarter(key, 3);
    }

    [MethodImpl(Jit.Inline)]
    public void Round<TRounds>(QuarteredState* key)
        where TRounds : struct, IRoundInstructions
    {
        _even0 = Rounds<TRounds>.Whole(_even0, KeyQuarter(key, 0));
        _odd0 = Rounds<TRounds>.Whole(_odd0, KeyQuarter(key, 1));
        _even1 = Rounds<TRounds>.Whole(_even1, KeyQuarter(key, 2));
        _odd1 = Rounds<TRounds>.Whole(_odd1, KeyQuarter(key, 3));
    }

    [MethodImpl(Jit.Inline)]
    public void LastRound<TRounds>(QuarteredState* key)
        where TRounds : struct, IRoundInstructions
    {
        _even0 = Rounds<TRounds>.WholeLast(_even0, KeyQuarter(key, 0));
        _odd0 = Rounds<TRounds>.WholeLast(_odd0, KeyQuarter(key, 1));
        _even1 = Rounds<TRounds>.WholeLast(_even1, KeyQuarter(key, 2));
        _odd1 = Rounds<TRounds>.WholeLast(_odd1, KeyQuarter(key, 3));
    }

    [MethodImpl(Jit.Inline)]
    public void InverseMixQuarters<TRounds>()
        where TRounds : struct, IInverseRoundInstructions
    {
        _even0 = TRounds.InverseMixColumns(_even0);
        _odd0 = TRounds.InverseMixColumns(_odd0);
        _even1 = TRounds.InverseMixColumns(_even1);
        _odd1 = TRounds.InverseMixColumns(_odd1);
    }

    // The JIT would keep an ordinary load for the next block, and spill the state to make room for it.
    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> KeyQuarter(QuarteredState* key, int index) =>
        Bytes.LoadAligned((byte*)key + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> Interleave(Vector128<byte> columns) =>
        Vector128.ShuffleNative(columns, QuarterShuffles.Interleave);

    [MethodImpl(Jit.Inline)]
    private static void AddColumnSums(ref Vector128<byte> even, ref Vector128<byte> odd)
    {
        Vector128<byte> evenSums = SumColumns(even);
        even ^= SumColumns(odd);
        odd ^= evenSums;
    }

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> SumColumns(Vector128<byte> quarter)
    {
        Vector128<byte> pairs = quarter ^ Vector128.ShuffleNative(quarter, QuarterShuffles.RotateTwoRows);
        return pairs ^ Vector128.ShuffleNative(pairs, QuarterShuffles.RotateOneRow);
    }

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> MirrorEven(Vector128<byte> quarter) =>
        Vector128.ShuffleNative(quarter, QuarterShuffles.MirrorEven);

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> MirrorOdd(Vector128<byte> quarter) =>
        Vector128.ShuffleNative(quarter, QuarterShuffles.MirrorOdd);

    /// <summary>Transposes the four vectors as a 4 x 4 matrix of 32-bit words.</summary>
    [MethodImpl(Jit.Inline)]
    private void TransposeWords()
    {
        Vector128<byte> t0 = ZipLow(_even0, _even1);
        Vector128<byte> t1 = ZipHigh(_even0, _even1);
        Vector128<byte> t2 = ZipLow(_odd0, _odd1);
        Vector128<byte> t3 = ZipHigh(_odd0, _odd1);
        _even0 = ZipLow(t0, t2);
        _odd0 = ZipHigh(t0, t2);
        _even1 = ZipLow(t1, t3);
        _odd1 = ZipHigh(t1, t3);
    }

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> ZipLow(Vector128<byte> a, Vector128<byte> b) =>
        Sse2.IsSupported ? Sse2.UnpackLow(a.AsUInt32(), b.AsUInt32()).AsByte()
        : AdvSimd.Arm64.IsSupported ? AdvSimd.Arm64.ZipLow(a.AsUInt32(), b.AsUInt32()).AsByte()
        : Zip(a, b, Vector128.Create(0u, 0, 1, 1));

    [MethodImpl(Jit.Inline)]
    private static Vector128<byte> ZipHigh(Vector128<byte> a, Vector128<byte> b) =>
        Sse2.IsSupported ? Sse2.UnpackHigh(a.AsUInt32(), b.AsUInt32()).AsByte()
        : AdvSimd.Arm64.IsSupported ? AdvSimd.Arm64.ZipHigh(a.AsUInt32(), b.AsUInt32()).AsByte()
        : Zip(a, b, Vector128.Create(2u, 2, 3, 3));

    /// <summary>For WebAssembly, where .NET offers no such instruction.</summary>
    private static Vector128<byte> Zip(Vector128<byte> a, Vector128<byte> b, Vector128<uint> words) =>
        Vector128.ConditionalSelect(
            Vector128.Create(uint.MaxValue, 0, uint.MaxValue, 0),
            Vector128.Shuffle(a.AsUInt32(), words), Vector128.Shuffle(b.AsUInt32(), words)).AsByte();
}
