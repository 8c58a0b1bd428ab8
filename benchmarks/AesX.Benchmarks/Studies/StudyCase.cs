using AesX.Benchmarks.Harness;
using AesX.Benchmarks.Results;

namespace AesX.Benchmarks.Studies;

/// <summary>One benchmark of a study.</summary>
public sealed class StudyCase
{
    private readonly Func<Workload> _start;

    /// <param name="id">Its measurement, with no times yet. If that has a reason for being missing, the case is not started.</param>
    /// <param name="start">Sets it up, and throws if its output is wrong.</param>
    /// <param name="limit">The processor class to run under.</param>
    internal StudyCase(Measurement id, Func<Workload> start, ProcessorClass? limit = null)
    {
        Limit = limit ?? ProcessorClass.Native;
        Id = id with { Job = Limit == ProcessorClass.Native ? null : Limit.Description, Missing = Limit.Missing ?? id.Missing };
        _start = start;
    }

    internal Measurement Id { get; }

    internal ProcessorClass Limit { get; }

    /// <summary>Cases with the same name here are timed in turns. Without one, BenchmarkDotNet times the case alone.</summary>
    internal string? Race { get; init; }

    /// <summary>Names the cases that are measured together.</summary>
    internal string Group => Race is null ? Id.Key : $"{Race}, {Limit.Description}";

    /// <summary>Whether to read the memory of a process that runs only this.</summary>
    internal bool HasFootprint { get; init; }

    public override string ToString() =>
        $"{Id.Work}, {Id.Subject}, {Id.Bytes} B{(Id.Threads is { } threads ? $", {threads} threads" : "")}" +
        $"{(Id.BufferBytes is { } buffer ? $", buffer {buffer} B" : "")}{(Id.Job is null ? "" : $", {Limit.Id}")}";

    internal Workload Start()
    {
        ProcessorClass.Confirm();
        return _start();
    }
}

/// <summary>A case that is ready to be timed.</summary>
/// <param name="Run">One call.</param>
/// <param name="Backend">What it runs on.</param>
/// <param name="Release">Frees what it holds.</param>
internal sealed record Workload(Action Run, string Backend, Action? Release = null) : IDisposable
{
    /// <summary>What another thread does over and over while this is timed.</summary>
    public Action? Companion { get; init; }

    /// <summary>Returns once any companion is running, with the way to stop it.</summary>
    public Action? StartCompanion()
    {
        if (Companion is not { } call)
        {
            return null;
        }

        var stop = new CancellationTokenSource();
        var started = new TaskCompletionSource();
        Task running = Task.Factory.StartNew(
            () =>
            {
                for (started.SetResult(); !stop.IsCancellationRequested;)
                {
                    call();
                }
            },
            CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        started.Task.Wait();
        return (Action)stop.Cancel + running.GetAwaiter().GetResult + stop.Dispose;
    }

    public void Dispose() => Release?.Invoke();
}
