using AesX.Dispatch;

namespace AesX.Tests.Support;

/// <summary>Pairs of cipher and GHASH back ends, by names such as "x86-aesni+pclmul-512".</summary>
internal static class GcmBackends
{
    public static TheoryData<string> All => [.. BackendList.Gcm.Select(engine => engine.Name)];

    public static GcmEngine Named(string name) =>
        Engines.All(16).SelectMany(cipher => cipher.SupportedGcm()).Single(engine => engine.Name == name);

    /// <summary>The ciphertext, and then the tag.</summary>
    public static byte[] EncryptJoined(this AeadCipher cipher, byte[] nonce, byte[] plaintext, byte[] associatedData)
    {
        byte[] output = new byte[plaintext.Length + cipher.TagSizeInBytes];
        cipher.Encrypt(nonce, plaintext, output.AsSpan(0, plaintext.Length), output.AsSpan(plaintext.Length), associatedData);
        return output;
    }

    public static byte[] DecryptJoined(this AeadCipher cipher, byte[] nonce, byte[] joined, byte[] associatedData)
    {
        byte[] plaintext = new byte[joined.Length - cipher.TagSizeInBytes];
        cipher.Decrypt(nonce, joined.AsSpan(0, plaintext.Length), joined.AsSpan(plaintext.Length), plaintext, associatedData);
        return plaintext;
    }
}
