using AesX.Benchmarks.Contenders;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

public class CounterMode : PeerSuite
{
    public override Work Work { get; set; } = Work.Ctr;

    [Params(128, 256)]
    public override int KeyBits { get; set; }

    [Params(64, 16 * 1024)]
    public override int Bytes { get; set; }
}
