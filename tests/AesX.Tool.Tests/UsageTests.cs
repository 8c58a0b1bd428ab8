using AesX.Hazmat;

namespace AesX.Tool.Tests;

public class UsageTests : ToolTest
{
    [Theory]
    [InlineData("", "command")]
    [InlineData("raw", "aesx raw --help")]
    [InlineData("shred", "no command 'shred'. See 'aesx --help'")]
    [InlineData("encrpyt m", "no command 'encrpyt'. Did you mean 'encrypt'?")]
    [InlineData("Decrypt m --force", "Did you mean 'decrypt'?")]
    [InlineData("raw decrpt", "Did you mean 'decrypt'? See 'aesx raw --help'")]
    [InlineData(Key, "no command '(hex digits)'")]
    [InlineData($"raw encrypt --key {Key} --iv {Iv}", "--cipher")]
    [InlineData($"raw encrypt --cipher aes-256-xts --key {Key} --iv {Iv}", "no cipher 'aes-256-xts'")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --iv {Iv}", "--iv needs --key")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --key {Key}", "needs --iv")]
    [InlineData($"raw encrypt --cipher aes-256-ecb --key {Key} --iv {Iv}", "has no IV")]
    [InlineData($"raw encrypt --cipher aes-128-ctr --key {Key} --iv {Iv}", "takes 32 hex digits, but this one has 64")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --key {Key}0 --iv {Iv}", "has 65")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --key 0x{Key} --iv {Iv}", "only hex")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --key {Key} --iv 00", "--iv for aes-256-ctr takes 32")]
    [InlineData($"raw encrypt --cipher aes-512-ctr --key {Key} --iv {Iv}", "takes 128")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --kye {Key} --iv {Iv}", "no option '--kye'")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --kye={Key} --iv {Iv}", "no option '--kye'")]
    [InlineData($"raw encrypt {Ctr} --forse", "no option '--forse' at that place. Did you mean '--force'?")]
    [InlineData($"raw encrypt {Ctr} --threads -1", "--threads takes a whole number")]
    [InlineData($"raw encrypt {Ctr} --threads many", "--threads takes a whole number")]
    [InlineData($"raw encrypt {Ctr} -output", "no option '-o...'")]
    [InlineData($"raw encrypt one {Key} {Ctr}", "(hex digits)")]
    [InlineData($"raw encrypt {Ctr} --kdf evp", "only to a passphrase")]
    [InlineData($"raw encrypt {Ctr} --key-file key", "exclude each other")]
    [InlineData("raw encrypt --cipher aes-512-cbc --passphrase-env PATH", "takes no passphrase")]
    [InlineData("raw encrypt --cipher aes-256-cbc --kdf evp --iterations 5", "only to --kdf pbkdf2")]
    [InlineData("raw encrypt --cipher aes-256-cbc --digest sha3", "sha256 or sha512 or sha1 or md5")]
    [InlineData($"raw decrypt --cipher aes-256-cbc -k x{Key}", "For the password of openssl's -k")]
    [InlineData($"raw decrypt --cipher aes-256-cbc -k=x{Key}", "For the password of openssl's -k")]
    [InlineData($"raw decrypt --cipher aes-256-cbc -k -x{Key}", "an option follows it")]
    [InlineData($"raw decrypt --cipher aes-256-cbc -kx{Key}", "no option '-k...'")]
    [InlineData($"raw decrypt --cipher aes-256-cbc -K {Key}", "no option '-K'")]
    [InlineData($"encrypt --key-file {Key}", "the name of a file")]
    [InlineData("encrypt --key-file key --passphrase-env PATH", "only one of")]
    [InlineData("encrypt --key-file key --kdf-memory 64", "only to a passphrase")]
    [InlineData("encrypt --kdf-memory 1025", "from 1 to 1024")]
    [InlineData("encrypt --cipher aes-192", "aes-256 or aes-128 or aes-512")]
    [InlineData("encrypt --passphrase-env AESX_NOT_SET", "is not set")]
    [InlineData("encrypt one two -o out", "several inputs")]
    [InlineData("encrypt --recipient one --recipient", "--recipient")]
    [InlineData("encrypt -r", "needs a directory")]
    [InlineData("encrypt -rf .", "no option '-rf'")]
    [InlineData("decrypt --offset -1", "--offset takes")]
    [InlineData("keygen --bits 100", "128 or 192 or 256")]
    [InlineData("info", "info --help")]
    [InlineData("completion bsh", "Did you mean 'bash'?")]
    [InlineData($"raw encrypt one two {Ctr}", "'two'")]
    public void WrongUsageIsOneLineWithoutTheKey(string arguments, string cause) =>
        Assert.DoesNotContain(Key, Usage.AssertRefused(arguments, cause));

    [Theory]
    [InlineData(Key, "no command '(hex digits)'")]
    [InlineData($"raw encrypt --cipher aes-256-ctr --key {Key}", "needs --iv")]
    [InlineData("encrypt --passphrase-file -", "cannot both come from")]
    [InlineData($"raw encrypt {Ctr} -o --force", "an option follows it")]
    [InlineData($"raw encrypt {Ctr} -o bad\uFFFD", "not valid UTF-8")]
    public void WrongUsageExitsWith2AndWritesNoOutput(string arguments, string cause)
    {
        Outcome outcome = Aesx(arguments).AssertFails(2, cause);

        Assert.DoesNotContain(Key, outcome.Error);
        Assert.Empty(outcome.Output);
    }

    [Theory]
    [InlineData("@notes", "@notes")]
    [InlineData("-dash", "-- -dash")]
    [InlineData("true", "--force true")]
    [InlineData("[bold]", "[bold]")]
    public void AnOddNameIsJustAFile(string name, string arguments)
    {
        WriteRandom(name, 5);

        Assert.Equal(5, Aesx($"raw encrypt {Ctr} {arguments}").AssertDone().Output.Length);
    }

    [Theory]
    [InlineData("")]
    [InlineData("keygen")]
    [InlineData("encrypt")]
    [InlineData("decrypt")]
    [InlineData("verify")]
    [InlineData("rekey")]
    [InlineData("info")]
    [InlineData("raw decrypt")]
    [InlineData("completion")]
    public void HelpHasExamples(string command)
    {
        string help = Aesx($"{command} --help").AssertDone().Text;

        Assert.Matches($@"(?s)Usage:.*Examples:.*aesx {command}", help);
        Assert.Equal(help, Aesx($"help {command}").AssertDone().Text);
    }

    [Fact]
    public void ShortOptionsAndChoicesInCapitalsAreTaken()
    {
        WriteKey();
        byte[] plaintext = WriteRandom("notes", 5);
        WriteText("notes.aesx", "in the way");

        Aesx("encrypt notes -k key -f --cipher AES-128").AssertDone();

        Assert.Equal(plaintext, Aesx($"decrypt notes.aesx {WithKey} -o -").AssertDone().Output);
        Assert.Equal(
            Aesx($"raw encrypt notes {Ctr}").AssertDone().Output,
            Aesx($"raw encrypt notes --cipher aes-256-ctr -k key --iv {Iv}").AssertDone().Output);
    }

    [Fact]
    public void AMissingInputIsNamedAsText() =>
        Aesx($"raw encrypt a\u001b[31m\nb\u202e {Ctr}").AssertFails(1, @"Cannot read 'a\u001b[31m\u000ab\u202e'");

    [Theory]
    [InlineData($"raw encrypt . {Ctr}")]
    [InlineData("info .")]
    [InlineData("encrypt --key-file .")]
    public void ADirectoryIsNotAnInputAndNoOptionWouldMakeItOne(string arguments) =>
        Assert.EndsWith("It is a directory.", Aesx(arguments).AssertFails(1, "'.'").Error.TrimEnd());

    [Fact]
    public void DevicesNamesTheBackEndsInUse()
    {
        using BlockCipher aes = BlockCipher.CreateAes(new byte[16]);
        Assert.Matches($"AES: +{aes.Backend}", Aesx("devices").AssertDone().Text);

        Variables["DOTNET_EnableHWIntrinsic"] = "0";
        Assert.Matches(@"AES: +portable-64\s+AES-512: portable-64\s+AES-GCM: portable-64\+portable\s+VAES: +not in use\. ", Aesx("devices").AssertDone().Text);
    }
}
