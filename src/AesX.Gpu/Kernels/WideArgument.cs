using System.Runtime.InteropServices;

namespace AesX.Gpu.Kernels;

/// <summary>A key or counter of AES-512. Its fields have 64 bits so that ILGPU cannot take a list of these for one of AES's keys.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly struct WideArgument
{
    private readonly ulong _c0, _c1, _c2, _c3, _c4, _c5, _c6, _c7;

    public static WideState ToState(WideArgument block) =>
        new(Split(block._c0, block._c1), Split(block._c2, block._c3), Split(block._c4, block._c5), Split(block._c6, block._c7));

    private static Quad Split(ulong even, ulong odd) => new((uint)even, (uint)(even >> 32), (uint)odd, (uint)(odd >> 32));
}
