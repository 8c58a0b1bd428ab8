using System.Buffers.Text;
using AesX.Files.Hazmat;
using AesX.Hazmat;
using CsCheck;

namespace AesX.Files.Tests;

public sealed class Base64ReaderTests
{
    private readonly List<string> _warnings = [];

    [Fact]
    public Task AnyTextIsDecodedAsDotNetDoesOrIsInvalid() => Seeded.CheckAsync(
        Gen.Select(
            Gen.Frequency(
                (30, Gen.OneOfConst("AQgw+/"u8.ToArray())), (4, Gen.OneOfConst("= \r\n"u8.ToArray())), (1, Gen.Byte[33, 127]))
                .Array[0, 16],
            Gen.Int[1, 9]).Array[40],
        cases =>
        {
            foreach ((byte[] text, int piece) in cases)
            {
                // .NET's URL form needs no padding, but would also take a part of it, and % for it.
                string standard = Encoding.ASCII.GetString(text), url = standard.Replace('+', '-').Replace('/', '_');
                bool isMixed = text.ContainsAny("+/"u8) && text.ContainsAny("-_"u8);
                bool isPartlyPadded = standard.Contains('=') && standard.Count(digit => digit > ' ') % 4 != 0;
                if (Base64Url.IsValid(url) && !isMixed && !isPartlyPadded && !standard.Contains('%'))
                {
                    Assert.Equal(
                        Base64Url.DecodeFromChars(string.Concat(url.Where(digit => digit > ' '))), Decode(text, piece));
                }
                else
                {
                    Assert.True(Record.Exception(() => Decode(text, piece)) is InvalidDataException, standard);
                }
            }

            return Task.CompletedTask;
        });

    [Fact]
    public Task EitherAlphabetOpensInAnyWrappingWithOrWithoutPadding() => Seeded.CheckAsync(
        Gen.Select(Gen.OneOf(Gen.Int[0, 9], Gen.Int[0, 50_000]), Gen.Bool, Gen.Bool, Gen.Int[1, 99], Gen.Int[1, 20_000]),
        test =>
        {
            (int length, bool isUrl, bool isPadded, int columns, int piece) = test;
            byte[] bytes = TestData.Random(length, seed: length);
            string text = Convert.ToBase64String(bytes);
            text = isUrl ? text.Replace('+', '-').Replace('/', '_') : text;
            text = string.Join(
                "\r\n\t", (isPadded ? text : text.TrimEnd('=')).Chunk(columns).Select(line => new string(line)));

            TestData.AssertSame(bytes, Decode(Encoding.ASCII.GetBytes(text), piece));
            Assert.Empty(_warnings);
            return Task.CompletedTask;
        });

    [Fact]
    public Task AnyBytesAreDecodedOrAreInvalid() => Seeded.CheckAsync(
        Gen.Select(
            Gen.OneOfConst<byte[]>([], [0xFF, 0xFE], [0xFE, 0xFF], [0xEF, 0xBB], [0, 0, 0xFE, 0xFF]),
            Gen.Byte.Array[0, 9]).Array[20],
        files =>
        {
            Assert.All(files, file =>
                Assert.True(
                    Record.Exception(() => Decode([.. file.Item1, .. file.Item2], piece: 1)) is null or InvalidDataException));
            return Task.CompletedTask;
        });

    [Theory]
    [InlineData("utf-8")]
    [InlineData("utf-16")]
    [InlineData("utf-16BE")]
    public async Task ItMayHaveBeenSavedOnWindowsAndArriveAByteAtATime(string name)
    {
        var encoding = Encoding.GetEncoding(name);
        byte[] text = [.. encoding.Preamble, .. encoding.GetBytes("aGV\r\nsbG8=\u00A0\r\n\u001A")];
        using var reader =
            new ForeignBase64Reader(new ScriptedStream(text) { LongestRead = 1, AsyncOnly = true }, Assert.Fail, default);
        var output = new MemoryStream();
        await reader.CopyToAsync(output, TestContext.Current.CancellationToken);

        Assert.Equal("hello"u8, Decode(text, piece: 1));
        Assert.Equal("hello"u8, output.ToArray());
    }

