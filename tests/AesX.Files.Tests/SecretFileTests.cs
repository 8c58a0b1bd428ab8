using System.Buffers.Text;
using CsCheck;

namespace AesX.Files.Tests;

public class SecretFileTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1);
    private static readonly string Hex = Convert.ToHexStringLower(Key), Base64 = Convert.ToBase64String(Key);

    public static MatrixTheoryData<string, string> KeyTexts => new(
        [
            Hex, $"{Hex.ToUpperInvariant()} \r\n", $"# crème {{\r\n\r\n{Hex[..20]} {Hex[20..40]}\n\t{Hex[40..]} # 00\n\n",
            $"{Base64}\n", $"{Base64[..9]}\r\n{Base64[9..]}\u00A0", $"0x{Hex}\n", $"{BitConverter.ToString(Key)}\r\n",
            $$"""# crème{{'\n'}}{"kid": "clé #1", "kty": "oct", "k": "{{Base64Url.EncodeToString(Key)}}"}""",
        ],
        ["utf-8", "utf-8 bom", "utf-16 bom", "utf-16BE bom"]);

    public static MatrixTheoryData<string, string> PassphraseTexts => new(
        ["", "\n", "\r\n", "\r", "\r\nsecond line\n"], ["utf-8", "utf-8 bom", "utf-16 bom", "utf-16BE bom"]);

    [Theory]
    [MemberData(nameof(KeyTexts))]
    public void AKeyIsTheSameHoweverItWasSaved(string text, string encoding) =>
        Assert.Equal(Key, KeyFile.Read(Save(text, encoding)));

    [Fact]
    public void AKeysCommentMayBeInACodePage() => Assert.Equal(Key, KeyFile.Read(Save($"# crème\r\n{Hex}\r\n", "latin1")));

    [Theory]
    [InlineData("utf-16")]
    [InlineData("utf-16BE")]
    public void AKeyInUtf16WithoutItsMarkIsNamed(string encoding) => Assert.Contains(
        "Save it as UTF-8", Assert.Throws<FormatException>(() => KeyFile.Read(Save(Hex, encoding), 32, 128)).Message);

    [Theory]
    [InlineData(16)]
    [InlineData(32)]
    [InlineData(128)]
    public void GeneratedAndRawKeysReadBack(int size)
    {
        var file = new MemoryStream();
        KeyFile.Generate(file, size);
        string text = Encoding.ASCII.GetString(file.ToArray());

        Assert.Matches($@"\A[0-9a-f]{{{2 * size}}}\n\z", text);
        Assert.Equal(Convert.FromHexString(text[..^1]), KeyFile.Read(Save(text, "utf-8"), 24, size));
        Assert.All(Enumerable.Range(0, 200).Select(seed => TestData.Random(size, seed)),
            raw => Assert.Equal(raw, KeyFile.Read(new MemoryStream(raw), size)));
    }

    [Fact]
    public void RawTestKeysAreNotText() =>
        Assert.All([new byte[32], [.. Enumerable.Repeat((byte)1, 32)], [.. Enumerable.Repeat((byte)255, 32)],
            [.. Enumerable.Range(0, 32).Select(index => (byte)index)]],
            key => Assert.Equal(key, KeyFile.Read(new MemoryStream(key))));

    [Theory]
    [InlineData("thirty-two bytes of a password!!", "utf-8")]
    [InlineData("thirty-one bytes and a newline!\n", "utf-8")]
    [InlineData("trente-deux octets d'un passé ça", "latin1")]
    [InlineData("пароль-пароль-пар", "utf-8")]
    [InlineData("пароль-пароль-12", "utf-16")]
    [InlineData("ïàðîëüïàðîëüïàðîëüïàðîëüïàðîëü\r\n", "latin1")]
    [InlineData("fifteen letters", "utf-16 bom")]
    [InlineData("sixteen letters!", "utf-16")]
    [InlineData("000102030405060708090a0b0c0d0e0f", "utf-8")]
    public void TextOfTheRightLengthIsNeverARawKey(string text, string encoding)
    {
        Assert.Equal(32, Save(text, encoding).Content.Length);
        Assert.DoesNotContain(text[..6], Assert.Throws<FormatException>(() => KeyFile.Read(Save(text, encoding))).Message);
    }

    [Theory]
    [InlineData("", "no key")]
    [InlineData("# only a comment\n", "no key")]
    [InlineData("abc", "odd number")]
    [InlineData("000102030405060708090a0b0c0d0e0f", "16 bytes in hex, but the key must have 24")]
    [InlineData("correct horse battery staple rainbow", "A password is not a key")]
    [InlineData("AAA=", "2 bytes in base64")]
    [InlineData("\0\u0001\u0002", "3 bytes in binary")]
    public void ABadKeyFileSaysWhy(string text, string cause) =>
        Assert.Contains(cause, Assert.Throws<FormatException>(() => KeyFile.Read(Save(text, "utf-8"), 24)).Message);

    [Theory]
    [MemberData(nameof(PassphraseTexts))]
    public void APassphraseIsItsFirstLine(string rest, string encoding)
    {
        // In UTF-16 the last two characters contain the bytes of LF and CR.
        const string Line = " cr\u00E8me # \U0001F511 \u0A0D\u0D0A";
        using var file = PassphraseFile.Read(Save(Line + rest, encoding));

        Assert.Equal(Line, file.Passphrase.ToString());
        using var whole = PassphraseFile.Read(new MemoryStream(Save(Line + rest, encoding).Content.ToArray()));
        Assert.Equal(rest.Contains("second"), whole.HasMoreLines);
    }

    [Theory]
    [InlineData("", "utf-8")]
    [InlineData("\r\nsecond", "utf-16 bom")]
    [InlineData("crème", "latin1")]
    [InlineData("no mark", "utf-16")]
    [InlineData("wide", "utf-32 bom")]
    public void AnEmptyOrUndecodablePassphraseIsRefused(string text, string encoding) =>
        Assert.Throws<FormatException>(() => PassphraseFile.Read(Save(text, encoding)));

    [Fact]
    public void AHugeFileIsNotReadToItsEnd()
    {
        ScriptedStream Endless(string start) =>
            new(Encoding.ASCII.GetBytes(start + new string('0', 100_000))) { FailsAtEnd = true };
        using var file = PassphraseFile.Read(Endless("first\n"));

        Assert.Equal("first", file.Passphrase.ToString());
        Assert.Throws<FormatException>(() => PassphraseFile.Read(Endless("")));
        Assert.Throws<FormatException>(() => KeyFile.Read(Endless("")));
    }

    [Fact]
    public Task AnyBytesGiveASecretOrAFormatException() => Seeded.CheckAsync(
        Gen.Select(
            Gen.OneOfConst<byte[]>([], [0xFF, 0xFE], [0xFE, 0xFF], [0xEF, 0xBB, 0xBF]),
            Gen.OneOf(Gen.Byte.Array[0, 70], Gen.OneOfConst("0aF=/#\n\r \0"u8.ToArray()).Array[0, 70])).Array[50],
        files =>
        {
            foreach (byte[] bytes in files.Select(file => (byte[])[.. file.Item1, .. file.Item2]))
            {
                Assert.True(Record.Exception(
                    () => Assert.Contains(KeyFile.Read(new MemoryStream(bytes), 3, 16, 32).Length, (int[])[3, 16, 32]))
                    is null or FormatException);
                Assert.True(Record.Exception(() =>
                {
                    using var file = PassphraseFile.Read(new MemoryStream(bytes));
                    Assert.Matches(@"\A[^\r\n\0]+\z", file.Passphrase.ToString());
                }) is null or FormatException);
            }

            return Task.CompletedTask;
        });

    /// <summary>It is read a byte at a time, as a slow pipe would be.</summary>
    private static ScriptedStream Save(string text, string form)
    {
        var encoding = Encoding.GetEncoding(form.Split(' ')[0]);
        byte[] mark = form.EndsWith("bom", StringComparison.Ordinal) ? encoding.GetPreamble() : [];
        return new([.. mark, .. encoding.GetBytes(text)]) { LongestRead = 1 };
    }
}
