using System.Buffers;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using ILGPU.Runtime;
using ILGPU.Runtime.Cuda;

namespace AesX.Gpu.Host;

/// <summary>Whole pages that a driver can lock. They lie in a pinned array, so a span that outlives the buffer is harmless.</summary>
internal sealed unsafe class HostBuffer : IMemoryOwner<byte>
{
    private readonly Memory<byte> _memory;
    private readonly int _pagesLength;
    private readonly HostMemory _owner;
    private CudaAccelerator? _lockedFor;
    private bool _isDisposed;

    public HostBuffer(HostMemory owner, int length)
    {
        int page = Environment.SystemPageSize;
        _owner = owner;
        _pagesLength = (length + page - 1) / page * page;
        byte[] array = GC.AllocateArray<byte>(_pagesLength + page, pinned: true);
        int start = (int)(-Marshal.UnsafeAddrOfPinnedArrayElement(array, 0) & (page - 1));
        Start = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(array, start);
        _memory = MemoryMarshal.CreateFromPinnedArray(array, start, length);
    }

    public static int MaxLength => Array.MaxLength - (2 * Environment.SystemPageSize);

    public byte* Start { get; }

    public Memory<byte> Memory
    {
        get
        {
            ObjectDisposedException.ThrowIf(_isDisposed, this);
            return _memory;
        }
    }

    public bool Contains(byte* start, int length) => start >= Start && start + length <= Start + _memory.Length;

    /// <summary>
    /// A refusal is no failure: the driver then copies through buffers of its own, more slowly. ILGPU's own lock, if
    /// refused, would later unlock the address all the same, whoever has it by then.
    /// </summary>
    public void Lock(CudaAccelerator accelerator) => Cleanup.Attempt(() =>
    {
        using ScopedAcceleratorBinding binding = accelerator.BindScoped();
        CudaException.ThrowIfFailed(CudaAPI.CurrentAPI.MemHostRegister((nint)Start, _pagesLength, MemHostRegisterFlags.CU_MEMHOSTREGISTER_PORTABLE));
        _lockedFor = accelerator;
    });

    public void Unlock() => Cleanup.Attempt(() =>
    {
        if (Interlocked.Exchange(ref _lockedFor, null) is { } accelerator)
        {
            using ScopedAcceleratorBinding binding = accelerator.BindScoped();
            CudaException.ThrowIfFailed(CudaAPI.CurrentAPI.MemHostUnregister((nint)Start));
        }
    });

    public void Dispose()
    {
        if (!Interlocked.Exchange(ref _isDisposed, true))
        {
            CryptographicOperations.ZeroMemory(_memory.Span);
            _owner.Remove(this);
        }
    }
}
