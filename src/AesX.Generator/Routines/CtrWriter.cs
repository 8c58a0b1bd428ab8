// CTR in which 32 bits count, and wrap: the last, big-endian, or the first, little-endian. They are kept in native
// order, so that one addition counts. A counter may be secret, so there is no shortcut for one that will not carry.
//
// Registers: 1 for the counter, whose lanes hold consecutive values.

using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal class CtrWriter : RoutineWriter
{
    private readonly bool _isBigEndian;
    private readonly AssemblerMemoryOperand _laneNumbers, _step;

    public CtrWriter(VectorAssembler assembler, bool isBigEndian, int countersSkipped = 0)
        : base(assembler, encrypts: true)
    {
        _isBigEndian = isBigEndian;
        _laneNumbers = Asm.Constant(lane => ((ulong)(countersSkipped + lane), 0));
        _step = Asm.Constant(_ => ((ulong)Asm.Lanes, 0));
        Reversal = Asm.Constant(_ => (0x08090A0B0C0D0E0F, 0x0001020304050607));
    }

    /// <summary>The shuffle that reverses each block's bytes.</summary>
    protected AssemblerMemoryOperand Reversal { get; }

    protected static Vector Counter => new(10);

    protected override void Start()
    {
        Asm.Broadcast(Counter, __[FindChain()]);
        Asm.Add32(Counter, Reorder(Counter), _laneNumbers);
    }

    protected override void Begin(int index)
    {
        Asm.Xor(State(index), Reorder(State(index)), Key);
        Asm.Add32(Counter, Counter, _step);
    }

    protected override Vector LastKey(int index)
    {
        Asm.Xor(Temporary, Key, ReadSource(index, Temporary));
        return Temporary;
    }

    protected override void Finish() => Asm.vmovdqu(__[FindChain()], Reorder(Counter).Xmm);

    /// <summary>
    /// Returns a register with the counter in its other byte order: the one given, unless the orders are the same.
    /// </summary>
    private Vector Reorder(Vector room)
    {
        if (!_isBigEndian)
        {
            return Counter;
        }

        Asm.ShuffleBytes(room, Counter, Reversal);
        return room;
    }
}
