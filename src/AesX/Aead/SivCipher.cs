using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// AES-SIV, as RFC 5297 defines it: authenticated encryption with no nonce. It is safe to share among threads.
/// </summary>
/// <remarks>
/// <para>
/// The same plaintext and associated data always give the same message. That lets a database search for a value, and lets
/// anyone see which values are equal. Where that is not wanted, use <see cref="XaesGcmCipher"/>.
/// </para>
/// <para>
/// A message is a 16-byte tag and then the ciphertext. Methods that take a destination allocate nothing.
/// </para>
/// </remarks>
public sealed unsafe class SivCipher : IDisposable
{
    /// <summary>How much longer a message is than its plaintext.</summary>
    public const int TagSizeInBytes = AeadMessage.FullTagSize;

    private const int MostStrings = 126;

    private readonly ExpandedKey<SivKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">32, 48 or 64 bytes, which are two AES keys. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public SivCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes, key)
    {
    }

    internal SivCipher(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 32 or 48 or 64, "AES-SIV", "32, 48 or 64");
        _key = new(new(engine), key);
    }

    /// <summary>
    /// The back end that this key runs on, such as <c>x86-aesni</c>. It is for logs and diagnostics: later versions may
    /// add names.
    /// </summary>
    public string Backend => _key.Backend;

    /// <summary>Encrypts with exactly one string of associated data, as Tink does.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">
    /// Authenticated but not encrypted or stored. An empty one still counts as a string: for none, give
    /// <see cref="SealWithList"/> an empty list.
    /// </param>
    /// <returns>The tag, and then the ciphertext.</returns>
    /// <exception cref="ArgumentException">The message would not fit in an array.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] Seal(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        SealToArray(plaintext, associatedData, list: null);

    /// <summary>Encrypts with any number of strings of associated data.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">At most 126 strings, whose order counts. A protocol's nonce goes last.</param>
    /// <returns>The tag, and then the ciphertext.</returns>
    /// <exception cref="ArgumentException">There are too many strings, or the message would not fit in an array.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] SealWithList(ReadOnlySpan<byte> plaintext, IReadOnlyList<ReadOnlyMemory<byte>> associatedData) =>
        SealToArray(plaintext, only: default, RequireList(associatedData));

    /// <summary><see cref="Seal"/> into the caller's memory.</summary>
    /// <param name="plaintext">The input. To work in place, put it <see cref="TagSizeInBytes"/> into the destination.</param>
    /// <param name="destination">At least <see cref="TagSizeInBytes"/> longer than the plaintext.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The length of the message.</returns>
    /// <exception cref="ArgumentException">
    /// The destination is too short, or buffers overlap. Nothing has been written.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public int SealInto(ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(plaintext.Length, int.MaxValue - TagSizeInBytes, nameof(plaintext));
        destination = Require.Room(destination, TagSizeInBytes + plaintext.Length);
        Require.Apart(destination, associatedData, plaintext == destination[TagSizeInBytes..] ? default : plaintext);
        Encrypt(plaintext, destination, associatedData, list: null);
        return destination.Length;
    }

    /// <summary>Checks and decrypts what <see cref="Seal"/> made.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic, or is too short to be one.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] Open(ReadOnlySpan<byte> message, ReadOnlySpan<byte> associatedData = default) =>
        OpenToArray(message, associatedData, list: null);

    /// <summary>Checks and decrypts what <see cref="SealWithList"/> made.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="associatedData">The strings that it was sealed with, in their order.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="ArgumentException">There are more than 126 strings.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic, or is too short to be one.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public byte[] OpenWithList(ReadOnlySpan<byte> message, IReadOnlyList<ReadOnlyMemory<byte>> associatedData) =>
        OpenToArray(message, only: default, RequireList(associatedData));

    /// <summary><see cref="Open"/> into the caller's memory.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">
    /// At least the message's length less <see cref="TagSizeInBytes"/>. To work in place, start it after the tag.
    /// </param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The length of the plaintext.</returns>
    /// <exception cref="ArgumentException">
    /// The destination is too short, or buffers overlap. Nothing has been written.
    /// </exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic, or is too short to be one. The output has been cleared.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public int OpenInto(ReadOnlySpan<byte> message, Span<byte> destination, ReadOnlySpan<byte> associatedData = default)
    {
        Require.Authentic(TryOpenInto(message, destination, out int length, associatedData));
        return length;
    }

    /// <summary><see cref="OpenInto"/> for callers who expect forgeries, which then cost no exception.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">As for <see cref="OpenInto"/>. One that is too short throws.</param>
    /// <param name="bytesWritten">The length of the plaintext, or 0 if the message is not authentic.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <inheritdoc cref="AeadCipher.TryOpenInto" path="/*[self::returns or self::exception]"/>
    public bool TryOpenInto(
        ReadOnlySpan<byte> message, Span<byte> destination, out int bytesWritten,
        ReadOnlySpan<byte> associatedData = default)
    {
        destination = Require.Room(destination, GetOpenedLength(message));
        Require.Apart(destination, associatedData, message[^destination.Length..] == destination ? default : message);
        bool isAuthentic = TryDecrypt(message, destination, associatedData, list: null);
        bytesWritten = isAuthentic ? destination.Length : 0;
        return isAuthentic;
    }

    /// <summary>Clears the key. Calls that are already running finish with it first; later ones throw.</summary>
    public void Dispose() => _key.Dispose();

    private static int GetOpenedLength(ReadOnlySpan<byte> message) => Math.Max(0, message.Length - TagSizeInBytes);

    // A copy, so that none of the caller's list code runs while there are secrets on the stack.
    private static ReadOnlyMemory<byte>[] RequireList(IReadOnlyList<ReadOnlyMemory<byte>> associatedData)
    {
        ArgumentNullException.ThrowIfNull(associatedData);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(associatedData.Count, MostStrings, nameof(associatedData));
        return [.. associatedData];
    }

    private byte[] SealToArray(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> only, ReadOnlyMemory<byte>[]? list)
    {
        int length = Require.FitsInArray((long)TagSizeInBytes + plaintext.Length, nameof(plaintext));
        byte[] message = GC.AllocateUninitializedArray<byte>(length);
        Encrypt(plaintext, message, only, list);
        return message;
    }

    private byte[] OpenToArray(ReadOnlySpan<byte> message, ReadOnlySpan<byte> only, ReadOnlyMemory<byte>[]? list)
    {
        byte[] plaintext = new byte[Require.FitsInArray(GetOpenedLength(message), nameof(message))];
        Require.Authentic(TryDecrypt(message, plaintext, only, list));
        return plaintext;
    }

    private void Encrypt(
        ReadOnlySpan<byte> plaintext, Span<byte> message, ReadOnlySpan<byte> only, ReadOnlyMemory<byte>[]? list)
    {
        Vector128<byte> computed;
        Transform(encrypts: true, plaintext, message[TagSizeInBytes..], only, list, &computed);
        Tags.WriteAndClear(&computed, message[..TagSizeInBytes]);
    }

    private bool TryDecrypt(
        ReadOnlySpan<byte> message, Span<byte> plaintext, ReadOnlySpan<byte> only, ReadOnlyMemory<byte>[]? list)
    {
        if (message.Length < TagSizeInBytes)
        {
            return false;
        }

        ReadOnlySpan<byte> tag = message[..TagSizeInBytes];
        Vector128<byte> computed = Vector128.Create(tag);
        Transform(encrypts: false, message[TagSizeInBytes..], plaintext, only, list, &computed);
        return Tags.CheckOrClearOutput(&computed, tag, plaintext);
    }

    /// <summary>With no list, the associated data is the one string <paramref name="only"/>.</summary>
    [MethodImpl(Jit.Root)]
    private void Transform(
        bool encrypts, ReadOnlySpan<byte> source, Span<byte> destination, ReadOnlySpan<byte> only,
        ReadOnlyMemory<byte>[]? list, Vector128<byte>* tag)
    {
        using ExpandedKey<SivKey>.Lease lease = _key.Acquire(this);
        ref readonly SivKey key = ref lease.State;
        SivState state = *key.Start;
        try
        {
            for (int index = 0; index < (list?.Length ?? 1); index++)
            {
                key.Engine.AddSivAssociatedData(key.Mac, &state, list is null ? only : list[index].Span);
            }

            fixed (byte* input = source, output = destination)
            {
                var message = new AeadMessage(encrypts, nonce: null, 0, associatedData: null, 0, input, output, source.Length);
                key.Engine.TransformSiv(key.Mac, key.Ctr, &state, message, (byte*)tag);
            }
        }
        finally
        {
            Bytes.Clear(&state, sizeof(SivState));
        }
    }
}
