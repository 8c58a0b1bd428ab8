using static Iced.Intel.AssemblerRegisters;

namespace AesX.Vaes.Routines;

/// <summary>CBC decryption. A vector's chaining blocks are the source a block earlier; only the first of a batch needs a register.</summary>
internal sealed class CbcWriter(VectorAssembler assembler) : RoutineWriter(assembler, encrypts: false)
{
    private static Vector Previous => new(10);

    protected override void Start() => Asm.Broadcast(Previous, __[FindChain()]);

    protected override Vector LastKey(int index)
    {
        if (index == 0)
        {
            Asm.Load(Temporary, __[Source]);
            Asm.ShiftLanes(Temporary, Temporary, Previous);
            Asm.Xor(Temporary, Temporary, Key);
        }
        else
        {
            Asm.Xor(Temporary, Key, VectorAt(Source, index) - Block);
        }

        return Temporary;
    }

    protected override void EndBatch() => Asm.Broadcast(Previous, __[Source + BatchSize - Block]);

    protected override void Finish() => Asm.vmovdqu(__[FindChain()], Previous.Xmm);
}
