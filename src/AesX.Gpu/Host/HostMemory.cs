using System.Buffers;
using System.Collections.Concurrent;
using ILGPU.Runtime.Cuda;

namespace AesX.Gpu.Host;

/// <summary>The memory that a device can reach without a copy: the caller's buffers, and a pool for staging and streams.</summary>
/// <param name="pooledSize">The length of each pooled buffer.</param>
internal sealed unsafe class HostMemory(int pooledSize) : IDisposable
{
    private readonly ConcurrentStack<HostBuffer> _pool = [];
    private readonly Lock _changing = new();
    private volatile HostBuffer[] _buffers = [];
    private CudaAccelerator? _accelerator;

    public HostBuffer Allocate(int length)
    {
        var buffer = new HostBuffer(this, length);
        lock (_changing)
        {
            _buffers = [.. _buffers, buffer];
            if (_accelerator is not null)
            {
                buffer.Lock(_accelerator);
            }
        }

        return buffer;
    }

    public Loan Rent() => new(this, _pool.TryPop(out HostBuffer? buffer) ? buffer : Allocate(pooledSize));

    /// <summary>Fills the pool, so that a lack of memory shows before any data is read.</summary>
    public void Reserve(int count)
    {
        try
        {
            while (_pool.Count < count)
            {
                _pool.Push(Allocate(pooledSize));
            }
        }
        catch (OutOfMemoryException exception)
        {
            throw new GpuException($"The host has too little memory for {count} buffers. Try a smaller buffer size.", exception);
        }
    }

    public bool Contains(byte* start, int length)
    {
        foreach (HostBuffer buffer in _buffers)
        {
            if (buffer.Contains(start, length))
            {
                return true;
            }
        }

        return false;
    }

    /// <summary>Locks every buffer, now and from now on.</summary>
    public void LockFor(CudaAccelerator accelerator)
    {
        lock (_changing)
        {
            _accelerator = accelerator;
            Array.ForEach(_buffers, buffer => buffer.Lock(accelerator));
        }
    }

    public void Remove(HostBuffer buffer)
    {
        lock (_changing)
        {
            buffer.Unlock();
            _buffers = Array.FindAll(_buffers, other => other != buffer);
        }
    }

    /// <summary>Clears the pool. The caller's buffers keep their contents, as ordinary memory.</summary>
    public void Dispose()
    {
        while (_pool.TryPop(out HostBuffer? buffer))
        {
            buffer.Dispose();
        }

        lock (_changing)
        {
            Array.ForEach(_buffers, buffer => buffer.Unlock());
            _buffers = [];
            _accelerator = null;
        }
    }

    internal sealed class Loan(HostMemory memory, HostBuffer buffer) : IMemoryOwner<byte>
    {
        public byte* Start => buffer.Start;

        public Memory<byte> Memory => buffer.Memory;

        public void Dispose() => memory._pool.Push(buffer);
    }
}
