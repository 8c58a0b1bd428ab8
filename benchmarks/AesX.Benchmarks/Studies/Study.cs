using AesX.Benchmarks.Cases;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Studies;

/// <summary>
/// A part of the one catalogue of cases, on which every command draws. It is also an ordinary benchmark class, for
/// BenchmarkDotNet's own command line.
/// </summary>
public abstract class Study
{
    private Workload? _workload;
    private Action? _stopCompanion;

    [ParamsSource(nameof(Cases))]
    public StudyCase? Case { get; set; }

    /// <summary>Those that cannot run are among them, because BenchmarkDotNet's other processes find a case by its index.</summary>
    public IEnumerable<StudyCase> Cases => ListCases().DistinctBy(found => found.Id.Key);

    /// <summary>The report's studies.</summary>
    internal static IReadOnlyList<Study> All { get; } =
        [new KeySizeStudy(), new BlockSizeStudy(), new MulticoreStudy(), new HeterogeneousStudy(), new CoDesignStudy(), new LowEndStudy(), new PeersStudy()];

    /// <summary>Those and the suites.</summary>
    internal static IReadOnlyList<Study> Catalogue => [.. All, .. Suites.Suite.Every];

    internal abstract string Name { get; }

    /// <summary>For a study too slow to repeat.</summary>
    internal virtual bool HasOnePass => false;

    [GlobalSetup]
    public void SetUp() => _stopCompanion = (_workload = Case!.Start()).StartCompanion();

    [Benchmark]
    public void Run() => _workload!.Run();

    [GlobalCleanup]
    public void CleanUp()
    {
        _stopCompanion?.Invoke();
        _workload?.Dispose();
    }

    internal abstract IEnumerable<StudyCase> ListCases();

    /// <summary>Cases with the same key share a process, and so the JIT's profile.</summary>
    internal virtual string GetProcessKey(StudyCase found) => found.Limit.Id;

    private protected static string? NeedsMemory(long bytes) =>
        bytes > GC.GetGCMemoryInfo().TotalAvailableMemoryBytes * 0.8 || (!Environment.Is64BitProcess && bytes > 1 << 30) ? "The machine has too little memory." : null;

    private protected Measurement Id(string work, string subject, long bytes) => new(Name, work, subject, bytes);

    private protected StudyCase Entry(Peer peer, Work work, int bytes, ProcessorClass? limit = null, string? race = null)
    {
        string? missing = peer.ExplainMissing(work, bytes, limit?.Hidden ?? Features.None) ??
            (work.IsShared && Environment.ProcessorCount == 1 ? "It needs a second core." : null);
        Measurement id = Id(work.Name, peer.Name, bytes) with { Missing = missing, Threads = work.Threads > 1 ? work.Threads : null };
        return new(id, () => Trial.Of(work, bytes).Admit(peer), limit) { Race = race };
    }

    /// <summary>
    /// A race for each work, size and limit. Each has the peers, and then AesX on whatever other work it is set beside.
    /// </summary>
    private protected IEnumerable<StudyCase> Races(
        IEnumerable<Peer> peers, IEnumerable<Work> works, int[] sizes, ProcessorClass[]? limits = null,
        Func<Work, Work>? beside = null) =>
        from limit in limits ?? [ProcessorClass.Native]
        from work in works
        from bytes in sizes
        where work.Takes(bytes)
        let race = $"{work.Name}{(work.Threads > 1 ? $", {work.Threads} threads" : "")}, {bytes} B"
        from found in peers.Select(peer => Entry(peer, work, bytes, limit, race))
            .Concat(beside is null ? [] : [Entry(Peers.Libraries.Ours, beside(work), bytes, limit, race)])
        select found;
}
