// XTS. A group of eight tweaks is two or four vectors, and the next group is this one times x^8 (see XtsTweaks):
// each lane is rotated by a byte, and the byte that came round is folded in, times x^7 + x^2 + x.
//
// A multiplication for each fold would take the AES units' time. But the bytes that come round next are already
// there, so one multiplication gives a vector's folds for a whole batch, each in 16 bits.
//
// Registers: up to 4 for the group and 1 for the folds. A batch's tweaks would not fit, so they are in memory, and
// the next batch's are written beside them between the rounds.

using AesX.Backends;
using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal sealed class XtsWriter : RoutineWriter
{
    // As a shuffle's indices.
    private const ulong Zeros = 0x8080808080808080;

    private readonly AssemblerMemoryOperand _topBytesAsWords, _foldTerms;
    private readonly AssemblerMemoryOperand[] _word;

    public XtsWriter(VectorAssembler assembler, bool encrypts)
        : base(assembler, encrypts)
    {
        _topBytesAsWords = Asm.Constant(_ => (0x800C800D800E800F, Zeros));
        _foldTerms = Asm.Constant(_ => (0x86, 0));
        _word = new AssemblerMemoryOperand[GroupsInBatch];
        for (int word = 0; word < _word.Length; word++)
        {
            _word[word] = Asm.Constant(_ => ((Zeros << 16) | (0x0100 + (0x0202 * (ulong)word)), Zeros));
        }
    }

    private static Vector Folds => new(10);

    private static AssemblerRegister64 Current => r10;

    private static AssemblerRegister64 Next => r11;

    private int GroupVectors => XtsTweaks.Size / Asm.VectorSize;

    private int GroupsInBatch => Batches.Width / GroupVectors;

    protected override void Start()
    {
        Asm.mov(Next, Argument(RoutineCall.TableAt));
        Asm.lea(Current, __[Next + BatchSize]);
        AssemblerRegister64 group = FindChain();
        for (int index = 0; index < GroupVectors; index++)
        {
            Asm.Load(Tweak(index), VectorAt(group, index));
        }

        ForEachVector(WriteNextTweak);
        EndBatch();
    }

    protected override void Begin(int index)
    {
        Asm.Load(State(index), ReadSource(index, State(index)));
        Asm.XorBoth(State(index), Key, VectorAt(Current, index));
    }

    protected override void AfterRound(int round)
    {
        if (round <= Batches.Width)
        {
            WriteNextTweak(round - 1);
        }
    }

    protected override Vector LastKey(int index)
    {
        Asm.Xor(Temporary, Key, VectorAt(Current, index));
        return Temporary;
    }

    protected override void EndBatch() => Asm.xchg(Current, Next);

    protected override void Finish()
    {
        // The caller gets the group that comes after the tail's whole groups.
        Asm.and(Remaining, -XtsTweaks.Size);
        Asm.add(Remaining, Current);
        AssemblerRegister64 group = FindChain();
        for (int index = 0; index < GroupVectors; index++)
        {
            Asm.Load(Temporary, VectorAt(Remaining, index));
            Asm.Store(VectorAt(group, index), Temporary);
        }

        Asm.Xor(Temporary, Temporary, Temporary);
        ForEachVector(index => Asm.Store(VectorAt(Current, index), Temporary));
        ForEachVector(index => Asm.Store(VectorAt(Next, index), Temporary));
    }

    private static Vector Tweak(int index) => new(11 + index);

    // Each of the group's vectors takes all its turns together, so one register serves for the folds.
    private void WriteNextTweak(int turn)
    {
        (int index, int group) = Math.DivRem(turn, GroupsInBatch);
        Vector tweak = Tweak(index);
        if (group == 0)
        {
            Asm.ShuffleBytes(Folds, tweak, _topBytesAsWords);
            Asm.MultiplyLowHalves(Folds, Folds, _foldTerms);
        }

        Asm.Store(VectorAt(Next, (group * GroupVectors) + index), tweak);
        Asm.ShuffleBytes(Temporary, Folds, _word[group]);
        Asm.RotateBytes(tweak, tweak, 1);
        Asm.Xor(tweak, tweak, Temporary);
    }
}
