// The loop that every routine shares, which by itself is ECB. Modes add to it through the virtual methods.
//
// A round takes three or four cycles and up to two can start in each, so a batch is eight vectors. The number of
// rounds is read at run time: nine are unrolled, and the rest go in pairs.
//
// What is left after the last batch is the tail. There is a short loop over the rounds for each number of vectors that it
// can have. Its last vector may be partial, and then no byte past the data is read or written.
//
// Registers: 8 states, 1 round key, 1 temporary and 6 for the mode. Both widths keep to the first 16, so that one
// vzeroall clears everything. The general registers are those that are caller-saved in both calling conventions, and they
// hold only addresses and lengths.

using AesX.Backends;
using AesX.Backends.Vaes;
using Iced.Intel;
using static Iced.Intel.AssemblerRegisters;

namespace AesX.Generator.Routines;

internal class RoutineWriter(VectorAssembler assembler, bool encrypts)
{
    protected const int Block = 16, UnrolledRounds = 9;

    /// <summary>Far enough to hide a trip to main memory. It was the best of 256 to 8,192 bytes.</summary>
    private const int PrefetchDistance = 2048;

    // Which vector may be partial, while a tail is being written.
    private int? _lastOfTail;

    protected static Vector Key => new(8);

    protected static Vector Temporary => new(9);

    protected static AssemblerRegister64 Source => rdx;

    protected static AssemblerRegister64 Destination => r8;

    /// <summary>Free outside the rounds.</summary>
    protected static AssemblerRegister64 Pointer => rax;

    protected VectorAssembler Asm => assembler;

    protected bool Encrypts => encrypts;

    protected bool IsInTail => _lastOfTail is not null;

    protected int BatchSize => Batches.Width * Asm.VectorSize;

    /// <summary>The bytes that have not been done. In <see cref="Finish"/>, those of the tail.</summary>
    protected static AssemblerRegister64 Remaining => r9;

    /// <summary>If not, the length is whole batches.</summary>
    protected virtual bool TakesTail => true;

    protected virtual int LongestTail => BatchSize - 1;

    public void Write(Convention convention)
    {
        Linkage.Enter(Asm, convention);
        Asm.mov(Source, Argument(RoutineCall.SourceAt));
        Asm.mov(Destination, Argument(RoutineCall.DestinationAt));
        Asm.mov(Remaining, Argument(RoutineCall.LengthAt));
        Start();

        WriteBatches();
        if (TakesTail)
        {
            WriteTails();
        }

        Finish();
        Linkage.Leave(Asm, convention);
    }

    protected static Vector State(int index) => new(index);

    protected static AssemblerMemoryOperand Argument(int offset) => __qword_ptr[Linkage.Call + offset];

    protected static AssemblerMemoryOperand VectorArgument(int offset) => __[Linkage.Call + offset];

    /// <summary>Each vector of the batch or the tail that is being written.</summary>
    protected void ForEachVector(Action<int> write)
    {
        for (int index = 0; index <= (_lastOfTail ?? Batches.Width - 1); index++)
        {
            write(index);
        }
    }

    /// <summary>
    /// One vector of the source, or of a place as many blocks before it. If it may be partial, it is loaded here.
    /// </summary>
    protected Operand ReadSource(int index, Vector room, int blocksBack = 0)
    {
        AssemblerMemoryOperand place = VectorAt(Source, index) - (blocksBack * Block);
        if (index != _lastOfTail)
        {
            return place;
        }

        LoadPartial(room, place);
        return room;
    }

    protected AssemblerMemoryOperand VectorAt(AssemblerRegister64 start, int index) => __[start + (index * Asm.VectorSize)];

    /// <summary>Loads the address of <see cref="RoutineCall.Chain"/>.</summary>
    protected AssemblerRegister64 FindChain()
    {
        Asm.mov(Pointer, Argument(RoutineCall.ChainAt));
        return Pointer;
    }

    protected virtual void Start()
    {
    }

    /// <summary>Fills a state with the cipher's input plus the first round key, which is in <see cref="Key"/>.</summary>
    protected virtual void Begin(int index) => Asm.Xor(State(index), Key, ReadSource(index, State(index)));

    /// <summary>Work for the units that a round of a whole batch leaves idle.</summary>
    protected virtual void AfterRound(int round)
    {
    }

    /// <summary>Adds the mode's data to the last round key, which keeps that XOR off the chain of rounds.</summary>
    protected virtual Vector LastKey(int index) => Key;

    /// <summary>Comes before any store of a whole batch, so the source is whole even in place.</summary>
    protected virtual void EndBatch()
    {
    }

    protected virtual void Finish()
    {
    }

