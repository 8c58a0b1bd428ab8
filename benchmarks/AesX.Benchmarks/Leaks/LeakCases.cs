using AesX.Testing;

namespace AesX.Benchmarks.Leaks;

/// <summary>Every case that this processor can run.</summary>
internal static class LeakCases
{
    public static IReadOnlyList<LeakCase> Create() =>
    [
        .. TagCases.Create(),
        .. PaddingCases.Create(),

        // All cases share a fixed time, so no loop is timed twice.
        .. CipherList.All.Where(subject => !subject.IsVariation).SelectMany(CipherCases.For),
    ];
}
