using AesX.Tool.Commands.Raw;

namespace AesX.Parsers.Tests;

/// <summary>In each file's content, a character stands for one byte.</summary>
public sealed class RawPassphraseFileTests
{
    [Theory]
    [InlineData("cr\u00E8me\n", null, "cr\u00E8me", false)]
    [InlineData("cr\u00E8me", null, "cr\u00E8me", false)]
    [InlineData("ab\u00FF\r\nmore", null, "ab\u00FF\r", true)]
    [InlineData("\u00FFa\rb\n", null, "\u00FFa\rb", false)]
    [InlineData("\r\u00FFab\n", null, "\r\u00FFab", false)]
    [InlineData("ab\0cd\n", null, "ab", true)]
    [InlineData("ab\n", "ab", "ab", false)]
    [InlineData("ab\r\n", "ab", "ab\r", true)]
    [InlineData("\u00EF\u00BB\u00BFab\n", "ab", "\u00EF\u00BB\u00BFab", true)]
    [InlineData("\u00FF\u00FEa\0b\0", "ab", "\u00FF\u00FEa", true)]
    public void AFileGivesItsTextAndTheBytesThatOpenSslTakes(string content, string? text, string bytes, bool isDoubtful)
    {
        using RawPassphraseFile file = Load(content);

        Assert.Equal(text, file.Text?.Passphrase.ToString());
        Assert.Equal(bytes, Encoding.Latin1.GetString(file.OpenSslBytes));
        Assert.Equal(isDoubtful, file.FindDoubt(encrypts: true) is not null);
    }

    [Theory]
    [InlineData(1023, '\u00C0')]
    [InlineData(1024, '\u00C0')]
    [InlineData(2000, 'a')]
    [InlineData(100_000, '\u00C0')]
    public void OpenSslTakesAtMost1023Bytes(int length, char value)
    {
        using RawPassphraseFile file = Load(new string(value, length));

        Assert.Equal(new string(value, 1023), Encoding.Latin1.GetString(file.OpenSslBytes));
        Assert.Equal(value == 'a' ? length : null, file.Text?.Passphrase.Length);
    }

    [Theory]
    [InlineData("")]
    [InlineData("\n\u00FF")]
    [InlineData("\r\nsecond")]
    [InlineData("\0a")]
    [InlineData("\u00EF\u00BB\u00BF\r\n")]
    [InlineData("\u00FF\u00FE\r\0\n\0")]
    public void AnEmptyLineIsNoPassphraseInBytesEither(string content) => Assert.Throws<FormatException>(() => Load(content));

    private static RawPassphraseFile Load(string content) =>
        new RawPassphraseFile().Load(new MemoryStream(Encoding.Latin1.GetBytes(content)));
}
