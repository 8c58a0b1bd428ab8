using AesX.Keys;
using AesX.Keysets.Storage;

namespace AesX.Keysets.Ciphers;

/// <summary>
/// XAES whose nonce is a salt, zeros up to 12 bytes, and then GCM's nonce. The message leaves the zeros out.
/// </summary>
internal sealed class ShortSaltKeyCipher(StoredKey key, XaesGcmCipher cipher, int saltSize)
    : KeyCipher(key, saltSize + GcmNonceSize + TagSize)
{
    public const int FullSaltSize = 12;

    private const int GcmNonceSize = 12, NonceSize = FullSaltSize + GcmNonceSize, TagSize = 16;

    private int HeaderSize => saltSize + GcmNonceSize;

    public override void Dispose() => cipher.Dispose();

    protected override void SealBody(ReadOnlySpan<byte> plaintext, Span<byte> body, ReadOnlySpan<byte> associatedData)
    {
        Span<byte> nonce = stackalloc byte[NonceSize];
        RandomNonces.Fill(nonce);
        nonce[saltSize..FullSaltSize].Clear();
        cipher.Encrypt(nonce, plaintext, body[HeaderSize..^TagSize], body[^TagSize..], associatedData);
        nonce[..saltSize].CopyTo(body);
        nonce[FullSaltSize..].CopyTo(body[saltSize..]);
    }

    protected override bool TryOpenBody(ReadOnlySpan<byte> body, Span<byte> plaintext, ReadOnlySpan<byte> associatedData)
    {
        Span<byte> nonce = stackalloc byte[NonceSize];
        nonce.Clear();
        body[..saltSize].CopyTo(nonce);
        body[saltSize..HeaderSize].CopyTo(nonce[FullSaltSize..]);
        return cipher.TryDecrypt(nonce, body[HeaderSize..^TagSize], body[^TagSize..], plaintext, associatedData);
    }
}
