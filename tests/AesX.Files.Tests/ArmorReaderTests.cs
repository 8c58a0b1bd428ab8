using CsCheck;

namespace AesX.Files.Tests;

public sealed class ArmorReaderTests
{
    private const string Label = "AESX ENCRYPTED FILE";

    private static readonly Encoding[] Encodings =
        [new UTF8Encoding(false), Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode];

    [Fact]
    public void TheStoredSampleIsReadAndWrittenAsOtherCodeWroteIt()
    {
        string text = File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "Samples/aesx-v2/to-3-length-100.aesx.txt"));
        byte[] file = Decode(text);
        Assert.Equal(Convert.FromBase64String(text[PemEncoding.Find(text).Base64Data]), file);
        Assert.Equal(KnownFormat.Aesx, AesxHeader.Recognize(file));

        using var again = new MemoryStream();
        AesxArmor.Write(again, binary => binary.Write(file));
        Assert.Equal(text, Encoding.ASCII.GetString(again.ToArray()));
    }

    [Fact]
    public Task AnyLayoutAndEncodingGivesTheSameBytes() => Seeded.CheckAsync(
        Gen.Select(
            Gen.OneOf(Gen.Int[0, 100], Gen.Int[0, 200_000]), Gen.OneOf(Gen.Const(64), Gen.Int[1, 99], Gen.Const(1 << 20)),
            Gen.OneOfConst("\n", "\r\n", "\r", " ", "\r\r\n", "\n\n", "  \n\t", "\n\u00A0 "), Gen.OneOfConst(Encodings),
            Gen.OneOfConst("", "Grüße -- Ann\n"), Gen.Int[200, 70_000]),
        async test =>
        {
            (int length, int columns, string lineEnd, Encoding encoding, string note, int piece) = test;
            byte[] bytes = TestData.Random(length, seed: length);
            string[] lines =
            [
                $"{note}-----BEGIN {Label}-----",
                .. Convert.ToBase64String(bytes).Chunk(columns).Select(line => new string(line)),
                $"-----END {Label}-----{note}",
            ];
            byte[] text = [.. encoding.Preamble, .. encoding.GetBytes(string.Join(lineEnd, lines))];

            Assert.True(AesxArmor.IsArmored(text));
            TestData.AssertSame(bytes, Decode(text, piece));
            using var output = new MemoryStream();
            await using Stream reader =
                AesxArmor.OpenReader(new ScriptedStream(text) { AsyncOnly = true, LongestRead = piece });
            await reader.CopyToAsync(output, piece);
            TestData.AssertSame(bytes, output.ToArray());
        });

    [Fact]
    public Task AnEditedBodyIsCanonicalBase64OrIsDamaged() => Seeded.CheckAsync(
        Gen.Select(Gen.Int[3, 400],
            Gen.Select(Gen.Int[0, 9999], Gen.OneOfConst("", "A", "=", " ", "\n", "-", "_")).Array[1, 4])
            .Array[40],
        cases =>
        {
            foreach ((int length, (int, string)[] edits) in cases)
            {
                string body = string.Concat(
                    Armor(TestData.Random(length, seed: length)).Split('\n')[1..^2].Select(line => line + '\n'));
                foreach ((int at, string text) in edits)
                {
                    body = body.Remove(at % body.Length, 1).Insert(at % body.Length, text);
                }

                string edited = $"-----BEGIN {Label}-----\n{body}\n-----END {Label}-----\n";
                string digits = string.Concat(body.Where(digit => digit > ' '));
                byte[] bytes = new byte[length + 3];
                if (Convert.TryFromBase64String(digits, bytes, out int count) &&
                    Convert.ToBase64String(bytes, 0, count) == digits)
                {
                    Assert.Equal(bytes[..count], Decode(edited));
                }
                else
                {
                    Assert.Throws<DamagedFileException>(() => Decode(edited));
                }
            }

            return Task.CompletedTask;
        });

    [Theory]
    [InlineData(97)]
    [InlineData(98)]
    [InlineData(143)]
    [InlineData(144)]
    public void NoChangedCharacterAndNoCutIsIgnored(int length)
    {
        byte[] bytes = TestData.Random(length, seed: 1), text = Encoding.ASCII.GetBytes(Armor(bytes).TrimEnd());
        for (int at = 0; at < text.Length; at++)
        {
            Assert.ThrowsAny<AesxFileException>(() => Decode(text[..at]));
            for (int bit = 1; bit < 256 && text[at] != '\n'; bit *= 2)
            {
                byte[] changed = [.. text], decoded = [];
                changed[at] ^= (byte)bit;
                Exception? failure = Record.Exception(() => decoded = Decode(changed));
                Assert.True(failure is AesxFileException || (failure is null && !decoded.SequenceEqual(bytes)));
            }
        }
    }

    [Theory]
    [InlineData("\n")]
    [InlineData("\r\n")]
    [InlineData("\r")]
    public void DamageIsPlacedByItsLineAndKeepsFailing(string lineEnd)
    {
        string[] lines = Armor(TestData.Random(200_000, seed: 2)).Split('\n');
        lines[3000] = lines[3000][..9] + '*' + lines[3000][10..];
        using Stream reader = AesxArmor.OpenReader(
            new MemoryStream(Encoding.ASCII.GetBytes(string.Join(lineEnd, ["Note", .. lines]))));

        var failure = Assert.Throws<DamagedFileException>(() => reader.CopyTo(Stream.Null));
        Assert.StartsWith("Line 3002 of its text has the character *", failure.Message, StringComparison.Ordinal);
        Assert.Equal((2999 * 48) + 6, failure.Offset);
        Assert.Same(failure, Record.Exception(() => reader.ReadByte()));
    }

    [Fact]
    public void ASecondFileIsNotLostWhereverItLies()
    {
        string block = Armor([1, 2, 3]);
        byte[] first = Encoding.ASCII.GetBytes(block + new string('.', AesxArmor.SearchLength));
        byte[][] seconds =
        [
            Encoding.ASCII.GetBytes(block), Encoding.Unicode.GetBytes(block), Encoding.ASCII.GetBytes(block[..36]),
            Encoding.ASCII.GetBytes(block[36..]), [.. AesxHeader.Magic],
        ];
        Assert.Equal([1, 2, 3], Decode(first, piece: 1));
        Assert.All(seconds, second => Assert.Contains(
            "second file", Assert.Throws<DamagedFileException>(() => Decode([.. first, .. second], piece: 1)).Message,
            StringComparison.Ordinal));
        Assert.Throws<DamagedFileException>(() => Decode(block[1..] + block));
    }

    [Fact]
    public void ASecondFileInAnotherEncodingIsNotLost() => Assert.All(
        from first in Encodings from second in Encodings select (first, second),
        pair => Assert.Throws<DamagedFileException>(() => Decode(
            [.. pair.first.Preamble, .. pair.first.GetBytes(Armor([1])), .. pair.second.Preamble, .. pair.second.GetBytes(Armor([2]))])));

    [Fact]
    public void ABinaryFileAfterUtf16IsNotLost() => Assert.Throws<DamagedFileException>(
        () => Decode([.. Encoding.Unicode.GetBytes('\uFEFF' + Armor([1])), .. AesxHeader.Magic]));

    [Fact]
    public void TextAroundTheBlockMayBeInACodePage() =>
        Assert.Equal([7], Decode(Encoding.Latin1.GetBytes($"Grüße\n{Armor([7])}Zoë")));

    [Fact]
    public void Utf16WithoutItsMarkIsNamed()
    {
        byte[] text = Encoding.Unicode.GetBytes(Armor([7]));

        Assert.False(AesxArmor.IsArmored(text));
        Assert.Contains("Save it as UTF-8", Assert.Throws<NotAesxFileException>(() => AesxHeader.Parse(text)).Message);
    }

    [Fact]
    public void TheEndLineMayArriveByteByByte()
    {
        byte[] bytes = TestData.Random(60_001, seed: 3);
        TestData.AssertSame(bytes, Decode(Encoding.UTF8.GetBytes(Armor(bytes).Replace("\n", "\r\n\u00A0")), piece: 1));
    }

    [Fact]
    public void TheBeginLineMustLieInTheSearchedStart()
    {
        string text = new string(' ', AesxArmor.SearchLength - $"-----BEGIN {Label}-----".Length) + Armor([7]);
        Assert.True(AesxArmor.IsArmored(Encoding.ASCII.GetBytes(text)));
        Assert.Equal([7], Decode(text));
        byte[][] others =
            [[], Encoding.ASCII.GetBytes(" " + text), [.. AesxHeader.Magic, .. Encoding.ASCII.GetBytes(Armor([7]))]];
        Assert.All(others, other =>
        {
            Assert.False(AesxArmor.IsArmored(other));
            Assert.Throws<NotAesxFileException>(() => Decode(other));
        });
    }

    [Fact]
    public void ASourceThatFailsAfterTheEndLineIsNoEnd()
    {
        using Stream reader =
            AesxArmor.OpenReader(new ScriptedStream(Encoding.ASCII.GetBytes(Armor([7]))) { FailsAtEnd = true });
        Assert.Same(
            Assert.Throws<TimeoutException>(() => reader.CopyTo(Stream.Null)), Record.Exception(() => reader.ReadByte()));
    }

    [Theory]
    [InlineData(false, 1)]
    [InlineData(true, 0)]
    public void TheSourceIsDisposedUnlessLeftOpen(bool leaveOpen, int disposals)
    {
        var source = new ScriptedStream();
        Stream reader = AesxArmor.OpenReader(source, leaveOpen);
        reader.Dispose();
        reader.Dispose();
        Assert.Equal(disposals, source.Disposals);
        Assert.Throws<ObjectDisposedException>(() => reader.ReadByte());
    }

    private static string Armor(byte[] bytes) => PemEncoding.WriteString(Label, bytes) + "\n";

    private static byte[] Decode(string text) => Decode(Encoding.ASCII.GetBytes(text));

    private static byte[] Decode(byte[] text, int piece = 100_000)
    {
        using Stream reader = AesxArmor.OpenReader(new ScriptedStream(text) { LongestRead = piece });
        using var output = new MemoryStream();
        reader.CopyTo(output, piece);
        return output.ToArray();
    }
}
