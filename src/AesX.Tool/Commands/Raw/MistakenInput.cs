using System.Buffers;
using System.Buffers.Text;
using System.Text;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands.Raw;

/// <summary>
/// Recognises input that should be bare ciphertext, but is text or another format. Real ciphertext is random, and looks
/// like one of those less than once in a million times, even at the least favourable length.
/// </summary>
/// <param name="isBase64">Whether the input will be decoded.</param>
/// <param name="hasKey">Whether the secret is a key.</param>
/// <param name="prefixSize">The length of an IV before the ciphertext. It is no evidence, since many IVs are text.</param>
internal sealed class MistakenInput(bool isBase64, bool hasKey, int prefixSize)
{
    public const int InspectedBytes = 128;

    private const int ShortText = 8, LongText = 16, LongestMark = 3;

    private const string Salted = "The input starts with 'Salted__', which is OpenSSL's header and not ciphertext.";

    private static readonly SearchValues<byte> HexDigits = SearchValues.Create("0123456789ABCDEFabcdef"u8);

    private static readonly SearchValues<byte> Base64Digits =
        SearchValues.Create("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_="u8);

    /// <summary>The input's first bytes. It waits for all of them only if they start as text, so binary data flows at once.</summary>
    public static byte[] PeekAtStart(Input input)
    {
        byte[] start = input.Peek(InspectedBytes, least: LongestMark + 1);
        return start.Length > LongestMark && Ascii.IsValid(start.AsSpan(LongestMark)) ? input.Peek(InspectedBytes) : start;
    }

    /// <summary>Sentences that name the mistake and the way out, or null if the input may well be right.</summary>
    /// <param name="start">The first bytes as they were read, before any base64 is decoded.</param>
    public string? Describe(byte[] start)
    {
        KnownFormat format = AesxHeader.Recognize(start);
        if (format is KnownFormat.OpenSsl or KnownFormat.OpenSslBase64)
        {
            string command = format == KnownFormat.OpenSsl ? "'tail -c +17'" : "'base64 -d | tail -c +17' and no --base64";
            return hasKey
                ? $"{Salted} Give the passphrase instead of a key, or drop the header's 16 bytes with {command}."
                : $"{Salted} Leave out --salt and --no-salt.";
        }

        if (format != KnownFormat.Unknown)
        {
            return $"The input is in another format.{Advice.ForFormat(format)}";
        }

        // Zeros are skipped like white space, so that UTF-16 is refused even without its byte order mark.
        using var reader = new StreamReader(new MemoryStream(start));
        string text = string.Concat(reader.ReadToEnd().Split(['\0', '\t', '\r', '\n', ' ']));
        ReadOnlySpan<byte> digits = Encoding.ASCII.GetBytes(text);
        int length = digits.Length - (isBase64 ? Base64.GetMaxEncodedToUtf8Length(prefixSize) : prefixSize);
        if (length >= (isBase64 ? LongText : ShortText) && !digits.ContainsAnyExcept(HexDigits) &&
            digits.ContainsAnyInRange((byte)'0', (byte)'9'))
        {
            return $"The input looks like hex. Decode it with 'xxd -r -p'{(isBase64 ? ", and leave out --base64" : "")}.";
        }

        if (isBase64)
        {
            return new MistakenInput(isBase64: false, hasKey, prefixSize).Describe(Decode(digits)) is null
                ? null
                : "The input's base64 holds more text or another format, not ciphertext. Decode it with 'base64 -d' first.";
        }

        bool endsAsText = start is [.., (byte)'=' or (byte)'\n'];
        return length >= (endsAsText ? ShortText : LongText) && !digits.ContainsAnyExcept(Base64Digits)
            ? "The input looks like base64. If it is, add --base64."
            : null;
    }

    /// <summary>Decodes up to the first character that is not standard base64.</summary>
    private static byte[] Decode(ReadOnlySpan<byte> digits)
    {
        byte[] bytes = new byte[digits.Length];
        Base64.DecodeFromUtf8(digits, bytes, out _, out int length);
        return bytes[..length];
    }
}
