using System.Buffers.Text;

namespace AesX.Files.Tests;

/// <summary>The ways in which programs write a key: those that a key file may use, and those that it refuses.</summary>
public class KeyFormTests
{
    private const string KeepOnlyTheKey = "Keep only the key";

    private static readonly int[] Sizes = [16, 24, 32, 64, 128];

    private static readonly Dictionary<string, Func<byte[], string>> Accepted = new()
    {
        ["hex"] = Convert.ToHexStringLower,
        ["a byte on each line"] = key => Join(key, "x2", "\r\n"),
        ["od"] = key => string.Join('\n', key.Chunk(16).Select(line => " " + Join(line, "x2", " "))),
        ["words"] = key => string.Join(' ', key.Chunk(4).Select(Convert.ToHexString)),
        ["odd columns"] = key => string.Join('\n', Convert.ToHexString(key).Chunk(7).Select(line => new string(line))),
        ["0x"] = key => "0x" + Convert.ToHexString(key),
        ["0X"] = key => "0X" + Convert.ToHexStringLower(key),
        ["0x on each byte"] = key => "0x" + Join(key, "X2", " 0x"),
        ["xxd -i"] = key => "  0x" + Join(key, "x2", ", 0x") + "\n",
        ["dashes"] = BitConverter.ToString,
        ["colons"] = key => Join(key, "x2", ":"),
        ["colons in lines"] = key => string.Join(":\n    ", key.Chunk(15).Select(line => Join(line, "x2", ":"))),
        ["base64"] = key => Convert.ToBase64String(key, Base64FormattingOptions.InsertLineBreaks),
        ["URL-safe base64"] = key => Convert.ToBase64String(key).Replace('+', '-').Replace('/', '_'),
        ["WebCrypto's JWK"] = key =>
            $$"""{"key_ops":["encrypt"],"ext":true,"kty":"oct","k":"{{Base64Url.EncodeToString(key)}}","alg":"A256GCM"}""",
        ["a JWK with a comment, escapes and nesting"] = key => $$"""
            // staging
            {
              "x": { "k": "AAAA", "kty": "RSA", "keys": [] },
              "\u006b": "{{Base64Url.EncodeToString(key).Replace("-", @"\u002D")}}",
              "kty": "oct"
            }
            """,
    };

    private static readonly Dictionary<string, (Func<byte[], string> Write, string Name)> Refused = new()
    {
        ["Out-File"] = (key => Join(key, "d", "\r\n") + "\r\n", "decimal"),
        ["decimal in one line"] = (key => Join(key, "d", " "), "decimal"),
        ["decimal with commas"] = (key => Join(key, "d", ","), KeepOnlyTheKey),
        ["Go"] = (key => $"[{Join(key, "d", " ")}]", KeepOnlyTheKey),
        ["Java"] = (key => $"[{string.Join(", ", key.Select(value => (sbyte)value))}]", KeepOnlyTheKey),
        [".env"] = (key => $"KEY={Convert.ToHexString(key)}", KeepOnlyTheKey),
        ["shell"] = (key => $"export AES_KEY='{Convert.ToBase64String(key)}'", KeepOnlyTheKey),
        ["Laravel"] = (key => $"APP_KEY=base64:{Convert.ToBase64String(key)}", KeepOnlyTheKey),
        ["YAML"] = (key => $"key: {Convert.ToBase64String(key)}", KeepOnlyTheKey),
        ["openssl enc -p"] = (key => $"salt=0102030405060708\nkey={Convert.ToHexString(key)}", KeepOnlyTheKey),
        ["cmd.exe's echo"] = (key => $"\"{Convert.ToHexString(key)}\" \r\n", KeepOnlyTheKey),
        ["Markdown"] = (key => $"```\n{Convert.ToHexString(key)}\n```", KeepOnlyTheKey),
        ["PEM"] = (key => PemEncoding.WriteString("PRIVATE KEY", key), "another program"),
        ["xxd"] = (key => $"00000000: {Convert.ToHexString(key, 0, 2)} {Convert.ToHexString(key, 2, 2)}  ....", KeepOnlyTheKey),
        ["hexdump -C"] = (key => $"00000000  {Join(key[..16], "x2", " ")}  |................|\n00000010", KeepOnlyTheKey),
        ["od with offsets"] = (key => $"0000000 {Join(key[..16], "x2", " ")}\n0000020", "23 bytes in hex"),
        ["UUID"] = (key => new Guid(key[..16]).ToString("D"), KeepOnlyTheKey),
        ["UUID in braces"] = (key => new Guid(key[..16]).ToString("B"), "not valid"),
        ["words with 0x"] = (key => "0x" + string.Join(", 0x", key.Chunk(4).Select(Convert.ToHexString)), KeepOnlyTheKey),
        ["words with dashes"] = (key => string.Join('-', key.Chunk(2).Select(Convert.ToHexString)), KeepOnlyTheKey),
        ["C#"] = (key => $"new byte[] {{ 0x{Join(key, "X2", ", 0x")} }};", KeepOnlyTheKey),
        ["no leading zeros"] = (key => $"0x{Join([.. key[1..], 1, 2], "x", ", 0x")}", KeepOnlyTheKey),
        ["Python"] = (key => $@"b'\x{Join(key, "x2", @"\x")}'", KeepOnlyTheKey),
        ["Node"] = (key => $"<Buffer {Join(key, "x2", " ")}>", KeepOnlyTheKey),
        ["ToString"] = (key => key.ToString()!, KeepOnlyTheKey),
        ["RSA JWK"] = (key => $$"""{"kty":"RSA","e":"AQAB","n":"{{Base64Url.EncodeToString(key)}}"}""", "another type"),
        ["JWK Set"] = (key => $$"""{"keys":[{{Accepted["WebCrypto's JWK"](key)}}]}""", "JWK Set"),
        ["two JWKs"] = (key => Accepted["WebCrypto's JWK"](key) + Accepted["WebCrypto's JWK"](key), "not valid"),
        ["two keys in a JWK"] = (key => $$"""{"k":"AAAA",{{Accepted["WebCrypto's JWK"](key)[1..]}}""", "not a JWK"),
        ["console.log"] = (key => $"{{ kty: 'oct', k: '{Base64Url.EncodeToString(key)}' }}", "JSON.stringify"),
        ["other JSON"] = (key => $$"""{"key":"{{Convert.ToHexString(key)}}"}""", "not a JWK"),
    };

