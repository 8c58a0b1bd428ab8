using AesX.Benchmarks.Contenders;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

public class ShortGcm : GcmSuite
{
    [ParamsAllValues]
    public override GcmWork Work { get; set; }

    [Params(64)]
    public override int Bytes { get; set; }
}
