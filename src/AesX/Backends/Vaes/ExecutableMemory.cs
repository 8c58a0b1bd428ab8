using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace AesX.Backends.Vaes;

/// <summary>Pages of code on Linux and Windows. They are writable and then executable, and never both.</summary>
internal static unsafe class ExecutableMemory
{
    public static bool TryMap(ReadOnlySpan<byte> code, out nint start, [NotNullWhen(false)] out string? refusal)
    {
        try
        {
            start = OperatingSystem.IsWindows() ? Kernel32.Allocate(code.Length) : Libc.Allocate(code.Length);
        }
        catch (TypeLoadException exception)
        {
            // A statically linked executable cannot look functions up.
            (start, refusal) = (0, $"The system's functions for mapping memory were not found: {exception.Message}");
            return false;
        }

        if (start == 0)
        {
            refusal = $"The system gave no memory for the VAES kernels: {Marshal.GetLastPInvokeErrorMessage()}";
            return false;
        }

        code.CopyTo(new Span<byte>((void*)start, code.Length));
        bool isExecutable = OperatingSystem.IsWindows()
            ? Kernel32.TryMakeExecutable(start, code.Length)
            : Libc.TryMakeExecutable(start, code.Length);
        if (!isExecutable)
        {
            refusal = $"This process may not map executable memory: {Marshal.GetLastPInvokeErrorMessage()}";
            Unmap(start, code.Length);
            return false;
        }

        refusal = null;
        return true;
    }

    public static void Unmap(nint start, int length) =>
        _ = OperatingSystem.IsWindows() ? Kernel32.TryFree(start) : Libc.TryFree(start, length);
}

internal static partial class Libc
{
    private const int Read = 1, Write = 2, Execute = 4, Private = 2, Anonymous = 0x20;

    public static nint Allocate(int length) =>
        Map(0, length, Read | Write, Private | Anonymous, -1, 0) is not -1 and var start ? start : 0;

    public static bool TryMakeExecutable(nint start, int length) => Protect(start, length, Read | Execute) == 0;

    public static bool TryFree(nint start, int length) => Unmap(start, length) == 0;

    [LibraryImport("libc", EntryPoint = "mmap", SetLastError = true)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial nint Map(nint address, nint length, int protection, int flags, int file, long offset);

    [LibraryImport("libc", EntryPoint = "mprotect", SetLastError = true)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial int Protect(nint address, nint length, int protection);

    [LibraryImport("libc", EntryPoint = "munmap")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial int Unmap(nint address, nint length);
}

internal static partial class Kernel32
{
    private const int CommitAndReserve = 0x3000, Release = 0x8000, ReadWrite = 0x04, ExecuteRead = 0x20;
    private const nint ThisProcess = -1;

    public static nint Allocate(int length) => VirtualAlloc(0, length, CommitAndReserve, ReadWrite);

    public static bool TryMakeExecutable(nint start, int length) =>
        VirtualProtect(start, length, ExecuteRead, out _) != 0 && FlushInstructionCache(ThisProcess, start, length) != 0;

    public static bool TryFree(nint start) => VirtualFree(start, 0, Release) != 0;

    [LibraryImport("kernel32", SetLastError = true)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial nint VirtualAlloc(nint address, nint length, int kind, int protection);

    [LibraryImport("kernel32", SetLastError = true)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial int VirtualProtect(nint address, nint length, int protection, out int previous);

    [LibraryImport("kernel32", SetLastError = true)]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial int FlushInstructionCache(nint process, nint address, nint length);

    [LibraryImport("kernel32")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static partial int VirtualFree(nint address, nint length, int kind);
}
