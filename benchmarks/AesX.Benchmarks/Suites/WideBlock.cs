using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>AES-512-CTR under a 512-bit key. The ratio of AES-256-CTR is the fraction of its speed that AES-512 reaches.</summary>
[Config(typeof(ProcessorClass.WithAndWithoutGfniConfig))]
public class WideBlock : Suite
{
    [Params(16 * 1024)]
    public int Bytes { get; set; }

    [GlobalSetup(Target = nameof(Aes512))]
    public void SetUpAes512()
    {
        byte[] counter = Race.RandomBytes(64);
        Enter(Bytes, new AesXContender(Work.Ctr, BlockCipher.CreateAes512(Key(512)), counter), new CtrOverEcbOracle(BlockCipher.CreateAes512(Key(512)), counter));
    }

    [GlobalSetup(Target = nameof(Aes256))]
    public void SetUpAes256() =>
        Enter(Bytes, new AesXContender(Work.Ctr, BlockCipher.CreateAes(Key(256)), Iv), new BouncyCastleContender(Work.Ctr, Key(256), Iv));

    [Benchmark(Baseline = true)]
    public void Aes512() => Run();

    [Benchmark]
    public void Aes256() => Run();
}
