using System.ComponentModel;
using System.Diagnostics;

namespace CoDesign;

/// <summary>A running external tool. Every wait on it has a time limit.</summary>
internal sealed class ToolProcess : IDisposable
{
    private static readonly TimeSpan TimeLimit = TimeSpan.FromSeconds(60);

    private readonly string _name;
    private readonly Process _process;
    private readonly Task<string> _errors;

    public ToolProcess(string name, string[] arguments, string workingDirectory)
    {
        _name = name;
        _process = new Process
        {
            StartInfo = new ProcessStartInfo(name, arguments)
            {
                WorkingDirectory = workingDirectory,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                // Keeps the tool's scratch files in the workspace; relative, because Yosys fails on a path with spaces.
                Environment = { ["TMPDIR"] = "." },
            },
        };
        try
        {
            _process.Start();
        }
        catch (Win32Exception)
        {
            _process.Dispose();
            throw new CheckFailedException($"cannot start {name}; install the iverilog and yosys packages and check PATH.");
        }

        // Drained from the start, because a full pipe would block the tool.
        _errors = _process.StandardError.ReadToEndAsync();
    }

    /// <summary>Sends one line and returns the line that the tool answers with.</summary>
    public string Exchange(string request)
    {
        try
        {
            _process.StandardInput.WriteLine(request);
        }
        catch (IOException)
        {
            throw Failure("stopped reading its input");
        }

        return WaitFor(_process.StandardOutput.ReadLineAsync()) ?? throw Failure("ended without answering");
    }

    /// <summary>Ends the tool's input, requires a successful exit and returns the remaining output.</summary>
    public string Finish()
    {
        _process.StandardInput.Close();
        string output = WaitFor(_process.StandardOutput.ReadToEndAsync());
        if (!_process.WaitForExit(TimeLimit))
        {
            throw TimedOut();
        }

        return _process.ExitCode == 0 ? output : throw Failure($"exited with code {_process.ExitCode}");
    }

    public void Dispose()
    {
        _process.Kill(entireProcessTree: true);
        _process.WaitForExit(TimeLimit);
        _process.Dispose();
    }

    private T WaitFor<T>(Task<T> task) => task.Wait(TimeLimit) ? task.Result : throw TimedOut();

    private CheckFailedException TimedOut() => new($"{_name} did not answer within {TimeLimit.TotalSeconds} seconds.");

    private CheckFailedException Failure(string what) =>
        new($"{_name} {what}. {WaitFor(_errors).ReplaceLineEndings(" ")}".TrimEnd());
}
