using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>The ratio of CTR is the fraction of its speed that GCM keeps.</summary>
[Config(typeof(ProcessorClass.WideAndNarrowMultiplyConfig))]
public class BulkGcm : GcmSuite
{
    [Params(GcmWork.Encrypt, GcmWork.Decrypt)]
    public override GcmWork Work { get; set; }

    [Params(16 * 1024)]
    public override int Bytes { get; set; }

    [GlobalSetup(Target = nameof(AesXCtr))]
    public void SetUpAesXCtr() =>
        Enter(Bytes, new AesXContender(Contenders.Work.Ctr, BlockCipher.CreateAes(Key(256)), Iv), new BouncyCastleContender(Contenders.Work.Ctr, Key(256), Iv));

    [Benchmark]
    public void AesXCtr() => Run();
}
