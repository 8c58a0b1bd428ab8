using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Jobs;

namespace AesX.Benchmarks.Harness;

/// <summary>Jobs that hide instruction sets from .NET and OpenSSL. They limit this processor; they do not imitate another.</summary>
internal static class ProcessorClass
{
    private const string ExpectedBackend = "AESX_BENCHMARK_BACKEND";

    public static Job Native => SuiteConfig.BaseJob.WithId("Native");

    public static Job WithoutGfni => SuiteConfig.BaseJob.WithId("NoGfni").WithEnvironmentVariables(
        new("DOTNET_EnableAVX512", "0"), new("DOTNET_EnableGFNI", "0"));

    /// <summary>Without AVX2 the carry-less multiply has 128 bits, as on x86 before Ice Lake and Zen 3.</summary>
    public static Job WithNarrowMultiply => SuiteConfig.BaseJob.WithId("Clmul128").WithEnvironmentVariables(
        new("DOTNET_EnableAVX2", "0"), new(ExpectedBackend, "x86-aesni x86-aesni+pclmul-128 arm-aes arm-aes+pmull"));

    public static Job WithoutAes => SuiteConfig.BaseJob.WithId("NoAes").WithEnvironmentVariables(
        new("DOTNET_EnableAES", "0"), new("DOTNET_EnableArm64Aes", "0"), new("DOTNET_EnableAVX", "0"), new("DOTNET_EnableGFNI", "0"),
        new("OPENSSL_ia32cap", "~0x200000200000000"), new("OPENSSL_armcap", "1"), new(ExpectedBackend, "portable-128"));

    /// <summary>A runtime that ignored a switch would otherwise have the wrong code timed under the job's name.</summary>
    public static void Confirm(string backend)
    {
        Console.WriteLine($"// AesX back end: {backend}");
        if (Environment.GetEnvironmentVariable(ExpectedBackend) is { } expected && !expected.Split(' ').Contains(backend))
        {
            throw new InvalidOperationException($"This job is for the {expected} back end, but got {backend}.");
        }
    }

    internal sealed class WithAndWithoutGfniConfig : ManualConfig
    {
        public WithAndWithoutGfniConfig() => AddJob(Native, WithoutGfni);
    }

    internal sealed class WideAndNarrowMultiplyConfig : ManualConfig
    {
        public WideAndNarrowMultiplyConfig() => AddJob(Native, WithNarrowMultiply);
    }

    internal sealed class WithoutAesConfig : ManualConfig
    {
        public WithoutAesConfig() => AddJob(WithoutAes);
    }
}
