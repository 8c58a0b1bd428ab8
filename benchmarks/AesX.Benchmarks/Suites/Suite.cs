using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Peers;
using AesX.Benchmarks.Studies;
using static AesX.Benchmarks.Harness.ProcessorClass;

namespace AesX.Benchmarks.Suites;

/// <summary>
/// A few races that answer one question, for <c>ratios</c>. The first in each is the one that the rest are set beside.
/// </summary>
public abstract class Suite : Study
{
    private protected const int Short = 64, Bulk = 16 * 1024;

    private protected static readonly Peer[] Alone = [Libraries.Ours], WithPeers = [Libraries.Ours, .. Libraries.Others];

    internal static IEnumerable<Study> Every =>
        from type in typeof(Suite).Assembly.GetExportedTypes()
        where type.IsSubclassOf(typeof(Suite))
        orderby type.Name
        select (Study)Activator.CreateInstance(type)!;

    internal override string Name => GetType().Name;

    internal override string GetProcessKey(StudyCase found) => $"{found.Limit.Id} {found.Race?[..found.Race.LastIndexOf(',')]}";

    private protected static IEnumerable<Work> Works(int[] keyBits, params Mode[] modes) =>
        from mode in modes from bits in keyBits from work in new Work(mode, bits).BothDirections select work;

    /// <summary>What VAES speeds up, which is all but the chains.</summary>
    private protected static IEnumerable<Work> ParallelWorks(params int[] keyBits) =>
        Works(keyBits, Mode.Ctr, Mode.Ecb, Mode.Cbc, Mode.Gcm, Mode.Xts)
            .Where(work => work is not { Mode: Mode.Cbc, Decrypts: false });
}

public class BlockModes : Suite
{
    internal override IEnumerable<StudyCase> ListCases() => Races(WithPeers, Works([128, 256], Mode.Ecb, Mode.Cbc), [Short, Bulk]);
}

public class CounterMode : Suite
{
    internal override IEnumerable<StudyCase> ListCases() => Races(WithPeers, Works([128, 256], Mode.Ctr), [Short, Bulk]);
}

public class ShortGcm : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(WithPeers, [.. Works([256], Mode.Gcm), new(Mode.Gcm) { HasNewKey = true }], [Short]);
}

public class BulkGcm : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(WithPeers, Works([256], Mode.Gcm), [Bulk], [Native, WithNarrowMultiply], beside: _ => new(Mode.Ctr));
}

public class GcmSiv : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(WithPeers, Works([256], Mode.GcmSiv), [Bulk], beside: work => work with { Mode = Mode.Gcm });
}

public class Xts : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(Alone, Works([128, 256], Mode.Xts), [4096], [Native, WithoutGfni], beside: work => work with { Mode = Mode.Ecb });
}

public class WideBlock : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(Alone, [new(Mode.Ctr, 512) { BlockBits = 512 }], [Bulk], [Native, WithoutGfni], beside: _ => new(Mode.Ctr));
}

public class Portable : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races(WithPeers, Works([128], Mode.Ctr, Mode.Ecb, Mode.Cbc), [Bulk], [WithoutAes]);
}

/// <summary>From sizes that must stay on one thread to one that gains.</summary>
public class Threads : Suite
{
    internal override IEnumerable<StudyCase> ListCases() => Races(
        Alone, ((Work[])[new(Mode.Ctr), new(Mode.Ecb), new(Mode.Cbc, Decrypts: true)]).Select(work => work with { Threads = 2 }),
        [Short, Bulk, 512 * 1024, 4 << 20], beside: work => work with { Threads = 1 });
}

public class BulkVaes : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races([Libraries.OursWithVaes, .. WithPeers], ParallelWorks(128, 256), [Bulk], [Native, WithoutAvx512]);
}

/// <summary>The sizes around the first batches, where a call costs most. AES-128 has the least to gain.</summary>
public class ShortVaes : Suite
{
    internal override IEnumerable<StudyCase> ListCases() =>
        Races([Libraries.OursWithVaes, Libraries.Ours], ParallelWorks(128), [16, 240, 256, 512, 624, 1024, 2048],
            [Native, WithoutAvx512]);
}

/// <summary>A token under a random nonce, beside .NET's encryption alone, which is handed its nonce.</summary>
public class Sealing : Suite
{
    private const string Race = "a token, 64 B";

    internal override IEnumerable<StudyCase> ListCases() =>
    [
        .. from work in (Work[])[new(Mode.Gcm), new(Mode.Xaes)]
           select new StudyCase(Id(work.Name, "SealInto", Short), () => Seal(work)) { Race = Race },
        Entry(Libraries.DotNet, new(Mode.Gcm), Short, race: Race),
    ];

    private static Workload Seal(Work work)
    {
        Message m = Trial.Of(work, Short).Message;
        AeadCipher cipher = AesXPeer.CreateAead(work.Mode, m.Key.Span);
        byte[] token = new byte[cipher.GetSealedLength(Short)];
        void Run() => cipher.SealInto(m.Source.Span, token);
        Run();
        return cipher.Open(token).SequenceEqual(m.Source.Span)
            ? new(Run, cipher.Backend, cipher.Dispose)
            : throw new InvalidOperationException("The token is wrong.");
    }
}
