using System.Collections.Concurrent;
using AesX.Gpu.Kernels;
using AesX.Pipelines;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu.Host;

/// <summary>
/// An open device with its lanes. Each lane has its own thread, because waiting for a device would starve the thread pool.
/// </summary>
internal sealed class LanePool : IDisposable
{
    /// <summary>One lane can upload, one compute and one download, while the host fills the fourth.</summary>
    public const int LaneCount = 4;

    private readonly Accelerator _accelerator;
    private readonly KernelSet _kernels;
    private readonly Lane[] _lanes;
    private readonly Thread[] _threads;
    private readonly ConcurrentQueue<SharedJob> _invitations = [];
    private readonly Semaphore _wakeUps = new(0, int.MaxValue);
    private GpuException? _failure;
    private long _bytesDone;

    /// <param name="device">The device to open.</param>
    /// <param name="host">Its buffers become page-locked for the device, so dispose it before this object.</param>
    /// <param name="bufferSize">The longest piece.</param>
    /// <param name="sparesCpu">Whether a waiting lane sleeps. Spinning is quicker, but takes a core.</param>
    public LanePool(GpuDevice device, HostMemory host, int bufferSize, bool sparesCpu)
    {
        Device = device;
        BufferSize = bufferSize;
        _accelerator = device.CreateAccelerator(
            sparesCpu ? CudaAcceleratorFlags.ScheduleBlockingSync : CudaAcceleratorFlags.ScheduleAuto);
        try
        {
            _kernels = new KernelSet(_accelerator, Table.CreateEntries());
            _lanes = [.. Enumerable.Range(0, LaneCount).Select(_ => new Lane(device, _accelerator, host, bufferSize))];
        }
        catch (Exception exception)
        {
            Cleanup.Close(_accelerator);
            throw GpuException.Because(
                $"Cannot make {LaneCount} buffers of {bufferSize} bytes on {device.Name}", exception,
                IsOutOfMemory(exception) ? "Try a smaller buffer size." : "");
        }

        // OpenCL cannot lock memory that it has not allocated.
        if (_accelerator is CudaAccelerator cuda)
        {
            host.LockFor(cuda);
        }

        _threads = [.. _lanes.Select(lane => new Thread(() => Serve(lane)) { IsBackground = true, Name = "AesX GPU lane" })];
        Array.ForEach(_threads, thread => thread.UnsafeStart());
    }

    public GpuDevice Device { get; }

    public int BufferSize { get; }

    /// <summary>The first fault. The device gets no work after it.</summary>
    public GpuException? Failure => Volatile.Read(ref _failure);

    public long BytesDone => Interlocked.Read(ref _bytesDone);

    /// <exception cref="GpuException">The device has failed, or cannot run this shape.</exception>
    public LoadedKernel GetKernel(CipherShape shape)
    {
        if (Failure is { } failure)
        {
            throw new GpuException(failure.Message, failure);
        }

        try
        {
            return _kernels.Get(shape);
        }
        catch (GpuException exception)
        {
            Interlocked.CompareExchange(ref _failure, Responds() ? null : exception, null);
            throw;
        }
    }

    public void Invite(SharedJob job, int lanes)
    {
        for (int lane = 0; lane < Math.Min(lanes, LaneCount); lane++)
        {
            _invitations.Enqueue(job);
            _wakeUps.Release();
        }
    }

    /// <summary>Transforms a piece on the device. If the device fails or has failed, this thread does it on the CPU.</summary>
    public void Transform(Lane lane, LoadedKernel kernel, in Piece piece)
    {
        try
        {
            if (Failure is null)
            {
                lane.Transform(kernel, piece);
                Interlocked.Add(ref _bytesDone, piece.Length);
                return;
            }
        }
        catch (Exception exception)
        {
            Interlocked.CompareExchange(ref _failure, GpuException.Because($"{Device.Name} failed", exception), null);
        }

        piece.RunOnCpu();
    }

    public void Dispose()
    {
        // The lanes' buffers hold the caller's data, so an interruption must not skip clearing them.
        _wakeUps.Release(LaneCount);
        Array.ForEach(_threads, thread => Waiting.Uninterrupted(thread.Join));
        Cleanup.Attempt([.. _lanes.Select(lane => (Action)lane.Dispose), _kernels.Dispose]);
        Cleanup.Close(_accelerator);
        _wakeUps.Dispose();
    }

    private static bool IsOutOfMemory(Exception exception) => exception.GetBaseException() is OutOfMemoryException or
        CudaException { Error: nameof(CudaError.CUDA_ERROR_OUT_OF_MEMORY) } or
        CLException { Error: CLError.CL_MEM_OBJECT_ALLOCATION_FAILURE or CLError.CL_INVALID_BUFFER_SIZE } or
        CLException { Error: CLError.CL_OUT_OF_RESOURCES or CLError.CL_OUT_OF_HOST_MEMORY };

    // One kernel that does not compile is no reason to give up the others.
    private bool Responds()
    {
        bool responds = false;
        Cleanup.Attempt(() =>
        {
            _accelerator.DefaultStream.Synchronize();
            responds = true;
        });
        return responds;
    }

    // There is one wake-up for each invitation. Dispose adds one for each lane, which then finds no job and ends.
    private void Serve(Lane lane)
    {
        while (_wakeUps.WaitOne() && _invitations.TryDequeue(out SharedJob? job))
        {
            job.WorkOn(lane);
        }
    }
}
