// CTR with one group of GHASH between the rounds of each batch. It reads CarrylessGhash's table of the same width,
// and its arithmetic is ProductSum's: Karatsuba's three products, summed over the group and reduced once.
//
// Vectors go in pairs, so that one three-way XOR adds two products.
//
// Registers: 3 for the sum, 1 for the hash and 1 for data, which with the counter makes 16.

using AesX.Backends;
using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal class GcmWriter : CtrWriter
{
    protected const int HalfLane = 8;

    private readonly AssemblerMemoryOperand _middleTerms;

    public GcmWriter(VectorAssembler assembler, int countersSkipped = 0)
        : base(assembler, isBigEndian: true, countersSkipped) => _middleTerms = Asm.Constant(_ => (Polyval.MiddleTerms, 0));

    protected static Vector Low => new(11);

    protected static Vector Middle => new(12);

    protected static Vector High => new(13);

    protected static Vector Hash => new(14);

    protected static Vector Data => new(15);

    protected static AssemblerRegister64 Table => r10;

    protected static AssemblerRegister64 Hashed => r11;

    /// <summary>The bytes in each half of the table, as in PowerTable.</summary>
    protected int PowersSize => BatchSize + Asm.VectorSize;

    protected override bool TakesTail => false;

    protected static bool HashesAfter(int round) => round % 2 == 1;

    protected override void Start()
    {
        base.Start();
        Asm.mov(Table, Argument(RoutineCall.TableAt));
        Asm.mov(Hashed, Argument(RoutineCall.HashedAt));
        Asm.mov(Pointer, Argument(RoutineCall.HashAt));
        Asm.vmovdqu(Hash.Xmm, __[Pointer]);
        Asm.ShuffleBytes(Hash, Hash, Reversal);
    }

    protected override void AfterRound(int round)
    {
        if (round == UnrolledRounds)
        {
            Reduce();
        }
        else if (HashesAfter(round))
        {
            AddProducts(round - 1);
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

    // The round key's register is free between rounds, and the hash's once it has joined the first vector.
    private void AddProducts(int first)
    {
        Vector[] data = [Data, Key];
        void AddTo(Vector sum, Action<Vector, Vector, Operand> multiply, int halfStart)
        {
            int powers = halfStart + PowersSize - BatchSize;
            multiply(first == 0 ? sum : Hash, data[0], VectorAt(Table, first) + powers);
            multiply(Temporary, data[1], VectorAt(Table, first + 1) + powers);
            if (first == 0)
            {
                Asm.Xor(sum, sum, Temporary);
            }
            else
            {
                Asm.XorBoth(sum, Hash, Temporary);
            }
        }

        for (int index = 0; index < data.Length; index++)
        {
            Asm.Load(data[index], VectorAt(Hashed, first + index));
            Asm.ShuffleBytes(data[index], data[index], Reversal);
        }

        if (first == 0)
        {
            Asm.Xor(Data, Data, Hash);
        }

        AddTo(Low, Asm.MultiplyLowHalves, 0);
        AddTo(High, Asm.MultiplyHighHalves, 0);
        foreach (Vector vector in data)
        {
            Asm.RotateBytes(Temporary, vector, HalfLane);
            Asm.Xor(vector, vector, Temporary);
        }

        AddTo(Middle, Asm.MultiplyLowHalves, PowersSize);
    }

    protected void Reduce()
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
