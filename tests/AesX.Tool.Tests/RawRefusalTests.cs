namespace AesX.Tool.Tests;

/// <summary>What almost certainly gives wrong bytes is refused, and what may be right is not.</summary>
public class RawRefusalTests : ToolTest
{
    [Theory]
    [InlineData("Salted__12345678\u0001", "", "tail -c +17")]
    [InlineData("U2FsdGVkX18AAQIDBAUGBw==", "--base64", "base64 -d | tail")]
    [InlineData("AAAA AAA AAAA AAA AA", "--base64", "no + signs")]
    [InlineData("Tk1LEhjsdFszJeLhWT5+1hCCHMA6Zo/q\n", "", "add --base64")]
    [InlineData("aGVsbG8=\n", "", "add --base64")]
    [InlineData("VGsxTEVoanNkRnN6SmVMaFdUNSsxaENDSE1BNlpvL3E=", "--base64", "'base64 -d' first")]
    [InlineData("68656c6c6f", "", "xxd -r -p")]
    [InlineData($"{Key}\n", "--base64", "xxd -r -p")]
    [InlineData("age-encryption.org/v1\n", "", "'age -d'")]
    [InlineData("\u0089AESX\r\n\u001A\u0001", "", "'aesx decrypt'")]
    public void MistakenInputGivesNoOutputUnlessUnchecked(string content, string option, string wayOut)
    {
        Write("in", Encoding.Latin1.GetBytes(content));
        WriteText("good", "kept");
        string command = $"raw decrypt {Ctr} {option}";

        Assert.Empty(Aesx(command, Read("in")).AssertFails(4, wayOut).Output);
        Aesx($"{command} in -o good --force").AssertFails(4, "--unchecked");
        Assert.Equal("kept"u8, Read("good"));

        Outcome forced = Aesx($"{command} in --unchecked").AssertDone();
        Assert.NotEmpty(forced.Output);
        Assert.Empty(forced.Error);
    }

    [Fact]
    public void TextThatTricklesThroughAPipeIsRefusedToo() => Assert.Empty(
        Shell($"(printf Tk1LE; sleep 0.5; echo hjsdFszJeLhWT5+1hCCHMA6Zo/q) | aesx raw decrypt {Ctr}")
            .AssertFails(4, "add --base64").Output);

    [Fact]
    public void GcmTriesItsInputAndThenNamesTheMistake() =>
        Aesx($"raw decrypt --cipher aes-256-gcm --key {Key} --iv {Iv} -o plain", [.. "Tk1LEhjsdFszJeLhWT5+1hCCHMA6Zo/q\n"u8])
            .AssertFails(4, "damaged or cut. The input looks like base64");

    // Short ciphertext can be letters by chance, and many programs use text or zeros for an IV.
    [Theory]
    [InlineData("0123456789abcdef12ab", "--iv-prefix", 4)]
    [InlineData("AAAAAAAAAAAAAAAAAAAAAA1B", "--iv-prefix --base64", 2)]
    [InlineData("12ab", $"--iv {Iv}", 4)]
    [InlineData("Tk1LEhjs dFszJeLh WT4=\n", $"--iv {Iv} --base64", 14)]
    public void PlausibleInputOpensWithNoWarning(string content, string options, int length)
    {
        Outcome outcome =
            Aesx($"raw decrypt --cipher aes-256-ctr --key {Key} {options}", Encoding.ASCII.GetBytes(content)).AssertDone();

        Assert.Equal((length, ""), (outcome.Output.Length, outcome.Error));
    }

    [Theory]
    [InlineData("secret\r\n", "aesx drops the CR, but OpenSSL on Linux keeps")]
    [InlineData("\uFEFFsecret\n", "aesx drops the mark, but OpenSSL keeps")]
    public void APassphraseFileWithTwoReadingsIsRefusedWhereNothingShowsWhichIsRight(string content, string readings)
    {
        const string WithFile = "--passphrase-file words";
        Write("words", Encoding.UTF8.GetBytes(content));
        Variables["P"] = "secret";
        byte[] ctr = Aesx($"raw encrypt --cipher aes-256-ctr {WithFile} --unchecked", [7]).AssertDone().Output;
        byte[] cbc = Aesx("raw encrypt --cipher aes-256-cbc --passphrase-env P", [7]).AssertDone().Output;

        Assert.Empty(Aesx($"raw encrypt --cipher aes-256-cbc {WithFile}", [7]).AssertFails(2, readings).Output);
        Assert.Empty(Aesx($"raw decrypt --cipher aes-256-ctr {WithFile}", ctr).AssertFails(2, readings).Output);
        Assert.Equal([7], Aesx($"raw decrypt --cipher aes-256-ctr {WithFile} --unchecked", ctr).AssertDone().Output);
        Assert.Equal([7], Aesx($"raw decrypt --cipher aes-256-cbc {WithFile}", cbc).AssertDone().Output);
    }

    [Fact]
    public void ZeroPaddingNeitherKeepsPkcs7NorLosesAZero()
    {
        WriteText("good", "kept");
        byte[] padded = Aesx($"raw encrypt {Cbc}", new byte[14]).AssertDone().Output;

        Aesx($"raw decrypt {Cbc} --padding zeros -o good --force", padded).AssertFails(4, "PKCS#7 padding, not in zeros");
        Aesx($"raw encrypt {Cbc} --padding zeros -o good --force", [7, 0]).AssertFails(2, "ends in a zero byte");
        Assert.Equal("kept"u8, Read("good"));
        Assert.Equal([.. new byte[14], 2, 2], Aesx($"raw decrypt {Cbc} --padding zeros --unchecked", padded).AssertDone().Output);
    }
}
