using System.Collections.Concurrent;
using AesX.Gpu.Kernels;
using AesX.Pipelines;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu.Host;

/// <summary>A device with its lanes. Each lane has a thread, because waiting for a device would starve the thread pool.</summary>
internal sealed class OpenGpu : IDisposable
{
    /// <summary>One each to upload, compute and download, and one for the host to prepare.</summary>
    public const int LaneCount = 4;

    private readonly Accelerator _accelerator;
    private readonly KernelSet _kernels;
    private readonly Lane[] _lanes;
    private readonly Thread[] _threads;
    private readonly ConcurrentQueue<SharedJob> _invitations = [];
    private readonly Semaphore _bell = new(0, int.MaxValue);
    private GpuException? _failure;
    private long _bytesDone;

    /// <param name="device">The device to open.</param>
    /// <param name="host">Its buffers become locked for the device, so dispose it first.</param>
    /// <param name="bufferSize">The longest piece.</param>
    /// <param name="sparesCpu">Whether a waiting lane sleeps. Spinning is quicker, but takes a core.</param>
    public OpenGpu(GpuDevice device, HostMemory host, int bufferSize, bool sparesCpu)
    {
        Device = device;
        BufferSize = bufferSize;
        _accelerator = device.CreateAccelerator(sparesCpu ? CudaAcceleratorFlags.ScheduleBlockingSync : CudaAcceleratorFlags.ScheduleAuto);
        try
        {
            _kernels = new KernelSet(_accelerator, Table.CreateEntries());
            _lanes = [.. Enumerable.Range(0, LaneCount).Select(_ => new Lane(device, _accelerator, host, bufferSize))];
        }
        catch (Exception exception)
        {
            Cleanup.Close(_accelerator);
            throw GpuException.Because($"Cannot make {LaneCount} buffers of {bufferSize} bytes on {device.Name}", exception, IsOutOfMemory(exception) ? "Try a smaller buffer size." : "");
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
            _bell.Release();
        }
    }

    /// <summary>Does a piece on the device if it can, and otherwise here. Returns the time spent on staging it.</summary>
    public TimeSpan Transform(Lane lane, LoadedKernel kernel, in Piece piece)
    {
        try
        {
            if (Failure is null)
            {
                TimeSpan staging = lane.Transform(kernel, piece);
                Interlocked.Add(ref _bytesDone, piece.Length);
                return staging;
            }
        }
        catch (Exception exception)
        {
            Interlocked.CompareExchange(ref _failure, GpuException.Because($"{Device.Name} failed", exception), null);
        }

        piece.RunOnCpu();
        return TimeSpan.Zero;
    }

    public void Dispose()
    {
        _bell.Release(LaneCount);
        Array.ForEach(_threads, thread => Waiting.Uninterrupted(thread.Join));
        Cleanup.Attempt([.. _lanes.Select(lane => (Action)lane.Dispose), _kernels.Dispose]);
        Cleanup.Close(_accelerator);
        _bell.Dispose();
    }

    private static bool IsOutOfMemory(Exception exception) => exception.GetBaseException() is OutOfMemoryException or
        CudaException { Error: nameof(CudaError.CUDA_ERROR_OUT_OF_MEMORY) } or
        CLException { Error: CLError.CL_MEM_OBJECT_ALLOCATION_FAILURE or CLError.CL_INVALID_BUFFER_SIZE or CLError.CL_OUT_OF_RESOURCES or CLError.CL_OUT_OF_HOST_MEMORY };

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

    // The bell rings once for each invitation, and in the end once more for each lane.
    private void Serve(Lane lane)
    {
        while (_bell.WaitOne() && _invitations.TryDequeue(out SharedJob? job))
        {
            job.WorkOn(lane);
        }
    }
}
