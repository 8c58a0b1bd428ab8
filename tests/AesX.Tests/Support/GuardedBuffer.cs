using System.Runtime.InteropServices;

namespace AesX.Tests.Support;

/// <summary>Memory between two pages that fault, so that one byte too many, read or written, ends the test run.</summary>
internal sealed unsafe partial class GuardedBuffer : IDisposable
{
    private const int UnixNoAccess = 0, UnixReadWrite = 3, WindowsNoAccess = 1, WindowsReadWrite = 4;

    private static readonly int Page = Environment.SystemPageSize;

    private readonly byte* _memory;
    private readonly int _size;

    public GuardedBuffer(int minimumSize)
    {
        _size = (minimumSize + Page - 1) / Page * Page;
        _memory = (byte*)NativeMemory.AlignedAlloc((nuint)(_size + (2 * Page)), (nuint)Page);
        SetGuards(accessible: false);
    }

    public Span<byte> Place(int length, bool atEnd) => new(_memory + Page + (atEnd ? _size - length : 0), length);

    public void Dispose()
    {
        SetGuards(accessible: true);
        NativeMemory.AlignedFree(_memory);
    }

    private static bool Protect(byte* page, bool accessible) => OperatingSystem.IsWindows()
        ? VirtualProtect(page, (nuint)Page, accessible ? WindowsReadWrite : WindowsNoAccess, out _) != 0
        : MProtect(page, (nuint)Page, accessible ? UnixReadWrite : UnixNoAccess) == 0;

    [LibraryImport("libc", EntryPoint = "mprotect")]
    private static partial int MProtect(byte* address, nuint length, int protection);

    [LibraryImport("kernel32")]
    private static partial int VirtualProtect(byte* address, nuint length, int protection, out int previous);

    private void SetGuards(bool accessible) =>
        Assert.True(Protect(_memory, accessible) && Protect(_memory + Page + _size, accessible), "The guard pages could not be set.");
}
