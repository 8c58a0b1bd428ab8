// A whole GCM message after its associated data, from the first counter to the tag. Up to a few thousand bytes, separate
// calls for the batches, the tail, the mask and the lengths would take as long as the data does.
//
// The batches are GcmWriter's. Encryption hashes each during the next, so its first has no GHASH, and its last is
// hashed during the tail. The tag's mask goes through the rounds with the tail, and the tail and the lengths share one
// reduction.
//
// A ymm register cannot be loaded or stored to the byte, so for that width the caller stages the tail's last vector.
//
// Registers: GcmWriter's. Once the tail's counters are made, the counter's register holds the mask.

using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal sealed class WholeGcmWriter(VectorAssembler assembler, bool isEncryption) : GcmWriter(assembler, countersSkipped: 1)
{
    private bool _isFirstBatch;

    private static Vector Mask => Counter;

    /// <summary>Those for the tail's first vector. They take over a register that only the batches need.</summary>
    private static AssemblerRegister64 Powers => Hashed;

    private static AssemblerMemoryOperand Staged => VectorArgument(RoutineCall.StagedAt);

    protected override bool TakesTail => true;

    /// <summary>So there always is one, for the mask and the lengths to go with.</summary>
    protected override int LongestTail => BatchSize;

    private int LastPowerAt => PowersSize - Block;

    protected override void WriteBatches()
    {
        if (!isEncryption)
        {
            base.WriteBatches();
            return;
        }

        IfABatchIsLeft(() =>
        {
            _isFirstBatch = true;
            WriteBatchAndAdvance();
            _isFirstBatch = false;
            base.WriteBatches();
        });
    }

    protected override void AfterRound(int round)
    {
        if (!_isFirstBatch)
        {
            base.AfterRound(round);
        }
    }

    protected override void EndBatch()
    {
        if (!_isFirstBatch)
        {
            base.EndBatch();
        }
    }

    protected override void WriteTail(int vectors)
    {
        WriteFirstKey();
        Asm.vpxor(Mask.Xmm, Key.Xmm, VectorArgument(RoutineCall.FirstCounterAt));
        if (isEncryption)
        {
            WriteRounds(HashLastBatch);
            StoreTail(vectors);
            StartTailHash();
            ForEachVector(index => AddProducts(index, State(index)));
            Reduce();
        }
        else
        {
            StartTailHash();
            WriteRounds(round => HashSource(index: round - 1, vectors));
            StoreTail(vectors);
        }
    }

    protected override void WriteRound(int keysPastPointer)
    {
        base.WriteRound(keysPastPointer);
        if (IsInTail)
        {
            Asm.vaesenc(Mask.Xmm, Mask.Xmm, Key.Xmm);
        }
    }

    protected override void WriteLastRound()
    {
        base.WriteLastRound();
        if (IsInTail)
        {
            Asm.vaesenclast(Mask.Xmm, Mask.Xmm, Key.Xmm);
        }
    }

    protected override void LoadPartial(Vector to, AssemblerMemoryOperand from)
    {
        if (Asm.IsWide)
        {
            base.LoadPartial(to, from);
        }
        else
        {
            Asm.Load(to, Staged);
        }
    }

    /// <summary>It also zeroes the key stream past the data, which must not reach the hash.</summary>
    protected override void StorePartial(AssemblerMemoryOperand to, Vector from)
    {
        if (Asm.IsWide)
        {
            base.StorePartial(to, from);
            Asm.vmovdqu8(from.Zmm.k1.z, from.Zmm);
        }
        else
        {
            Asm.vpand(from.Ymm, from.Ymm, VectorArgument(RoutineCall.StagedMaskAt));
            Asm.Store(Staged, from);
        }
    }

    protected override void Finish()
    {
        Asm.mov(Pointer, Argument(RoutineCall.HashAt));
        Asm.vpshufb(Hash.Xmm, Hash.Xmm, Reversal);
        Asm.vpxor(Hash.Xmm, Hash.Xmm, Mask.Xmm);
        Asm.vmovdqu(__[Pointer], Hash.Xmm);
    }

    /// <summary>The part that goes after this round, unless the message has no batch.</summary>
    private void HashLastBatch(int round)
    {
        if (HashesAfter(round))
        {
            Label after = Asm.CreateLabel();
            Asm.cmp(Hashed, Destination);
            Asm.je(after);
            AfterRound(round);
            Asm.Mark(ref after);
        }
    }

    private void HashSource(int index, int vectors)
    {
        if (index < vectors)
        {
            Asm.Load(Data, ReadSource(index, Data));
            AddProducts(index, Data);
        }
        else if (index == vectors)
        {
            Reduce();
        }
    }

    private void StartTailHash()
    {
        // The lengths get H itself, so a tail of n blocks starts at the power n + 1.
        Asm.mov(Powers, Remaining);
        Asm.neg(Powers);
        Asm.and(Powers, -Block);
        Asm.lea(Powers, __[Table + Powers + LastPowerAt]);

        // They start the sums. An xmm instruction zeroes the other lanes.
        Asm.vmovdqu(Data.Xmm, VectorArgument(RoutineCall.LengthsAt));
        Asm.vpclmulqdq(Low.Xmm, Data.Xmm, __[Table + LastPowerAt], VectorAssembler.LowHalves);
        Asm.vpclmulqdq(High.Xmm, Data.Xmm, __[Table + LastPowerAt], VectorAssembler.HighHalves);
        Asm.vpalignr(Temporary.Xmm, Data.Xmm, Data.Xmm, HalfLane);
        Asm.vpxor(Data.Xmm, Data.Xmm, Temporary.Xmm);
        Asm.vpclmulqdq(Middle.Xmm, Data.Xmm, __[Table + PowersSize + LastPowerAt], VectorAssembler.LowHalves);
    }

    /// <summary>Adds one vector of the tail's ciphertext, and spoils its register.</summary>
    private void AddProducts(int index, Vector data)
    {
        Asm.ShuffleBytes(data, data, Reversal);
        if (index == 0)
        {
            Asm.Xor(data, data, Hash);
        }

        Asm.Load(Key, VectorAt(Powers, index));
        Asm.MultiplyLowHalves(Temporary, data, Key);
        Asm.Xor(Low, Low, Temporary);
        Asm.MultiplyHighHalves(Temporary, data, Key);
        Asm.Xor(High, High, Temporary);
        Asm.RotateBytes(Temporary, data, HalfLane);
        Asm.Xor(data, data, Temporary);
        Asm.MultiplyLowHalves(Temporary, data, VectorAt(Powers, index) + PowersSize);
        Asm.Xor(Middle, Middle, Temporary);
    }
}
