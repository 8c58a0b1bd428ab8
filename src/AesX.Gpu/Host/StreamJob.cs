using System.Buffers;
using AesX.Gpu.Kernels;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Gpu.Host;

/// <summary>
/// CTR from one stream to another. The stream is the queue: a worker reads the next batch, and gives it to a lane if one
/// is free. Only a hybrid job has more workers than lanes, so only there can a batch find no lane and run on the CPU.
/// </summary>
internal sealed class StreamJob(Dispatcher dispatcher, BlockCipher cipher, byte[] counter, ulong offset, Transfer transfer)
    : BatchTransform
{
    /// <summary>One buffer for a batch's input and one for its output.</summary>
    private const int BuffersForEachWorker = 2;

    // It is null if the whole stream runs on the CPU.
    private LoadedKernel? _kernel;
    private int _threadsForEachBatch = 1;
    private int _busyLanes;

    public override int UnitSize => 1;

    public override bool Encrypts => true;

    public override int? FixedBatchSize => _kernel is null ? null : dispatcher.BufferSize;

    public override bool WaitsForDevice => _kernel is not null;

    /// <summary>Does every step that the device can refuse, and reads nothing.</summary>
    /// <returns>The kernel, or null if the whole stream is to run on the CPU.</returns>
    public static ValueTask<LoadedKernel?> PrepareAsync(Dispatcher dispatcher, CipherShape shape, Transfer transfer)
    {
        long? length = transfer.Source.CanSeek ? transfer.Source.Length - transfer.Source.Position : null;
        int workers = length < dispatcher.BufferSize ? 1 : LanePool.LaneCount + CountCpuWorkers(dispatcher, transfer);
        return dispatcher.WantsDevice(shape, length)
            ? transfer.Io.ComputeAsync(() => dispatcher.Prepare(shape, BuffersForEachWorker * workers))
            : default;
    }

    public async ValueTask RunAsync()
    {
        _kernel = await PrepareAsync(dispatcher, GetShape(), transfer).ConfigureAwait(false);
        int cpuWorkers = CountCpuWorkers(dispatcher, transfer);
        if (cpuWorkers > 0)
        {
            _threadsForEachBatch = BatchPipeline.CountWorkers(transfer.Threads) / cpuWorkers;
        }

        int workers = _kernel is null ? transfer.Threads : LanePool.LaneCount + cpuWorkers;
        await BatchPipeline.RunAsync(this, transfer with { Threads = workers }).ConfigureAwait(false);
    }

    public override int GetMaxOutputLength(int inputLength) => inputLength;

    /// <summary>Batches for the device are read straight into page-locked buffers.</summary>
    public override IMemoryOwner<byte> Rent(int length) => _kernel is null ? base.Rent(length) : dispatcher.Memory.Rent();

    public override void Apply(Batch batch)
    {
        // A failure ends the stream, so a lane need not be given back after one.
        bool hasLane = Interlocked.Increment(ref _busyLanes) <= LanePool.LaneCount;
        if (!hasLane)
        {
            Interlocked.Decrement(ref _busyLanes);
        }

        ulong position = offset + (ulong)batch.Position;
        dispatcher.Transform(hasLane ? _kernel : null, cipher, counter, position, batch, _threadsForEachBatch);
        batch.OutputLength = batch.InputLength;
        if (hasLane)
        {
            Interlocked.Decrement(ref _busyLanes);
        }
    }

    // Each worker holds two large buffers. So the CPU gets only a few workers, and they divide its threads among them.
    private static int CountCpuWorkers(Dispatcher dispatcher, Transfer transfer) =>
        dispatcher.Mode == GpuMode.Hybrid ? Math.Min(BatchPipeline.CountWorkers(transfer.Threads), LanePool.LaneCount) : 0;

    private CipherShape GetShape()
    {
        using ExpandedKey<BlockKey>.Lease key = cipher.AcquireKey();
        return CipherShape.Of(key.State);
    }
}
