using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>Every library without AES instructions, and .NET without AVX as well.</summary>
[Config(typeof(ProcessorClass.WithoutAesConfig))]
public class Portable : PeerSuite
{
    [ParamsAllValues]
    public override Work Work { get; set; }

    public override int KeyBits { get; set; } = 128;

    [Params(16 * 1024)]
    public override int Bytes { get; set; }
}
