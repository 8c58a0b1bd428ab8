using System.Runtime.CompilerServices;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Gpu.Kernels;

/// <summary>Where one launch's data lies in its key stream.</summary>
internal readonly struct Extent(int skip, int length, int blocks, bool isAligned)
{
    /// <summary>The bytes of the first block that come before the data.</summary>
    public readonly int Skip = skip;

    public readonly int Length = length;

    public readonly int Blocks = blocks;

    /// <summary>Sixteen bytes that start below this position can move at once.</summary>
    public readonly uint WideLimit = isAligned && length >= Quad.Size ? (uint)(length - Quad.Size + 1) : 0;
}

/// <summary>The data of one launch.</summary>
internal readonly struct Payload(ArrayView<byte> source, ArrayView<byte> destination, Extent extent)
{
    public int Blocks => extent.Blocks;

    /// <summary>Adds sixteen bytes of key stream, from byte <paramref name="start"/> of it on, to whatever data lies there.</summary>
    public void Add(int start, Quad keyStream)
    {
        int position = start - extent.Skip;
        if ((uint)position < extent.WideLimit)
        {
            At(destination, position) = At(source, position) ^ keyStream;
            return;
        }

        for (int end = IntrinsicMath.Min(position + Quad.Size, extent.Length); position < end; position++)
        {
            if (position >= 0)
            {
                destination[position] = (byte)(source[position] ^ keyStream.A);
            }

            keyStream = keyStream.WithoutFirstByte();
        }
    }

    private static ref Quad At(ArrayView<byte> view, int position) =>
        ref Unsafe.As<byte, Quad>(ref view.SubView(position, Quad.Size).AsAligned(Quad.Size)[0]);
}
