using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>One sector of 4 KiB. The ratio of ECB is the fraction of its speed that XTS keeps.</summary>
[Config(typeof(ProcessorClass.WithAndWithoutGfniConfig))]
public class Xts : Suite
{
    [Params(128, 256)]
    public int KeyBits { get; set; }

    [Params(4096)]
    public int Bytes { get; set; }

    [GlobalSetup(Target = nameof(AesX))]
    public void SetUpAesX() => Enter(PeerMode.XtsEncrypt, PeerModes.Ours, KeyBits, Bytes);

    [GlobalSetup(Target = nameof(AesXEcb))]
    public void SetUpAesXEcb() => Enter(PeerMode.EcbEncrypt, PeerModes.Ours, KeyBits, Bytes);

    [Benchmark(Baseline = true)]
    public void AesX() => Run();

    [Benchmark]
    public void AesXEcb() => Run();
}
