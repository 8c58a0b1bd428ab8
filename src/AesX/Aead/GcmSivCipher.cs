using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX;

/// <summary>
/// AES-GCM-SIV, as RFC 8452 defines it, with a 12-byte nonce. Choose it where a nonce might repeat: that then
/// reveals only whether two messages and their associated data are the same.
/// </summary>
public sealed class GcmSivCipher : AeadCipher
{
    private readonly GcmEngine _engine;
    private readonly ExpandedKey<GcmSivKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">16 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public GcmSivCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes.Gcm, key)
    {
    }

    internal GcmSivCipher(GcmEngine engine, ReadOnlySpan<byte> key)
        : base(Gcm.UsualNonceSize, AeadMessage.FullTagSize)
    {
        Require.KeySize(key, key.Length is 16 or 32, "AES-GCM-SIV", "16 or 32");
        (_engine, _key) = (engine, new(new(engine), key));
    }

    /// <inheritdoc/>
    public override string Backend => _engine.Name;

    private protected override KeyMemory Key => _key;

    private protected override void RequireNonce(ReadOnlySpan<byte> nonce, bool encrypts) =>
        Require.Length(nonce, Gcm.UsualNonceSize);

    private protected override unsafe void Transform(in AeadMessage message, byte* tag)
    {
        using ExpandedKey<GcmSivKey>.Lease key = _key.Acquire(this);
        if (!message.Encrypts)
        {
            // The received tag is the counter, so it is needed as it came.
            (~Vector128.Load(tag)).Store(tag);
        }

        _engine.TransformGcmSiv(key.State.Master, message, tag);
    }
}
