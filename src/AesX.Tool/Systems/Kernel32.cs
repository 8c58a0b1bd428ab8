using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace AesX.Tool.Systems;

/// <summary>The Windows calls that .NET does not offer, or whose errors it hides.</summary>
internal static partial class Kernel32
{
    public const int StandardInput = -10, DiskFile = 1, Pipe = 3;
    public const int BrokenPipe = 109, NoData = 232, PipeNotConnected = 233;

    private const string Library = "kernel32";

    [LibraryImport(Library)]
    public static partial nint GetStdHandle(int number);

    [LibraryImport(Library)]
    public static partial int GetFileType(SafeFileHandle file);

    [LibraryImport(Library)]
    public static partial int GetFileInformationByHandle(SafeFileHandle file, Span<uint> information);

    [LibraryImport(Library)]
    public static partial int GetConsoleMode(SafeFileHandle console, out uint mode);

    [LibraryImport(Library)]
    public static partial int SetConsoleMode(SafeFileHandle console, uint mode);

    [LibraryImport(Library, EntryPoint = "CreateFileW", StringMarshalling = StringMarshalling.Utf16)]
    public static partial SafeFileHandle CreateFile(
        string name, uint access, FileShare share, nint security, FileMode disposition, uint flags, nint template);

    [LibraryImport(Library, EntryPoint = "CreateHardLinkW", SetLastError = true, StringMarshalling = StringMarshalling.Utf16)]
    public static partial int CreateHardLink(string name, string existing, nint security);

    /// <summary>The counts are of UTF-16 characters.</summary>
    [LibraryImport(Library, EntryPoint = "ReadConsoleW")]
    public static partial int ReadConsole(SafeFileHandle console, Span<byte> buffer, int count, out int read, nint control);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int ReadFile(SafeFileHandle file, Span<byte> buffer, int count, out int read, nint overlapped);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int WriteFile(
        SafeFileHandle file, ReadOnlySpan<byte> buffer, int count, out int written, nint overlapped);
}
