using System.Text;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.IO;

/// <summary>The files that the process inherited.</summary>
internal static class StandardStreams
{
    public const int Input = 0, Output = 1, Error = 2;

    /// <summary>Text for standard output. Windows has its own way with a console's encoding.</summary>
    public static TextWriter Text => field ??= OperatingSystem.IsWindows() && !Console.IsOutputRedirected ? Console.Out : CreateWriter(Output, "standard output");

    public static TextWriter ErrorText => field ??= OperatingSystem.IsWindows() ? Console.Error : CreateWriter(Error, "standard error");

    public static bool IsErrorTerminal => HandleStream.IsTerminal(Borrow(Error));

    /// <summary>Disposing it leaves the file open. If none was inherited, every use of it fails.</summary>
    public static SafeFileHandle Borrow(int descriptor)
    {
        const int GetFlags = 1, FirstWindowsHandle = -10;

        // The runtime's own files take the numbers that are free, and are marked close-on-exec.
        return new SafeFileHandle(
            OperatingSystem.IsWindows() ? Kernel32.GetStdHandle(FirstWindowsHandle - descriptor) : Libc.Control(descriptor, GetFlags) == 0 ? descriptor : -1,
            ownsHandle: false);
    }

    private static StreamWriter CreateWriter(int descriptor, string name) =>
        new(new HandleStream(Borrow(descriptor), name, exitsOnClosedPipe: descriptor == Output), new UTF8Encoding(false)) { AutoFlush = true };
}
