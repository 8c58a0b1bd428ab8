using System.Runtime.CompilerServices;
using AesX.Backends;

namespace AesX.Modes;

internal enum Operation
{
    EncryptEcb,
    DecryptEcb,
    EncryptCbc,
    DecryptCbc,
    Ctr,
}

/// <summary>One mode's work on pinned memory, under a leased key.</summary>
internal readonly unsafe struct BlockJob(Operation operation, byte* iv, ulong offset, byte* source, byte* destination, int length)
{
    public Operation Operation => operation;

    /// <summary>CBC's IV or CTR's initial counter.</summary>
    public byte* Iv => iv;

    public byte* Source => source;

    public int Length => length;

    /// <summary>The part of this job from <paramref name="start"/>, with the IV that belongs there.</summary>
    public BlockJob Slice(int start, int count, byte* ivAtStart) =>
        new(operation, ivAtStart, offset + (uint)start, source + start, destination + start, count);

    /// <param name="key">The key to use.</param>
    /// <param name="threads">The most to use, or 0 for all processors.</param>
    [MethodImpl(Jit.Inline)]
    public void Run(in ExpandedKey.Lease key, int threads)
    {
        if (threads == 1 || length < 2 * ThreadedJob.MinimumShare || !ThreadedJob.TryRun(this, key, threads))
        {
            RunHere(key.Engine, key.Schedule);
        }
    }

    [MethodImpl(Jit.Inline)]
    public void RunHere(ModeEngine engine, in KeySchedule keys)
    {
        switch (operation)
        {
            case Operation.EncryptEcb:
                engine.EncryptEcb(keys, source, destination, length);
                break;
            case Operation.DecryptEcb:
                engine.DecryptEcb(keys, source, destination, length);
                break;
            case Operation.EncryptCbc:
                engine.EncryptCbc(keys, iv, source, destination, length);
                break;
            case Operation.DecryptCbc:
                engine.DecryptCbc(keys, iv, source, destination, length);
                break;
            default:
                engine.TransformCtr(keys, iv, offset, source, destination, length);
                break;
        }
    }
}
