using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Studies;

/// <summary>The key-size study under each limit.</summary>
[Config(typeof(EveryClass))]
public class LowEndStudy : KeySizeStudy
{
    internal new const string StudyName = "low-end";

    internal static readonly ProcessorClass[] Classes =
    [
        ProcessorClass.Native, ProcessorClass.WithoutGfni, ProcessorClass.WithoutAvx, ProcessorClass.WithoutAes,
        ProcessorClass.WithoutSimd, ProcessorClass.Smallest, ProcessorClass.ThirtyTwoBits,
    ];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() => Classes.SelectMany(ListCases);

    internal sealed class EveryClass() : ProcessorClass.Jobs(Classes);
}
