namespace AesX.Keysets;

/// <summary>The cipher of a new or imported key. New keys have 256 bits, or twice that for <see cref="Siv"/>.</summary>
public enum KeyType
{
    /// <summary>
    /// As <see cref="XaesGcmCipher"/>, with no limit on messages in practice. Tink reads its <c>XAesGcmKey</c> from Go 2.3,
    /// Java 1.16 and Python 1.11, but not in Java's FIPS mode.
    /// </summary>
    XaesGcm,

    /// <summary>As <see cref="GcmCipher"/>, for up to 2^32 messages. Every Tink reads its <c>AesGcmKey</c>.</summary>
    Gcm,

    /// <summary>As <see cref="GcmSivCipher"/>. It is Tink's <c>AesGcmSivKey</c>.</summary>
    GcmSiv,

    /// <summary>As <see cref="SivCipher"/>. It is Tink's <c>AesSivKey</c>, and the only deterministic type.</summary>
    Siv,
}
