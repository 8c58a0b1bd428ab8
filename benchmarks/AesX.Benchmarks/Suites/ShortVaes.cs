using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>The sizes around the first batches, where a call costs most. AES-128 has the least to gain.</summary>
public class ShortVaes : VaesSuite
{
    [Params(128)]
    public override int KeyBits { get; set; }

    [Params(16, 240, 256, 512, 624, 1024, 2048)]
    public override int Bytes { get; set; }
}
