namespace AesX.Tool.Tests;

public class RawPassphraseTests : ToolTest
{
    [Theory]
    [InlineData("aes-256-cbc", "", "-pbkdf2")]
    [InlineData("aes-128-ctr", "--iterations 7 --digest sha512", "-iter 7 -md sha512")]
    [InlineData("aes-192-ecb", "--digest sha1 --base64", "-pbkdf2 -md sha1 -base64")]
    [InlineData("aes-192-cbc", "--digest md5 --iterations 3", "-iter 3 -md md5")]
    [InlineData("aes-256-cbc", "--kdf evp --digest md5 --base64", "-md md5 -base64")]
    [InlineData("aes-256-ctr", "--kdf evp", "")]
    [InlineData("aes-128-cbc", "--kdf evp --digest sha512 --no-padding", "-md sha512 -nopad")]
    public void AgreesWithOpenSslBothWays(string cipher, string ours, string theirs)
    {
        // Decomposed, because these passphrases are not normalised.
        WriteText("words", "cre\u0300me\n");
        byte[] plaintext = TestData.Random(600_000, seed: 1);
        ours = $"--cipher {cipher} {ours} --passphrase-file words";
        theirs = $"enc -{cipher} {theirs} -pass file:words";

        TestData.AssertSame(plaintext, OpenSsl($"{theirs} -d", Aesx($"raw encrypt {ours}", plaintext).AssertDone().Output).AssertDone().Output);
        TestData.AssertSame(plaintext, Aesx($"raw decrypt {ours}", OpenSsl(theirs, plaintext).AssertDone().Output).AssertDone().Output);
    }

    [Fact]
    public void Base64IsWrittenAsOpenSslDoesAndReadInOneLine()
    {
        WriteKey();
        byte[] plaintext = TestData.Random(1000, seed: 2);
        string ours = $"--cipher aes-256-cbc {WithKey} --iv {Iv} --base64", theirs = $"enc -aes-256-cbc -K {Key} -iv {Iv} -base64";

        Assert.Equal(OpenSsl(theirs, plaintext).Text.ReplaceLineEndings("\n"), Aesx($"raw encrypt {ours}", plaintext).AssertDone().Text);
        Assert.Equal(plaintext, Aesx($"raw decrypt {ours}", OpenSsl($"{theirs} -A", plaintext).Output).AssertDone().Output);
    }

    // The salt is fixed, so that the wrong key cannot happen to give valid padding.
    [Fact]
    public void ACarriageReturnThatOpenSslKeptIsExplained()
    {
        Prerequisite.Linux();
        WriteText("words", "secret\r\n");
        Variables["SECRET"] = "secret\r";
        byte[] body = OpenSsl("enc -aes-256-cbc -pbkdf2 -pass file:words -S 0001020304050607", [1]).AssertDone().Output[^16..];
        byte[] file = [.. "Salted__"u8, 0, 1, 2, 3, 4, 5, 6, 7, .. body];

        Aesx("raw decrypt --cipher aes-256-cbc --passphrase-file words", file).AssertFails(3, "keeps that CR");
        Assert.Equal([1], Aesx("raw decrypt --cipher aes-256-cbc --passphrase-env SECRET", file).AssertDone().Output);
    }

    [Theory]
    [InlineData("U2FsdGVkX18AAQIDBAUGBw==", "", "data in base64. 'aesx raw decrypt --base64'")]
    [InlineData("Salted__123", "", "cut inside its salt")]
    [InlineData("no header of any kind", "", "does not start with 'Salted__'")]
    [InlineData("Salted__12345678", "--base64", "not base64")]
    public void AnotherLayoutIsCode4(string content, string option, string cause)
    {
        Variables["SECRET"] = "secret";

        Aesx($"raw decrypt --cipher aes-256-cbc --passphrase-env SECRET {option}", Encoding.ASCII.GetBytes(content)).AssertFails(4, cause);
    }
}
