using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

/// <summary>
/// CTR of any length: whole batches go to the bulk loop, and the rest to
/// <see cref="ShortCtr{TRounds, TCounter, TObserver}"/>.
/// </summary>
internal static unsafe class CtrRuns<TRounds, TCounter>
    where TRounds : struct, IRoundInstructions
    where TCounter : struct, ICounterFlow
{
    private const int Block = BlockSizes.Aes, BatchSize = Batches.Width * Block;

    [MethodImpl(Jit.Inline)]
    public static void Run(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        if (length <= BatchSize)
        {
            RunShort(keys, counter, source, destination, length, done: 0);
        }
        else
        {
            RunLong(keys, counter, source, destination, length);
        }
    }

    /// <summary>Does what is left after the whole blocks that are done, which is at most a batch.</summary>
    [MethodImpl(Jit.Root)]
    public static void RunShort(
        in KeySchedule schedule, byte* counter, byte* source, byte* destination, int length, int done)
    {
        TCounter flow = default;
        NoObserver nobody = default;
        var keys = (Vector128<byte>*)schedule.RoundKeys;
        flow.Start(Vector128.Load(counter));
        flow.Advance(source, (int)((uint)done / Block));
        ShortCtr<TRounds, TCounter, NoObserver>.Run(
            keys, keys + schedule.Rounds, flow, ref nobody, source + done, destination + done, length - done);
    }

    [MethodImpl(Jit.Root)]
    private static void RunLong(in KeySchedule schedule, byte* counter, byte* source, byte* destination, int length)
    {
        var keys = (Vector128<byte>*)schedule.RoundKeys;
        int batched = length & -BatchSize, blocks = batched / Block;
        if (typeof(TCounter) == typeof(Ctr32Flow) && blocks >= BatchedCtr32Flow.FewestBlocks)
        {
            RunWithSelections(schedule, counter, source, destination, blocks);
        }
        else
        {
            TCounter flow = default;
            flow.Start(Vector128.Load(counter));
            BlockPipeline<TRounds, TCounter>.Run(keys, schedule.Rounds, flow, source, destination, blocks);
        }

        if (batched < length)
        {
            RunShort(schedule, counter, source, destination, length, batched);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void RunWithSelections(in KeySchedule keys, byte* counter, byte* source, byte* destination, int blocks)
    {
        Vector128<byte>* selections = stackalloc Vector128<byte>[Batches.Width];
        var flow = new BatchedCtr32Flow(Vector128.Load(counter), selections);
        BlockPipeline<TRounds, BatchedCtr32Flow>.Run(
            (Vector128<byte>*)keys.RoundKeys, keys.Rounds, flow, source, destination, blocks);
        Bytes.Clear(selections, BatchSize);
    }
}
