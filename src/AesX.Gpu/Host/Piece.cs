using AesX.Gpu.Kernels;

namespace AesX.Gpu.Host;

/// <summary>CTR on pinned host memory.</summary>
internal readonly unsafe struct Piece(KeyStream keyStream, byte* source, byte* destination, int length)
{
    public KeyStream KeyStream => keyStream;

    public byte* Source => source;

    public byte* Destination => destination;

    public int Length => length;

    public Piece Slice(int start, int count) => new(keyStream.Advance(start), source + start, destination + start, count);

    public void RunOnCpu() => keyStream.AddOnCpu(source, destination, length);
}
