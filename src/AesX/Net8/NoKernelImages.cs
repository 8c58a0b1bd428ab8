#if !NET10_0_OR_GREATER
namespace AesX.Backends.Vaes;

/// <summary>.NET 8 lacks the wide multiply that GCM's routines rely on, so its build carries no machine code.</summary>
internal static partial class KernelImages
{
    public static partial ReadOnlySpan<byte> NarrowForSystemV => [];

    public static partial ReadOnlySpan<byte> NarrowForWindows => [];

    public static partial ReadOnlySpan<byte> WideForSystemV => [];

    public static partial ReadOnlySpan<byte> WideForWindows => [];

    public static partial ReadOnlySpan<byte> Aes512ForSystemV => [];

    public static partial ReadOnlySpan<byte> Aes512ForWindows => [];
}
#endif
