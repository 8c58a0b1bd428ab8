using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>AES-256-GCM. A peer's ratio is how many times faster AesX is.</summary>
public abstract class GcmSuite : Suite
{
    public abstract GcmWork Work { get; set; }

    public abstract int Bytes { get; set; }

    [GlobalSetup(Target = nameof(AesX))]
    public void SetUpAesX() => Enter(inputs => new AesXGcmContender(inputs), inputs => new DotNetGcmContender(inputs));

    [GlobalSetup(Target = nameof(DotNet))]
    public void SetUpDotNet() => Enter(inputs => new DotNetGcmContender(inputs), inputs => new AesXGcmContender(inputs));

    [GlobalSetup(Target = nameof(OpenSsl))]
    public void SetUpOpenSsl() => Enter(inputs => new OpenSslGcmContender(inputs), inputs => new AesXGcmContender(inputs));

    [Benchmark(Baseline = true)]
    public void AesX() => Run();

    [Benchmark]
    public void DotNet() => Run();

    [Benchmark]
    [BenchmarkCategory(SuiteConfig.NeedsOpenSsl)]
    public void OpenSsl() => Run();

    private void Enter(Func<GcmInputs, IContender> contender, Func<GcmInputs, IContender> oracle)
    {
        var inputs = new GcmInputs(Work, Bytes);
        Enter(Bytes, contender(inputs), oracle(new GcmInputs(Work, Bytes)));
        inputs.CheckTag();
    }
}
