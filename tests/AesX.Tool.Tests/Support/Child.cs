using System.Diagnostics;

namespace AesX.Tool.Tests.Support;

/// <summary>A running program whose output is being collected. It cannot outlive its test.</summary>
public sealed class Child : IDisposable
{
    public static readonly TimeSpan Patience = TimeSpan.FromMinutes(3);

    private readonly Process _process;
    private readonly Task<byte[]> _output;
    private readonly Task<byte[]> _error;

    public Child(ProcessStartInfo start)
    {
        start.RedirectStandardInput = start.RedirectStandardOutput = start.RedirectStandardError = true;
        _process = Process.Start(start)!;
        _output = Collect(_process.StandardOutput.BaseStream);
        _error = Collect(_process.StandardError.BaseStream);
    }

    public int Id => _process.Id;

    public Stream Input => _process.StandardInput.BaseStream;

    /// <summary>Writes the input, which the program need not read, and closes it.</summary>
    public Outcome Finish(ReadOnlySpan<byte> input = default)
    {
        try
        {
            using Stream pipe = Input;
            pipe.Write(input);
        }
        catch (IOException)
        {
        }

        return Wait();
    }

    /// <summary>Leaves the input open.</summary>
    public Outcome Wait()
    {
        Assert.True(_process.WaitForExit(Patience), "The program did not end.");
        return new Outcome(_process.ExitCode, _output.Result, System.Text.Encoding.UTF8.GetString(_error.Result));
    }

    public void Dispose()
    {
        _process.Kill(entireProcessTree: true);
        _process.Dispose();
    }

    private static Task<byte[]> Collect(Stream pipe) => Task.Factory.StartNew(
        () =>
        {
            using var collected = new MemoryStream();
            pipe.CopyTo(collected);
            return collected.ToArray();
        },
        CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
}
