using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Backends;

namespace AesX.Hazmat;

/// <summary>Argument checks for public methods. Each names the caller's argument.</summary>
internal static class Require
{
    public static void KeySize(ReadOnlySpan<byte> key, bool isAllowed, string cipher, string allowed)
    {
        if (!isAllowed)
        {
            throw new ArgumentException($"A key for {cipher} has {allowed} bytes, but this one has {key.Length}.", nameof(key));
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void OneBlock(ReadOnlySpan<byte> value, int blockSize, [CallerArgumentExpression(nameof(value))] string name = "")
    {
        if (value.Length != blockSize)
        {
            ThrowNotOneBlock(value.Length, blockSize, name);
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void WholeBlocks(int length, int blockSize, string name)
    {
        if ((length & (blockSize - 1)) != 0)
        {
            ThrowNotWholeBlocks(length, blockSize, name);
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void KnownPadding(PaddingMode paddingMode)
    {
        if (paddingMode is < PaddingMode.None or > PaddingMode.ISO10126)
        {
            ThrowUnknownPadding(paddingMode);
        }
    }

    /// <summary>The destination starts where the source does or lies clear of it, and lies clear of the IV.</summary>
    [MethodImpl(Jit.Inline)]
    public static void SafeOverlap(ReadOnlySpan<byte> source, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> destination)
    {
        if ((source.Overlaps(destination, out int offset) && offset != 0) || iv.Overlaps(destination))
        {
            ThrowOverlap(nameof(destination));
        }
    }

    [DoesNotReturn]
    public static void ThrowTooShort(ReadOnlySpan<byte> destination, int needed) =>
        throw new ArgumentException($"The destination has {destination.Length} bytes, but the output needs {needed}.", nameof(destination));

    [DoesNotReturn]
    private static void ThrowNotOneBlock(int length, int blockSize, string name) =>
        throw new ArgumentException($"It must be one block of {blockSize} bytes, but has {length}.", name);

    [DoesNotReturn]
    private static void ThrowNotWholeBlocks(int length, int blockSize, string name) =>
        throw new ArgumentException($"Its {length} bytes are not a whole number of {blockSize}-byte blocks.", name);

    [DoesNotReturn]
    private static void ThrowUnknownPadding(PaddingMode paddingMode) =>
        throw new ArgumentOutOfRangeException(nameof(paddingMode), paddingMode, "This is not a padding mode.");

    [DoesNotReturn]
    private static void ThrowOverlap(string name) =>
        throw new ArgumentException("The destination may start exactly where the input does, but must not otherwise overlap it, the IV or the counter.", name);
}
