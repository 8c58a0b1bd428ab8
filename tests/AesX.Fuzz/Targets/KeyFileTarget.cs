using System.Text.Json;
using System.Text.RegularExpressions;
using AesX.Files;

namespace AesX.Fuzz;

/// <summary>Key files: binary, hex, base64, JWK, and the forms that are refused.</summary>
internal sealed partial class KeyFileTarget : Target
{
    private static readonly byte[] Key = SeedData.Bytes(32);
    private static readonly int[] Sizes = [16, 24, 32, 64];

    private static readonly JsonDocumentOptions Lenient =
        new() { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip };

    public override IEnumerable<byte[]> Seeds =>
    [
        Key,
        .. Spell(Key).Concat(Spell(Key[..16])).Select(Encoding.UTF8.GetBytes),
        .. SeedData.InEachEncoding($"# The key\n  {Convert.ToHexString(Key)}\n"),
        .. SeedData.InEachEncoding(
            $$"""{ /* AES */ "key_ops": ["a#"], "kty": "oct", "k": "{{ToUrl(Key).TrimEnd('=')}}", }"""),
    ];

    public override IEnumerable<string> Words =>
    [
        .. SeedData.TextWords, "#", "0x", ":", "-", ",", "=", "\"", "\\u0041", "\\ud800", "\"k\":", "\"keys\":[",
        "null", "//", "1 22 133 4 55 166 7 88 ", "[1, -2, 3, 4, 5, 6, 7, 8]", "-----BEGIN ", "ssh-rsa ", "00000000: ",
        "export KEY=", "```", "01234567-89ab-cdef-0123-456789abcdef", "b'\\x", "<Buffer ", "{ (byte) 0x1",
        "System.Byte[]",
    ];

    public override bool Check(byte[] input)
    {
        Reading reading = Read(input).Hiding(Convert.ToHexString(Key), Convert.ToHexStringLower(Key), ToUrl(Key));
        if (reading.Value is { } key)
        {
            Require(Sizes.Contains(key.Length), "the key has an allowed length");
            Require(key.SequenceEqual(input) || Spells(SeedData.ToText(input), key), "the file spells the key");
        }

        // The other direction: no key may be taken for a foreign form.
        if (input.Length >= 32)
        {
            byte[] own = input[..(input.Length % 2 == 0 ? 32 : 16)];
            string[] spellings = Spell(own);
            string text = spellings[input[^1] % spellings.Length];
            Require(Read(Encoding.UTF8.GetBytes(text)).Is(own), $"a key reads back ({text})");
        }

        return reading.IsAccepted;
    }

    private static Reading Read(byte[] file) =>
        Reading.OfFileAndPipe(file, source => KeyFile.Read(source, Sizes), typeof(FormatException));

    private static string ToUrl(byte[] key) => Convert.ToBase64String(key).Replace('+', '-').Replace('/', '_');

    private static string[] Spell(byte[] key) =>
    [
        Convert.ToHexStringLower(key) + "\n",
        "0x" + Convert.ToHexString(key),
        BitConverter.ToString(key),
        BitConverter.ToString(key).Replace('-', ':'),
        BitConverter.ToString(key).Replace('-', ' '),
        string.Join(", ", key.Select(value => $"0x{value:x2}")),
        Convert.ToBase64String(key),
        ToUrl(key),
        $$"""{"kty":"oct","k":"{{ToUrl(key).TrimEnd('=')}}"}""",
    ];

    // It encodes the key and compares, so it shares no decoder with the parser.
    private static bool Spells(string text, byte[] key)
    {
        string bare = Filler().Replace(text, "");
        return HexDecoration().Replace(bare, "").Equals(Convert.ToHexString(key), StringComparison.OrdinalIgnoreCase) ||
            IsBase64Of(bare, key) || IsJwkOf(text, key);
    }

    // The spare bits of the last digit are free.
    private static bool IsBase64Of(string text, byte[] key)
    {
        const string Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
        string given = text.Replace('+', '-').Replace('/', '_').TrimEnd('='), expected = ToUrl(key).TrimEnd('=');
        int spareBits = (6 * expected.Length) - (8 * key.Length);
        return given.Length == expected.Length && given[..^1] == expected[..^1] &&
            Digits.IndexOf(given[^1]) >> spareBits == Digits.IndexOf(expected[^1]) >> spareBits;
    }

    private static bool IsJwkOf(string text, byte[] key)
    {
        int brace = Math.Max(text.IndexOf('{'), 0);
        string start = LeadingFiller().Replace(text[..brace], " ");
        try
        {
            using JsonDocument json = JsonDocument.Parse((start + text[brace..]).Trim(), Lenient);
            return json.RootElement.GetProperty("kty").ValueEquals("oct") &&
                IsBase64Of(Filler().Replace(json.RootElement.GetProperty("k").GetString()!, ""), key);
        }
        catch (JsonException)
        {
            return false;
        }
    }

    [GeneratedRegex(@"#[^\r\n]*|[\s\uFEFF\u200B]")]
    private static partial Regex Filler();

    [GeneratedRegex(@"#[^\r\n]*|[\s\uFEFF\u200B-[\r\n]]")]
    private static partial Regex LeadingFiller();

    [GeneratedRegex("0[xX]|[,:-]")]
    private static partial Regex HexDecoration();
}
