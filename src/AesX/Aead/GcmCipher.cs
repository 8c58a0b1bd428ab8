using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// AES-GCM, as NIST SP 800-38D defines it. A nonce of 12 bytes is the usual and the fastest. Encrypting takes any
/// length from 8 bytes, and decrypting from one byte.
/// </summary>
/// <remarks>
/// With random nonces, as <see cref="AeadCipher.Seal"/> draws them, one key may encrypt at most 2^32 messages.
/// <see cref="XaesGcmCipher"/> has no such limit in practice.
/// </remarks>
public sealed class GcmCipher : AeadCipher
{
    private const int ShortestTag = 12;

    private readonly GcmEngine _engine;
    private readonly ExpandedKey<GcmKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="tagSizeInBytes">From 12 to 16. It is fixed here, so that a forger cannot choose a shorter one.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public GcmCipher(ReadOnlySpan<byte> key, int tagSizeInBytes = 16)
        : this(Engines.Aes.Gcm, key, tagSizeInBytes)
    {
    }

    internal GcmCipher(GcmEngine engine, ReadOnlySpan<byte> key, int tagSizeInBytes)
        : base(Gcm.UsualNonceSize, tagSizeInBytes)
    {
        Require.AesKey(key);
        ArgumentOutOfRangeException.ThrowIfLessThan(tagSizeInBytes, ShortestTag);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(tagSizeInBytes, AeadMessage.FullTagSize);
        (_engine, _key) = (engine, new(new(engine), key));
    }

    /// <summary>
    /// Always true: AesX needs nothing from the platform. It is here for code written for <see cref="AesGcm"/>.
    /// </summary>
    public static bool IsSupported => true;

    /// <summary>
    /// 12 bytes, as in <see cref="AesGcm"/>, because code sizes its nonces by this. Other lengths work all the same.
    /// </summary>
    public static KeySizes NonceByteSizes { get; } = new(Gcm.UsualNonceSize, Gcm.UsualNonceSize, 1);

    /// <summary>The sizes that a tag may have: 12 to 16 bytes.</summary>
    public static KeySizes TagByteSizes { get; } = new(ShortestTag, AeadMessage.FullTagSize, 1);

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override KeyMemory Key => _key;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce, bool encrypts) =>
        Require.GcmNonce(nonce, encrypts);

    private protected override unsafe void Transform(in AeadMessage message, byte* tag)
    {
        using ExpandedKey<GcmKey>.Lease key = _key.Acquire(this);
        key.State.Prepare(message.Length, message.AssociatedData.Length, message.Nonce.Length);
        _engine.Transform(key.State.Schedule, key.State.Table, message, tag);
    }

    [MethodImpl(Jit.Inline)]
    private protected override unsafe bool TryTransformWhole(
        bool encrypts, ref byte source, ref byte destination, ref byte nonce, int length, byte* tag,
        ref byte associatedData, int associatedLength)
    {
        WholeGcmKernel kernel = _engine.FindWholeKernel(encrypts, length, associatedLength);
        if (!kernel.Exists)
        {
            return false;
        }

        using ExpandedKey<GcmKey>.Lease key = _key.Acquire(this);
        key.State.Prepare(length, associatedLength, Gcm.UsualNonceSize);
        kernel.Run(
            key.State.Schedule, key.State.Table, ref source, ref destination, ref nonce, length, tag,
            ref associatedData, associatedLength);
        return true;
    }
}
