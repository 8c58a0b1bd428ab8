using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;

namespace AesX.Benchmarks.Studies;

/// <summary>One benchmark of a study.</summary>
public sealed class StudyCase
{
    /// <param name="id">Its measurement, with no times yet. If that has a reason for being missing, the case is not started.</param>
    /// <param name="start">Sets it up, and throws if its output is wrong.</param>
    /// <param name="limit">The processor class to run under.</param>
    internal StudyCase(Measurement id, Func<Workload> start, ProcessorClass? limit = null)
    {
        Limit = limit ?? ProcessorClass.Native;
        Id = id with { Job = Limit == ProcessorClass.Native ? null : Limit.Description, Missing = id.Missing ?? Limit.Missing };
        Start = start;
    }

    internal Measurement Id { get; }

    internal ProcessorClass Limit { get; }

    internal Func<Workload> Start { get; }

    /// <summary>Whether to read the memory of a process that runs only this.</summary>
    internal bool HasFootprint { get; init; }

    public override string ToString() =>
        $"{Id.Work}, {Id.Subject}, {Id.Bytes} B{(Id.Threads is { } threads ? $", {threads} threads" : "")}{(Id.BufferBytes is { } buffer ? $", buffer {buffer} B" : "")}";
}

/// <summary>A case that is ready to be timed.</summary>
/// <param name="Run">One call.</param>
/// <param name="Backend">What it runs on.</param>
/// <param name="Resources">What it holds.</param>
internal sealed record Workload(Action Run, string Backend, IDisposable Resources) : IDisposable
{
    /// <summary>A contender whose output equals the oracle's.</summary>
    public static Workload Checked(long bytes, IContender contender, IContender oracle, string? backend = null)
    {
        var race = new Race((int)bytes);
        race.Enter(contender, oracle);
        return new Workload(() => race.Run(contender), backend ?? ((AesXContender)contender).Backend, race);
    }

    public void Dispose() => Resources.Dispose();
}
