using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using AesX.Backends;
using AesX.Backends.AesInstructions;
using AesX.Backends.Arm;
using AesX.Backends.Carryless;
using AesX.Backends.Permute;
using AesX.Backends.Portable;
using AesX.Backends.Vaes;
using AesX.Backends.X86;
using SlicedAes = AesX.Backends.Portable.SlicedKernel<AesX.Backends.Portable.FixslicedLayout>;
using SlicedAes512 = AesX.Backends.Portable.SlicedKernel<AesX.Backends.Portable.NarrowAes512Layout>;
using SlicedRijndael256 = AesX.Backends.Portable.SlicedKernel<AesX.Backends.Portable.NarrowRijndael256Layout>;

namespace AesX.Dispatch;

/// <summary>The registry of back ends: those that this processor can run, and the ones that new keys get.</summary>
[UsedByPackages]
internal static class Engines
{
    public static ModeEngine Aes => field ??= Fastest(BlockSizes.Aes);

    public static ModeEngine Rijndael256 => field ??= Fastest(BlockSizes.Rijndael256);

    public static ModeEngine Aes512 => field ??= Fastest(BlockSizes.Aes512);

    /// <summary>Fastest first, and lazy, so that start-up loads only the first.</summary>
    public static IEnumerable<ModeEngine> All(int blockSize)
    {
        if (!BitConverter.IsLittleEndian)
        {
            throw new PlatformNotSupportedException("AesX runs only on little-endian processors.");
        }

        return blockSize == BlockSizes.Aes ? ListAes()
            : blockSize == BlockSizes.Rijndael256 ? ListRijndael256()
            : ListAes512();
    }

    /// <summary>A cipher with each GHASH that this processor can run: fastest first, and lazy.</summary>
    public static IEnumerable<GcmEngine> WithEachHash<TKernel, TStitcher>(ModeEngine cipher)
        where TKernel : struct, IBlockKernel
        where TStitcher : struct, IStitcher
    {
        if (Pclmul512.IsSupported)
        {
            yield return TStitcher.Pair<TKernel, Vector512<ulong>, Pclmul512, Pclmul128>(cipher, "pclmul-512");
        }

        if (Pclmul256.IsSupported)
        {
            yield return TStitcher.Pair<TKernel, Vector256<ulong>, Pclmul256, Pclmul128>(cipher, "pclmul-256");
        }

        if (Pclmul128.IsSupported)
        {
            yield return TStitcher.Pair<TKernel, Vector128<ulong>, Pclmul128, Pclmul128>(cipher, "pclmul-128");
        }

        if (Pmull.IsSupported)
        {
            yield return TStitcher.Pair<TKernel, Vector128<ulong>, Pmull, Pmull>(cipher, "pmull");
        }

        if (ByteShuffle.IsSupported)
        {
            yield return new GcmEngine<TKernel, PermuteGhash, NotStitched>(cipher, "permute");
        }

        // WebAssembly has 32-bit pointers, but a 64-bit multiply.
        if (Environment.Is64BitProcess || OperatingSystem.IsBrowser())
        {
            yield return new GcmEngine<TKernel, PortableGhash, NotStitched>(cipher, "portable");
        }

        yield return new GcmEngine<TKernel, PortableGhash32, NotStitched>(cipher, "portable-32");
    }

    // Apart from the properties, so that they are small enough to be inlined into each new key.
    private static ModeEngine Fastest(int blockSize) => All(blockSize).First();

