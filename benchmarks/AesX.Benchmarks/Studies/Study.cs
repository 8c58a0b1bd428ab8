using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Studies;

/// <summary>A list of cases for the report. It is also an ordinary benchmark class, for BenchmarkDotNet's own command line.</summary>
public abstract class Study
{
    private Workload? _workload;

    [ParamsSource(nameof(NativeCases))]
    public StudyCase? Case { get; set; }

    public IEnumerable<StudyCase> NativeCases => ListCases().Where(found => found.Limit == ProcessorClass.Native && found.Id.Missing is null);

    internal static IReadOnlyList<Study> All { get; } =
        [new KeySizeStudy(), new BlockSizeStudy(), new MulticoreStudy(), new HeterogeneousStudy(), new CoDesignStudy(), new LowEndStudy(), new PeersStudy()];

    internal abstract string Name { get; }

    /// <summary>For a study too slow to repeat.</summary>
    internal virtual bool HasOnePass => false;

    [GlobalSetup]
    public void SetUp() => _workload = Case!.Start();

    [Benchmark]
    public void Run() => _workload!.Run();

    [GlobalCleanup]
    public void CleanUp() => _workload?.Dispose();

    internal abstract IEnumerable<StudyCase> ListCases();

    /// <summary>Cases with the same key share a process, and so the JIT's profile.</summary>
    internal virtual string GetProcessKey(StudyCase found) => found.Limit.Id;

    private protected static byte[] Key(int bits) => Race.RandomBytes(bits / 8);

    private protected static string? NeedsMemory(long bytes) =>
        bytes > GC.GetGCMemoryInfo().TotalAvailableMemoryBytes * 0.8 || (!Environment.Is64BitProcess && bytes > 1 << 30) ? "The machine has too little memory." : null;

    private protected Measurement Id(string work, string subject, long bytes) => new(Name, work, subject, bytes);
}
