#if NET10_0_OR_GREATER
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using AesX.Backends.X86;
#endif

namespace AesX.Backends.Vaes;

/// <summary>
/// Whether the kernels may run. The runtime offers an instruction set only if the operating system saves its
/// registers (XGETBV) and no <c>DOTNET_Enable*</c> switch hides it, so its answers cover both.
/// </summary>
internal static class VaesSupport
{
    public const string Switch = "AesX.Vaes.IsEnabled";

    /// <summary>
    /// Read once, so that all keys and <c>TryEnable</c> agree. The trimmer removes the machine code if every use of it is
    /// behind this property, and it is false.
    /// </summary>
#if NET10_0_OR_GREATER
    [System.Diagnostics.CodeAnalysis.FeatureSwitchDefinition(Switch)]
#endif
    public static bool IsSwitchedOn { get; } = !AppContext.TryGetSwitch(Switch, out bool isOn) || isOn;

    /// <summary>Why this process cannot run the kernels, or null if it can.</summary>
    public static string? ExplainMissing() =>
#if !NET10_0_OR_GREATER
        "The VAES kernels need a program that is built for .NET 10 or later.";
#else
        RuntimeInformation.ProcessArchitecture != Architecture.X64 ? "VAES needs an x64 process." :

        // The hardened runtime of macOS may kill a process for running unsigned code, which no call can catch.
        !OperatingSystem.IsLinux() && !OperatingSystem.IsWindows() ? "The VAES kernels run only on Linux and Windows." :
        X86Base.IsSupported && !Evex.ProcessorHasWideAes ? "The processor lacks VAES or VPCLMULQDQ." :
        !AesNiEncrypt.IsSupported || !Pclmul256.IsSupported
            ? "The runtime does not offer AVX2 with wide AES. " +
                "A DOTNET_Enable* switch, the operating system or Native AOT's IlcInstructionSet hides it."
            : null;
#endif
}
