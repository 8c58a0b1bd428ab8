using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using AesX.Backends;

namespace AesX;

/// <summary>Argument checks for public methods. Each names the caller's argument.</summary>
[UsedByPackages]
internal static class Require
{
    public static void KeySize(
        ReadOnlySpan<byte> key, bool isAllowed, string cipher, string allowed,
        [CallerArgumentExpression(nameof(key))] string name = "")
    {
        if (!isAllowed)
        {
            ThrowWrongKeySize(key, cipher, allowed, name);
        }
    }

    public static void AesKey(ReadOnlySpan<byte> key, [CallerArgumentExpression(nameof(key))] string name = "") =>
        KeySize(key, key.Length is 16 or 24 or 32, "AES", "16, 24 or 32", name);

    [MethodImpl(Jit.Inline)]
    public static void Length(
        ReadOnlySpan<byte> value, int length, [CallerArgumentExpression(nameof(value))] string name = "")
    {
        if (value.Length != length)
        {
            ThrowWrongLength(value.Length, length, name);
        }
    }

    /// <summary>The length of an output that is to be a new array.</summary>
    public static int FitsInArray(long length, string name) => length <= Array.MaxLength
        ? (int)length
        : throw new ArgumentException($"The output would have {length} bytes, which no array can hold. Use streams.", name);

    /// <summary>The part of the destination that the output will fill.</summary>
    [MethodImpl(Jit.Inline)]
    public static Span<byte> Room(Span<byte> destination, int needed)
    {
        if (destination.Length < needed)
        {
            ThrowTooShort(destination, needed);
        }

        return destination[..needed];
    }

    [MethodImpl(Jit.Inline)]
    public static void OneBlock(
        ReadOnlySpan<byte> value, int blockSize, [CallerArgumentExpression(nameof(value))] string name = "")
    {
        if (value.Length != blockSize)
        {
            ThrowNotOneBlock(value.Length, blockSize, name);
        }
    }

    /// <summary>Checks a CTR call, and returns the part of the destination that it will fill.</summary>
    [MethodImpl(Jit.Inline)]
    public static Span<byte> Ctr(
        int blockSize, ReadOnlySpan<byte> initialCounter, ReadOnlySpan<byte> source, Span<byte> destination, long offset,
        int threads)
    {
        OneBlock(initialCounter, blockSize);
        ArgumentOutOfRangeException.ThrowIfNegative(offset);
        ArgumentOutOfRangeException.ThrowIfNegative(threads);
        destination = Room(destination, source.Length);
        SafeOverlap(source, initialCounter, destination);
        return destination;
    }

    [MethodImpl(Jit.Inline)]
    public static void WholeBlocks(int length, int blockSize, string name)
    {
        if ((length & (blockSize - 1)) != 0)
        {
            ThrowNotWholeBlocks(length, blockSize, name);
        }
    }

    /// <summary>
    /// A cut message is bad data and not a caller's mistake, so it gets the exception that .NET's classes throw.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    public static void WholeCiphertext(int length, int blockSize)
    {
        if ((length & (blockSize - 1)) != 0)
        {
            ThrowCutCiphertext(length, blockSize);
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
        InPlaceOrApart(source, destination);
        Apart(destination, iv, default);
    }

    [MethodImpl(Jit.Inline)]
    public static void InPlaceOrApart(
        ReadOnlySpan<byte> input, ReadOnlySpan<byte> output, [CallerArgumentExpression(nameof(output))] string name = "")
    {
        if (Overlap(input, output) &&
            !Unsafe.AreSame(in MemoryMarshal.GetReference(input), in MemoryMarshal.GetReference(output)))
        {
            ThrowOverlap(name);
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void Apart(
        ReadOnlySpan<byte> output, ReadOnlySpan<byte> first, ReadOnlySpan<byte> second,
        [CallerArgumentExpression(nameof(output))] string name = "")
    {
        if (Overlap(output, first) || Overlap(output, second))
        {
            ThrowOverlap(name);
        }
    }

    public static void Authentic(bool isAuthentic)
    {
        if (!isAuthentic)
        {
            throw new AuthenticationTagMismatchException();
        }
    }

    public static void GcmNonce(
        ReadOnlySpan<byte> nonce, bool encrypts, [CallerArgumentExpression(nameof(nonce))] string name = "")
    {
        const int ShortestForEncrypting = 8;
        if (encrypts && nonce.Length < ShortestForEncrypting)
        {
            throw new ArgumentException(
                $"A nonce for encrypting must have at least {ShortestForEncrypting} bytes, because shorter ones soon repeat. " +
                $"This one has {nonce.Length}, and 12 is usual.", name);
        }

        if (nonce.IsEmpty)
        {
            throw new ArgumentException("The nonce must have at least one byte; 12 is usual.", name);
        }
    }

    [DoesNotReturn]
    public static void ThrowTooShort(ReadOnlySpan<byte> destination, int needed) =>
        throw new ArgumentException(
            $"The destination has {destination.Length} bytes, but the output needs {needed}.", nameof(destination));

    // MemoryExtensions.Overlaps is too large to be inlined, and a short message needs seven of these. One comparison
    // tells whether b's last byte lies between a's start and where it would be if b began on a's last byte.
    [MethodImpl(Jit.Inline)]
    private static bool Overlap(ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
    {
        nuint distance = (nuint)Unsafe.ByteOffset(ref MemoryMarshal.GetReference(a), ref MemoryMarshal.GetReference(b));
        nuint lastOfB = (nuint)(uint)b.Length - 1;
        return distance + lastOfB < (uint)a.Length + lastOfB && !a.IsEmpty && !b.IsEmpty;
    }

    [DoesNotReturn]
    private static void ThrowWrongKeySize(ReadOnlySpan<byte> key, string cipher, string allowed, string name) =>
        throw new ArgumentException($"A key for {cipher} has {allowed} bytes, but this one has {key.Length}.", name);

    [DoesNotReturn]
    private static void ThrowWrongLength(int length, int expected, string name) =>
        throw new ArgumentException($"It must have {expected} bytes, but has {length}.", name);

    [DoesNotReturn]
    private static void ThrowNotOneBlock(int length, int blockSize, string name) =>
        throw new ArgumentException($"It must be one block of {blockSize} bytes, but has {length}.", name);

    [DoesNotReturn]
    private static void ThrowNotWholeBlocks(int length, int blockSize, string name) =>
        throw new ArgumentException($"Its {length} bytes are not a whole number of {blockSize}-byte blocks.", name);

    [DoesNotReturn]
    private static void ThrowCutCiphertext(int length, int blockSize) =>
        throw new CryptographicException(
            $"The ciphertext's {length} bytes are not a whole number of {blockSize}-byte blocks.");

    [DoesNotReturn]
    private static void ThrowUnknownPadding(PaddingMode paddingMode) =>
        throw new ArgumentOutOfRangeException(nameof(paddingMode), paddingMode, "This is not a padding mode.");

    [DoesNotReturn]
    private static void ThrowOverlap(string name) =>
        throw new ArgumentException(
            "Plaintext and ciphertext may start at the same byte, but an output must not otherwise overlap any argument.",
            name);
}
