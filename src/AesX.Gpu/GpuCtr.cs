using System.Buffers;
using AesX.Gpu.Host;
using AesX.Gpu.Kernels;
using AesX.Hazmat;
using AesX.Pipelines;

namespace AesX.Gpu;

/// <summary>
/// Runs CTR on a GPU, for data in host memory or in streams. Data of any size passes through a few buffers, so that
/// uploads, kernels and downloads overlap. It is safe to share among threads.
/// </summary>
/// <remarks>
/// <para>
/// CTR does not detect tampering, and the kernels are not constant-time. A driver may keep copies of a key until the
/// process ends.
/// </para>
/// <para>
/// A <see cref="GpuException"/> comes before any data is touched. If the device fails later than that, the
/// CPU finishes the call, and <see cref="Failure"/> says why.
/// </para>
/// <para>Rijndael-256 has no kernel: <see cref="GpuMode.Auto"/> runs it on the CPU, and the other modes throw.</para>
/// </remarks>
public sealed class GpuCtr : CtrEngine, IDisposable
{
    private const int DefaultBufferSize = 8 * 1024 * 1024;

    private readonly Dispatcher _dispatcher;
    private readonly DeferredDisposal _disposal;

    /// <summary>
    /// Opens a device. That is slow, so keep the object. <see cref="GpuMode.Auto"/> opens it only when an input needs it.
    /// </summary>
    /// <param name="mode">Where the work is done.</param>
    /// <param name="bufferSize">
    /// The bytes in one transfer, from 4 KiB to 1 GiB; null is 8 MiB. The device holds four such buffers. The host
    /// holds up to eight for each stream, or sixteen in the hybrid mode.
    /// </param>
    /// <param name="device">The device, or null for the best.</param>
    /// <exception cref="GpuException">
    /// No device is usable, or it has too little memory. <see cref="GpuMode.Auto"/> never throws this.
    /// </exception>
    public GpuCtr(GpuMode mode = GpuMode.Gpu, int? bufferSize = null, GpuDevice? device = null)
        : this(mode, bufferSize ?? DefaultBufferSize, device, Dispatcher.AutoThreshold)
    {
    }

    internal GpuCtr(GpuMode mode, int bufferSize, GpuDevice? device, long autoThreshold)
    {
        if (mode is < GpuMode.Gpu or > GpuMode.Auto)
        {
            throw new ArgumentOutOfRangeException(nameof(mode));
        }

        ArgumentOutOfRangeException.ThrowIfLessThan(bufferSize, MinBufferSize);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(bufferSize, MaxBufferSize);
        _dispatcher = new Dispatcher(mode, bufferSize, device, autoThreshold);
        _disposal = new DeferredDisposal(this, _dispatcher.Dispose);
    }

    /// <summary>The smallest <see cref="BufferSize"/>.</summary>
    public static int MinBufferSize => 4 * 1024;

    /// <summary>The largest <see cref="BufferSize"/>.</summary>
    public static int MaxBufferSize => 1024 * 1024 * 1024;

    /// <summary>Where the work is done.</summary>
    public GpuMode Mode => _dispatcher.Mode;

    /// <summary>The most bytes in one transfer.</summary>
    public int BufferSize => _dispatcher.BufferSize;

    /// <summary>The device, or null if <see cref="GpuMode.Auto"/> has opened none.</summary>
    public GpuDevice? Device => _dispatcher.Lanes?.Device;

    /// <summary>How many bytes the device has done so far.</summary>
    public long BytesOnDevice => _dispatcher.Lanes?.BytesDone ?? 0;

    /// <summary>
    /// Why the device is out of use, or null. Once it is set, <see cref="GpuMode.Auto"/> stays on the CPU, and in
    /// the other modes a new call throws.
    /// </summary>
    public GpuException? Failure => _dispatcher.Failure;

