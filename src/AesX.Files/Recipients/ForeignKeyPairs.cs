using System.Security.Cryptography;

namespace AesX.Files;

/// <summary>Names the files that people give in place of a recipient or an identity.</summary>
internal static class ForeignKeyPairs
{
    public const string EncryptedFile = "It is an encrypted .aesx file: if it holds a key, decrypt it first.";

    /// <summary>The message that refuses a file with no block, or null if it is not known.</summary>
    /// <param name="content">The file.</param>
    /// <param name="text">The same without its zero bytes.</param>
    public static string? Describe(ReadOnlySpan<byte> content, ReadOnlySpan<byte> text) =>
        content.IsEmpty ? "It is empty."
        : content.StartsWith(AesxHeader.Magic) ? EncryptedFile
        : NameKey(text) is { } name ? $"It holds {name}, which AesX cannot use: it has key pairs of its own."
        : IsSymmetricKey(content) ? "It holds a symmetric key, not half of a key pair: give it as a key file."
        : null;

    /// <summary>Whether a line holds a public key of age or SSH, or begins one in PEM. A comment after # does not count.</summary>
    public static bool HoldsPublicKey(ReadOnlySpan<byte> line)
    {
        const int ShortestAgeKey = 62;
        line = line.IndexOf((byte)'#') is >= 0 and int comment ? line[..comment] : line;
        return (line.IndexOf("age1"u8) is >= 0 and int at && line.Length - at >= ShortestAgeKey &&
                !line.Slice(at, ShortestAgeKey).Contains((byte)' ') && HasWord(line, "age1"u8)) ||
            ((Has(line, "ssh-"u8) || Has(line, "ecdsa-"u8)) && Has(line, " AAAA"u8)) ||
            (Has(line, "BEGIN "u8) && (Has(line, " PUBLIC KEY"u8) || Has(line, " CERTIFICATE-"u8)));
    }

    private static string? NameKey(ReadOnlySpan<byte> text) =>
        Has(text, "AGE-SECRET-KEY-"u8) || Has(text, "AGE-PLUGIN-"u8) || HasWord(text, "age1"u8) ? "an age key"
        : HasWord(text, "ssh-"u8) || Has(text, "ecdsa-sha2-"u8) || Has(text, "BEGIN OPENSSH "u8) ||
            Has(text, "BEGIN SSH2 "u8) ? "an SSH key"
        : Has(text, "-----BEGIN PGP "u8) ? "a PGP key"
        : Has(text, "-----BEGIN "u8) ? "a PEM key or certificate of another program"
        : null;

    private static bool Has(ReadOnlySpan<byte> text, ReadOnlySpan<byte> part) => text.IndexOf(part) >= 0;

    private static bool HasWord(ReadOnlySpan<byte> text, ReadOnlySpan<byte> start) =>
        text.IndexOf(start) is >= 0 and int at && (at == 0 || !char.IsAsciiLetterOrDigit((char)text[at - 1]));

    private static bool IsSymmetricKey(ReadOnlySpan<byte> content)
    {
        try
        {
            CryptographicOperations.ZeroMemory(KeyFile.Decode(content, new KeyLengths([16, 24, 32, 64, 128])));
            return true;
        }
        catch (FormatException)
        {
            return false;
        }
    }
}
