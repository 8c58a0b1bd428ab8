using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Backends.AesInstructions;
using AesX.Backends.Arm;
using AesX.Backends.Portable;
using AesX.Backends.X86;
using NarrowAes = AesX.Backends.Portable.NarrowLayout<AesX.Backends.Portable.NarrowAesShape>;
using NarrowAes512 = AesX.Backends.Portable.NarrowLayout<AesX.Backends.Portable.NarrowAes512Shape>;

namespace AesX.Modes;

/// <summary>The back ends that this processor can run, and the one that new keys get.</summary>
internal static class Engines
{
    private static ModeEngine? s_aes;
    private static ModeEngine? s_aes512;

    /// <summary>The engine for new AES keys. Another assembly may set one over a kernel of its own.</summary>
    public static ModeEngine Aes
    {
        get => s_aes ?? ChooseOnce(ref s_aes, BlockSizes.Aes);
        set => Volatile.Write(ref s_aes, value);
    }

    public static ModeEngine Aes512 => s_aes512 ?? ChooseOnce(ref s_aes512, BlockSizes.Aes512);

    /// <summary>Fastest first, and lazy, so that start-up loads only the first.</summary>
    public static IEnumerable<ModeEngine> Supported(int blockSize)
    {
        if (!BitConverter.IsLittleEndian)
        {
            throw new PlatformNotSupportedException("AesX runs only on little-endian processors.");
        }

        return blockSize == BlockSizes.Aes ? SupportedForAes() : SupportedForAes512();
    }

    // Never overwrites an engine that was set meanwhile.
    private static ModeEngine ChooseOnce(ref ModeEngine? chosen, int blockSize)
    {
        ModeEngine fastest = Supported(blockSize).First();
        return Interlocked.CompareExchange(ref chosen, fastest, null) ?? fastest;
    }

    private static IEnumerable<ModeEngine> SupportedForAes()
    {
        if (AesNiEncrypt.IsSupported)
        {
            yield return new ModeEngine<AesKernel<AesNiEncrypt, AesNiDecrypt>>("x86-aesni");
        }

        if (ArmEncrypt.IsSupported)
        {
            yield return new ModeEngine<AesKernel<ArmEncrypt, ArmDecrypt>>("arm-aes");
        }

        if (Vector512.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes, WideAesLayout<Vector512<ulong>, Word512>>>("portable-512");
        }

        if (Vector256.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes, WideAesLayout<Vector256<ulong>, Word256>>>("portable-256");
        }

        if (Vector128.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes, WideAesLayout<Vector128<ulong>, Word128>>>("portable-128");
        }

        yield return new ModeEngine<PortableKernel<NarrowAes, NarrowAes>>("portable-64");
    }

    private static IEnumerable<ModeEngine> SupportedForAes512()
    {
        if (GfniAes512Kernel.IsSupported)
        {
            yield return new ModeEngine<GfniAes512Kernel>("x86-gfni");
        }

        if (AesNiEncrypt.IsSupported)
        {
            yield return new ModeEngine<Aes512Kernel<AesNiEncrypt, AesNiDecrypt>>("x86-aesni");
        }

        if (ArmEncrypt.IsSupported)
        {
            yield return new ModeEngine<Aes512Kernel<ArmEncrypt, ArmDecrypt>>("arm-aes");
        }

        if (Vector512.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes512, WideAes512Layout<Vector512<ulong>, Word512>>>("portable-512");
        }

        if (Vector256.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes512, WideAes512Layout<Vector256<ulong>, Word256>>>("portable-256");
        }

        if (Vector128.IsHardwareAccelerated)
        {
            yield return new ModeEngine<PortableKernel<NarrowAes512, WideAes512Layout<Vector128<ulong>, Word128>>>("portable-128");
        }

        yield return new ModeEngine<PortableKernel<NarrowAes512, WideAes512Layout<ulong, Word64>>>("portable-64");
    }
}
