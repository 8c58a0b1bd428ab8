// XTS. A group of eight tweaks is two or four vectors, and the next group is this one times x^8 (see XtsTweaks):
// each lane is rotated by a byte, and the byte that came round is multiplied by x^7 + x^2 + x.
//
// Registers: up to 4 for the group. A batch's eight vectors of tweaks would not fit, so they wait in memory for
// the last round.

using AesX.Backends;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Vaes.Routines;

internal sealed class XtsWriter : RoutineWriter
{
    private readonly AssemblerMemoryOperand _topByte, _foldTerms;

    public XtsWriter(VectorAssembler assembler, bool encrypts)
        : base(assembler, encrypts)
    {
        _topByte = Asm.Constant(_ => (0x808080808080800F, 0x8080808080808080));
        _foldTerms = Asm.Constant(_ => (0x86, 0));
    }

    private static AssemblerRegister64 Waiting => r10;

    private int GroupVectors => XtsTweaks.Size / Asm.VectorSize;

    protected override void Start()
    {
        Asm.mov(Waiting, Argument(RoutineCall.TableAt));
        AssemblerRegister64 group = FindChain();
        for (int index = 0; index < GroupVectors; index++)
        {
            Asm.Load(Tweak(index), VectorAt(group, index));
        }
    }

    protected override void Begin(int index)
    {
        Vector tweak = Tweak(index);
        Asm.Store(VectorAt(Waiting, index), tweak);
        Asm.Load(State(index), VectorAt(Source, index));
        Asm.XorBoth(State(index), tweak, Key);

        Asm.ShuffleBytes(Temporary, tweak, _topByte);
        Asm.MultiplyLowHalves(Temporary, Temporary, _foldTerms);
        Asm.RotateBytes(tweak, tweak, 1);
        Asm.Xor(tweak, tweak, Temporary);
    }

    protected override Vector LastKey(int index)
    {
        Asm.Xor(Temporary, Key, VectorAt(Waiting, index));
        return Temporary;
    }

    protected override void Finish()
    {
        AssemblerRegister64 group = FindChain();
        for (int index = 0; index < GroupVectors; index++)
        {
            Asm.Store(VectorAt(group, index), Tweak(index));
        }

        Asm.Xor(Temporary, Temporary, Temporary);
        for (int index = 0; index < BatchVectors; index++)
        {
            Asm.Store(VectorAt(Waiting, index), Temporary);
        }
    }

    private Vector Tweak(int index) => new(10 + (index % GroupVectors));
}
