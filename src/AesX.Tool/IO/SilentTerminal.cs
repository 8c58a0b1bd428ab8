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

    private readonly HandleStream _terminal;
    private readonly byte[] _original = new byte[256];
    private readonly PosixSignalRegistration? _onResume;
    private volatile bool _isRestored;

    private SilentTerminal(SafeFileHandle handle)
    {
        _terminal = new HandleStream(handle, Name);
        if (OperatingSystem.IsWindows())
        {
            _ = Kernel32.GetConsoleMode(handle, out uint mode);
            BitConverter.TryWriteBytes(_original, mode);
        }
        else
        {
            _ = Libc.GetTerminalMode(Libc.Number(handle), _original);

            // The shell turns echo back on at Ctrl-Z.
            _onResume = PosixSignalRegistration.Create(PosixSignal.SIGCONT, context => context.Cancel = !_isRestored && TrySetMode(silent: true));
        }

        Interruption.Begin(() => _ = TrySetMode(silent: true) ? 0 : throw ToolException.Io("use", Name, "Its echo cannot be turned off"), Restore);
    }

    public static SilentTerminal? TryOpen()
    {
        const int UnixReadWrite = 2;
        const uint WindowsReadWrite = 0xC0000000;
        SafeFileHandle handle = OperatingSystem.IsWindows()
            ? Kernel32.CreateFile("CONIN$", WindowsReadWrite, FileShare.ReadWrite, 0, FileMode.Open, 0, 0)
            : new SafeFileHandle(Libc.Open("/dev/tty", UnixReadWrite, mode: 0), ownsHandle: true);
        return handle.IsInvalid ? null : new SilentTerminal(handle);
    }

    /// <summary>Reads one line as a file would hold it: in UTF-8, or on Windows in UTF-16 with its mark.</summary>
    public int Ask(string question, Span<byte> line)
    {
        Say(question);
        int length = 0;
        if (OperatingSystem.IsWindows())
        {
            Encoding.Unicode.Preamble.CopyTo(line);
            length = Kernel32.ReadConsole(_terminal.Handle, line[2..], (line.Length / 2) - 1, out int read, 0) != 0 ? 2 + (2 * read) : 0;
        }
        else
        {
            for (int read; !line[..length].ContainsAny((byte)'\n', (byte)'\r') && (read = _terminal.Read(line[length..])) > 0;)
            {
                length += read;
            }
        }

        Say(Environment.NewLine);
        return length;
    }

    public void Dispose()
    {
        Interruption.End(Restore, Restore);
        _onResume?.Dispose();
        _terminal.Dispose();
    }

    private void Say(string text)
    {
        if (OperatingSystem.IsWindows())
        {
            Console.Error.Write(text);
        }
        else
        {
            _terminal.Write(Encoding.UTF8.GetBytes(text));
        }
    }

    private void Restore()
    {
        _isRestored = true;
        TrySetMode(silent: false);
    }

    private bool TrySetMode(bool silent)
    {
        const uint WindowsEcho = 4;
        const int UnixEcho = 8, Now = 0;
        if (OperatingSystem.IsWindows())
        {
            uint console = BitConverter.ToUInt32(_original);
            return Kernel32.SetConsoleMode(_terminal.Handle, silent ? console & ~WindowsEcho : console) != 0;
        }

        Span<byte> mode = [.. _original];
        int localFlagsAt = OperatingSystem.IsLinux() ? 12 : 24;
        if (silent)
        {
            BitConverter.TryWriteBytes(mode[localFlagsAt..], BitConverter.ToInt32(mode[localFlagsAt..]) & ~UnixEcho);
        }

        return Libc.SetTerminalMode(Libc.Number(_terminal.Handle), Now, mode) == 0;
    }
}
