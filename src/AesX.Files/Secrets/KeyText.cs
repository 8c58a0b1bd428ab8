using System.Buffers;
using System.Buffers.Text;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using AesX.Keys;

namespace AesX.Files;

/// <summary>Decodes the text of a key file. It works on spans, because a string could not be cleared.</summary>
internal static partial class KeyText
{
    private const string HexByte = "[0-9A-Fa-f]{2}";

    /// <summary>Returns the key's length and the name of its form, or null if the text is in no form that is read.</summary>
    /// <param name="content">The text, whose comments are overwritten.</param>
    /// <param name="key">Has room for as many bytes as the text has characters.</param>
    public static (int Length, string Form)? Decode(Span<char> content, Span<byte> key)
    {
        ReadOnlySpan<char> text = BlankComments(content);
        if (text.IsEmpty)
        {
            throw new FormatException("It holds no key.");
        }

        // One run of hex digits is the usual file, and must not wait for the regular expressions to load.
        return Convert.FromHexString(text, key, out _, out int length) == OperationStatus.Done ? (length, "hex")
            : JsonWebKey.IsJson(text) ? (JsonWebKey.Decode(text, key), "a JWK")
            : DecodeHexOrBase64(text, key);
    }

    private static (int Length, string Form)? DecodeHexOrBase64(ReadOnlySpan<char> text, Span<byte> key)
    {
        using var buffer = new SecretBytes(text.Length * sizeof(char));
        ReadOnlySpan<char> digits = Compact(text, MemoryMarshal.Cast<byte, char>(buffer.Span));

        // Hex of a wrong length is never tried as base64, where it could pass for a key of another size.
        OperationStatus hex = Convert.FromHexString(digits, key, out _, out int length);
        if (hex == OperationStatus.Done || (hex == OperationStatus.NeedMoreData && char.IsAsciiHexDigit(digits[^1])))
        {
            return DecimalNumbers().IsMatch(text)
                ? throw new FormatException(
                    "It holds decimal numbers, as PowerShell's Out-File writes them. Write each byte as two hex digits. " +
                    "In PowerShell, [BitConverter]::ToString([byte[]]$key) does that.")
                : hex == OperationStatus.Done ? (length, "hex")
                : throw new FormatException($"It holds an odd number of hex digits, {digits.Length}.");
        }

        // A passphrase without its spaces can be valid base64. Random base64 differs: it has padding, or both letter cases.
        bool isPadded = digits[^1] == '=';
        bool looksRandom = isPadded || (digits.ContainsAnyInRange('a', 'z') && digits.ContainsAnyInRange('A', 'Z'));
        if (looksRandom && Convert.TryFromBase64Chars(digits, key, out length))
        {
            return (length, "base64");
        }

        // The URL alphabet has dashes. So do PEM files, and passphrases whose words have capitals only at their start.
        looksRandom &= (isPadded || InnerCapital().IsMatch(text)) && !text.StartsWith("-----BEGIN ");
        return looksRandom && digits.Length % 4 == 0 && !digits.Contains('%') &&
            Base64Url.DecodeFromChars(digits, key, out _, out length) == OperationStatus.Done ? (length, "base64") : null;
    }

    /// <summary>Turns comments and invisible characters into spaces, and trims the text.</summary>
    private static ReadOnlySpan<char> BlankComments(Span<char> text)
    {
        bool inComment = false;
        foreach (ref char character in text)
        {
            inComment = character is not ('\r' or '\n') && (inComment || character == '#');
            if (inComment || (TextRules.IsBlank(character) && character is not ('\r' or '\n')))
            {
                character = ' ';
            }
            else if (character == '{')
            {
                // In JSON a # can be part of a string.
                break;
            }
        }

        return ((ReadOnlySpan<char>)text).Trim();
    }

    /// <summary>Copies the text without its spaces and, if it is hex, without its prefixes and separators.</summary>
    private static ReadOnlySpan<char> Compact(ReadOnlySpan<char> text, Span<char> digits)
    {
        bool isHex = DecoratedHex().IsMatch(text);
        int length = 0;
        foreach (char character in text)
        {
            if (isHex && character is ('x' or 'X'))
            {
                // The zero of 0x has already been copied.
                length--;
            }
            else if (isHex ? char.IsAsciiHexDigit(character) : !char.IsWhiteSpace(character))
            {
                digits[length++] = character;
            }
        }

        return digits[..length];
    }

    // One 0x before all the digits, or single bytes. Longer groups with a 0x each could be little-endian words, and
    // numbers between commas with no 0x could be decimal.
    [GeneratedRegex($@"\A(0[xX][0-9A-Fa-f][0-9A-Fa-f\s]*|(0[xX]{HexByte}[\s,:-]*)+|(0[xX])?{HexByte}([\s:-]+{HexByte})+)\z")]
    private static partial Regex DecoratedHex();

    // A list of decimal bytes is valid hex too, and would give a wrong key. Numbers that all have two digits are taken
    // for hex, because a random key in decimal has shorter and longer ones.
    [GeneratedRegex(@"\A(?![0-9]{2}(\s+[0-9]{2})*\z)[0-9]{1,3}(\s+[0-9]{1,3}){7,}\z")]
    private static partial Regex DecimalNumbers();

    [GeneratedRegex("[A-Za-z0-9][A-Z]")]
    private static partial Regex InnerCapital();
}
