namespace AesX.Files;

/// <summary>
/// Says what a file seems to be, after it has failed to parse as what was wanted. No hint quotes the file, which may hold
/// a secret.
/// </summary>
internal static class Hints
{
    private const string CopyAsBinary = "Copy the original again, in binary mode.";

    // The first row that fits wins. Each test gets the file's bytes, and the same as text.
    private static readonly Hint[] Table =
    [
        new("It is empty.", (bytes, _) => bytes.IsEmpty),
        new("It is an encrypted AesX file.", (bytes, _) => bytes.StartsWith(AesxHeader.Magic), KnownFormat.Aesx),
        new($"It is an AesX file whose line ends were converted, or whose start is damaged. {CopyAsBinary}",
            (bytes, _) => bytes.StartsWith(AesxHeader.Magic[..5]), KnownFormat.AesxWithConvertedLineEnds),
        new("It is an AesX file that was re-encoded as text, as PowerShell's > does, or whose start is damaged.",
            Holds("ESX\r\n\u001A", "ESX\n\u001A"), KnownFormat.AesxReencodedAsText),
        new("It is an encrypted AesX file in its text form, which AesxArmor.OpenReader decodes.",
            Holds("-----BEGIN AESX ENC"), KnownFormat.AesxArmored),
        new("It is an OpenSSL file.", StartsWith("Salted__"), KnownFormat.OpenSsl),
        new("It is OpenSSL or CryptoJS data in base64.", StartsWith("U2FsdGVkX1"), KnownFormat.OpenSslBase64),
        new("It is an age file.", StartsWith("age-encryption.org/", "-----BEGIN AGE "), KnownFormat.Age),
        new("It is an OpenPGP file.", StartsWith("-----BEGIN PGP "), KnownFormat.OpenPgp),

        // OpenPGP has no magic. This is how gpg starts a file for a passphrase, a Curve25519 key and an RSA key.
        new("It is an OpenPGP file.",
            (bytes, _) => bytes is [0x8C, 0x0C or 0x0D, 4, <= 13, ..] or [0x84, 0x5E, 3, ..] or
                [0x85, 1 or 2, 0x0C or 0x8C, 3, ..],
            KnownFormat.OpenPgp),
        new("It holds an AesX identity, the secret half of a key pair.", Holds("-----BEGIN AESX IDENTITY")),
        new("It holds an AesX public key, which is given as a recipient.", Holds("-----BEGIN AESX RECIPIENT")),
        new("It holds a key of age, SSH or another program, which AesX cannot use.",
            Holds("-----BEGIN ", "AGE-SECRET-KEY-", "ssh-rsa ", "ssh-ed25519 ", "ecdsa-sha2-")),
        new("It holds a key of age, which AesX cannot use.", StartsWith("age1")),
        new("It holds only hex digits, like the file of a symmetric key.",
            (_, text) => text.Trim() is { Length: >= 32 } digits && digits.TrimStart("0123456789ABCDEFabcdef").IsEmpty),
        new("It seems to be UTF-16 without a byte order mark. Save it as UTF-8.",
            (bytes, _) => bytes.TrimStart((byte)0) is [> 0, 0, > 0, 0, > 0, 0, > 0, 0, ..]),
    ];

    private delegate bool Test(ReadOnlySpan<byte> bytes, ReadOnlySpan<char> text);

    /// <summary>A sentence about the file, or null if no hint fits.</summary>
    public static string? Describe(ReadOnlySpan<byte> file) => Find(file)?.Sentence;

    public static KnownFormat Recognize(ReadOnlySpan<byte> start) => Find(start)?.Format ?? KnownFormat.Unknown;

    /// <summary>
    /// A sentence to append about bytes that failed their check, or nothing. A conversion to CRLF can leave the magic as it
    /// was. It still shows, because in random bytes only one LF in 256 follows a CR.
    /// </summary>
    public static string OfDamage(ReadOnlySpan<byte> bytes) =>
        bytes.Count("\r\n"u8) is > 0 and int pairs && pairs == bytes.Count((byte)'\n')
            ? $" Its line ends seem to have been converted. {CopyAsBinary}"
            : "";

    private static Hint? Find(ReadOnlySpan<byte> file)
    {
        using var text = SecretText.Decode(file);
        foreach (Hint hint in Table)
        {
            if (hint.Fits(file, text.Span))
            {
                return hint;
            }
        }

        return null;
    }

    private static Test Holds(params string[] signs) => Seek(signs, latestStart: int.MaxValue);

    private static Test StartsWith(params string[] signs) => Seek(signs, latestStart: 0);

    private static Test Seek(string[] signs, int latestStart) => (_, text) =>
    {
        foreach (string sign in signs)
        {
            if (text.IndexOf(sign) is >= 0 and int at && at <= latestStart)
            {
                return true;
            }
        }

        return false;
    };

    private sealed record Hint(string Sentence, Test Fits, KnownFormat Format = KnownFormat.Unknown);
}
