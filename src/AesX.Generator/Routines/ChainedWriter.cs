// CBC and CFB decryption, in which a block needs the ciphertext block before it. CBC decrypts this one and adds that one;
// CFB encrypts that one and adds this one. So a vector's partner is the source one block earlier, except for the first
// vector of a batch, since decrypting in place has overwritten that.
//
// Registers: 1 for the last ciphertext block of the batch before.

using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal sealed class ChainedWriter(VectorAssembler assembler, bool isCfb) : RoutineWriter(assembler, encrypts: isCfb)
{
    private static Vector Previous => new(10);

    protected override void Start() => Asm.Broadcast(Previous, __[FindChain()]);

    protected override void Begin(int index) => AddToKey(State(index), index, takesEarlier: Encrypts);

    protected override Vector LastKey(int index)
    {
        AddToKey(Temporary, index, takesEarlier: !Encrypts);
        return Temporary;
    }

    protected override void EndBatch() => Asm.Broadcast(Previous, __[Source + BatchSize - Block]);

    protected override void Finish() => Asm.vmovdqu(__[FindChain()], Previous.Xmm);

    private void AddToKey(Vector sum, int index, bool takesEarlier)
    {
        if (takesEarlier && index == 0)
        {
            Asm.Load(sum, ReadSource(0, sum));
            Asm.ShiftLanes(sum, sum, Previous);
            Asm.Xor(sum, sum, Key);
        }
        else
        {
            Asm.Xor(sum, Key, ReadSource(index, sum, blocksBack: takesEarlier ? 1 : 0));
        }
    }
}
