using System.Runtime.InteropServices;
using System.Text;
using AesX.Keys;

namespace AesX.Files;

/// <summary>A passphrase's bytes. Nothing is replaced, because that would give different passphrases one key.</summary>
internal static class PassphraseBytes
{
    /// <summary>Text below the first combining accent is always in NFC.</summary>
    private const char LastStable = '\u02FF';

    private const string Empty = "The passphrase is empty, or has been cleared.";

    private static readonly UTF8Encoding StrictUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    public static SecretBytes AsGiven(ReadOnlySpan<byte> passphrase) =>
        passphrase.ContainsAnyExcept((byte)0) ? new(passphrase) : throw new ArgumentException(Empty, nameof(passphrase));

    public static SecretBytes AsTyped(ReadOnlySpan<char> passphrase)
    {
        if (!passphrase.ContainsAnyExcept('\0'))
        {
            throw new ArgumentException(Empty, nameof(passphrase));
        }

        try
        {
            var bytes = new SecretBytes(StrictUtf8.GetByteCount(passphrase));
            StrictUtf8.GetBytes(passphrase, bytes.Span);
            return bytes;
        }
        catch (EncoderFallbackException)
        {
            // That exception quotes the character.
            throw new ArgumentException("The passphrase is not valid Unicode.", nameof(passphrase));
        }
    }

    public static SecretBytes Normalized(ReadOnlySpan<char> passphrase)
    {
        SecretBytes typed = AsTyped(passphrase);
        if (!passphrase.ContainsAnyExceptInRange('\0', LastStable))
        {
            return typed;
        }

        typed.Dispose();
        if ("e\u0301".Normalize() != "\u00E9")
        {
            throw new PlatformNotSupportedException(
                "This passphrase may need Unicode normalisation, which .NET does not do under invariant " +
                "globalization. Install ICU and turn that mode off.");
        }

        // NFC makes no text more than three times as long.
        using var buffer = new SecretBytes(checked(3 * passphrase.Length * sizeof(char)));
        Span<char> normalized = MemoryMarshal.Cast<byte, char>(buffer.Span);
        return passphrase.TryNormalize(normalized, out int length)
            ? AsTyped(normalized[..length])
            : throw new ArgumentException("The passphrase cannot be normalised.", nameof(passphrase));
    }
}
