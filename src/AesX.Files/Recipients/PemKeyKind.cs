using System.Security.Cryptography;
using System.Text;
using AesX.Keys;

namespace AesX.Files;

/// <summary>A kind of PEM block that holds a key, followed by the first 4 bytes of its SHA-256.</summary>
internal sealed record PemKeyKind(string Name, string Label, int KeySize)
{
    private const int ChecksumSize = 4;

    public static PemKeyKind Recipient { get; } = new("recipient", "AESX RECIPIENT", XWing.PublicKeySize);

    public static PemKeyKind Identity { get; } = new("identity", "AESX IDENTITY", XWing.SeedSize);

    public void Write(ReadOnlySpan<byte> key, Stream destination)
    {
        using var data = new SecretBytes(KeySize + ChecksumSize);
        key.CopyTo(data.Span);
        SHA256.HashData(key).AsSpan(..ChecksumSize).CopyTo(data.Span[KeySize..]);

        using var text = new SecretBytes(PemEncoding.GetEncodedSize(Label.Length, data.Span.Length) + 1);
        PemEncoding.TryWriteUtf8(Encoding.ASCII.GetBytes(Label), data.Span, text.Span, out int length);
        text.Span[length] = (byte)'\n';
        destination.Write(text.Span);
    }

    /// <summary>The key in a block's base64, or null if its length or its checksum is wrong.</summary>
    public SecretBytes? TryDecode(ReadOnlySpan<char> base64)
    {
        using var data = new SecretBytes(KeySize + ChecksumSize);
        ReadOnlySpan<byte> key = data.Span[..KeySize];
        return Convert.TryFromBase64Chars(base64, data.Span, out int length) && length == data.Span.Length &&
            CryptographicOperations.FixedTimeEquals(SHA256.HashData(key).AsSpan(..ChecksumSize), data.Span[KeySize..])
            ? new SecretBytes(key)
            : null;
    }
}
