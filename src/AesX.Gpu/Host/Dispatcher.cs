using AesX.Dispatch;
using AesX.Gpu.Kernels;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Gpu.Host;

/// <summary>Sends work to the device, the CPU or both, as the mode says. It opens the device when that is needed.</summary>
internal sealed unsafe class Dispatcher : IDisposable
{
    private readonly GpuDevice? _requested;
    private readonly long _autoThreshold;
    private readonly Lock _opening = new();
    private volatile LanePool? _lanes;
    private volatile GpuException? _refusal;

    public Dispatcher(GpuMode mode, int bufferSize, GpuDevice? device, long autoThreshold)
    {
        (Mode, BufferSize, _requested, _autoThreshold) = (mode, bufferSize, device, autoThreshold);
        Memory = new HostMemory(Batch.HistorySize + bufferSize);
        if (mode != GpuMode.Auto)
        {
            Open();
        }
    }

    /// <summary>
    /// The shortest input that <see cref="GpuMode.Auto"/> gives to a GPU. A few cores with AES instructions encrypt
    /// faster than a bus carries the data there and back, so with those instructions no input is long enough. Without
    /// them, the input must be long enough to pay for opening the device and compiling a kernel.
    /// </summary>
    public static long AutoThreshold =>
        System.Runtime.Intrinsics.X86.Aes.IsSupported || System.Runtime.Intrinsics.Arm.Aes.IsSupported
            ? long.MaxValue
            : 256 * 1024 * 1024;

    public GpuMode Mode { get; }

    public int BufferSize { get; }

    public HostMemory Memory { get; }

    /// <summary>Null until the device has been opened.</summary>
    public LanePool? Lanes => _lanes;

    public GpuException? Failure => _lanes?.Failure ?? _refusal;

    /// <summary>Whether the mode wants the device for this input. The length is null if it is not known.</summary>
    public bool WantsDevice(CipherShape shape, long? length) =>
        Mode != GpuMode.Auto || (length >= _autoThreshold && shape.HasKernel && Failure is null);

    /// <summary>Does every step that the device can refuse, so that a refusal comes before any data is touched.</summary>
    /// <returns>The kernel. After a refusal, <see cref="GpuMode.Auto"/> gets null where the other modes throw.</returns>
    /// <exception cref="GpuException">The device cannot be opened, has failed, or cannot run this cipher.</exception>
    public LoadedKernel? Prepare(CipherShape shape, int hostBuffers = 0)
    {
        try
        {
            LoadedKernel kernel = Open().GetKernel(shape);
            Memory.Reserve(hostBuffers);
            return kernel;
        }
        catch (GpuException refusal) when (Mode == GpuMode.Auto)
        {
            _refusal = refusal;
            return null;
        }
    }

    public void Transform(
        BlockCipher cipher, ReadOnlySpan<byte> counter, ulong offset, ReadOnlySpan<byte> source, Span<byte> destination,
        int threads)
    {
        using ExpandedKey<BlockKey>.Lease key = cipher.AcquireKey();
        var shape = CipherShape.Of(key.State);
        LoadedKernel? kernel = WantsDevice(shape, source.Length) ? Prepare(shape) : null;
        Run(kernel, sharesWithCpu: Mode == GpuMode.Hybrid, key.State, counter, offset, source, destination, threads);
    }

    /// <summary>Transforms a stream's batch on the device, or on the CPU if the kernel is null.</summary>
    public void Transform(
        LoadedKernel? kernel, BlockCipher cipher, ReadOnlySpan<byte> counter, ulong offset, Batch batch, int threads)
    {
        using ExpandedKey<BlockKey>.Lease key = cipher.AcquireKey();
        Run(kernel, sharesWithCpu: false, key.State, counter, offset, batch.Input, batch.Output.Span, threads);
    }

    public void Dispose()
    {
        Memory.Dispose();
        _lanes?.Dispose();
    }

    private LanePool Open()
    {
        lock (_opening)
        {
            return _lanes ??= new LanePool(_requested ?? FindDevice(), Memory, BufferSize, sparesCpu: Mode == GpuMode.Hybrid);
        }
    }

    private GpuDevice FindDevice()
    {
        GpuDevice best = GpuDevice.GetBest();
        return best.IsGpu || Mode != GpuMode.Auto ? best : throw new GpuException($"No GPU was found, only {best}.");
    }

    private void Run(
        LoadedKernel? kernel, bool sharesWithCpu, in BlockKey key, ReadOnlySpan<byte> counter, ulong offset,
        ReadOnlySpan<byte> source, Span<byte> destination, int threads)
    {
        fixed (byte* first = counter, input = source, output = destination)
        {
            if (kernel is null || (sharesWithCpu && SharedJob.GetLaneShare(source.Length, BufferSize) == 0))
            {
                new BlockJob(Operation.Ctr, first, offset, input, output, source.Length).Run(key.Engine, key.Schedule, threads);
                return;
            }

            var whole = new Piece(new KeyStream(key, first, offset), input, output, source.Length);
            int cpuThreads = sharesWithCpu ? PieceQueue.CountThreads(source.Length, threads) : 0;
            new SharedJob(_lanes!, kernel, whole, cpuThreads).Run();
        }
    }
}
