using System.Runtime.InteropServices;
using System.Text;
using AesX.Tool.Reporting;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>The process's terminal, with echo off until this is disposed or a signal ends the process.</summary>
internal sealed class SilentTerminal : IDisposable
{
    /// <summary>Longer than any line that a terminal lets one type.</summary>
    public const int BufferSize = 32 * 1024;

    private const string Name = "the terminal";

    private readonly HandleStream _keyboard;
    private readonly HandleStream _screen;
    private readonly TerminalMode _original;
    private readonly PosixSignalRegistration? _onResume;
    private volatile string? _question;

    private SilentTerminal(SafeFileHandle keyboard, SafeFileHandle screen)
    {
        (_keyboard, _screen) = (new HandleStream(keyboard, Name), new HandleStream(screen, Name));
        if (!OperatingSystem.IsWindows())
        {
            WaitForTurn(keyboard);
            _onResume = PosixSignalRegistration.Create(PosixSignal.SIGCONT, AskAgain);
        }

        _original = TerminalMode.Of(keyboard);
        Interruption.Begin(Silence, Restore);
    }

    public static SilentTerminal? TryOpen()
    {
        const int UnixReadWrite = 2;
        SafeFileHandle keyboard = OperatingSystem.IsWindows() ? OpenConsole("CONIN$") : new(Libc.Open("/dev/tty", UnixReadWrite, mode: 0), ownsHandle: true);
        return keyboard.IsInvalid ? null : new SilentTerminal(keyboard, OperatingSystem.IsWindows() ? OpenConsole("CONOUT$") : keyboard);
    }

    /// <summary>Reads one line as a file would hold it: in UTF-8, or on Windows in UTF-16 with its mark.</summary>
    public int Ask(string question, Span<byte> line)
    {
        Say(_question = question);
        int length = OperatingSystem.IsWindows() ? ReadConsole(line) : ReadLine(line);
        _question = null;
        Say(Environment.NewLine);
        return length;
    }

    public void Dispose()
    {
        _onResume?.Dispose();
        Interruption.End(Restore, Restore);
        _keyboard.Dispose();
        _screen.Dispose();
    }

    private static SafeFileHandle OpenConsole(string name)
    {
        const uint ReadWrite = 0xC0000000;
        return Kernel32.CreateFile(name, ReadWrite, FileShare.ReadWrite, 0, FileMode.Open, 0, 0);
    }

    private static void WaitForTurn(SafeFileHandle terminal)
    {
        // This stops a background job until it is in the foreground. Before that, the mode is the shell's.
        _ = Libc.Drain(Libc.Number(terminal));

        // The program that feeds a pipe may ask for a secret too, as in "aesx decrypt | aesx encrypt".
        var input = new Libc.PollRequest(StandardStreams.Input, Libc.PollRequest.Readable);
        bool isPiped = !HandleStream.IsTerminal(StandardStreams.Borrow(StandardStreams.Input));
        for (int milliseconds = 500; isPiped && Libc.Poll(ref input, 1, milliseconds) == 0 && TerminalMode.Of(terminal).IsSilent;)
        {
            milliseconds = 100;
        }
    }

    // The shell turns echo back on at Ctrl-Z.
    private void AskAgain(PosixSignalContext context)
    {
        if (_question is { } question && _original.Silenced().TryApply(_keyboard.Handle))
        {
            context.Cancel = true;
            _ = Libc.Write(Libc.Number(_screen.Handle), Encoding.ASCII.GetBytes(question), question.Length);
        }
    }

    private int ReadLine(Span<byte> line)
    {
        int length = 0;
        for (int read; !line[..length].Contains((byte)'\n') && (read = _keyboard.Read(line[length..])) > 0;)
        {
            length += read;
        }

        return length;
    }

    // The read ends with nothing only at Ctrl-C.
    private int ReadConsole(Span<byte> line)
    {
        Encoding.Unicode.Preamble.CopyTo(line);
        if (Kernel32.ReadConsole(_keyboard.Handle, line[2..], (line.Length / 2) - 1, out int read, 0) == 0 || read == 0)
        {
            Interruption.Exit(ExitCode.Interrupted);
        }

        return 2 + (2 * read);
    }

    private void Say(string text) => _screen.Write(Encoding.ASCII.GetBytes(text));

    private bool Silence() =>
        _original.Silenced().TryApply(_keyboard.Handle) ? true : throw ToolException.Io("use", Name, "Its echo cannot be turned off");

    private void Restore()
    {
        _question = null;
        _original.TryApply(_keyboard.Handle);
    }
}
