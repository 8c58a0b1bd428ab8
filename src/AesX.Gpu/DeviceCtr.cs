using AesX.Gpu.Kernels;
using AesX.Hazmat;
using AesX.Keys;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu;

/// <summary>CTR on data that is already in a device's memory. It is safe to share among threads.</summary>
/// <remarks>
/// CTR does not detect tampering, and the kernels look up tables by secret values. A driver may keep copies of a key
/// until the process ends.
/// </remarks>
public sealed class DeviceCtr : IDisposable
{
    private readonly Accelerator _accelerator;
    private readonly KernelSet _kernels;
    private readonly DeferredDisposal _disposal;

    /// <summary>Prepares to run on an accelerator, which stays the caller's and must outlive this object.</summary>
    /// <exception cref="GpuException">The device cannot be used.</exception>
    public DeviceCtr(Accelerator accelerator)
    {
        ArgumentNullException.ThrowIfNull(accelerator);
        ObjectDisposedException.ThrowIf(accelerator.IsDisposed, accelerator);
        _accelerator = accelerator;
        _kernels = new KernelSet(accelerator, Table.CreateEntries());
        _disposal = new DeferredDisposal(this, _kernels.Dispose);
    }

    /// <summary>
    /// Queues the work of <c>BlockCipher.TransformCtr</c> on a stream, and returns without waiting for it.
    /// The first call for a size of block and key compiles a kernel and checks its answer, which takes a while.
    /// </summary>
    /// <param name="cipher">The key. It may be disposed as soon as this returns.</param>
    /// <param name="initialCounter">One block. All of it counts, big-endian, and wraps to zero.</param>
    /// <param name="source">The input. It is fastest if its start, the destination's and the offset agree modulo 16.</param>
    /// <param name="destination">
    /// The source itself, or apart from it. A fault on the device leaves it undefined, so work in place only on data
    /// that you can get again.
    /// </param>
    /// <param name="offset">The byte position of <paramref name="source"/> in the key stream.</param>
    /// <param name="stream">One of the accelerator's streams, or null for its default one.</param>
    /// <exception cref="ArgumentException">
    /// A length is wrong, the views overlap, or something belongs to another accelerator.
    /// </exception>
    /// <exception cref="GpuException">
    /// The cipher is Rijndael-256, which has no kernel, or the kernel does not compile or gives a wrong answer.
    /// </exception>
    /// <exception cref="AcceleratorException">The driver refused the work.</exception>
    public unsafe void Transform(
        BlockCipher cipher, ReadOnlySpan<byte> initialCounter, ArrayView<byte> source, ArrayView<byte> destination,
        long offset = 0, AcceleratorStream? stream = null)
    {
        ArgumentNullException.ThrowIfNull(cipher);
        Require.OneBlock(initialCounter, cipher.BlockSizeInBytes);
        ArgumentOutOfRangeException.ThrowIfNegative(offset);
        using DeferredDisposal.Use use = _disposal.Enter();
        stream ??= _accelerator.DefaultStream;
        RequireOwn(stream, nameof(stream));
        using ExpandedKey<BlockKey>.Lease key = cipher.AcquireKey();
        if (source.Length == 0)
        {
            return;
        }

        RequireRoom(source, destination);
        fixed (byte* counter = initialCounter)
        {
            _kernels.Get(CipherShape.Of(key.State))
                .Enqueue(stream, new KeyStream(key.State, counter, (ulong)offset), source, destination);
        }
    }

    /// <summary>
    /// Waits for the accelerator, and overwrites the keys that the driver keeps as the kernels' last arguments.
    /// </summary>
    public void Dispose() => _disposal.Dispose();

    private void RequireRoom(ArrayView<byte> source, ArrayView<byte> destination)
    {
        if (destination.Length < source.Length)
        {
            throw new ArgumentException(
                $"The destination has {destination.Length} bytes, but the output needs {source.Length}.", nameof(destination));
        }

        RequireOwn(((IArrayView)source).Buffer, nameof(source));
        RequireOwn(((IArrayView)destination).Buffer, nameof(destination));
        (Location from, Location to) = (Location.Of(source), Location.Of(destination));
        if (from.Space == to.Space && from != to && Math.Abs(from.Address - to.Address) < source.Length)
        {
            throw new ArgumentException(
                "The destination may start at the same byte as the source, but must not otherwise overlap it.", nameof(destination));
        }
    }

    private void RequireOwn(AcceleratorObject value, string name)
    {
        ObjectDisposedException.ThrowIf(value.IsDisposed, value);
        if (value.Accelerator != _accelerator)
        {
            throw new ArgumentException("It belongs to another accelerator.", name);
        }
    }
}
