// AES-512 in ECB, by the steps of QuarteredState, which has the maths. Each of those stays within a 128-bit lane, so a
// vector holds the same quarter of two blocks. A batch is two such pairs, because a round is a long chain.
//
// Registers: 8 quarters, 1 round key, 4 temporaries and 2 shuffles for the column sums. The other shuffles are in memory.

using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Backends.AesInstructions;
using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal sealed class Aes512Writer : RoutineWriter
{
    public const int VectorSize = 32;

    private const int Quarters = 4, PairSize = 2 * BlockSizes.Aes512;

    // A quarter's number within its block.
    private const int Even0 = 0, Odd0 = 1, Even1 = 2, Odd1 = 3;

    private readonly AssemblerMemoryOperand _byParity, _interleave, _mirrorEven, _mirrorOdd, _twoRows, _oneRow;
    private readonly AssemblerMemoryOperand _alignEven, _alignIntoOdd0, _alignIntoOdd1;

    public Aes512Writer(VectorAssembler assembler, bool encrypts)
        : base(assembler, encrypts)
    {
        (_byParity, _interleave) = (Constant(QuarterShuffles.ByParity), Constant(QuarterShuffles.Interleave));
        (_mirrorEven, _mirrorOdd) = (Constant(QuarterShuffles.MirrorEven), Constant(QuarterShuffles.MirrorOdd));
        (_twoRows, _oneRow) = (Constant(QuarterShuffles.RotateTwoRows), Constant(QuarterShuffles.RotateOneRow));
        _alignEven = encrypts ? _mirrorEven : Constant(QuarterShuffles.InverseEven);
        _alignIntoOdd0 = encrypts ? _mirrorOdd : Constant(QuarterShuffles.InverseIntoOdd0);
        _alignIntoOdd1 = Constant(encrypts ? QuarterShuffles.MirrorOddAndShift : QuarterShuffles.InverseIntoOdd1);
    }

    private static Vector TwoRows => new(14);

    private static Vector OneRow => new(15);

    protected override bool TakesTail => false;

    protected override void Start()
    {
        Asm.Load(TwoRows, _twoRows);
        Asm.Load(OneRow, _oneRow);
    }

    protected override void WriteBatch()
    {
        Asm.mov(Pointer, Argument(RoutineCall.FirstKeyAt));
        ForEachPair(Load);

        Label nextRound = Asm.CreateLabel();
        Asm.add(Pointer, BlockSizes.Aes512);
        Asm.Label(ref nextRound);
        ForEachPair(pair => WriteRound(pair, Asm.Round));
        ForEachPair(pair => AddColumnSums(State(pair + Even0), State(pair + Odd0)));
        ForEachPair(pair => AddColumnSums(State(pair + Even1), State(pair + Odd1)));
        Asm.add(Pointer, BlockSizes.Aes512);
        Asm.cmp(Pointer, Argument(RoutineCall.LastKeyAt));
        Asm.jb(nextRound);

        ForEachPair(pair => WriteRound(pair, Asm.LastRound));
        ForEachPair(Store);
    }

    /// <summary>A pair of blocks is known by the number of its first register.</summary>
    private static void ForEachPair(Action<int> write)
    {
        write(0);
        write(Quarters);
    }

    private static Vector Spare(int index) => new(Temporary.Number + index);

    private static AssemblerMemoryOperand Place(AssemblerRegister64 start, int pair, int quarter) =>
        __[start + (pair / Quarters * PairSize) + (quarter * Block)];

    private AssemblerMemoryOperand Constant(Vector128<byte> shuffle) =>
        Asm.Constant(_ => (shuffle.AsUInt64()[0], shuffle.AsUInt64()[1]));

    private void Load(int pair)
    {
        for (int quarter = 0; quarter < Quarters; quarter++)
        {
            Vector state = State(pair + quarter);
            Asm.vmovdqu(state.Xmm, Place(Source, pair, quarter));
            Asm.vinserti128(state.Ymm, state.Ymm, Place(Source, pair, quarter) + BlockSizes.Aes512, 1);
            Asm.ShuffleBytes(state, state, _byParity);
        }

        TransposeWords(pair);
        MirrorIf(Encrypts, pair);
        for (int quarter = 0; quarter < Quarters; quarter++)
        {
            Asm.Xor(State(pair + quarter), State(pair + quarter), LoadKey(quarter));
        }
    }

    private void Store(int pair)
    {
        MirrorIf(!Encrypts, pair);
        TransposeWords(pair);
        for (int quarter = 0; quarter < Quarters; quarter++)
        {
            Vector state = State(pair + quarter);
            Asm.ShuffleBytes(state, state, _interleave);
            Asm.vmovdqu(Place(Destination, pair, quarter), state.Xmm);
            Asm.vextracti128(Place(Destination, pair, quarter) + BlockSizes.Aes512, state.Ymm, 1);
        }
    }

    // The odd quarters change places, so all four are read before any is written.
    private void WriteRound(int pair, Action<bool, Vector, Vector, Vector> round)
    {
        Asm.ShuffleBytes(Spare(Even0), State(pair + Even0), _alignEven);
        Asm.ShuffleBytes(Spare(Odd0), State(pair + Odd1), _alignIntoOdd0);
        Asm.ShuffleBytes(Spare(Even1), State(pair + Even1), _alignEven);
        Asm.ShuffleBytes(Spare(Odd1), State(pair + Odd0), _alignIntoOdd1);
        for (int quarter = 0; quarter < Quarters; quarter++)
        {
            round(Encrypts, State(pair + quarter), Spare(quarter), LoadKey(quarter));
        }
    }

    private Vector LoadKey(int quarter)
    {
        Asm.Broadcast(Key, __[Pointer + (quarter * Block)]);
        return Key;
    }

    private void AddColumnSums(Vector even, Vector odd)
    {
        SumColumns(Spare(0), even);
        SumColumns(Spare(1), odd);
        Asm.Xor(even, even, Spare(1));
        Asm.Xor(odd, odd, Spare(0));
    }

    private void SumColumns(Vector sums, Vector quarter)
    {
        Asm.ShuffleBytes(sums, quarter, TwoRows);
        Asm.Xor(sums, sums, quarter);
        Asm.ShuffleBytes(Spare(2), sums, OneRow);
        Asm.Xor(sums, sums, Spare(2));
    }

    private void MirrorIf(bool isWanted, int pair)
    {
        for (int quarter = 0; quarter < Quarters && isWanted; quarter++)
        {
            Vector state = State(pair + quarter);
            Asm.ShuffleBytes(state, state, quarter is Even0 or Even1 ? _mirrorEven : _mirrorOdd);
        }
    }

    private void TransposeWords(int pair)
    {
        Zip(Spare(0), Spare(1), State(pair + Even0), State(pair + Even1));
        Zip(Spare(2), Spare(3), State(pair + Odd0), State(pair + Odd1));
        Zip(State(pair + Even0), State(pair + Odd0), Spare(0), Spare(2));
        Zip(State(pair + Even1), State(pair + Odd1), Spare(1), Spare(3));
    }

    private void Zip(Vector low, Vector high, Vector first, Vector second)
    {
        Asm.vpunpckldq(low.Ymm, first.Ymm, second.Ymm);
        Asm.vpunpckhdq(high.Ymm, first.Ymm, second.Ymm);
    }
}
