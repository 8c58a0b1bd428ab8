using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Keys;

namespace AesX.Files.Hazmat;

/// <summary>
/// A passphrase for <see cref="OpenSslFormat"/>, with the settings that its files do not record. It is safe to share
/// among threads.
/// </summary>
public sealed class OpenSslPassphrase : IDisposable
{
    internal const int IvSize = 16;
    private const int UsualSaltSize = 8;

    private readonly Keyring _keyring;

    /// <summary>Takes a passphrase as UTF-8. Like OpenSSL, it does not normalise it.</summary>
    /// <param name="passphrase">It is copied, so the caller may clear it.</param>
    /// <param name="keySizeInBytes">16, 24 or 32, for AES-128, -192 or -256.</param>
    /// <exception cref="ArgumentException">The size is another, or the passphrase is empty or not valid Unicode.</exception>
    public OpenSslPassphrase(ReadOnlySpan<char> passphrase, int keySizeInBytes)
    {
        KeySize = RequireKeySize(keySizeInBytes);
        _keyring = new Keyring(PassphraseBytes.AsTyped(passphrase), typeof(OpenSslPassphrase));
    }

    /// <summary>Takes a passphrase that is not text. OpenSSL accepts any bytes from a file.</summary>
    /// <param name="passphrase">It is copied, so the caller may clear it.</param>
    /// <param name="keySizeInBytes">16, 24 or 32, for AES-128, -192 or -256.</param>
    /// <exception cref="ArgumentException">The size is another, or the passphrase is empty or all zeros.</exception>
    [OverloadResolutionPriority(-1)]
    public OpenSslPassphrase(ReadOnlySpan<byte> passphrase, int keySizeInBytes)
    {
        KeySize = RequireKeySize(keySizeInBytes);
        _keyring = new Keyring(PassphraseBytes.AsGiven(passphrase), typeof(OpenSslPassphrase));
    }

    /// <summary>PBKDF2 by default.</summary>
    public OpenSslKdf Kdf
    {
        get;
        init => field = Enum.IsDefined(value) ? value : throw new ArgumentOutOfRangeException(nameof(value));
    }

    /// <summary>
    /// SHA-256 by default, or SHA-384, SHA-512, SHA-1, MD5 or <c>new HashAlgorithmName("SHA224")</c>. CryptoJS and
    /// OpenSSL 1.0 use MD5, which a browser lacks.
    /// </summary>
    public HashAlgorithmName Digest
    {
        get;
        init => field = value.Name is KeyDerivation.Sha224 or "SHA256" or "SHA384" or "SHA512" or "SHA1" or "MD5"
            ? value
            : throw new ArgumentOutOfRangeException(nameof(value));
    } = HashAlgorithmName.SHA256;

    /// <summary>The rounds of PBKDF2: 10,000 by default, as in OpenSSL.</summary>
    public int Iterations
    {
        get;
        init => field = value > 0 ? value : throw new ArgumentOutOfRangeException(nameof(value));
    } = 10_000;

    /// <summary>
    /// The length of the salt after <c>Salted__</c>, from 1 to 16, as with OpenSSL's <c>-saltlen</c>. It is 8 by default.
    /// As in OpenSSL, it counts only for PBKDF2.
    /// </summary>
    public int SaltSizeInBytes
    {
        get;
        init => field = value is >= 1 and <= 16 ? value : throw new ArgumentOutOfRangeException(nameof(value));
    } = UsualSaltSize;

    /// <summary>
    /// A salt that the data does not hold, so that there is no header: OpenSSL 3's <c>-S</c>, or if it is empty,
    /// <c>-nosalt</c>. Every message then has the same key and IV. Null, the default, is a new salt in each header.
    /// </summary>
    public byte[]? FixedSalt
    {
        get => field?.ToArray();
        init => field = value?.ToArray();
    }

    internal int KeySize { get; }

    internal int HeaderSaltSize => Kdf == OpenSslKdf.Pbkdf2 ? SaltSizeInBytes : UsualSaltSize;

    /// <summary>Clears the passphrase.</summary>
    public void Dispose() => _keyring.Dispose();

    internal void ThrowIfDisposed() => _keyring.ThrowIfDisposed();

    internal BlockCipher Derive(ReadOnlySpan<byte> salt, Span<byte> iv)
    {
        using SecretBytes passphrase = _keyring.CopySecret(), derived = new(KeySize + IvSize);
        if (Kdf == OpenSslKdf.EvpBytesToKey)
        {
            KeyDerivation.BytesToKey(passphrase.Span, salt, derived.Span, Digest);
        }
        else
        {
            KeyDerivation.Pbkdf2(passphrase.Span, salt, derived.Span, Iterations, Digest);
        }

        derived.Span[KeySize..].CopyTo(iv);
        return BlockCipher.CreateAes(derived.Span[..KeySize]);
    }

    private static int RequireKeySize(int keySizeInBytes) => keySizeInBytes is 16 or 24 or 32
        ? keySizeInBytes
        : throw new ArgumentOutOfRangeException(nameof(keySizeInBytes), keySizeInBytes, "An AES key has 16, 24 or 32 bytes.");
}