    /// <summary>
    /// Allocates memory that CUDA can copy at the full speed of the bus. Other memory, and the output of work in
    /// place, passes through a staging buffer.
    /// </summary>
    /// <returns>Zeroed memory, which is cleared again when you dispose it. It may outlive this object.</returns>
    public IMemoryOwner<byte> AllocatePageLocked(int length)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(length, HostBuffer.MaxLength);
        using DeferredDisposal.Use use = _disposal.Enter();
        return _dispatcher.Memory.Allocate(length);
    }

    /// <summary>
    /// Gives the same bytes as <c>BlockCipher.TransformCtr</c>. The first call for a size of block and key
    /// compiles a kernel and checks its answer, which takes a while.
    /// </summary>
    /// <param name="cipher">The key.</param>
    /// <param name="initialCounter">One block. All of it counts, big-endian, and wraps to zero.</param>
    /// <param name="source">The input, of any length.</param>
    /// <param name="destination">The same memory as the source, or memory that does not overlap it.</param>
    /// <param name="offset">The byte position of <paramref name="source"/> in the key stream.</param>
    /// <param name="threads">The most threads for the CPU's share, or 0 for all cores.</param>
    /// <exception cref="ArgumentException">A length is wrong, a number is negative, or buffers overlap.</exception>
    /// <exception cref="GpuException">The device has failed, or cannot run this cipher.</exception>
    public void Transform(
        BlockCipher cipher, ReadOnlySpan<byte> initialCounter, ReadOnlySpan<byte> source, Span<byte> destination,
        long offset = 0, int threads = 0)
    {
        ArgumentNullException.ThrowIfNull(cipher);
        destination = Require.Ctr(cipher.BlockSizeInBytes, initialCounter, source, destination, offset, threads);
        using DeferredDisposal.Use use = _disposal.Enter();
        _dispatcher.Transform(cipher, initialCounter, (ulong)offset, source, destination, threads);
    }

    /// <summary>
    /// Transforms the rest of a stream. The source is read while the destination is written, and the device gets
    /// a buffer only when it is full or the source has ended. Both streams stay open.
    /// </summary>
    /// <param name="cipher">The key.</param>
    /// <param name="initialCounter">One block. All of it counts, big-endian, and wraps to zero.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="offset">The byte position in the key stream at which to start.</param>
    /// <param name="threads">The most threads for the CPU's share, or 0 for all cores.</param>
    /// <param name="progress">Receives the number of bytes that are done, in rising order.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="GpuException">The device has failed, or cannot run this cipher.</exception>
    public void Transform(
        BlockCipher cipher, ReadOnlySpan<byte> initialCounter, Stream source, Stream destination,
        long offset = 0, int threads = 0, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(RunAsync(
            cipher, initialCounter, offset,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Transform(BlockCipher, ReadOnlySpan{byte}, Stream, Stream, long, int, IProgress{long}, CancellationToken)"/>
    /// <remarks>Each buffer that is on the device blocks a pool thread meanwhile.</remarks>
    public Task TransformAsync(
        BlockCipher cipher, ReadOnlySpan<byte> initialCounter, Stream source, Stream destination,
        long offset = 0, int threads = 0, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        RunAsync(
            cipher, initialCounter, offset,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    /// <summary>
    /// Clears the buffers on the host and on the device, and closes the device. Calls that are already running finish
    /// first. Later calls throw.
    /// </summary>
    public void Dispose() => _disposal.Dispose();

    internal override async ValueTask PrepareAsync(int blockSize, int keySize, Transfer transfer)
    {
        using DeferredDisposal.Use use = _disposal.Enter();
        await StreamJob.PrepareAsync(_dispatcher, CipherShape.Of(blockSize, keySize), transfer).ConfigureAwait(false);
    }

    internal override ValueTask RunAsync(BlockCipher cipher, ReadOnlySpan<byte> initialCounter, long offset, Transfer transfer)
    {
        ArgumentNullException.ThrowIfNull(cipher);
        Require.OneBlock(initialCounter, cipher.BlockSizeInBytes);
        ArgumentOutOfRangeException.ThrowIfNegative(offset);
        return RunAsync(new StreamJob(_dispatcher, cipher, initialCounter.ToArray(), (ulong)offset, transfer), _disposal.Enter());
    }

    private static async ValueTask RunAsync(StreamJob job, DeferredDisposal.Use use)
    {
        using (use)
        {
            await job.RunAsync().ConfigureAwait(false);
        }
    }
}
