using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>AesX beside the peers that have every mode. A peer's ratio is how many times faster AesX is.</summary>
public abstract class PeerSuite : Suite
{
    public abstract Work Work { get; set; }

    public abstract int KeyBits { get; set; }

    public abstract int Bytes { get; set; }

    [GlobalSetup(Target = nameof(AesX))]
    public void SetUpAesX() => Enter(Bytes, CreateAesX(), new BouncyCastleContender(Work, Key(KeyBits), Iv));

    [GlobalSetup(Target = nameof(OpenSsl))]
    public void SetUpOpenSsl() => EnterPeer(new OpenSslContender(Work, Key(KeyBits), Iv));

    [GlobalSetup(Target = nameof(BouncyCastle))]
    public void SetUpBouncyCastle() => EnterPeer(new BouncyCastleContender(Work, Key(KeyBits), Iv));

    [Benchmark(Baseline = true)]
    public void AesX() => Run();

    [Benchmark]
    [BenchmarkCategory(SuiteConfig.NeedsOpenSsl)]
    public void OpenSsl() => Run();

    [Benchmark]
    public void BouncyCastle() => Run();

    private protected void EnterPeer(IContender peer) => Enter(Bytes, peer, CreateAesX());

    private AesXContender CreateAesX() => new(Work, BlockCipher.CreateAes(Key(KeyBits)), Iv);
}
