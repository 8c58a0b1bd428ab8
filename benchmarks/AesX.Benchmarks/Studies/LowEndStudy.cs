using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Studies;

/// <summary>The key-size study under each limit, and the peers under the same.</summary>
public class LowEndStudy : KeySizeStudy
{
    internal new const string StudyName = "low-end";

    internal static readonly int[] RacedSizes = [64, 16 * 1024];

    internal static readonly Work[] RacedWorks =
    [
        .. from bits in (int[])[128, 256]
           from work in (Work[])[new(Mode.Gcm, bits), new(Mode.Ctr, bits), .. new Work(Mode.Cbc, bits).BothDirections, new(Mode.Cmac, bits)]
           select work,
    ];

    private static readonly ProcessorClass[] RacedClasses =
        [ProcessorClass.WithoutGfni, ProcessorClass.WithoutAvx, ProcessorClass.WithoutAes, ProcessorClass.WithoutSimd];

    private static readonly ProcessorClass[] Classes =
        [ProcessorClass.Native, .. RacedClasses, ProcessorClass.Smallest, ProcessorClass.ThirtyTwoBits];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() =>
        [.. Classes.SelectMany(ListCases), .. Races([Libraries.Ours, .. Libraries.Others], RacedWorks, RacedSizes, RacedClasses)];

    internal override string GetProcessKey(StudyCase found) => $"{found.Limit.Id} {found.Race is null}";
}