    protected virtual void WriteBatches() => IfABatchIsLeft(() =>
    {
        Label nextBatch = Asm.CreateLabel();
        Asm.Label(ref nextBatch);
        WriteBatchAndAdvance();
        Asm.cmp(Remaining, LongestTail);
        Asm.ja(nextBatch);
    });

    protected void IfABatchIsLeft(Action write)
    {
        Label after = Asm.CreateLabel();
        Asm.cmp(Remaining, LongestTail);
        Asm.jbe(after);
        write();
        Asm.Mark(ref after);
    }

    protected void WriteBatchAndAdvance()
    {
        WriteBatch();
        Asm.add(Source, BatchSize);
        Asm.add(Destination, BatchSize);
        Asm.sub(Remaining, BatchSize);
    }

    protected virtual void WriteBatch()
    {
        WriteFirstKey();
        WriteRounds(round =>
        {
            Prefetch(line: round - 1);
            AfterRound(round);
        });
        EndBatch();
        ForEachVector(index => Asm.Store(VectorAt(Destination, index), State(index)));
    }

    protected virtual void WriteTails()
    {
        Label done = Asm.CreateLabel();
        Asm.test(Remaining, Remaining);
        Asm.je(done);
        Asm.PreparePartial(Remaining, spare: Pointer);
        for (_lastOfTail = 0; _lastOfTail < Batches.Width - 1; _lastOfTail++)
        {
            Label longer = Asm.CreateLabel();
            Asm.cmp(Remaining, (_lastOfTail.Value + 1) * Asm.VectorSize);
            Asm.ja(longer);
            WriteTail(_lastOfTail.Value + 1);
            Asm.jmp(done);
            Asm.Label(ref longer);
        }

        WriteTail(Batches.Width);
        _lastOfTail = null;
        Asm.Mark(ref done);
    }

    /// <summary>Its rounds are a plain loop, which keeps the code small.</summary>
    protected virtual void WriteTail(int vectors)
    {
        WriteFirstKey();
        Label nextRound = Asm.CreateLabel();
        Asm.add(Pointer, Block);
        Asm.Label(ref nextRound);
        WriteRound(0);
        Asm.add(Pointer, Block);
        Asm.cmp(Pointer, Argument(RoutineCall.LastKeyAt));
        Asm.jb(nextRound);

        WriteLastRound();
        StoreTail(vectors);
    }

    protected void StoreTail(int vectors)
    {
        for (int index = 0; index < vectors - 1; index++)
        {
            Asm.Store(VectorAt(Destination, index), State(index));
        }

        StorePartial(VectorAt(Destination, vectors - 1), State(vectors - 1));
    }

    protected virtual void LoadPartial(Vector to, AssemblerMemoryOperand from) => Asm.LoadPartial(to, from, Remaining);

    protected virtual void StorePartial(AssemblerMemoryOperand to, Vector from) => Asm.StorePartial(to, from, Remaining);

    protected void WriteFirstKey()
    {
        Asm.mov(Pointer, Argument(RoutineCall.FirstKeyAt));
        Asm.Broadcast(Key, __[Pointer]);
        ForEachVector(Begin);
    }

    /// <summary>All the rounds, with other work after each of those that are unrolled.</summary>
    protected void WriteRounds(Action<int> afterRound)
    {
        for (int round = 1; round <= UnrolledRounds; round++)
        {
            WriteRound(round);
            afterRound(round);
        }

        Label nextPair = Asm.CreateLabel(), last = Asm.CreateLabel();
        Asm.add(Pointer, (UnrolledRounds + 1) * Block);
        Asm.cmp(Pointer, Argument(RoutineCall.LastKeyAt));
        Asm.jae(last);
        Asm.Label(ref nextPair);
        WriteRound(0);
        WriteRound(1);
        Asm.add(Pointer, 2 * Block);
        Asm.cmp(Pointer, Argument(RoutineCall.LastKeyAt));
        Asm.jb(nextPair);

        Asm.Label(ref last);
        WriteLastRound();
    }

    /// <summary>Leaves its key in <see cref="Key"/>, as <see cref="WriteLastRound"/> does.</summary>
    protected virtual void WriteRound(int keysPastPointer)
    {
        Asm.Broadcast(Key, __[Pointer + (keysPastPointer * Block)]);
        ForEachVector(index => Asm.Round(encrypts, State(index), State(index), Key));
    }

    protected virtual void WriteLastRound()
    {
        Asm.Broadcast(Key, __[Pointer]);
        ForEachVector(index => Asm.LastRound(encrypts, State(index), State(index), LastKey(index)));
    }

    // Into the second-level cache. Into the first, or for the destination too, it slowed AMD's processors down.
    private void Prefetch(int line)
    {
        if (line * Bytes.CacheLine < BatchSize)
        {
            Asm.prefetcht2(__[Source + PrefetchDistance + (line * Bytes.CacheLine)]);
        }
    }
}
