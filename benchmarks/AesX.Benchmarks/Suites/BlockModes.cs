using AesX.Benchmarks.Contenders;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>ECB and CBC, which .NET has too.</summary>
public class BlockModes : PeerSuite
{
    [Params(Work.EcbEncrypt, Work.EcbDecrypt, Work.CbcEncrypt, Work.CbcDecrypt)]
    public override Work Work { get; set; }

    [Params(128, 256)]
    public override int KeyBits { get; set; }

    [Params(64, 16 * 1024)]
    public override int Bytes { get; set; }

    [GlobalSetup(Target = nameof(DotNet))]
    public void SetUpDotNet() => EnterPeer(new DotNetContender(Work, Key(KeyBits), Iv));

    [Benchmark]
    public void DotNet() => Run();
}
