using System.Diagnostics;
using System.Runtime.CompilerServices;
using AesX.Backends;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu.Kernels;

/// <summary>One shape's kernel on one device.</summary>
internal abstract class LoadedKernel : IDisposable
{
    /// <summary>Takes over the kernel.</summary>
    public static LoadedKernel Create(CipherShape shape, Kernel kernel, ArrayView<uint> entries) =>
        (LoadedKernel)Activator.CreateInstance(typeof(LoadedKernel<>).MakeGenericType(shape.CipherType), shape, kernel, entries)!;

    /// <summary>The source is not empty.</summary>
    public abstract void Enqueue(AcceleratorStream stream, KeyStream keyStream, ArrayView<byte> source, ArrayView<byte> destination, int mostGroups = int.MaxValue);

    /// <summary>The device must be idle.</summary>
    public abstract void Dispose();
}

internal sealed unsafe class LoadedKernel<TCipher> : LoadedKernel
    where TCipher : unmanaged, ICounterCipher
{
    /// <summary>With 32 KiB of table each, smaller groups would leave a multiprocessor short of threads.</summary>
    private const int LargestGroup = 512;

    private readonly int _blockSize;
    private readonly Kernel _kernel;
    private readonly ArrayView<uint> _entries;
    private readonly Action<AcceleratorStream, KernelConfig, ArrayView<uint>, Place, Place, Extent, TCipher> _launch;
    private readonly int _groupSize;
    private readonly int _residentGroups;

    // OpenCL sets a kernel's arguments one by one, and then launches it.
    private readonly Lock _arguments = new();

    public LoadedKernel(CipherShape shape, Kernel kernel, ArrayView<uint> entries)
    {
        Debug.Assert(sizeof(TCipher) == (shape.Rounds + 2) * shape.BlockSize, "The struct is the counter and the round keys.");
        _blockSize = shape.BlockSize;
        _kernel = kernel;
        _entries = entries;
        _launch = kernel.CreateLauncherDelegate<Action<AcceleratorStream, KernelConfig, ArrayView<uint>, Place, Place, Extent, TCipher>>();
        Accelerator accelerator = kernel.Accelerator;
        _groupSize = accelerator.EstimateGroupSize(kernel, 0, Math.Min(LargestGroup, accelerator.MaxGroupSize.X), out _);
        _residentGroups = accelerator.NumMultiprocessors * (accelerator.AcceleratorType == AcceleratorType.Cuda
            ? Math.Max(1, accelerator.EstimateMaxActiveGroupsPerMultiprocessor(kernel, _groupSize))
            : 2);
    }

    public override void Enqueue(AcceleratorStream stream, KeyStream keyStream, ArrayView<byte> source, ArrayView<byte> destination, int mostGroups = int.MaxValue)
    {
        using ScopedAcceleratorBinding binding = stream.BindScoped();
        try
        {
            for (long done = 0; done < source.Length;)
            {
                done += LaunchFirstPart(stream, keyStream.Advance(done), source.SubView(done), destination.SubView(done), Math.Min(mostGroups, _residentGroups));
            }
        }
        finally
        {
            ClearStack();
        }
    }

    public override void Dispose()
    {
        // A driver keeps a kernel's last arguments, so the last launch has no key and no data.
        AcceleratorStream stream = _kernel.Accelerator.DefaultStream;
        Place unused = Place.Of(_entries);
        Cleanup.Attempt(() => _launch(stream, new KernelConfig(1, _groupSize), _entries, unused, unused, default, default), stream.Synchronize, _kernel.Dispose);
    }

    // ILGPU and the driver copy the round keys from frame to frame.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ClearStack()
    {
        const int Depth = 32 * 1024;
        byte* frames = stackalloc byte[Depth];
        Bytes.Clear(frames, Depth);
    }

    private static bool IsAligned(ArrayView<byte> view, int skip) => (Location.Of(view).Address - skip) % Quad.Size == 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private int LaunchFirstPart(AcceleratorStream stream, KeyStream keyStream, ArrayView<byte> source, ArrayView<byte> destination, int mostGroups)
    {
        TCipher cipher;
        try
        {
            keyStream.WriteCipher((byte*)&cipher);
            int skip = keyStream.Skip, length = (int)Math.Min(source.Length, keyStream.LongestLaunch);
            int blocks = (skip + length + _blockSize - 1) / _blockSize;
            var extent = new Extent(skip, length, blocks, IsAligned(source, skip) && IsAligned(destination, skip));
            var config = new KernelConfig(Math.Min(mostGroups, (blocks + _groupSize - 1) / _groupSize), _groupSize);
            lock (_arguments)
            {
                _launch(stream, config, _entries, Place.Of(source), Place.Of(destination), extent, *&cipher);
            }

            return length;
        }
        finally
        {
            Bytes.Clear(&cipher, sizeof(TCipher));
        }
    }
}