    private static IEnumerable<ModeEngine> ListAes()
    {
        // The first two tests are constants to the trimmer, which can then drop the machine code. Each yield needs its own
        // test, because the trimmer keeps whatever follows a yield.
        if (Avx2.IsSupported && VaesSupport.IsSwitchedOn && Pclmul512.IsSupported && VaesSupport.ExplainMissing() is null)
        {
            yield return OnVaes<Vector512<ulong>, Pclmul512>("x86-vaes-512");
        }

        if (Avx2.IsSupported && VaesSupport.IsSwitchedOn && VaesSupport.ExplainMissing() is null)
        {
            yield return OnVaes<Vector256<ulong>, Pclmul256>("x86-vaes-256");
        }

        if (AesNiEncrypt.IsSupported)
        {
            yield return new ModeEngine<AesKernel<AesNiEncrypt, AesNiDecrypt>, Stitcher<AesNiEncrypt>>(AesNiEncrypt.Name);
        }

        if (ArmEncrypt.IsSupported)
        {
            yield return new ModeEngine<AesKernel<ArmEncrypt, ArmDecrypt>, Stitcher<ArmEncrypt>>("arm-aes");
        }

        if (Avx2.IsSupported)
        {
            yield return Portable<PermuteKernel, WideAesLayout<Vector256<ulong>, Word256>>("permute-256");
        }

        if (ByteShuffle.IsSupported)
        {
            yield return Portable<PermuteKernel, WideAesLayout<Vector128<ulong>, Word128>>("permute-128");
        }

        if (Vector128.IsHardwareAccelerated)
        {
            yield return Portable<SlicedAes, WideAesLayout<Vector128<ulong>, Word128>>("portable-128");
        }

        yield return new ModeEngine<SlicedAes, NoStitcher>("portable-64");
    }

    private static IEnumerable<ModeEngine> ListRijndael256()
    {
        if (AesNiEncrypt.IsSupported)
        {
            yield return new ModeEngine<Rijndael256Kernel<AesNiEncrypt, AesNiDecrypt>, NoStitcher>(AesNiEncrypt.Name);
        }

        if (ArmEncrypt.IsSupported)
        {
            yield return new ModeEngine<Rijndael256Kernel<ArmEncrypt, ArmDecrypt>, NoStitcher>("arm-aes");
        }

        if (Avx2.IsSupported)
        {
            yield return Portable<PermuteRijndael256Kernel, WideRijndael256Layout<Vector256<ulong>, Word256>>("permute-256");
        }

        if (ByteShuffle.IsSupported)
        {
            yield return Portable<PermuteRijndael256Kernel, WideRijndael256Layout<Vector128<ulong>, Word128>>("permute-128");
        }

        if (Vector128.IsHardwareAccelerated)
        {
            yield return Portable<SlicedRijndael256, WideRijndael256Layout<Vector128<ulong>, Word128>>("portable-128");
        }

        yield return new ModeEngine<SlicedRijndael256, NoStitcher>("portable-64");
    }

    private static IEnumerable<ModeEngine> ListAes512()
    {
        if (GfniAes512Kernel.IsSupported)
        {
            yield return new ModeEngine<GfniAes512Kernel, NoStitcher>("x86-gfni");
        }

        if (Avx2.IsSupported && VaesSupport.IsSwitchedOn && VaesSupport.ExplainMissing() is null)
        {
            yield return new ModeEngine<VaesAes512Kernel, NoStitcher>("x86-vaes-256");
        }

        if (AesNiEncrypt.IsSupported)
        {
            yield return new ModeEngine<Aes512Kernel<AesNiEncrypt, AesNiDecrypt>, NoStitcher>(AesNiEncrypt.Name);
        }

        if (ArmEncrypt.IsSupported)
        {
            yield return new ModeEngine<Aes512Kernel<ArmEncrypt, ArmDecrypt>, NoStitcher>("arm-aes");
        }

        if (Avx2.IsSupported)
        {
            yield return Portable<PermuteAes512Kernel, WideAes512Layout<Vector256<ulong>, Word256>>("permute-256");
        }

        if (ByteShuffle.IsSupported)
        {
            yield return Portable<PermuteAes512Kernel, WideAes512Layout<Vector128<ulong>, Word128>>("permute-128");
        }

        if (Vector128.IsHardwareAccelerated)
        {
            yield return Portable<SlicedAes512, WideAes512Layout<Vector128<ulong>, Word128>>("portable-128");
        }

        yield return Portable<SlicedAes512, WideAes512Layout<ulong, Word64>>("portable-64");
    }

    private static ModeEngine<VaesKernel<T, TWide>, VaesStitcher<T, TWide>> OnVaes<T, TWide>(string name)
        where T : unmanaged
        where TWide : struct, ICarrylessOps<T> => new(name);

    private static ModeEngine<PortableKernel<TFew, TWide>, NoStitcher> Portable<TFew, TWide>(string name)
        where TFew : struct, IFewBlockKernel
        where TWide : struct, ISlicedLayout => new(name);
}
