using System.Runtime.Intrinsics;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX.Hazmat;

/// <summary>
/// One standard AES-GCM message in pieces of any size, for data that is too large for <see cref="GcmCipher"/>.
/// An instance serves one thread at a time, and a call that overlaps another throws.
/// </summary>
/// <remarks>
/// Decryption hands out plaintext before the tag has been checked, and a forger can have changed any bit of it. Keep it
/// where nothing will use it, and delete it unless <see cref="VerifyTag"/> returns. For new data prefer
/// <see cref="Cobblestone"/>, which hands out only what is authentic.
/// </remarks>
public sealed unsafe class IncrementalGcm : IDisposable
{
    /// <summary>The most bytes in a message, just under 64 GiB. Past that, GCM's counter would repeat.</summary>
    public const long MaxLength = ((1L << 32) - 2) * BlockSizes.Aes;

    private readonly ExpandedKey<IncrementalGcmKey> _key;
    private readonly bool _encrypts;
    private bool _hasEnded;

    internal IncrementalGcm(
        GcmEngine engine, bool encrypts, ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData,
        int tagSizeInBytes = AeadMessage.FullTagSize)
    {
        Require.AesKey(key);
        Require.GcmNonce(nonce, encrypts);
        if (tagSizeInBytes is not (4 or 8 or (>= 12 and <= AeadMessage.FullTagSize)))
        {
            throw new ArgumentOutOfRangeException(nameof(tagSizeInBytes), tagSizeInBytes, "A GCM tag has 4, 8 or 12 to 16 bytes.");
        }

        (_key, _encrypts, TagSizeInBytes) = (new(new(engine), key), encrypts, tagSizeInBytes);
        using ExpandedKey<IncrementalGcmKey>.Lease lease = _key.Acquire(this);
        engine.StartPieces(lease.State.Schedule, lease.State.Table, lease.State.Progress, nonce, associatedData);
    }

    /// <inheritdoc cref="AeadCipher.Backend"/>
    public string Backend => _key.Backend;

    /// <summary>The length of the message's tag.</summary>
    public int TagSizeInBytes { get; }

    /// <summary>The bytes so far. Tests set it, to reach the limit without 64 GiB of data.</summary>
    internal long Length { get; set; }

    /// <summary>Begins to encrypt a message.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="nonce">
    /// Usually 12 bytes, and at least 8. Never use one twice with a key: that reveals plaintext and lets others forge messages.
    /// </param>
    /// <param name="associatedData">Authenticated but not encrypted. Decryption needs the same.</param>
    /// <param name="tagSizeInBytes">4, 8 or 12 to 16. Take it from the protocol, and never from the sender.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public static IncrementalGcm CreateEncryptor(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData = default,
        int tagSizeInBytes = 16) =>
        new(Engines.Aes.Gcm, encrypts: true, key, nonce, associatedData, tagSizeInBytes);

    /// <summary>Begins to decrypt a message.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="nonce">The one that the message was encrypted with.</param>
    /// <param name="associatedData">What the message was encrypted with.</param>
    /// <param name="tagSizeInBytes">4, 8 or 12 to 16. Take it from the protocol, and never from the sender.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public static IncrementalGcm CreateDecryptor(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData = default,
        int tagSizeInBytes = 16) =>
        new(Engines.Aes.Gcm, encrypts: false, key, nonce, associatedData, tagSizeInBytes);

    /// <summary>Encrypts or decrypts the next piece. It holds nothing back, and allocates nothing.</summary>
    /// <param name="source">The input, without the tag.</param>
    /// <param name="destination">
    /// Receives as many bytes as <paramref name="source"/> has. It may start exactly where that does.
    /// </param>
    /// <exception cref="ArgumentException">
    /// The destination is too short, or buffers overlap. Nothing has been written, and the message can go on.
    /// </exception>
    /// <exception cref="CryptographicException">
    /// The message would pass <see cref="MaxLength"/>. Nothing has been written, and it has ended without a tag.
    /// </exception>
    /// <exception cref="InvalidOperationException">
    /// The message has ended, this has been disposed, or another call is running. Nothing has been written.
    /// </exception>
    public void Transform(ReadOnlySpan<byte> source, Span<byte> destination)
    {
        destination = Require.Room(destination, source.Length);
        Require.InPlaceOrApart(source, destination);
        using ExpandedKey<IncrementalGcmKey>.Lease lease = _key.AcquireExclusive(this);
        RequireUnended();
        long position = Length;
        if (source.Length > MaxLength - position)
        {
            _hasEnded = true;
            throw new CryptographicException($"A GCM message has at most {MaxLength} bytes, just under 64 GiB.");
        }

        ref readonly IncrementalGcmKey key = ref lease.State;
        fixed (byte* input = source, output = destination)
        {
            var piece = new AeadMessage(_encrypts, nonce: null, 0, associatedData: null, 0, input, output, source.Length);
            key.Engine.TransformPiece(key.Schedule, key.Table, key.Progress, position, piece);
        }

        Length = position + source.Length;
    }

    /// <summary>Ends an encryption.</summary>
    /// <param name="tag">Receives the tag, and is exactly <see cref="TagSizeInBytes"/> long.</param>
    /// <exception cref="ArgumentException">The tag has another length. The message can go on.</exception>
    /// <exception cref="InvalidOperationException">This is a decryptor, has ended, or has been disposed.</exception>
    public void GetTag(Span<byte> tag)
    {
        Vector128<byte> computed;
        Finish(encrypts: true, tag, &computed);
        Tags.WriteAndClear(&computed, tag);
    }

    /// <summary>Ends a decryption. There is no second try.</summary>
    /// <param name="tag">Exactly <see cref="TagSizeInBytes"/> long, so that a forger cannot choose a shorter one.</param>
    /// <exception cref="ArgumentException">The tag has another length. The message can go on.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The message is not authentic. Destroy all of its plaintext.
    /// </exception>
    /// <exception cref="InvalidOperationException">This is an encryptor, has ended, or has been disposed.</exception>
    public void VerifyTag(ReadOnlySpan<byte> tag)
    {
        Vector128<byte> computed;
        Finish(encrypts: false, tag, &computed);
        Require.Authentic(Tags.CheckOrClearOutput(&computed, tag, output: default));
    }

    /// <summary>Clears the key. It checks no tag.</summary>
    public void Dispose() => _key.Dispose();

    private void RequireUnended()
    {
        if (_hasEnded)
        {
            throw new InvalidOperationException("The message has ended. Create another IncrementalGcm for the next one.");
        }
    }

    private void Finish(bool encrypts, ReadOnlySpan<byte> tag, Vector128<byte>* computed)
    {
        if (encrypts != _encrypts)
        {
            throw new InvalidOperationException("An encryptor ends with GetTag, and a decryptor with VerifyTag.");
        }

        if (tag.Length != TagSizeInBytes)
        {
            throw new ArgumentException(
                $"The tag must have {TagSizeInBytes} bytes, but has {tag.Length}. " +
                "If the protocol has another size, give that as tagSizeInBytes when the message begins.", nameof(tag));
        }

        using ExpandedKey<IncrementalGcmKey>.Lease lease = _key.AcquireExclusive(this);
        RequireUnended();
        lease.State.Engine.FinishPieces(lease.State.Table, lease.State.Progress, Length, (byte*)computed);
        _hasEnded = true;
    }
}
