using System.Text.RegularExpressions;

namespace AesX.Tool.Tests;

/// <summary>Data as other programs leave it: it opens, or the tool says what it can see is wrong.</summary>
public class RawForeignDataTests : ToolTest
{
    private const string Message = "twenty-three bytes here", WithPassphrase = "--passphrase-env P";

    // From OpenSSL 4.0.1, with -pbkdf2 -saltlen 16, which 3.0 lacks.
    private const string LongSaltCtr = "U2FsdGVkX18QHjDExyFeDHfFqm5uEmvThc6FUnu6NM1YNKlS6pV5g7jbw38ID2s=";
    private const string LongSaltCbc = "U2FsdGVkX1/2ZhPp1JGTDlQb/0Q74WvJVzSpFteAMdGv8w+KZfF7HRfWJz8i5otu/EstB104ZNc=";

    public RawForeignDataTests()
    {
        Variables["P"] = "secret";
        WriteText("m", Message);
    }

    [Fact]
    public void ALongerSaltOpensAndAFailureSuggestsIt()
    {
        byte[] ctr = Convert.FromBase64String(LongSaltCtr), cbc = Convert.FromBase64String(LongSaltCbc);

        Assert.Equal(
            Message, Aesx($"raw decrypt --cipher aes-256-ctr {WithPassphrase} --salt-length 16", ctr).AssertDone().Text);
        Aesx($"raw decrypt --cipher aes-256-cbc {WithPassphrase}", cbc).AssertFails(4, "--salt-length");
    }

    // These are the same bytes that OpenSSL 3.0 and later write. Earlier ones put a header before -S's.
    [Theory]
    [InlineData("--no-salt", "6lt1b+XDEu57bVO1nyTf6jl7e8u9x1SuZI1FcpJJWSg=")]
    [InlineData("--salt 0102030405060708", "Tk1LEhjsdFszJeLhWT5+1hCCHMA6Zo/q749wEC2MpZM=")]
    public void DataWithNoHeaderOpens(string option, string sample)
    {
        string options = $"--cipher aes256 {WithPassphrase} --base64";
        Outcome encrypted = Aesx($"raw encrypt m {options} --no-wrap {option}").AssertDone();

        Assert.Equal(sample, encrypted.Text);
        Assert.Contains("one file only", encrypted.Error);
        Assert.Equal(Message, Aesx($"raw decrypt {options} {option}", encrypted.Output).AssertDone().Text);
        Aesx($"raw decrypt {options}", encrypted.Output).AssertFails(4, "--no-salt or --salt");
    }

    [Fact]
    public void CfbOpensAPartOfABlock()
    {
        byte[] file = OpenSsl("enc -in m -pass env:P -aes-256-cfb -pbkdf2").AssertDone().Output;

        Assert.Equal(Message, Aesx($"raw decrypt --cipher aes-256-cfb {WithPassphrase}", file).AssertDone().Text);
    }

    [Fact]
    public void AKeyThatOpenSslPrintedNeedsTheHeaderDropped()
    {
        string printed = OpenSsl("enc -in m -out secret -pass env:P -aes-256-cbc -pbkdf2 -p").AssertDone().Text;
        string Find(string name) => Regex.Match(printed, $@"{name} ?=(\w+)").Groups[1].Value;
        string options = $"--cipher aes-256-cbc --key {Find("key")} --iv {Find("iv")}";

        Assert.Empty(Aesx($"raw decrypt secret {options}").AssertFails(4, "tail -c +17").Output);
        Assert.Equal(Message, Aesx($"raw decrypt {options}", Read("secret")[16..]).AssertDone().Text);
    }

    [Fact]
    public void ALineThatOpenSslCutIsRefused()
    {
        WriteText("long", new string('a', 1024));
        WriteText("cut", new string('a', 1023));
        byte[] file = OpenSsl("enc -in m -pass file:long -aes-256-ctr -pbkdf2").AssertDone().Output;
        Outcome matched = Aesx("raw decrypt --cipher aes-256-ctr --passphrase-file cut", file).AssertDone();

        Aesx("raw decrypt --cipher aes-256-ctr --passphrase-file long", file).AssertFails(2, "1,023");
        Assert.Equal((Message, ""), (matched.Text, matched.Error));
    }

    [Theory]
    [InlineData("cr\u00E8me\n", "^$")]
    [InlineData("\u00FF\u0080\r\u0001\u0002\0rest", "first 5 bytes")]
    public void APassphraseFileNeedNotBeText(string content, string warning)
    {
        Write("words", Encoding.Latin1.GetBytes(content));
        byte[] file = OpenSsl("enc -in m -pass file:words -aes-256-ofb -pbkdf2 -md sha224").AssertDone().Output;
        Outcome outcome = Aesx("raw decrypt --cipher aes-256-ofb --digest sha224 --passphrase-file words", file).AssertDone();

        Assert.Equal(Message, outcome.Text);
        Assert.Matches(warning, outcome.Error);
    }

    [Fact]
    public void TheFirstLetterOfUnmarkedUtf16EncryptsNothing()
    {
        Write("words", Encoding.Unicode.GetBytes("secret"));

        Assert.Empty(Aesx("raw encrypt m --cipher aes256 --passphrase-file words").AssertFails(2, "Save it as UTF-8").Output);
    }

    // BouncyCastle gives this block for a zero key and a zero block. mcrypt wrote it for an empty string.
    [Fact]
    public void McryptsRijndaelOpens()
    {
        byte[] zeros = Convert.FromHexString("a693b288df7dae5b1757640276439230db77c4cd7a871e24d6162e54af434891");
        string options = $"--cipher rijndael-256-cbc --key {new string('0', 32)} --iv-prefix --padding zeros";
        byte[] iv = [.. "hello"u8, .. new byte[27]];

        Assert.Equal("hello", Aesx($"raw decrypt {options}", [.. iv, .. zeros]).AssertDone().Text);
    }

    [Theory]
    [InlineData("--cipher aes-128-ecb --key 00112233445566778899", "append 12 zeros")]
    [InlineData($"--cipher aes-128-ecb --key {Key}", "first 32 digits")]
    [InlineData("--cipher aes-128-ecb --key my-secret-key", "xxd -p")]
    [InlineData($"--cipher aes-256-xts --key {Key}", "rijndael-256-{cbc,ecb}")]
    [InlineData($"--cipher aes-256-gcm --key {Key} --iv 0011", "takes 24")]
    [InlineData($"--cipher aes-256-gcm {WithPassphrase}", "takes no passphrase")]
    [InlineData($"--cipher aes256 {WithPassphrase} --iv-prefix", "needs --key")]
    [InlineData($"--cipher aes256 {WithPassphrase} --salt {Iv}", "--salt-length")]
    [InlineData($"--cipher aes256 {WithPassphrase} --salt 00 --no-salt", "exclude each other")]
    [InlineData($"--cipher aes256 {WithPassphrase} --kdf evp --salt-length 16", "only to --kdf pbkdf2")]
    [InlineData($"{Cbc} --no-salt", "only to a passphrase")]
    [InlineData($"{Cbc} --iv-prefix", "exclude each other")]
    [InlineData($"{Ctr} --padding zeros", "only to CBC and ECB")]
    [InlineData($"{Ctr} --no-wrap", "needs --base64")]
    public void WrongUsageHasAWayOut(string options, string wayOut) =>
        Assert.Empty(Aesx($"raw encrypt m {options}").AssertFails(2, wayOut).Output);
}
