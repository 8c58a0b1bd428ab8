using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// AES-CCM, as NIST SP 800-38C and RFC 3610 define it, for the protocols that use it. GCM is several times as fast.
/// </summary>
/// <remarks>
/// As in <see cref="AesCcm"/>, a nonce has 7 to 13 bytes, and a longer one leaves less room for the message's length:
/// 13 bytes allow 65,535, and 12 allow 16,777,215. With random nonces, as <see cref="AeadCipher.Seal"/> draws them, one key
/// may encrypt at most 2^32 messages.
/// </remarks>
public sealed class CcmCipher : AeadCipher
{
    private const int ShortestRandomNonce = 12, ShortestTag = 4;

    private readonly ModeEngine _engine;
    private readonly ExpandedKey<CcmKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="nonceSizeInBytes">
    /// That of a sealed message, from 7 to 13. Under 12 they can be opened but not sealed, since random ones would repeat.
    /// </param>
    /// <param name="tagSizeInBytes">Even, from 4 to 16. It is fixed here, so that a forger cannot choose it.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public CcmCipher(ReadOnlySpan<byte> key, int nonceSizeInBytes = 12, int tagSizeInBytes = 16)
        : this(Engines.Aes, key, nonceSizeInBytes, tagSizeInBytes)
    {
    }

    internal CcmCipher(ModeEngine engine, ReadOnlySpan<byte> key, int nonceSizeInBytes, int tagSizeInBytes)
        : base(nonceSizeInBytes, tagSizeInBytes)
    {
        Require.AesKey(key);
        ArgumentOutOfRangeException.ThrowIfLessThan(nonceSizeInBytes, Ccm.ShortestNonce);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(nonceSizeInBytes, Ccm.LongestNonce);
        if (tagSizeInBytes is < ShortestTag or > AeadMessage.FullTagSize || tagSizeInBytes % 2 != 0)
        {
            throw new ArgumentOutOfRangeException(
                nameof(tagSizeInBytes), tagSizeInBytes, "A CCM tag has an even number of bytes, from 4 to 16.");
        }

        (_engine, _key) = (engine, new(new(engine), key));
    }

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override KeyMemory Key => _key;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce, bool encrypts)
    {
        if (nonce.Length is < Ccm.ShortestNonce or > Ccm.LongestNonce)
        {
            throw new ArgumentException($"A CCM nonce has 7 to 13 bytes, but this one has {nonce.Length}.", nameof(nonce));
        }
    }

    private protected override void RequireSealable(ReadOnlySpan<byte> plaintext)
    {
        if (NonceSizeInBytes < ShortestRandomNonce)
        {
            throw new InvalidOperationException(
                $"Random nonces of {NonceSizeInBytes} bytes would repeat. Choose 12 or 13, or count them and call Encrypt.");
        }

        RequireLength(plaintext, NonceSizeInBytes);
    }

    private protected override unsafe void Transform(in AeadMessage message, byte* tag)
    {
        using ExpandedKey<CcmKey>.Lease key = _key.Acquire(this);
        if (message.Encrypts)
        {
            RequireLength(new(message.Input, message.Length), message.Nonce.Length);
        }
        else if (message.Length > Ccm.GetLongestMessage(message.Nonce.Length))
        {
            // Nobody can have encrypted this, so it is a forgery like any other. The tag is left wrong.
            return;
        }

        _engine.TransformCcm(key.State.Schedule, message, TagSizeInBytes, tag);
    }

    private static void RequireLength(ReadOnlySpan<byte> plaintext, int nonceSize)
    {
        if (plaintext.Length > Ccm.GetLongestMessage(nonceSize))
        {
            throw new ArgumentException(
                $"With a nonce of {nonceSize} bytes CCM takes at most {Ccm.GetLongestMessage(nonceSize)} bytes, but this " +
                $"message has {plaintext.Length}. A shorter nonce allows more.", nameof(plaintext));
        }
    }
}
