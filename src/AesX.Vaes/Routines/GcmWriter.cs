// CTR with one group of GHASH between the rounds of each batch. It reads CarrylessGhash's table of the same width,
// and its arithmetic is ProductSum's: Karatsuba's three products, summed over the group and reduced once.
//
// Registers: 3 for the sum, 1 for the hash and a second temporary, which with the counter makes 16.

using AesX.Backends;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Vaes.Routines;

internal sealed class GcmWriter : CtrWriter
{
    private const int HalfLane = 8;

    private readonly AssemblerMemoryOperand _middleTerms;

    public GcmWriter(VectorAssembler assembler)
        : base(assembler, isBigEndian: true) => _middleTerms = Asm.Constant(_ => (Polyval.MiddleTerms, 0));

    private static Vector Low => new(11);

    private static Vector Middle => new(12);

    private static Vector High => new(13);

    private static Vector Hash => new(14);

    private static Vector Data => new(15);

    private static AssemblerRegister64 Table => r10;

    private static AssemblerRegister64 Hashed => r11;

    protected override void Start()
    {
        base.Start();
        Asm.mov(Table, Argument(RoutineCall.TableAt));
        Asm.mov(Hashed, Argument(RoutineCall.HashedAt));
        Asm.mov(Pointer, Argument(RoutineCall.HashAt));
        Asm.vmovdqu(Hash.Xmm, __[Pointer]);
        Asm.ShuffleBytes(Hash, Hash, Reversal);
    }

    // The first vector goes last, because only it must wait for the group before.
    protected override void AfterRound(int round)
    {
        if (round <= BatchVectors)
        {
            AddProduct(BatchVectors - round, isFirst: round == 1);
        }
        else
        {
            Reduce();
        }
    }

    protected override void EndBatch() => Asm.add(Hashed, BatchSize);

    protected override void Finish()
    {
        base.Finish();
        Asm.mov(Pointer, Argument(RoutineCall.HashAt));
        Asm.ShuffleBytes(Hash, Hash, Reversal);
        Asm.vmovdqu(__[Pointer], Hash.Xmm);
    }

    private void AddProduct(int index, bool isFirst)
    {
        void AddTo(Vector sum, Action<Vector, Vector, Operand> multiply, int tableIndex)
        {
            multiply(isFirst ? sum : Temporary, Data, VectorAt(Table, tableIndex));
            if (!isFirst)
            {
                Asm.Xor(sum, sum, Temporary);
            }
        }

        Asm.Load(Data, VectorAt(Hashed, index));
        Asm.ShuffleBytes(Data, Data, Reversal);
        if (index == 0)
        {
            Asm.Xor(Data, Data, Hash);
        }

        AddTo(Low, Asm.MultiplyLowHalves, index);
        AddTo(High, Asm.MultiplyHighHalves, index);
        Asm.RotateBytes(Temporary, Data, HalfLane);
        Asm.Xor(Data, Data, Temporary);
        AddTo(Middle, Asm.MultiplyLowHalves, BatchVectors + index);
    }

    private void Reduce()
    {
        Asm.XorBoth(Middle, Low, High);
        AddDividedByX64(Middle, Low);
        AddDividedByX64(High, Middle);
        Asm.SumLanes(Hash, High, Temporary);
    }

    private void AddDividedByX64(Vector sum, Vector value)
    {
        Asm.MultiplyLowHalves(Temporary, value, _middleTerms);
        Asm.RotateBytes(value, value, HalfLane);
        Asm.XorBoth(sum, value, Temporary);
    }
}
