using AesX.Modes;

namespace AesX;

/// <summary>
/// AES-GCM-SIV, as RFC 8452 defines it, with a 12-byte nonce. Choose it where a nonce might repeat: that then
/// reveals only whether two messages and their associated data are the same.
/// </summary>
public sealed class GcmSivCipher : AeadCipher
{
    private readonly GcmEngine _engine;

    /// <summary>Expands a key.</summary>
    /// <param name="key">16 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public GcmSivCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes.Gcm, key)
    {
    }

    internal GcmSivCipher(GcmEngine engine, ReadOnlySpan<byte> key)
        : base(Expand(engine.Cipher, key), GcmEngine.UsualNonceSize, AeadMessage.FullTagSize) => _engine = engine;

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce) => Require.Length(nonce, GcmEngine.UsualNonceSize);

    private protected override unsafe void Transform(in ExpandedKey.Lease key, in AeadMessage message, byte* tag) => _engine.TransformSiv(key.Schedule, message, tag);

    private static ExpandedKey Expand(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 16 or 32, "AES-GCM-SIV", "16 or 32");
        return new ExpandedKey(engine, key);
    }
}
