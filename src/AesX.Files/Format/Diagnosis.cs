namespace AesX.Files;

/// <summary>Says what has happened to a file that does not open, where its bytes show it.</summary>
internal static class Diagnosis
{
    private const string CopyAsBinary = "Copy the original again, in binary mode.";

    public static string OfForeignFile(ReadOnlySpan<byte> start)
    {
        // Text that PowerShell has saved as UTF-16 is still recognisable without its zeros.
        ReadOnlySpan<byte> text = start.ToArray().Where(value => value != 0).ToArray().AsSpan().TrimStart([(byte)0xEF, (byte)0xBB, (byte)0xBF, (byte)0xFE, (byte)0xFF]);

        // In a double-byte code page the first byte swallows the A.
        ReadOnlySpan<byte> name = AesxHeader.Magic[2..5];
        return
            start.IsEmpty ? "It is empty, so it is not an AesX file." :
            start.StartsWith(AesxHeader.Magic[..5]) ? $"It is an AesX file whose line ends were converted, or whose start is damaged. {CopyAsBinary}" :
            text.IndexOf(name) is >= 0 and <= 4 and int at && text[(at + name.Length)..] is [(byte)'\r' or (byte)'\n', ..]
                ? "It is an AesX file that was re-encoded as text, as PowerShell's > does, or whose start is damaged. Encrypt the original again with -o." :
            text.StartsWith("Salted__"u8) ? "It is an OpenSSL file, not an AesX one. 'aesx raw decrypt' reads it." :
            text.StartsWith("U2FsdGVkX1"u8) ? "It is OpenSSL or CryptoJS data in base64, not an AesX file. 'aesx raw decrypt --base64' reads it." :
            text.StartsWith("age-encryption.org/"u8) || text.StartsWith("-----BEGIN AGE "u8) ? "It is an age file, not an AesX one. 'age -d' reads it." :
            text.StartsWith("-----BEGIN PGP "u8) ? "It is an OpenPGP file, not an AesX one. 'gpg -d' reads it." :
            "It is not an AesX file, or its start is damaged.";
    }

    /// <summary>For data that should have been in OpenSSL's layout for passphrases.</summary>
    public static string OfUnsaltedFile(ReadOnlySpan<byte> start) =>
        start.StartsWith(AesxHeader.Magic) ? "It is an AesX file, not an OpenSSL one. 'aesx decrypt' reads it." :
        start.StartsWith("U2FsdGVkX1"u8) ? "It is in base64, so it needs that option." :
        start.StartsWith("Salted__"u8) ? "It is cut inside its salt." :
        "It does not start with 'Salted__', so OpenSSL did not encrypt it with a passphrase and a salt.";

    /// <summary>
    /// A sentence to append, or nothing. A conversion to CRLF can leave the magic as it was, but in random bytes
    /// only one LF in 256 follows a CR.
    /// </summary>
    public static string OfDamage(ReadOnlySpan<byte> bytes) =>
        bytes.Count("\r\n"u8) is > 0 and int pairs && pairs == bytes.Count((byte)'\n') ? $" Its line ends seem to have been converted. {CopyAsBinary}" : "";
}
