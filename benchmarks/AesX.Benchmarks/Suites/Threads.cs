using AesX.Benchmarks.Contenders;
using AesX.Hazmat;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>AES-256, from sizes that must stay on one thread to one that gains. One thread's ratio is the speed-up.</summary>
public class Threads : Suite
{
    [Params(Work.Ctr, Work.EcbEncrypt, Work.CbcDecrypt)]
    public Work Work { get; set; }

    [Params(64, 16 * 1024, 512 * 1024, 4 * 1024 * 1024)]
    public int Bytes { get; set; }

    [GlobalSetup(Target = nameof(Two))]
    public void SetUpTwo() => SetUp(threads: 2);

    [GlobalSetup(Target = nameof(One))]
    public void SetUpOne() => SetUp(threads: 1);

    [Benchmark(Baseline = true)]
    public void Two() => Run();

    [Benchmark]
    public void One() => Run();

    private void SetUp(int threads) =>
        Enter(Bytes, new AesXContender(Work, BlockCipher.CreateAes(Key(256)), Iv, threads), new BouncyCastleContender(Work, Key(256), Iv));
}
