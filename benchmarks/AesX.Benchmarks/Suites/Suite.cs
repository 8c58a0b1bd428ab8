using static AesX.Benchmarks.Harness.ProcessorClass;

namespace AesX.Benchmarks.Suites;

/// <summary>A few races that answer one question, for <c>ratios</c>. In each, the rest are set beside the first.</summary>
public abstract class Suite(
    Peer[] peers, IEnumerable<Work> works, int[] sizes, ProcessorClass[]? limits = null, Func<Work, Work>? beside = null)
    : CaseSet
{
    private protected const int Short = 64, Bulk = 16 * 1024;

    protected static readonly Peer[] Alone = [Libraries.Ours], WithPeers = [.. Libraries.All];

    public override IEnumerable<StudyCase> ListCases() => Races(peers, works, sizes, limits, beside);

    public override string GetProcessKey(StudyCase found) =>
        $"{found.Limit.Id} {found.Race?[..found.Race.LastIndexOf(',')]}";

    protected static IEnumerable<Work> Works(int[] keyBits, params Mode[] modes) =>
        from mode in modes from bits in keyBits from work in new Work(mode, bits).BothDirections select work;

    /// <summary>What VAES speeds up, which is all but the chains.</summary>
    protected static IEnumerable<Work> ParallelWorks(params int[] keyBits) =>
        Works(keyBits, Mode.Ctr, Mode.Ecb, Mode.Cbc, Mode.Gcm, Mode.Xts)
            .Where(work => work is not { Mode: Mode.Cbc, Decrypts: false });
}

public class BlockModes() : Suite(WithPeers, Works([128, 256], Mode.Ecb, Mode.Cbc), [Short, Bulk]);

public class CounterMode() : Suite(WithPeers, Works([128, 256], Mode.Ctr), [Short, Bulk]);

public class ShortGcm() : Suite(WithPeers, [.. Works([256], Mode.Gcm), new(Mode.Gcm) { HasNewKey = true }], [Short]);

/// <summary>Each count of blocks up to eight, with and without a tail.</summary>
public class GcmLengths() : Suite(
    [Libraries.Ours, .. Libraries.InC],
    from work in Works([256], Mode.Gcm) from bytes in (int[])[0, 13] select work with { AssociatedBytes = bytes },
    [.. Enumerable.Range(0, 8).SelectMany(blocks => (int[])[(16 * blocks) + 1 + (2 * blocks), 16 * (blocks + 1)])]);

public class ShortModes() : Suite(
    [Libraries.Ours, .. Libraries.InC], ParallelWorks(256).Where(work => work.Mode is not (Mode.Gcm or Mode.Ecb)),
    [16, 31, 48, 64, 100, 128]);

public class SharedCipher() : Suite(
    Alone, [new(Mode.Gcm) { IsShared = true }], [Short], beside: work => work with { HasOneEach = true });

public class BulkGcm() : Suite(
    WithPeers, Works([256], Mode.Gcm), [Bulk], [Native, WithNarrowMultiply], beside: _ => new(Mode.Ctr));

public class GcmSiv() : Suite(
    WithPeers, Works([256], Mode.GcmSiv), [Bulk], beside: work => work with { Mode = Mode.Gcm });

/// <summary>The modes that are there for other programs' data.</summary>
public class OtherModes() : Suite(
    [Libraries.Ours, .. Libraries.InC], PeersStudy.OfOtherPrograms, [Short, 1420, Bulk]);

public class GcmInPieces : CaseSet
{
    public override IEnumerable<StudyCase> ListCases() =>
        from work in new Work(Mode.Gcm).BothDirections
        from bytes in (int[])[1 << 20, 16 << 20]
        from isInPieces in (bool[])[true, false]
        select Entry(Libraries.Ours, work with { IsInPieces = isInPieces }, bytes, race: $"{work.Name}, {bytes} B");
}

public class Xts() : Suite(
    Alone, Works([128, 256], Mode.Xts), [4096], [Native, WithoutGfni], beside: work => work with { Mode = Mode.Ecb });

public class WideBlock() : Suite(
    Alone, [new(Mode.Ctr, 512) { BlockBits = 512 }], [Bulk], [Native, WithoutGfni], beside: _ => new(Mode.Ctr));

public class Portable() : Suite(
    WithPeers, Works([128, 256], Mode.Ctr, Mode.Ecb, Mode.Cbc, Mode.Cmac, Mode.Gcm), [Short, Bulk], [WithoutAes]);

/// <summary>From sizes that must stay on one thread to one that gains.</summary>
public class Threads() : Suite(
    Alone, [new(Mode.Ctr) { Threads = 2 }, new(Mode.Ecb) { Threads = 2 }, new(Mode.Cbc, Decrypts: true) { Threads = 2 }],
    [Short, Bulk, 512 * 1024, 4 << 20], beside: work => work with { Threads = 1 });

/// <summary>Both widths of the VAES kernels, where the processor has both.</summary>
public class BulkModes() : Suite(WithPeers, ParallelWorks(128, 256), [Bulk], [Native, WithoutAvx512]);

/// <summary>From the short kernels, through the tails, to past the caches.</summary>
public class ModeSizes() : Suite(
    [Libraries.Ours, .. Libraries.InC], ParallelWorks(256).Where(work => work.Mode != Mode.Ecb),
    [100, 144, 240, 256, 384, 500, 1008, 1420, 4099, Bulk, 1 << 20, 16 << 20, 64 << 20]);

/// <summary>Work that no peer has, beside the nearest that they do.</summary>
public class NearestWork : CaseSet
{
    public override IEnumerable<StudyCase> ListCases() =>
    [
        .. Race(new(Mode.Xaes), new(Mode.Gcm) { HasNewKey = true }, 64),
        .. Race(new(Mode.Ctr, 512) { BlockBits = 512 }, new(Mode.Ctr), 16 * 1024),
    ];

    private IEnumerable<StudyCase> Race(Work work, Work nearest, int bytes) =>
        Libraries.InC.Select(peer => (Peer: peer, Work: nearest)).Prepend((Peer: Libraries.Ours, Work: work))
            .Select(entrant => Entry(entrant.Peer, entrant.Work, bytes, race: $"{work.Name}, {bytes} B"));
}

/// <summary><c>SealInto</c> beside .NET under a random nonce, and beside the same cipher's <c>Encrypt</c>.</summary>
public class Sealing() : Suite(
    [Libraries.Ours, Libraries.DotNet], PeersStudy.Seals, [Short], beside: work => work with { DrawsNonce = false });

/// <summary>A whole stream beside one call of .NET's <c>AesGcm</c>.</summary>
public class Streams() : Suite([Libraries.Ours, Libraries.DotNet], PeersStudy.Streams, [1 << 20]);
