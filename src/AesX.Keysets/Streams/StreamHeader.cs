// A stream is this header and then a Cobblestone message under a random key, which the header holds as a message of the
// keyset. The header has one size under every type of key, so a new header can always overwrite the old one.
// docs/file-format.md has the layout.

using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Keysets.Streams;

/// <summary>Makes, opens and rewraps the header of a keyset's stream.</summary>
internal sealed class StreamHeader : Envelope
{
    public const int Size = 96;

    /// <summary>With Cobblestone's own header, which commits to the stream's key.</summary>
    public const int SizeBeforeChunks = Size + ChunkCipher.HeaderSize;

    private const byte Version = 1;
    private const int VersionAt = 8, LengthAt = 9, SealedKeyAt = 10, SealedKeyRoom = Size - SealedKeyAt, KeySize = 32;

    private readonly byte[] _bytes;

    private StreamHeader(byte[] bytes) => _bytes = bytes;

    public override ReadOnlySpan<byte> Prefix => _bytes;

    private static ReadOnlySpan<byte> Magic => [0x89, (byte)'A', (byte)'E', (byte)'S', (byte)'K', 0x0D, 0x0A, 0x1A];

    /// <summary>
    /// Keeps the associated data of streams' keys from ordinary messages. Otherwise a program that lets others choose its
    /// associated data would open a stream's key for them, or seal a key that they know.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void RequireOrdinary(ReadOnlySpan<byte> associatedData)
    {
        if (associatedData.StartsWith(Magic))
        {
            Refuse();
        }

        static void Refuse() => throw new ArgumentException(
            "Associated data must not start with the eight bytes that mark a keyset's stream.", nameof(associatedData));
    }

    /// <summary>Draws the key of a new stream, and seals it under the primary key.</summary>
    public static ChunkCipher Start(IKeysetSource keyset, ReadOnlySpan<byte> context)
    {
        byte[] binding = Bind(keyset, context);
        Span<byte> key = stackalloc byte[KeySize];
        try
        {
            SystemRandom.Fill(key);
            return ChunkCipher.Create(key, binding, new StreamHeader(Seal(keyset.Current, key, binding)));
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    /// <summary>Checks everything before the first chunk of a stream, given the stream's start.</summary>
    public static ChunkCipher Open(IKeysetSource keyset, ReadOnlySpan<byte> start, ReadOnlySpan<byte> context) =>
        OpenBound(keyset, start, Bind(keyset, context));

    /// <summary>It is not async, so that a wrong argument throws at once, and the context is copied before any wait.</summary>
    public static ValueTask<ChunkCipher> ReadAsync(IKeysetSource keyset, Stream source, ReadOnlySpan<byte> context, Io io)
    {
        return ReadBoundAsync(Bind(keyset, context));

        async ValueTask<ChunkCipher> ReadBoundAsync(byte[] binding) =>
            OpenBound(keyset, await io.ReadUpToAsync(source, SizeBeforeChunks).ConfigureAwait(false), binding);
    }

    /// <summary>A header with the same stream's key under the primary key, or null if it is under that key already.</summary>
    public static byte[]? Rewrap(IKeysetSource keyset, ReadOnlySpan<byte> header, ReadOnlySpan<byte> context)
    {
        byte[] binding = Bind(keyset, context);
        Span<byte> key = stackalloc byte[SealedKeyRoom];
        try
        {
            Keyset current = keyset.Current;
            return OpenKey(current, header, binding, key) == current.PrimaryKeyId
                ? null
                : Seal(current, key[..KeySize], binding);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    public override Exception Reject(long offset, ReadOnlySpan<byte> bytes) => offset == Size
        ? new AuthenticationTagMismatchException("The stream is damaged or cut after its header, or has another's header.")
        : base.Reject(offset, bytes);

    /// <summary>
    /// Checks the keyset, and returns both the sealed key's associated data and Cobblestone's context. The sealed key is no
    /// part of that, since rewrapping changes it.
    /// </summary>
    private static byte[] Bind(IKeysetSource keyset, ReadOnlySpan<byte> context)
    {
        ArgumentNullException.ThrowIfNull(keyset);
        return keyset.Current.Kind == KeysetKind.Randomized
            ? [.. Magic, Version, .. context]
            : throw new InvalidOperationException("The keyset is deterministic, but no stream is. Use a randomised keyset.");
    }

    private static byte[] Seal(Keyset keyset, ReadOnlySpan<byte> key, byte[] binding)
    {
        byte[] header = new byte[Size];
        Magic.CopyTo(header);
        header[VersionAt] = Version;
        header[LengthAt] = (byte)keyset.SealStreamKey(key, header.AsSpan(SealedKeyAt), binding);
        return header;
    }

    private static ChunkCipher OpenBound(IKeysetSource keyset, ReadOnlySpan<byte> start, byte[] binding)
    {
        Span<byte> key = stackalloc byte[SealedKeyRoom];
        try
        {
            OpenKey(keyset.Current, start, binding, key);
            return ChunkCipher.Open(key[..KeySize], binding, start[Size..], new StreamHeader(start[..Size].ToArray()));
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    /// <summary>Puts the stream's key at the start of the room, and returns the id of the key that opened it.</summary>
    private static uint OpenKey(Keyset keyset, ReadOnlySpan<byte> start, byte[] binding, Span<byte> room)
    {
        if (FindFault(start) is { } fault)
        {
            throw new AuthenticationTagMismatchException(fault);
        }

        ReadOnlySpan<byte> sealedKey = start.Slice(SealedKeyAt, start[LengthAt]);
        return keyset.TryOpenAny(sealedKey, room, out int length, out uint keyId, binding) && length == KeySize
            ? keyId
            : throw keyset.Explain(sealedKey, subject: "The stream's header", binding: "context");
    }

    private static string? FindFault(ReadOnlySpan<byte> start) =>
        !start.StartsWith(Magic) ? "It is not a keyset's stream, or its start is damaged or missing."
        : start.Length < Size ? "The stream is cut in its header."
        : start[VersionAt] != Version ? $"The stream has version {start[VersionAt]}. It is damaged, or needs a later AesX."
        : start[LengthAt] > SealedKeyRoom || start[(SealedKeyAt + start[LengthAt])..Size].ContainsAnyExcept((byte)0)
            ? "The stream's header is damaged."
        : null;
}
