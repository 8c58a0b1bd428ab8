using ILGPU;

namespace AesX.Gpu.Kernels;

/// <summary>A view as a kernel's argument. On OpenCL, ILGPU cuts a view's start to 32 bits, so the start travels apart.</summary>
internal readonly struct Place(ArrayView<byte> buffer, long start)
{
    private readonly ArrayView<byte> _buffer = buffer;
    private readonly long _start = start;

    /// <summary>From the start to the end of the buffer.</summary>
    public ArrayView<byte> View => _buffer.SubView(_start);

    public static Place Of(IContiguousArrayView view) => new(view.Buffer.AsRawArrayView(), view.IndexInBytes);
}
