using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Peers;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-256 in each mode and direction, in turns with the other libraries.</summary>
public class PeersStudy : Study
{
    internal const string StudyName = "peers";

    /// <summary>Powers of four, and sizes that leave a tail: a token, a record, a packet and a page with a little more.</summary>
    private static readonly int[] Sizes =
        [.. Enumerable.Range(0, 12).Select(step => 16 << (2 * step)).Concat([100, 500, 1420, 4099]).Order()];

    /// <summary>These differ from plain GCM only by a fixed cost, which long messages hide.</summary>
    private static readonly Work[] WithFixedCosts =
    [
        .. new Work(Mode.Gcm) { AssociatedBytes = 13 }.BothDirections,
        .. new Work(Mode.Gcm) { HasNewKey = true }.BothDirections,
        new(Mode.Gcm) { IsShared = true },
        .. new Work(Mode.Xaes).BothDirections,
    ];

    internal override string Name => StudyName;

    internal override IEnumerable<StudyCase> ListCases() =>
    [
        .. Races(Libraries.All, new Work(Mode.Gcm).BothDirections, Sizes),
        .. Races(Libraries.All, WithFixedCosts, [.. Sizes.Where(bytes => bytes <= 16 * 1024)]),
        .. Races(Libraries.All,
            Enum.GetValues<Mode>().Except([Mode.Gcm, Mode.Xaes]).SelectMany(mode => new Work(mode).BothDirections), Sizes),
    ];

    internal override string GetProcessKey(StudyCase found) => found.Id.Work;
}
