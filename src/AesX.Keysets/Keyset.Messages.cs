using System.Security.Cryptography;
using AesX.Keysets.Ciphers;
using AesX.Keysets.Streams;

namespace AesX.Keysets;

// Sealing and opening.
public sealed partial class Keyset
{
    /// <summary>Reads the key id that a message starts with. Nothing authenticates it.</summary>
    /// <param name="message">A sealed message.</param>
    /// <param name="keyId">The id, or 0.</param>
    /// <returns>
    /// False if it cannot start with one. Messages under imported keys and Tink's <c>RAW</c> keys have none, and may seem to
    /// by chance: <see cref="TryOpenInto"/> tells for sure.
    /// </returns>
    public static bool TryGetKeyId(ReadOnlySpan<byte> message, out uint keyId) => KeyCipher.TryReadId(message, out keyId);

    /// <summary>The length of a message under the primary key.</summary>
    /// <param name="plaintextLength">The length of the plaintext, in bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative or too great.</exception>
    public int GetSealedLength(int plaintextLength)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(plaintextLength);
        return GetSealedLength(_primary, plaintextLength, nameof(plaintextLength));
    }

    /// <summary>Encrypts under the primary key and a random nonce.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The message, which starts with the key's id.</returns>
    /// <exception cref="InvalidOperationException">The keyset is of the other kind, or has been disposed.</exception>
    public byte[] Seal(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        SealToArray(KeysetKind.Randomized, _primary, plaintext, associatedData);

    /// <summary>Encrypts under the primary key, so that the same arguments always give the same message.</summary>
    /// <inheritdoc cref="Seal" path="/*[not(self::summary)]"/>
    public byte[] SealDeterministically(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        SealToArray(KeysetKind.Deterministic, _primary, plaintext, associatedData);

    /// <summary>Gives the message that a value has under any one key. Search for it under each enabled key.</summary>
    /// <param name="keyId">An enabled key.</param>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">What the value was sealed with.</param>
    /// <exception cref="ArgumentException">There is no such enabled key.</exception>
    /// <exception cref="InvalidOperationException">The keyset is of the other kind, or has been disposed.</exception>
    public byte[] SealDeterministicallyUnder(
        uint keyId, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        _enabled.TryGetValue(keyId, out KeyCipher? key)
            ? SealToArray(KeysetKind.Deterministic, key, plaintext, associatedData)
            : throw new ArgumentException($"The keyset has no enabled key {keyId}.", nameof(keyId));

    /// <summary><see cref="Seal"/> into the caller's memory, with no allocation.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="destination">At least <see cref="GetSealedLength(int)"/> bytes, apart from the other arguments.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The length of the message.</returns>
    /// <exception cref="ArgumentException">The destination is too short or overlaps. Nothing has been written.</exception>
    /// <exception cref="InvalidOperationException">The keyset is of the other kind, or has been disposed.</exception>
    public int SealInto(ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        SealToSpan(KeysetKind.Randomized, plaintext, destination, associatedData);

    /// <summary><see cref="SealDeterministically"/> into the caller's memory, with no allocation.</summary>
    /// <inheritdoc cref="SealInto" path="/*[not(self::summary)]"/>
    public int SealDeterministicallyInto(
        ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        SealToSpan(KeysetKind.Deterministic, plaintext, destination, associatedData);

    /// <summary>Checks and decrypts a message of either kind, under whichever enabled key it needs.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="AuthenticationTagMismatchException">
    /// It is not authentic, or its key is disabled or unknown. The exception's text tells which, and the key's id.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The keyset has been disposed.</exception>
    public byte[] Open(ReadOnlySpan<byte> message, ReadOnlySpan<byte> associatedData = default)
    {
        StreamHeader.RequireOrdinary(associatedData);
        for (int turn = 0; NextKey(message, ref turn) is { } key;)
        {
            byte[] plaintext = new byte[message.Length - key.Overhead];
            if (key.TryOpen(message, plaintext, associatedData))
            {
                return plaintext;
            }
        }

        throw Explain(message);
    }

    /// <summary><see cref="Open"/> into the caller's memory, with no allocation.</summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">Apart from the other arguments. One as long as the message is always enough.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>The length of the plaintext.</returns>
    /// <exception cref="ArgumentException">The destination overlaps, or is too short for an authentic message.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// It is not authentic, or its key is disabled or unknown. Whatever was written has been cleared.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The keyset has been disposed.</exception>
    public int OpenInto(ReadOnlySpan<byte> message, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        TryOpenInto(message, destination, out int length, out _, associatedData) ? length : throw Explain(message);

    /// <summary>
    /// <see cref="OpenInto"/> with no exception for a forgery. It also tells which key the message is under.
    /// </summary>
    /// <param name="message">The sealed message.</param>
    /// <param name="destination">Apart from the other arguments. One as long as the message is always enough.</param>
    /// <param name="bytesWritten">The length of the plaintext, or 0.</param>
    /// <param name="keyId">The key that opened it, or 0.</param>
    /// <param name="associatedData">What it was sealed with.</param>
    /// <returns>Whether an enabled key opened it. If not, whatever was written has been cleared.</returns>
    /// <exception cref="ArgumentException">The destination overlaps, or is too short for an authentic message.</exception>
    /// <exception cref="ObjectDisposedException">The keyset has been disposed.</exception>
    public bool TryOpenInto(
        ReadOnlySpan<byte> message, Span<byte> destination, out int bytesWritten, out uint keyId,
        ReadOnlySpan<byte> associatedData = default)
    {
        StreamHeader.RequireOrdinary(associatedData);
        RequireApart(destination[..Math.Min(destination.Length, message.Length)], message, associatedData);
        return TryOpenAny(message, destination, out bytesWritten, out keyId, associatedData);
    }

    /// <summary>Seals a stream's key, with the associated data that the public methods refuse. Returns the length.</summary>
    internal int SealStreamKey(ReadOnlySpan<byte> key, Span<byte> destination, ReadOnlySpan<byte> associatedData)
    {
        ObjectDisposedException.ThrowIf(_isDisposed, this);
        int length = GetSealedLength(key.Length);
        _primary.Seal(key, destination[..length], associatedData);
        return length;
    }

    /// <summary>As <see cref="TryOpenInto"/>, but with any associated data, so that it also opens a stream's key.</summary>
    internal bool TryOpenAny(
        ReadOnlySpan<byte> message, Span<byte> destination, out int bytesWritten, out uint keyId,
        ReadOnlySpan<byte> associatedData)
    {
        for (int turn = 0; NextKey(message, ref turn) is { } key;)
        {
            // Keys differ in their overhead, so room for the right key's plaintext may be too little for a wrong one's.
            int length = message.Length - key.Overhead;
            Span<byte> plaintext = length <= destination.Length ? destination[..length] : new byte[length];
            if (key.TryOpen(message, plaintext, associatedData))
            {
                if (length > destination.Length)
                {
                    CryptographicOperations.ZeroMemory(plaintext);
                    throw TooShort(destination, length);
                }

                (bytesWritten, keyId) = (length, key.Id);
                return true;
            }
        }

        (bytesWritten, keyId) = (0, 0);
        return false;
    }

    /// <summary>Says why no key opens a sealed message.</summary>
    /// <param name="message">The message.</param>
    /// <param name="subject">What the text calls the message.</param>
    /// <param name="binding">What the text calls the associated data.</param>
    internal AuthenticationTagMismatchException Explain(
        ReadOnlySpan<byte> message, string subject = "The message", string binding = "associated data")
    {
        bool namesKey = TryGetKeyId(message, out uint id);
        KeyInfo? named = namesKey ? Keys.FirstOrDefault(key => key.Id == id && key.HasPrefix) : null;

        // One in 128 of the messages that have no prefix seems to have one. So an unknown id proves nothing beside such keys.
        if (named is null && Keys.Any(key => !key.HasPrefix))
        {
            KeyInfo? retired = Keys.LastOrDefault(key => !key.HasPrefix && key.Status != KeyStatus.Enabled);
            return new(
                $"{subject} names no key of this keyset, and no enabled key without a prefix opens it. It is damaged, the " +
                $"{binding} differs, or its key is missing." +
                (retired is null ? "" : $" It may be under key {retired.Id}, which has no prefix and {Describe(retired)}."));
        }

        return new(named switch
        {
            _ when !namesKey => $"{subject} names no key, and none opens it: it is damaged, or is not a sealed message.",
            null => $"{subject} names key {id}, which this keyset lacks. The keyset is out of date, or the wrong one.",
            { Status: KeyStatus.Enabled } =>
                $"{subject} does not open under key {id}: it is damaged, or the {binding} differs.",
            _ => $"{subject} names key {id}, which {Describe(named)}.",
        });

        static string Describe(KeyInfo key) => key.Status == KeyStatus.Disabled ? "is disabled" : "has been destroyed";
    }

    private static int GetSealedLength(KeyCipher key, int plaintextLength, string name)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(plaintextLength, Array.MaxLength - key.Overhead, name);
        return plaintextLength + key.Overhead;
    }

    // Not even in place: a key that fails clears its output, and the next would find no message.
    private static void RequireApart(
        ReadOnlySpan<byte> destination, ReadOnlySpan<byte> input, ReadOnlySpan<byte> associatedData)
    {
        if (destination.Overlaps(input) || destination.Overlaps(associatedData))
        {
            throw new ArgumentException("The destination must not overlap another argument.", nameof(destination));
        }
    }

    private static ArgumentException TooShort(ReadOnlySpan<byte> destination, int needed) =>
        new($"The destination has {destination.Length} bytes, but the output needs {needed}.", nameof(destination));

    private void RequireKind(KeysetKind kind)
    {
        ObjectDisposedException.ThrowIf(_isDisposed, this);
        if (kind != Kind)
        {
            throw new InvalidOperationException(Kind == KeysetKind.Deterministic
                ? "The keyset is deterministic, which shows equal values. If that is meant, call SealDeterministically."
                : "The keyset is randomised, so it takes Seal. Searchable values need a deterministic keyset.");
        }
    }

    private byte[] SealToArray(KeysetKind kind, KeyCipher key, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData)
    {
        RequireKind(kind);
        StreamHeader.RequireOrdinary(associatedData);
        byte[] message = new byte[GetSealedLength(key, plaintext.Length, nameof(plaintext))];
        key.Seal(plaintext, message, associatedData);
        return message;
    }

    private int SealToSpan(
        KeysetKind kind, ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData)
    {
        RequireKind(kind);
        StreamHeader.RequireOrdinary(associatedData);
        int length = GetSealedLength(_primary, plaintext.Length, nameof(plaintext));
        destination = length <= destination.Length ? destination[..length] : throw TooShort(destination, length);
        RequireApart(destination, plaintext, associatedData);
        _primary.Seal(plaintext, destination, associatedData);
        return length;
    }

    /// <summary>
    /// In turn, the key that the prefix names and then each that writes none, if the message is long enough.
    /// </summary>
    private KeyCipher? NextKey(ReadOnlySpan<byte> message, ref int turn)
    {
        ObjectDisposedException.ThrowIf(_isDisposed, this);
        while (turn <= _withoutPrefix.Length)
        {
            KeyCipher? key = turn++ > 0 ? _withoutPrefix[turn - 2]
                : TryGetKeyId(message, out uint id) && _enabled.GetValueOrDefault(id) is { HasPrefix: true } named ? named
                : null;
            if (message.Length >= key?.Overhead)
            {
                return key;
            }
        }

        return null;
    }
}
