using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// AES key wrap, which encrypts and authenticates one key under another. The plain kind is RFC 3394's: WebCrypto's AES-KW,
/// JWE's A256KW and Java's AESWrap. The padded kind is RFC 5649's, or KWP. Neither opens the other's output.
/// </summary>
/// <remarks>The same key always wraps to the same bytes. For other data use an <see cref="AeadCipher"/>.</remarks>
public static unsafe class KeyWrap
{
    private const int Half = KeyWrapping.Half;

    /// <summary>Wraps a key as RFC 3394 does, which adds 8 bytes.</summary>
    /// <param name="wrappingKey">16, 24 or 32 bytes.</param>
    /// <param name="key">A multiple of 8 bytes, and at least 16.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public static byte[] Wrap(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> key) =>
        Wrap(Engines.Aes, isPadded: false, wrappingKey, key);

    /// <summary>Wraps a key as RFC 5649 does, which pads it to a multiple of 8 bytes and adds 8.</summary>
    /// <param name="wrappingKey">16, 24 or 32 bytes.</param>
    /// <param name="key">At least one byte.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public static byte[] WrapPadded(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> key) =>
        Wrap(Engines.Aes, isPadded: true, wrappingKey, key);

    /// <summary>Checks and unwraps what RFC 3394's key wrap made.</summary>
    /// <param name="wrappingKey">16, 24 or 32 bytes.</param>
    /// <param name="wrappedKey">The input.</param>
    /// <returns>The key.</returns>
    /// <exception cref="ArgumentException">The wrapping key has another length.</exception>
    /// <exception cref="AuthenticationTagMismatchException">The input is not authentic under this key.</exception>
    public static byte[] Unwrap(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey) =>
        UnwrapToArray(isPadded: false, wrappingKey, wrappedKey);

    /// <summary>Checks and unwraps what RFC 5649's key wrap made.</summary>
    /// <inheritdoc cref="Unwrap(ReadOnlySpan{byte}, ReadOnlySpan{byte})" path="/*[not(self::summary)]"/>
    public static byte[] UnwrapPadded(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey) =>
        UnwrapToArray(isPadded: true, wrappingKey, wrappedKey);

    /// <summary>Checks and unwraps what RFC 3394's key wrap made, into the caller's memory.</summary>
    /// <param name="wrappingKey">16, 24 or 32 bytes.</param>
    /// <param name="wrappedKey">The input.</param>
    /// <param name="destination">At least the input's length less 8. It may start where the input does.</param>
    /// <returns>The length of the key.</returns>
    /// <exception cref="ArgumentException">A length is wrong, or buffers overlap. Nothing has been written.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The input is not authentic under this key. Whatever was written has been cleared.
    /// </exception>
    public static int Unwrap(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey, Span<byte> destination) =>
        Unwrap(Engines.Aes, isPadded: false, wrappingKey, wrappedKey, destination);

    /// <summary>Checks and unwraps what RFC 5649's key wrap made, into the caller's memory.</summary>
    /// <inheritdoc cref="Unwrap(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/*[not(self::summary)]"/>
    public static int UnwrapPadded(ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey, Span<byte> destination) =>
        Unwrap(Engines.Aes, isPadded: true, wrappingKey, wrappedKey, destination);

    internal static byte[] Wrap(ModeEngine engine, bool isPadded, ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> key)
    {
        Require.AesKey(wrappingKey);
        if (isPadded ? key.IsEmpty : !IsWholeHalves(key.Length, isPadded))
        {
            throw new ArgumentException(
                isPadded ? "The key is empty."
                    : $"RFC 3394 takes a multiple of 8 bytes, from 16, but this key has {key.Length}. Use WrapPadded.",
                nameof(key));
        }

        byte[] wrapped = new byte[Require.FitsInArray(Half + (((long)key.Length + Half - 1) & -Half), nameof(key))];
        fixed (byte* start = wrapped)
        {
            // Copied only once it is pinned, so that the collector cannot leave a copy behind.
            key.CopyTo(wrapped.AsSpan(Half));
            ulong check = KeyWrapping.GetCheck(isPadded, key.Length);
            Transform(engine, wrappingKey, wraps: true, &check, start + Half, wrapped.Length - Half);
            Unsafe.WriteUnaligned(start, check);
        }

        return wrapped;
    }

    internal static int Unwrap(
        ModeEngine engine, bool isPadded, ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey,
        Span<byte> destination)
    {
        Require.AesKey(wrappingKey);
        if (!IsWholeHalves(wrappedKey.Length - Half, isPadded))
        {
            throw new AuthenticationTagMismatchException(
                $"No wrapped key has {wrappedKey.Length} bytes: it is cut, or in another format or encoding.");
        }

        destination = Require.Room(destination, wrappedKey.Length - Half);
        Require.SafeOverlap(wrappedKey, wrappingKey, destination);
        fixed (byte* halves = destination)
        {
            ulong check = Unsafe.ReadUnaligned<ulong>(in wrappedKey[0]);
            wrappedKey[Half..].CopyTo(destination);
            Transform(engine, wrappingKey, wraps: false, &check, halves, destination.Length);
            int length = Verdict.Reveal(KeyWrapping.Measure(isPadded, &check, halves, destination.Length));
            Bytes.Clear(&check, Half);
            Bytes.ClearFinishedFrames();
            if (length == 0)
            {
                CryptographicOperations.ZeroMemory(destination);
                VectorRegisters.Clear();
                throw new AuthenticationTagMismatchException(
                    "The key does not unwrap: the wrapping key is wrong, the data is damaged, or it needs " +
                    (isPadded ? "Unwrap." : "UnwrapPadded."));
            }

            return length;
        }
    }

    private static bool IsWholeHalves(int length, bool isPadded) => length % Half == 0 && length >= (isPadded ? 1 : 2) * Half;

    private static byte[] UnwrapToArray(bool isPadded, ReadOnlySpan<byte> wrappingKey, ReadOnlySpan<byte> wrappedKey)
    {
        using var padded = new SecretBytes(Require.FitsInArray(Math.Max(0, wrappedKey.Length - Half), nameof(wrappedKey)));
        return padded.Span[..Unwrap(Engines.Aes, isPadded, wrappingKey, wrappedKey, padded.Span)].ToArray();
    }

    private static void Transform(
        ModeEngine engine, ReadOnlySpan<byte> wrappingKey, bool wraps, ulong* check, byte* halves, int length)
    {
        KeyUse use = wraps ? KeyUse.Encryption : KeyUse.BothDirections;
        int size = Bytes.CacheLine + engine.GetScheduleSize(wrappingKey.Length, use);
        byte* memory = stackalloc byte[size];
        engine.TransformWrap(engine.Expand(wrappingKey, use, Bytes.AlignUp(memory)), wraps, check, halves, length);
        Bytes.Clear(memory, size);
        Bytes.ClearFinishedFrames();
    }
}
