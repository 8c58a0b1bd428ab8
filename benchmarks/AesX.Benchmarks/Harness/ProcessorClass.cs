using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using BenchmarkDotNet.Jobs;
using AdvSimd = System.Runtime.Intrinsics.Arm.AdvSimd;

namespace AesX.Benchmarks.Harness;

/// <summary>Hides instruction sets from .NET and every peer. It limits this processor, and imitates no other.</summary>
/// <param name="Id">The job's name.</param>
/// <param name="Description">What is left.</param>
/// <param name="Settings">Environment variables, as NAME=VALUE with spaces between.</param>
/// <param name="Hidden">What the peers must do without.</param>
/// <param name="Backend">What the name of AesX's back end must contain.</param>
/// <param name="IsInEffect">Whether this process is so limited.</param>
/// <param name="Missing">Why this machine cannot be so limited.</param>
/// <param name="Host">Another <c>dotnet</c> to run under.</param>
public sealed record ProcessorClass(
    string Id, string Description, string Settings, Features Hidden, string Backend, Func<bool> IsInEffect,
    string? Missing = null, string? Host = null)
{
    private const string Variable = "AESX_BENCHMARK_CLASS";
    private const string NoKernelsId = "NoVaesKernels", KernelsSwitch = "AesX.Vaes.IsEnabled";
    private const string NoAvx = "DOTNET_EnableAVX=0 DOTNET_EnableGFNI=0";
    private const string NoAes = $"{NoAvx} DOTNET_EnableAES=0 DOTNET_EnableArm64Aes=0 OPENSSL_armcap=1";
    private const Features AfterAvx2 = Features.Avx512 | Features.Vaes, AfterAvx = AfterAvx2 | Features.Avx2;
    private const Features AfterAes = AfterAvx | Features.Avx, FromAes = AfterAes | Features.Aes;
    private const long HeapLimit = 1_000_000_000;

    public static ProcessorClass Native { get; } = new("Native", "no limit", "", Features.None, "", () => true);

    /// <summary>AesX's own switch leaves it the intrinsics. Nothing is hidden from the runtime or the peers.</summary>
    /// <remarks>.NET reports the wide carry-less multiply only where the processor has VAES too.</remarks>
    public static ProcessorClass WithoutVaesKernels { get; } = new(
        NoKernelsId, "VAES kernels turned off", "", Features.None, "x86-aesni",
        () => AppContext.TryGetSwitch(KernelsSwitch, out bool isEnabled) && !isEnabled,
        Missing: Pclmulqdq.V256.IsSupported ? null : "The processor has no VAES.");

    public static ProcessorClass WithoutGfni { get; } = new(
        "NoGfni", "AVX2 and AES-NI", "DOTNET_EnableAVX512=0 DOTNET_EnableGFNI=0 DOTNET_EnableVAES=0", AfterAvx2, "x86-aesni",
        () => Avx2.IsSupported && !Avx512F.IsSupported && !Gfni.IsSupported && !Pclmulqdq.V256.IsSupported,
        Missing: Avx2.IsSupported && Aes.IsSupported ? null : "The processor lacks AVX2 or AES-NI.");

    /// <summary>VAES then has 256 bits, as on Zen 3. A process under this limit cannot see what it hides.</summary>
    public static ProcessorClass WithoutAvx512 { get; } = new(
        "NoAvx512", "no AVX-512", "DOTNET_EnableAVX512=0", Features.Avx512, "", () => !Avx512F.IsSupported,
        Missing: Avx512F.IsSupported || CurrentId == "NoAvx512" ? null : "The processor has no AVX-512 to hide.");

    /// <summary>Without AVX2 the carry-less multiply has 128 bits, as on x86 before Ice Lake and Zen 3.</summary>
    public static ProcessorClass WithNarrowMultiply { get; } =
        new("Clmul128", "no AVX2", "DOTNET_EnableAVX2=0", AfterAvx, "-aes", () => !Avx2.IsSupported);

    public static ProcessorClass WithoutAvx { get; } = new(
        "NoAvx", "SSE and AES-NI", NoAvx, AfterAes, "x86-aesni", () => !Avx.IsSupported,
        Missing: Aes.IsSupported ? null : "The processor lacks AES-NI.");

    public static ProcessorClass WithoutAes { get; } = new(
        "NoAes", "128-bit vectors, no AES", NoAes, FromAes, "permute-128", () => !Avx.IsSupported,
        Missing: Ssse3.IsSupported || AdvSimd.Arm64.IsSupported || CurrentId is not null
            ? null
            : "The runtime has no byte shuffle here.");

    /// <summary>.NET 10 hides SSSE3 along with SSE4.2, which is also what it does on a Core 2.</summary>
    public static ProcessorClass WithoutShuffle { get; } = new(
        "NoShuffle", "SSE2, no shuffle", $"{NoAes} DOTNET_EnableSSE42=0", FromAes | Features.Vectors, "portable-128",
        () => !Ssse3.IsSupported, Missing: Sse2.IsSupported ? null : "Only x86 has vectors without a shuffle.");

    public static ProcessorClass WithoutSimd { get; } = new(
        "NoSimd", "no vectors", "DOTNET_EnableHWIntrinsic=0 OPENSSL_armcap=0", FromAes | Features.Vectors, "portable-64",
        () => !Vector128.IsHardwareAccelerated);

    public static ProcessorClass Smallest { get; } = new(
        "Smallest", "no AES, 1 core, 1 GB heap",
        $"{NoAes} DOTNET_PROCESSOR_COUNT=1 DOTNET_GCHeapHardLimit={HeapLimit:X}", FromAes, "",
        () => !Aes.IsSupported && Environment.ProcessorCount == 1 &&
            GC.GetGCMemoryInfo().TotalAvailableMemoryBytes <= HeapLimit * 1.01);

    public static ProcessorClass ThirtyTwoBits { get; } = new(
        "Bits32", "32-bit, no AES", NoAes, FromAes, "permute", () => RuntimeInformation.ProcessArchitecture == Architecture.X86,
        Missing: (!Environment.Is64BitProcess && X86Base.IsSupported) || SelfProcess.Find32BitHost() is not null
            ? null
            : "No 32-bit x86 runtime can run this build. .NET has one only for Windows.",
        Host: Environment.Is64BitProcess ? SelfProcess.Find32BitHost() : null);

    public static IReadOnlyList<ProcessorClass> All { get; } =
    [
        Native, WithoutVaesKernels, WithoutAvx512, WithoutGfni, WithNarrowMultiply, WithoutAvx, WithoutAes, WithoutShuffle,
        WithoutSimd, Smallest, ThirtyTwoBits,
    ];

    /// <summary>The class that this process was started for.</summary>
    public static ProcessorClass Current => All.SingleOrDefault(limit => limit.Id == CurrentId) ?? Native;

    /// <summary>As results name it.</summary>
    public string? Job => this == Native ? null : Description;

    public IEnumerable<EnvironmentVariable> Variables =>
        from setting in $"{Variable}={Id} {Settings} {(Hidden == 0 ? "" : OpenSslPeer.Hide(Hidden))}".Split(' ')
        where setting.Length > 0
        let parts = setting.Split('=')
        select new EnvironmentVariable(parts[0], parts[1]);

    private static string? CurrentId => Environment.GetEnvironmentVariable(Variable);

    /// <summary>
    /// AesX reads its switch once, so the switch is set as this assembly loads. That covers BenchmarkDotNet's processes
    /// too, which have an entry point of their own.
    /// </summary>
    [ModuleInitializer]
    internal static void SetSwitch()
    {
        if (CurrentId == NoKernelsId)
        {
            AppContext.SetSwitch(KernelsSwitch, false);
        }
    }

    /// <summary>A runtime that ignored a switch would otherwise have the wrong code timed under the job's name.</summary>
    public static void Confirm()
    {
        string backend = Libraries.Ours.Describe(new Work(Mode.Ecb));
        if (!Current.IsInEffect() || !backend.Contains(Current.Backend, StringComparison.Ordinal))
        {
            throw new InvalidOperationException(
                $"The limit '{Current.Description}' is not in effect. The back end is {backend}.");
        }
    }
}
