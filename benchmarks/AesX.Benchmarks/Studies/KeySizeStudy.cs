using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Studies;

/// <summary>Adedeji and Famoriji name no mode. They wrote in C#, whose default is CBC.</summary>
public class KeySizeStudy : Study
{
    internal const string StudyName = "key-size", Subject = "AesX";

    internal static readonly int[] KeyBits = [128, 192, 256];

    /// <summary>The paper's own arithmetic shows that its KB has 1,000 bytes.</summary>
    internal static readonly int[] Sizes = [40_000, 70_000, 100_000, 550_000, 800_000, 1_000_000];

    internal static readonly Work[] Directions = new Work(Mode.Cbc).BothDirections;

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() => ListCases(ProcessorClass.Native);

    // Key sizes are innermost, so that those which a claim compares are timed close together.
    private protected IEnumerable<StudyCase> ListCases(ProcessorClass limit) =>
        from direction in Directions
        from bytes in Sizes
        from bits in KeyBits
        select Entry(Libraries.Ours, direction with { KeyBits = bits }, bytes, limit);
}
