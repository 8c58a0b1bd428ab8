using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>A Unix termios structure, or a Windows console mode.</summary>
internal sealed class TerminalMode
{
    private readonly byte[] _bytes;

    private TerminalMode(byte[] bytes) => _bytes = bytes;

    /// <summary>Whether it reads whole lines without showing them, as a password prompt does.</summary>
    public bool IsSilent => (BitConverter.ToInt32(_bytes, FlagsAt) & (Echo | WholeLines)) == WholeLines;

    private static int FlagsAt => OperatingSystem.IsWindows() ? 0 : OperatingSystem.IsLinux() ? 12 : 24;

    private static int Echo => OperatingSystem.IsWindows() ? 4 : 8;

    private static int WholeLines => OperatingSystem.IsWindows() ? 3 : OperatingSystem.IsLinux() ? 2 : 0x100;

    public static TerminalMode Of(SafeFileHandle terminal)
    {
        byte[] bytes = new byte[256];
        if (OperatingSystem.IsWindows())
        {
            _ = Kernel32.GetConsoleMode(terminal, out uint mode);
            BitConverter.TryWriteBytes(bytes, mode);
        }
        else
        {
            _ = Libc.GetTerminalMode(Libc.Number(terminal), bytes);
        }

        return new TerminalMode(bytes);
    }

    /// <summary>It has whole lines whatever a parent left, or Backspace would become part of a passphrase.</summary>
    public TerminalMode Silenced()
    {
        const int UnixEnterEndsLine = 0x100;
        byte[] bytes = [.. _bytes];
        BitConverter.TryWriteBytes(bytes.AsSpan(FlagsAt), (BitConverter.ToInt32(bytes, FlagsAt) | WholeLines) & ~Echo);
        BitConverter.TryWriteBytes(bytes, BitConverter.ToInt32(bytes) | (OperatingSystem.IsWindows() ? 0 : UnixEnterEndsLine));
        return new TerminalMode(bytes);
    }

    public bool TryApply(SafeFileHandle terminal) => OperatingSystem.IsWindows()
        ? Kernel32.SetConsoleMode(terminal, BitConverter.ToUInt32(_bytes)) != 0
        : Libc.SetTerminalMode(Libc.Number(terminal), when: 0, _bytes) == 0;
}
