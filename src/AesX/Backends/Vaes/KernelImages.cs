namespace AesX.Backends.Vaes;

/// <summary>
/// The machine code, which AesX.Generator assembles during the build. An image starts with the 32-bit offset of each
/// <see cref="Routine"/>, and runs at any address that starts a cache line. Narrow is 256 bits, and wide is 512.
/// </summary>
internal static partial class KernelImages
{
    public static partial ReadOnlySpan<byte> NarrowForSystemV { get; }

    public static partial ReadOnlySpan<byte> NarrowForWindows { get; }

    public static partial ReadOnlySpan<byte> WideForSystemV { get; }

    public static partial ReadOnlySpan<byte> WideForWindows { get; }

    public static partial ReadOnlySpan<byte> Aes512ForSystemV { get; }

    public static partial ReadOnlySpan<byte> Aes512ForWindows { get; }
}
