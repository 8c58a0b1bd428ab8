using AesX.Keysets;

namespace AesX.Hosting;

/// <summary>
/// A <see cref="Keyset"/> that follows its file. Each call uses the keys that are loaded at that moment, so a singleton can
/// keep this object for good. It is safe to share among threads. For streams, pass it to <see cref="KeysetStreams"/>.
/// </summary>
/// <remarks>
/// A keyset that has been replaced is never disposed, because a call or a query may still be using it. Its keys are cleared
/// when it is garbage-collected.
/// </remarks>
public sealed class ReloadingKeyset : IKeysetSource
{
    // An XAES key with a prefix adds the most to a message: 5 bytes of prefix, 24 of nonce and 16 of tag.
    private const int LargestOverhead = 45;

    private volatile Keyset _current;

    internal ReloadingKeyset(Keyset first) => _current = first;

    /// <inheritdoc cref="Keyset.Kind"/>
    public KeysetKind Kind => _current.Kind;

    /// <inheritdoc cref="Keyset.PrimaryKeyId"/>
    public uint PrimaryKeyId => _current.PrimaryKeyId;

    /// <inheritdoc cref="Keyset.Keys"/>
    public IReadOnlyList<KeyInfo> Keys => _current.Keys;

    Keyset IKeysetSource.Current => _current;

    // This is not public, so that no service keeps one version of the keys by accident, or disposes it.
    internal Keyset Current { get => _current; set => _current = value; }

    /// <summary>A buffer size that fits the message, even if a reload changes the primary key's type.</summary>
    /// <param name="plaintextLength">The length of the plaintext, in bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative or too great.</exception>
    public static int GetMaxSealedLength(int plaintextLength)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(plaintextLength);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(plaintextLength, Array.MaxLength - LargestOverhead);
        return plaintextLength + LargestOverhead;
    }

    /// <inheritdoc cref="Keyset.Seal"/>
    public byte[] Seal(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        _current.Seal(plaintext, associatedData);

    /// <inheritdoc cref="Keyset.SealDeterministically"/>
    public byte[] SealDeterministically(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default) =>
        _current.SealDeterministically(plaintext, associatedData);

    /// <summary>Gives the message that a value has under each enabled key. A search must look for all of them.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="associatedData">What the value was sealed with.</param>
    /// <exception cref="InvalidOperationException">The keyset is randomised.</exception>
    public IReadOnlyList<byte[]> SealDeterministicallyUnderEachKey(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> associatedData = default)
    {
        Keyset keyset = _current;
        List<byte[]> messages = [];
        foreach (KeyInfo key in keyset.Keys.Where(key => key.Status == KeyStatus.Enabled))
        {
            messages.Add(keyset.SealDeterministicallyUnder(key.Id, plaintext, associatedData));
        }

        return messages;
    }

    /// <summary><see cref="Seal"/> into the caller's memory, with no allocation.</summary>
    /// <param name="plaintext">The input.</param>
    /// <param name="destination"><see cref="GetMaxSealedLength"/> bytes, apart from the other arguments.</param>
    /// <param name="associatedData">Authenticated but not encrypted or stored. Opening needs the same.</param>
    /// <returns>The length of the message.</returns>
    public int SealInto(
        ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        _current.SealInto(plaintext, destination, associatedData);

    /// <summary><see cref="SealDeterministically"/> into the caller's memory, with no allocation.</summary>
    /// <inheritdoc cref="SealInto" path="/*[not(self::summary)]"/>
    public int SealDeterministicallyInto(
        ReadOnlySpan<byte> plaintext, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        _current.SealDeterministicallyInto(plaintext, destination, associatedData);

    /// <inheritdoc cref="Keyset.Open"/>
    public byte[] Open(ReadOnlySpan<byte> message, ReadOnlySpan<byte> associatedData = default) =>
        _current.Open(message, associatedData);

    /// <inheritdoc cref="Keyset.OpenInto"/>
    public int OpenInto(ReadOnlySpan<byte> message, Span<byte> destination, ReadOnlySpan<byte> associatedData = default) =>
        _current.OpenInto(message, destination, associatedData);

    /// <inheritdoc cref="Keyset.TryOpenInto"/>
    public bool TryOpenInto(
        ReadOnlySpan<byte> message, Span<byte> destination, out int bytesWritten, out uint keyId,
        ReadOnlySpan<byte> associatedData = default) =>
        _current.TryOpenInto(message, destination, out bytesWritten, out keyId, associatedData);
}
