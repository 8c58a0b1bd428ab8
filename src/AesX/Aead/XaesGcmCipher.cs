using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// XAES-256-GCM, as C2SP defines it: AES-256-GCM with a 24-byte nonce, so long that random ones never repeat.
/// Choose it unless the other side needs plain GCM.
/// </summary>
public sealed class XaesGcmCipher : AeadCipher
{
    private readonly GcmEngine _engine;

    // Each message derives its key by CMAC.
    private readonly ExpandedKey<CmacKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public XaesGcmCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes.Gcm, key)
    {
    }

    internal XaesGcmCipher(GcmEngine engine, ReadOnlySpan<byte> key)
        : base(XaesGcm.NonceSize, AeadMessage.FullTagSize)
    {
        Require.KeySize(key, key.Length == XaesGcm.KeySize, "XAES-256-GCM", "32");
        (_engine, _key) = (engine, new(new(engine.Cipher), key));
    }

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override KeyMemory Key => _key;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce, bool encrypts) =>
        Require.Length(nonce, XaesGcm.NonceSize);

    private protected override unsafe void Transform(in AeadMessage message, byte* tag)
    {
        using ExpandedKey<CmacKey>.Lease key = _key.Acquire(this);
        _engine.TransformXaes(key.State.Schedule, key.State.Message, message, tag);
    }
}
