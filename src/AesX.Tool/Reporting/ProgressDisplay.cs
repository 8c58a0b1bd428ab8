using System.Text;
using AesX.Tool.IO;
using Spectre.Console;

namespace AesX.Tool.Reporting;

/// <summary>Draws a <see cref="ProgressBar"/>. Nothing else uses Spectre.Console, so a short run never loads it.</summary>
internal static class ProgressDisplay
{
    private const int LongestName = 20;

    private static readonly TimeSpan Interval = TimeSpan.FromMilliseconds(100);

    public static void Run(ProgressBar bar, ManualResetEventSlim stop)
    {
        if (Environment.GetEnvironmentVariable("TERM") == "dumb")
        {
            return;
        }

        // Left alone, Spectre.Console would ask about standard output, which may be the data.
        IAnsiConsole console = AnsiConsole.Create(new AnsiConsoleSettings
        {
            Out = new ErrorTerminal(),
            Ansi = OperatingSystem.IsWindows() ? AnsiSupport.Detect : AnsiSupport.Yes,
            Interactive = InteractionSupport.Yes,
            Enrichment = new ProfileEnrichment { UseDefaultEnrichers = false },
        });
        ProgressColumn[] columns = bar.Total is null
            ? [new TaskDescriptionColumn(), new ProgressBarColumn { Width = 16 }, new TransferSpeedColumn(), new ElapsedTimeColumn()]
            : [new TaskDescriptionColumn(), new ProgressBarColumn { Width = 16 }, new PercentageColumn(), new TransferSpeedColumn(), new RemainingTimeColumn()];
        console.Progress().AutoClear(true).AutoRefresh(false).Columns(columns).Start(context =>
        {
            // It starts late, and the bytes from before then would inflate the rate.
            ProgressTask task = context.AddTask(Describe(bar), autoStart: false, maxValue: bar.Total ?? long.MaxValue).IsIndeterminate(bar.Total is null);
            task.Value = bar.Done;
            task.StartTask();
            while (!stop.Wait(Interval))
            {
                task.Description = Describe(bar);
                task.Value = bar.Done;
                context.Refresh();
            }
        });
    }

    private static string Describe(ProgressBar bar)
    {
        string name = Messages.Printable(bar.Name);
        return Markup.Escape(name.Length > LongestName ? $"...{name[^(LongestName - 3)..]}" : name);
    }

    private sealed class ErrorTerminal : IAnsiConsoleOutput
    {
        public TextWriter Writer { get; } = new CursorKeeper();

        public bool IsTerminal => true;

        public int Width => Measure().Columns;

        public int Height => Measure().Rows;

        public void SetEncoding(Encoding encoding)
        {
        }

        private static (int Rows, int Columns) Measure()
        {
            const uint GetWindowSize = 0x5413;
            Span<ushort> size = [0, 0, 0, 0];
            return OperatingSystem.IsLinux() && Libc.QueryDevice(StandardStreams.Error, GetWindowSize, size) == 0 && size[0] > 0 && size[1] > 0 ? (size[0], size[1]) : (24, 80);
        }
    }

    /// <summary>Never hides the cursor, so that no way of ending the process can leave it hidden.</summary>
    private sealed class CursorKeeper : TextWriter
    {
        public override Encoding Encoding => StandardStreams.ErrorText.Encoding;

        public override void Write(char value) => StandardStreams.ErrorText.Write(value);

        public override void Write(string? value) => StandardStreams.ErrorText.Write(value?.Replace("\e[?25l", "", StringComparison.Ordinal));
    }
}
