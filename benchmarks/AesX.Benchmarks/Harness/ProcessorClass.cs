using AesX.Hazmat;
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

    public static Job WithoutAes => SuiteConfig.BaseJob.WithId("NoAes").WithEnvironmentVariables(
        new("DOTNET_EnableAES", "0"), new("DOTNET_EnableArm64Aes", "0"), new("DOTNET_EnableAVX", "0"), new("DOTNET_EnableGFNI", "0"),
        new("OPENSSL_ia32cap", "~0x200000200000000"), new("OPENSSL_armcap", "1"), new(ExpectedBackend, "portable-128"));

    /// <summary>A runtime that ignored a switch would otherwise have the wrong code timed under the job's name.</summary>
    public static void Confirm(BlockCipher cipher)
    {
        Console.WriteLine($"// AesX back end: {cipher.Backend}");
        if (Environment.GetEnvironmentVariable(ExpectedBackend) is { } expected && cipher.Backend != expected)
        {
            throw new InvalidOperationException($"This job is for the {expected} back end, but got {cipher.Backend}.");
        }
    }

    internal sealed class WithAndWithoutGfniConfig : ManualConfig
    {
        public WithAndWithoutGfniConfig() => AddJob(Native, WithoutGfni);
    }

    internal sealed class WithoutAesConfig : ManualConfig
    {
        public WithoutAesConfig() => AddJob(WithoutAes);
    }
}
