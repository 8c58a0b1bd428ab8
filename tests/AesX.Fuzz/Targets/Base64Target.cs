using System.Text.RegularExpressions;
using AesX.Files.Hazmat;
using AesX.Hazmat;

namespace AesX.Fuzz;

/// <summary>The base64 reader, seen through CTR, which takes any length.</summary>
internal sealed partial class Base64Target : Target
{
    public override IEnumerable<byte[]> Seeds =>
    [
        .. Enumerable.Range(0, 4).Select(length => Encoding.UTF8.GetBytes(Wrap(length))),
        .. SeedData.InEachEncoding(Wrap(100) + "\n"),
        Encoding.UTF8.GetBytes(Wrap(101).Replace('+', '-').Replace('/', '_').TrimEnd('=')),

        // More digits than the reader holds back to judge the spaces.
        Encoding.UTF8.GetBytes(Wrap(12_500)),
    ];

    public override IEnumerable<string> Words =>
        [.. SeedData.TextWords, "=", "==", "+", "-", "AA==", "\xFD\xFF", "\xFF\xFE\0\0"];

    public override bool Check(byte[] input)
    {
        Reading reading =
            Reading.OfFileAndPipe(input, source => Decrypt(source, base64: true), typeof(InvalidDataException));
        byte[]? expected = Decode(input) is { } bytes ? Decrypt(new MemoryStream(bytes), base64: false) : null;
        Require(reading.Is(expected), "it agrees with decoding the whole text at once");
        return reading.IsAccepted;
    }

    private static string Wrap(int length) =>
        Convert.ToBase64String(SeedData.Bytes(length), Base64FormattingOptions.InsertLineBreaks);

    private static byte[] Decrypt(Stream source, bool base64)
    {
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        using var output = new MemoryStream();

        // The decoder that this is compared with skips every space.
        var format = new OpenSslFormat(OpenSslMode.Ctr) { Base64 = base64, OnWarning = _ => { } };
        format.Decrypt(cipher, new byte[16], source, output);
        return output.ToArray();
    }

    private static byte[]? Decode(byte[] file)
    {
        string digits = Filler().Replace(SeedData.ToText(file), "");
        if (!OneAlphabet().IsMatch(digits) || (digits.EndsWith('=') && digits.Length % 4 != 0))
        {
            return null;
        }

        // Encoding it again shows spare bits that are not zero.
        digits = digits.Replace('-', '+').Replace('_', '/').PadRight((digits.Length + 3) / 4 * 4, '=');
        byte[] bytes = new byte[digits.Length];
        bool isBase64 = Convert.TryFromBase64String(digits, bytes, out int length);
        return isBase64 && Convert.ToBase64String(bytes, 0, length) == digits ? bytes[..length] : null;
    }

    [GeneratedRegex(@"[\s\u200B\uFEFF\x1A]")]
    private static partial Regex Filler();

    [GeneratedRegex(@"\A([A-Za-z0-9+/]*|[A-Za-z0-9_-]*)={0,2}\z")]
    private static partial Regex OneAlphabet();
}