    public static TheoryData<string> AcceptedForms => [.. Accepted.Keys];

    public static TheoryData<string> RefusedForms => [.. Refused.Keys];

    private static IEnumerable<byte[]> RandomKeys =>
        from size in Sizes from seed in Enumerable.Range(0, 60) select TestData.Random(size, seed);

    [Theory]
    [MemberData(nameof(AcceptedForms))]
    public void EveryFormGivesTheSameKey(string form) =>
        Assert.All(RandomKeys, key => Assert.Equal(key, Read(Accepted[form](key), Sizes)));

    [Theory]
    [MemberData(nameof(RefusedForms))]
    public void AnotherFormIsRefusedAndNotQuoted(string form) => Assert.Contains(
        Refused[form].Name, Assert.Single(RandomKeys.Select(key => Refuse(Refused[form].Write(key), Sizes)).Distinct()));

    [Theory]
    [InlineData("hex")]
    [InlineData("a byte on each line")]
    [InlineData("od")]
    [InlineData("words")]
    [InlineData("odd columns")]
    [InlineData("dashes")]
    [InlineData("colons")]
    public void HexWithNoLettersIsNotTakenForDecimalOrADump(string form) => Assert.All(
        [new byte[32], Convert.FromHexString("00010203040506070809101112131415"), [.. Enumerable.Repeat((byte)0x11, 24)]],
        key => Assert.Equal(key, Read(Accepted[form](key), Sizes)));

    [Theory]
    [InlineData(1, 16)]
    [InlineData(1, 32)]
    [InlineData(100, 16)]
    public void PowerShellsRangesAreDecimal(int first, int count) =>
        Assert.Contains("decimal", Refuse(string.Join("\r\n", Enumerable.Range(first, count)), Sizes));

    [Theory]
    [InlineData(16)]
    [InlineData(32)]
    public void UnpaddedBase64IsRefused(int size) =>
        Assert.Contains("padded base64", Refuse(Base64Url.EncodeToString(TestData.Random(size, seed: 1)), size));

    // The first three are valid URL-safe base64 for 24 bytes.
    [Theory]
    [InlineData("Correct-Horse-Battery-Staple-123")]
    [InlineData("correct_horse_battery_staple_123")]
    [InlineData("Correct Horse - Battery Staple - 123456")]
    [InlineData("CorrectHorse-BatteryStapleRainbow-123456789%")]
    [InlineData("Correct-Horse-Battery-Staple-Rainbow-123456")]
    [InlineData("pass=word")]
    public void APassphraseIsNoKeyInAnyForm(string text) => Assert.Contains("A password is not a key", Refuse(text, Sizes));

    [Theory]
    [InlineData("0xABCDEF0123456789abcdef01234567", "15 bytes in hex")]
    [InlineData("0xabc", "odd number of hex digits, 3")]
    [InlineData("aa:bb:cc", "3 bytes in hex")]
    [InlineData("""{"kty":"oct","k":"AAAA"}""", "3 bytes in a JWK")]
    [InlineData("""{"kty":"oct","k":""}""", "0 bytes in a JWK")]
    [InlineData("""{"kty":"oct","k":"AA+/"}""", "not URL-safe base64")]
    [InlineData("""{"kty":"oct","k":7}""", "not valid")]
    [InlineData("""{"kty":null,"k":"AAAA"}""", "not valid")]
    [InlineData("""{"kty":"oct","k":"\ud800"}""", "not valid")]
    [InlineData("""{"kty":"oct","k":"AAAA" """, "not valid")]
    [InlineData("""{"kty":"oct"}""", "not a JWK")]
    public void ADamagedFormSaysWhy(string text, string cause) => Assert.Contains(cause, Refuse(text, Sizes));

    [Theory]
    [InlineData(10)]
    [InlineData(17)]
    [InlineData(33)]
    public void AKeyIsNeverPaddedOrCut(int size) =>
        Assert.EndsWith($"{size} bytes in hex, but the key must have 32 or 16.", Refuse(new string('a', 2 * size), 32, 16));

    // A pattern that backtracked badly would not end on these.
    [Theory]
    [InlineData("1 ")]
    [InlineData("12,")]
    [InlineData("0x12 ")]
    [InlineData("abcd-")]
    [InlineData("[ ")]
    [InlineData(" ")]
    [InlineData("a")]
    public void ALongFileThatAlmostHasAFormIsRefused(string unit) =>
        Assert.Contains("not a key",
            Refuse($"{unit.Trim()}0{string.Concat(Enumerable.Repeat(unit, 60_000 / unit.Length))}!", Sizes));

    private static string Join(byte[] bytes, string format, string separator) =>
        string.Join(separator, bytes.Select(value => value.ToString(format, null)));

    private static byte[] Read(string text, params int[] sizes) =>
        KeyFile.Read(new MemoryStream(Encoding.UTF8.GetBytes(text)), sizes);

    private static string Refuse(string text, params int[] sizes) =>
        Assert.Throws<FormatException>(() => Read(text, sizes)).Message;
}
