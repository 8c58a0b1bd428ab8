using AesX.Tool.IO;

namespace AesX.Tool.Reporting;

/// <summary>
/// Counts a run's bytes, and decides when they are shown: only on a terminal, only once the work has proved long,
/// and never while anything else is being printed.
/// </summary>
internal sealed class ProgressBar(long? total) : IProgress<long>, IDisposable
{
    private static readonly TimeSpan Delay = TimeSpan.FromMilliseconds(500);

    private static (Thread Thread, ManualResetEventSlim Stop)? s_display;

    private long _before;
    private long _done;

    /// <summary>Null if an input's length is not known.</summary>
    public long? Total { get; set; } = total;

    public long Done => Volatile.Read(ref _done);

    public string Name { get; private set; } = "";

    /// <summary>Clears the bar until the next file begins.</summary>
    public static void Hide()
    {
        if (s_display is var (thread, stop))
        {
            s_display = null;
            stop.Set();
            thread.Join();
            stop.Dispose();
        }
    }

    public ProgressBar Begin(Input input, Output? output) => Begin(input.Name, input.IsTerminal || output is { IsTerminal: true });

    /// <param name="name">What is being read, as messages show it.</param>
    /// <param name="usesTerminal">Whether the data comes from a terminal or goes to one, so that a bar would be in its way.</param>
    public ProgressBar Begin(string name, bool usesTerminal)
    {
        (Name, _before) = (name, _done);
        if (usesTerminal)
        {
            Hide();
        }
        else if (s_display is null && !Messages.Quiet && StandardStreams.IsErrorTerminal)
        {
            var stop = new ManualResetEventSlim();
            s_display = (new Thread(() => Show(stop)) { IsBackground = true }, stop);
            s_display.Value.Thread.Start();
        }

        return this;
    }

    public void Report(long value) => Volatile.Write(ref _done, _before + value);

    public void Dispose() => Hide();

    private void Show(ManualResetEventSlim stop)
    {
        try
        {
            for (long start = Done; !stop.Wait(Delay);)
            {
                if (Done > start)
                {
                    ProgressDisplay.Run(this, stop);
                    return;
                }
            }
        }
        catch (Exception)
        {
            // A terminal that has gone away must not cost the user the work.
        }
    }
}
