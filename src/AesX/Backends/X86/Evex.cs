using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace AesX.Backends.X86;

/// <summary>AVX-512's encoding. The AES and carry-less instructions have it only on processors with their wide forms.</summary>
internal static class Evex
{
    private const int FeatureLeaf = 7, Vaes = 1 << 9, WideMultiply = 1 << 10;

    /// <summary>What the processor itself says, whatever the runtime offers. Only x86 may ask.</summary>
    public static bool ProcessorHasWideAes =>
        X86Base.CpuId(0, 0).Eax >= FeatureLeaf &&
        (X86Base.CpuId(FeatureLeaf, 0).Ecx & (Vaes | WideMultiply)) == (Vaes | WideMultiply);

    /// <summary>
    /// Told to assume AVX-512, Native AOT 10.0 gives even the 128-bit AES instructions this encoding. Skylake and
    /// Cascade Lake would stop at the first of them, so they must do without.
    /// </summary>
    public static bool BreaksAesHere =>
        !RuntimeFeature.IsDynamicCodeCompiled && Vector512.IsHardwareAccelerated && Environment.Version.Major >= 10 &&
        !ProcessorHasWideAes;
}