    [Theory]
    [InlineData("\n")]
    [InlineData("\r\n")]
    [InlineData("\0\0")]
    public void Utf16ThatHasGainedAnAsciiEndIsRefused(string end) => Assert.Throws<InvalidDataException>(
        () => Decode([.. Encoding.Unicode.GetBytes("\uFEFFQUJD\r\n"), .. Encoding.ASCII.GetBytes(end)], piece: 100));

    [Theory]
    [InlineData("A A=", "cut", "group of four")]
    [InlineData("AAAAAB", "cut", "group of four")]
    [InlineData("AAAA\nAA%2B", "line 2 has the character %", "URL")]
    [InlineData("\"AAAA\"", "line 1 has the character \"", "quotes")]
    [InlineData("AA+-", "not base64", "mixes")]
    [InlineData("AA==AA", "not base64", "after its padding")]
    [InlineData("AA==\nAA==", "not base64", "after its padding")]
    [InlineData("A\0A\0A\0A\0", "not base64", "byte order mark")]
    public void BadTextSaysWhy(string text, string cause, string detail)
    {
        string message = Assert.Throws<InvalidDataException>(() => Decode(Encoding.ASCII.GetBytes(text), piece: 3)).Message;

        Assert.Contains(cause, message);
        Assert.Contains(detail, message);
    }

    [Theory]
    [InlineData("A AAA", true)]
    [InlineData("AAAA AAA", true)]
    [InlineData("AAAA AAA AAAA A", true)]
    [InlineData("AAAA    AAAA", false)]
    [InlineData("AAAAAAAA AAAAAAAA AA==", false)]
    [InlineData("A AA AAA+A", false)]
    [InlineData("A AA AAA_A", false)]
    [InlineData(" AAA", true)]
    [InlineData("AAAAAAA \n", true)]
    [InlineData("AAAA \r\n", false)]
    [InlineData("  AAAA \n  AA==", false)]
    public void SpacesThatMayHaveBeenPlusesGetOneWarning(string text, bool warns)
    {
        Decode(Encoding.ASCII.GetBytes(text), piece: 1);

        Assert.Equal(warns ? [LostPlusCheck.Message] : [], _warnings);
    }

    [Fact]
    public void PlusesThatBecameSpacesThrowAndJoinedLinesOpen()
    {
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        var format = new OpenSslFormat(OpenSslMode.Ctr) { Base64 = true };
        CancellationToken token = TestContext.Current.CancellationToken;
        foreach (int length in Enumerable.Range(1, 700).Concat([3071, 3072, 3073, 12_288, 600_000]))
        {
            byte[] bytes = TestData.Random(length, seed: length);
            string text = Convert.ToBase64String(bytes, (Base64FormattingOptions)(length % 2));
            TestData.AssertSame(bytes, Decode(Encoding.ASCII.GetBytes(text.Replace("\r\n", " ")), piece: length));
            Assert.Empty(_warnings);
            if (text.Contains('+'))
            {
                MemoryStream source = new(Encoding.ASCII.GetBytes(text.Replace('+', ' '))), output = new();
                Exception refusal = Assert.Throws<InvalidDataException>(
                    () => format.Decrypt(cipher, new byte[16], source, output, cancellationToken: token));
                Assert.Equal((LostPlusCheck.Message, 0), (refusal.Message, output.Length));
            }
        }
    }

    [Fact]
    public void TextThatEndsOnCancellationIsNotCut()
    {
        using var cancellation = new CancellationTokenSource();
        using var cipher = BlockCipher.CreateAes(new byte[16]);
        var source = new ScriptedStream([.. "AAAAA"u8]) { AtEnd = cancellation.Cancel };
        var format = new OpenSslFormat(OpenSslMode.Ctr) { Base64 = true };

        Assert.ThrowsAny<OperationCanceledException>(
            () => format.Decrypt(cipher, new byte[16], source, Stream.Null, cancellationToken: cancellation.Token));
    }

    private byte[] Decode(byte[] text, int piece)
    {
        ScriptedStream source = new(text) { LongestRead = piece };
        var output = new MemoryStream();
        using (var reader = new ForeignBase64Reader(source, _warnings.Add, default))
        {
            reader.CopyTo(output);
        }

        Assert.Equal(0, source.Disposals);
        return output.ToArray();
    }
}
