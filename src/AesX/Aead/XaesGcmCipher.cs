using AesX.Modes;

namespace AesX;

/// <summary>
/// XAES-256-GCM, as C2SP defines it: AES-256-GCM with a 24-byte nonce, so long that random ones never repeat.
/// Choose it unless the other side needs plain GCM.
/// </summary>
public sealed class XaesGcmCipher : AeadCipher
{
    private readonly GcmEngine _engine;

    /// <summary>Expands a key.</summary>
    /// <param name="key">32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public XaesGcmCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes.Gcm, key)
    {
    }

    internal XaesGcmCipher(GcmEngine engine, ReadOnlySpan<byte> key)
        : base(Expand(engine.Cipher, key), XaesGcm.NonceSize, AeadMessage.FullTagSize) => _engine = engine;

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce) => Require.Length(nonce, XaesGcm.NonceSize);

    private protected override unsafe void Transform(in ExpandedKey.Lease key, in AeadMessage message, byte* tag) =>
        XaesGcm.Transform(_engine, key.Schedule, key.Extra, message, tag);

    private static unsafe ExpandedKey Expand(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length == XaesGcm.KeySize, "XAES-256-GCM", "32");
        var expanded = new ExpandedKey(engine, key, XaesGcm.SubkeySize);
        ExpandedKey.Lease unshared = expanded.Unshared;
        CmacState.PrepareFirstSubkey(engine, unshared.Schedule, unshared.Extra);
        return expanded;
    }
}
