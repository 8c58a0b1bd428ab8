namespace AesX.Fuzz;

/// <summary>Fixed bytes, and the ways in which people save text.</summary>
internal static class SeedData
{
    /// <summary>Line ends, spaces, byte order marks and halves of characters.</summary>
    public static string[] TextWords { get; } =
    [
        "\n", "\r\n", "\r", " ", "\t", "\0", "\x1A",
        "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "\xE2\x80\x8B", "\0\xD8", "\xC2",
    ];

    public static byte[] Bytes(int length, int seed = 0)
    {
        byte[] bytes = new byte[length];
        new Random(seed).NextBytes(bytes);
        return bytes;
    }

    /// <summary>UTF-8, or UTF-16 after its byte order mark. The mark stays in the text.</summary>
    public static string ToText(byte[] file) =>
        (file is [0xFF, 0xFE, ..] ? Encoding.Unicode : file is [0xFE, 0xFF, ..] ? Encoding.BigEndianUnicode : Encoding.UTF8)
            .GetString(file);

    /// <summary>As UTF-8 with and without a mark, and as UTF-16 in both orders.</summary>
    public static IEnumerable<byte[]> InEachEncoding(string text) =>
    [
        Encoding.UTF8.GetBytes(text),
        .. new[] { Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode }
            .Select(encoding => encoding.GetBytes('\uFEFF' + text.ReplaceLineEndings("\r\n"))),
    ];
}
