using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu.Kernels;

/// <summary>Where a view starts. OpenCL hides addresses, so there each buffer is a space of its own, and aligned.</summary>
internal readonly record struct Location(nint Space, long Address)
{
    public static Location Of(ArrayView<byte> view)
    {
        IContiguousArrayView contiguous = view;
        return contiguous.Buffer.AcceleratorType == AcceleratorType.OpenCL
            ? new(contiguous.Buffer.NativePtr, contiguous.IndexInBytes)
            : new(0, contiguous.Buffer.NativePtr + contiguous.IndexInBytes);
    }
}
