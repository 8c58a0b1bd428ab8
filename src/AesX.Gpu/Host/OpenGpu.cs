using System.Collections.Concurrent;
using AesX.Gpu.Kernels;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;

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
    private readonly BlockingCollection<SharedJob> _invitations = [];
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
            _kernels = new KernelSet(_accelerator);
            _lanes = [.. Enumerable.Range(0, LaneCount).Select(_ => new Lane(device, _accelerator, host, bufferSize))];
        }
        catch (Exception exception)
        {
            Cleanup.Attempt(_accelerator.Dispose);
            throw GpuException.Because($"Cannot make {LaneCount} buffers of {bufferSize} bytes on {device.Name}", exception, "Try a smaller buffer size.");
        }

        host.LockFor(_accelerator);
        _threads = [.. _lanes.Select(lane => new Thread(() => Serve(lane)) { IsBackground = true, Name = "AesX GPU lane" })];
        Array.ForEach(_threads, thread => thread.UnsafeStart());
    }

    public GpuDevice Device { get; }

    public int BufferSize { get; }

    /// <summary>The first fault. The device gets no work after it.</summary>
    public GpuException? Failure => Volatile.Read(ref _failure);

    public long BytesDone => Interlocked.Read(ref _bytesDone);

    /// <exception cref="GpuException">The device has failed, or cannot run this shape.</exception>
    public LoadedKernel GetKernel(CipherShape shape) => Failure is { } failure ? throw new GpuException(failure.Message, failure) : _kernels.Get(shape);

    public void Invite(SharedJob job, int lanes)
    {
        for (int lane = 0; lane < Math.Min(lanes, LaneCount); lane++)
        {
            _invitations.Add(job);
        }
    }

    /// <summary>Does a piece on the device if it can, and otherwise here.</summary>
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
        _invitations.CompleteAdding();
        Array.ForEach(_threads, thread => Waiting.Uninterrupted(thread.Join));
        Cleanup.Attempt([.. _lanes.Select(lane => (Action)lane.Dispose), _kernels.Dispose, _accelerator.Dispose, _invitations.Dispose]);
    }

    private void Serve(Lane lane)
    {
        foreach (SharedJob job in _invitations.GetConsumingEnumerable())
        {
            job.WorkOn(lane);
        }
    }
}
