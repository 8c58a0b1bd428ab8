using System.Runtime.InteropServices;

namespace AesX.ConstantTime;

/// <summary>
/// Valgrind's Memcheck, through shim.c. It follows "undefined" bits through every instruction, and counts an error for
/// each branch or address that depends on one. So a secret is marked as undefined; its value stays as it is.
/// </summary>
internal static partial class Memcheck
{
    private const string Shim = "memcheck-shim";

    public static bool IsRunning => Running() != 0;

    public static void MarkSecret(ReadOnlySpan<byte> bytes) => MakeUndefined(bytes, bytes.Length);

    public static void MarkPublic(ReadOnlySpan<byte> bytes) => MakeDefined(bytes, bytes.Length);

    /// <summary>How many of the bytes have a bit that came from a secret.</summary>
    public static int CountSecret(ReadOnlySpan<byte> bytes)
    {
        Span<byte> bits = stackalloc byte[bytes.Length];
        return GetUndefinedBits(bytes, bits, bytes.Length) == 1 ? bits.Length - bits.Count((byte)0) : 0;
    }

    [LibraryImport(Shim, EntryPoint = "count_errors")]
    public static partial int CountErrors();

    [LibraryImport(Shim, EntryPoint = "is_running")]
    private static partial int Running();

    [LibraryImport(Shim, EntryPoint = "make_undefined")]
    private static partial void MakeUndefined(ReadOnlySpan<byte> start, int length);

    [LibraryImport(Shim, EntryPoint = "make_defined")]
    private static partial void MakeDefined(ReadOnlySpan<byte> start, int length);

    [LibraryImport(Shim, EntryPoint = "get_undefined_bits")]
    private static partial int GetUndefinedBits(ReadOnlySpan<byte> start, Span<byte> bits, int length);
}
