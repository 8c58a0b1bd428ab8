using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>A ratio is how many times faster AesX is with VAES.</summary>
[BenchmarkCategory(SuiteConfig.NeedsVaes)]
[Config(typeof(ProcessorClass.BothWidthsConfig))]
public abstract class VaesSuite : Suite
{
    [Params(PeerMode.Ctr, PeerMode.EcbEncrypt, PeerMode.EcbDecrypt, PeerMode.CbcDecrypt, PeerMode.GcmEncrypt, PeerMode.GcmDecrypt, PeerMode.XtsEncrypt)]
    public PeerMode Mode { get; set; }

    public abstract int KeyBits { get; set; }

    public abstract int Bytes { get; set; }

    [GlobalSetup(Target = nameof(WithVaes))]
    public void SetUpWithVaes() => Enter(Mode, PeerModes.OursWithVaes, KeyBits, Bytes);

    [GlobalSetup(Target = nameof(Without))]
    public void SetUpWithout() => Enter(Mode, PeerModes.Ours, KeyBits, Bytes);

    [Benchmark(Baseline = true)]
    public void WithVaes() => Run();

    [Benchmark]
    public void Without() => Run();
}
