using ILGPU;

namespace AesX.Gpu.Kernels;

/// <summary>A first counter block and then every round key, byte for byte.</summary>
internal interface ICounterCipher
{
    /// <summary>Does one block in every <paramref name="stride"/>. The counter's last 32 bits do not carry meanwhile.</summary>
    void Run(Table table, Payload payload, int firstBlock, int stride);
}

internal static class CtrKernel
{
    /// <summary>The grid only just fills the device, so that each table is loaded once for many blocks.</summary>
    public static void Run<TCipher>(ArrayView<uint> entries, Place source, Place destination, Extent extent, TCipher cipher)
        where TCipher : unmanaged, ICounterCipher =>
        cipher.Run(Table.Load(entries), new Payload(source.View, destination.View, extent), Grid.GlobalIndex.X, Grid.DimX * Group.DimX);
}
