using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

public class BulkVaes : VaesSuite
{
    [Params(128, 256)]
    public override int KeyBits { get; set; }

    [Params(16 * 1024)]
    public override int Bytes { get; set; }

    [GlobalSetup(Target = nameof(OpenSsl))]
    public void SetUpOpenSsl() => Enter(Mode, PeerModes.OpenSslName, KeyBits, Bytes);

    [Benchmark]
    [BenchmarkCategory(SuiteConfig.NeedsOpenSsl)]
    public void OpenSsl() => Run();
}
