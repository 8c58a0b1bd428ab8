using System.Text;

namespace AesX.Files;

/// <summary>The rules that all the text forms share: armor, base64, key files and key pairs.</summary>
internal static class TextRules
{
    /// <summary>
    /// What a PEM block's dashes look like when the block was appended in another encoding than the file's own, as
    /// PowerShell's <c>&gt;&gt;</c> does. A reader refuses such a file, because it would otherwise skip that block.
    /// </summary>
    public const string Utf16DashesInUtf8 = "-\0-\0-\0-\0-", Utf8DashesInUtf16 = "\u2D2D\u2D2D",
        SwappedUtf16Dashes = "\u2D00\u2D00\u2D00\u2D00";

    /// <summary>Text is UTF-8, unless it starts with a byte order mark of UTF-16. Nothing else is guessed.</summary>
    public static Encoding EncodingOf(ReadOnlySpan<byte> file) =>
        file.StartsWith(Encoding.Unicode.Preamble) ? Encoding.Unicode :
        file.StartsWith(Encoding.BigEndianUnicode.Preamble) ? Encoding.BigEndianUnicode :
        Encoding.UTF8;

    /// <summary>
    /// Whether readers ignore the character: white space, the zero-width space that web pages put in long words, the byte
    /// order mark of a file that was joined to another, and the end mark of a DOS file.
    /// </summary>
    public static bool IsBlank(char character) =>
        char.IsWhiteSpace(character) || character is '\u200B' or '\uFEFF' or '\u001A';
}
