using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using ILGPU.Runtime.CPU;
using ILGPU.Runtime.OpenCL;

namespace AesX.Gpu.Tests.Support;

public enum Fault
{
    None,
    UploadThrows,
    UploadIsDropped,
    DownloadThrowsHalfway,
    DownloadIsDropped,
}

/// <summary>The emulator, with memory that records its transfers and can fail.</summary>
internal sealed unsafe class WatchedDevice
{
    private int _allocations;

    public WatchedDevice() => Device = new GpuDevice(Devices.Emulator)
    {
        Allocate = (accelerator, bytes) => ++_allocations > BuffersThatFit ? throw new CLException(CLError.CL_MEM_OBJECT_ALLOCATION_FAILURE) : new Buffer(this, accelerator, bytes),
    };

    public GpuDevice Device { get; }

    public int BuffersThatFit { get; init; } = int.MaxValue;

    public Fault Fault { get; init; }

    /// <summary>How many transfers in the fault's direction succeed before it.</summary>
    public int GoodTransfers { get; init; }

    public Action? BeforeUpload { get; init; }

    /// <summary>The host's side of each transfer.</summary>
    public ConcurrentQueue<nint> Uploads { get; } = [];

    public ConcurrentQueue<nint> Downloads { get; } = [];

    public ConcurrentQueue<bool> WasClearWhenFreed { get; } = [];

    private Fault Strike(ConcurrentQueue<nint> transfers, ArrayView<byte> host)
    {
        transfers.Enqueue(((IArrayView)host).Buffer.NativePtr);
        return transfers.Count > GoodTransfers ? Fault : Fault.None;
    }

    private sealed class Buffer : CPUMemoryBuffer
    {
        private readonly WatchedDevice _device;

        public Buffer(WatchedDevice device, Accelerator accelerator, long bytes)
            : base(accelerator, bytes, sizeof(byte))
        {
            _device = device;
            NativePtr = (nint)NativeMemory.AlignedAlloc((nuint)bytes, 256);
        }

        protected override void CopyFrom(AcceleratorStream stream, in ArrayView<byte> sourceView, in ArrayView<byte> targetView)
        {
            _device.BeforeUpload?.Invoke();
            switch (_device.Strike(_device.Uploads, sourceView))
            {
                case Fault.UploadThrows:
                    throw new CLException(CLError.CL_OUT_OF_RESOURCES);
                case not Fault.UploadIsDropped:
                    base.CopyFrom(stream, sourceView, targetView);
                    break;
            }
        }

        protected override void CopyTo(AcceleratorStream stream, in ArrayView<byte> sourceView, in ArrayView<byte> targetView)
        {
            switch (_device.Strike(_device.Downloads, targetView))
            {
                case Fault.DownloadThrowsHalfway:
                    base.CopyTo(stream, sourceView.SubView(0, sourceView.Length / 2), targetView.SubView(0, sourceView.Length / 2));
                    throw new CLException(CLError.CL_OUT_OF_RESOURCES);
                case not Fault.DownloadIsDropped:
                    base.CopyTo(stream, sourceView, targetView);
                    break;
            }
        }

        protected override void DisposeAcceleratorObject(bool disposing)
        {
            _device.WasClearWhenFreed.Enqueue(!new Span<byte>((void*)NativePtr, (int)Length).ContainsAnyExcept((byte)0));
            NativeMemory.AlignedFree((void*)NativePtr);
        }
    }
}
