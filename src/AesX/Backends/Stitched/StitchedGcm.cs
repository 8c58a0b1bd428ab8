// GCM's bulk loop, with GHASH's multiplications placed between the AES rounds of eight blocks. One after
// the other, each would leave the other's units idle: a batch is longer than a processor looks ahead.
//
// Encryption hashes the group that it wrote before, so the hash never waits for the cipher.
//
// Registers: 8 blocks, the counter, a round key, 3 for the sum and 3 temporaries, which is all of x86's 16.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;

namespace AesX.Backends.Stitched;

internal readonly unsafe struct StitchedGcm<TRounds, T, TWide, TNarrow> : IStitchedKernel
    where TRounds : struct, IRoundInstructions
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
    where TNarrow : struct, ICarrylessOps<Vector128<ulong>>
{
    /// <summary>Fewer do not pay, since encryption overlaps neither its first group nor its last.</summary>
    public const int FewestGroups = 4;

    private const int BatchSize = Batches.Width * BlockSizes.Aes;

    /// <summary>Associated data may use the powers of H that remain after eight data blocks and the length block.</summary>
    private const int LongestShortAssociatedData = (PowerTable<T>.FewestPowers - Batches.Width - 1) * BlockSizes.Aes;

    public static bool SetsUpGcm256 => true;

    private static int GroupSize
    {
        [MethodImpl(Jit.Inline)]
        get => PowerTable<T>.GroupSize;
    }

    [MethodImpl(Jit.Inline)]
    public static WholeGcmKernel FindWholeGcm(bool encrypts, int length, int associatedLength) =>
        length > BatchSize || associatedLength > LongestShortAssociatedData ? default
        : encrypts ? ShortGcm<TRounds, T, TNarrow, Encryption>.Find(length)
        : ShortGcm<TRounds, T, TNarrow, Decryption>.Find(length);

    [MethodImpl(Jit.Inline)]
    public static void SetUpGcm256(byte* roundKeys, byte* table, int blocks)
    {
        GcmKeySetup<TRounds, T, TWide, TNarrow>.Expand((Vector128<byte>*)roundKeys, table, blocks);
        Bytes.ClearSpills();
        OldJit.ClearStructs();
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryDeriveGcmKey(in KeySchedule masterKeys, byte* roundKeys, byte* table, int blocks)
    {
        GcmKeySetup<TRounds, T, TWide, TNarrow>.Derive(masterKeys, (Vector128<byte>*)roundKeys, table, blocks);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryGcmSiv(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        if (message.HashedBlocks > PowerTable<T>.FewestPowers)
        {
            return false;
        }

        ShortGcmSiv<TRounds, T, TNarrow>.Transform(keys, table, message, tag);
        OldJit.ClearStructs();
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static (int Transformed, int Hashed) Ctr32AndHash(in KeySchedule keys, in HashedRun run)
    {
        int length = run.Length & -GroupSize;
        if (length < FewestGroups * GroupSize)
        {
            return default;
        }

        Run(keys, run, length);
        return (length, run.Encrypts ? length - GroupSize : length);
    }

    [MethodImpl(Jit.Root)]
    private static void Run(in KeySchedule schedule, in HashedRun run, int length)
    {
        var keys = (Vector128<byte>*)schedule.RoundKeys;
        var flow = new Ctr32Flow(Vector128.Load(run.Counter));
        if (run.Encrypts)
        {
            int groupBlocks = GroupSize / BlockSizes.Aes;
            BlockPipeline<TRounds, Ctr32Flow>.Run(keys, schedule.Rounds, flow, run.Source, run.Destination, groupBlocks);
            flow.Advance(run.Source, groupBlocks);
            RunGroups(keys, schedule.Rounds, flow, run, skipped: GroupSize, hashed: run.Destination, length - GroupSize);
        }
        else
        {
            RunGroups(keys, schedule.Rounds, flow, run, skipped: 0, hashed: run.Source, length);
        }

        // The loop has no register to spare, so the JIT may spill the running hash, which gives its key away.
        Bytes.ClearFinishedFrames();
    }

    [MethodImpl(Jit.Root)]
    private static void RunGroups(
        Vector128<byte>* keys, int rounds, in Ctr32Flow start, in HashedRun run, int skipped, byte* hashed, int length)
    {
        Ctr32Flow flow = start;
        Vector128<byte>* key = Rounds<TRounds>.MiddleKeys(keys), lastKey = keys + rounds;
        byte* source = run.Source + skipped, destination = run.Destination + skipped;
        byte* table = run.Table + PowerTable<T>.PowersSize - GroupSize;
        Vector128<ulong> hash = TNarrow.Reverse(Vector128.Load(run.State).AsUInt64());
        for (; length > 0; length -= GroupSize)
        {
            ProductSum<T, TWide> sum = default;
            T carried = TWide.InFirstLane(hash);
            for (byte* powers = table;
                powers < table + GroupSize;
                powers += BatchSize, hashed += BatchSize, source += BatchSize, destination += BatchSize)
            {
                BlockBatch<TRounds, Ctr32Flow> batch = default;
                batch.Begin(ref flow, source, keys[0]);
                batch.Round(key[0]);
                Hash(ref sum, hashed, powers, 7);
                batch.Round(key[1]);
                Hash(ref sum, hashed, powers, 6);
                batch.Round(key[2]);
                Hash(ref sum, hashed, powers, 5);
                batch.Round(key[3]);
                Hash(ref sum, hashed, powers, 4);
                batch.Round(key[4]);
                Hash(ref sum, hashed, powers, 3);
                batch.Round(key[5]);
                Hash(ref sum, hashed, powers, 2);
                batch.Round(key[6]);
                Hash(ref sum, hashed, powers, 1);
                batch.Round(key[7]);
                Add(ref sum, TWide.Xor(Load(hashed), carried), powers);
                carried = default;
                batch.Round(key[8]);
                batch.Finish(ref flow, source, destination, key, lastKey);
            }

            hash = TWide.SumLanes(sum.Reduce());
        }

        CarrylessGhash<T, TWide, TNarrow>.StoreState<GhashOrder>(hash, run.State);
    }

    /// <summary>Adds the vector that starts at this block, if one does. The block is a constant.</summary>
    [MethodImpl(Jit.Inline)]
    private static void Hash(ref ProductSum<T, TWide> sum, byte* hashed, byte* powers, int block)
    {
        if ((block * BlockSizes.Aes & (sizeof(T) - 1)) == 0)
        {
            Add(ref sum, Load(hashed + (block * BlockSizes.Aes)), powers + (block * BlockSizes.Aes));
        }
    }

    [MethodImpl(Jit.Inline)]
    private static T Load(byte* blocks) => TWide.Reverse(Unsafe.ReadUnaligned<T>(blocks));

    [MethodImpl(Jit.Inline)]
    private static void Add(ref ProductSum<T, TWide> sum, T blocks, byte* powers) =>
        sum.Add(blocks, (T*)powers, (T*)(powers + PowerTable<T>.PowersSize));
}
