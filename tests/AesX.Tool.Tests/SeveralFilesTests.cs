namespace AesX.Tool.Tests;

public class SeveralFilesTests : ToolTest
{
    public SeveralFilesTests() => WriteKey();

    [Fact]
    public void OneFailureStopsNoOtherAndTheHighestCodeWins()
    {
        Write("cut.aesx", WriteEncrypted("good.aesx", [1])[..^1]);
        Write("foreign.aesx", Sample.Named("aesx-v1/key-128.aesx").Ciphertext);

        Outcome outcome = Aesx($"decrypt missing.aesx cut.aesx foreign.aesx good.aesx {WithKey}");

        Assert.Equal(4, outcome.ExitCode);
        Assert.Matches(@"(?s)missing.*cut\.aesx.*foreign.*1 decrypted, 3 failed", outcome.Error);
        Assert.Equal([1], Read("good"));
        Assert.Equal(3, Aesx($"verify foreign.aesx missing.aesx good.aesx {WithKey}").ExitCode);
        Assert.Empty(Aesx($"verify good.aesx ./good.aesx {WithKey} --quiet").AssertDone().Error);
    }

    [Fact]
    public void EachCommandTakesItsOwnKindOfFileAndSparesTheKey()
    {
        WriteText("d/.hidden", "1");
        WriteText("d/e/b.txt", "2");
        WriteEncrypted("d/old.aesx", [3]);

        Assert.Matches("(?s)Skipped '..key', which holds the secret.*2 encrypted, 0 failed", Aesx($"encrypt -r . {WithKey}").AssertDone().Error);
        Assert.Equal(["d", "d/.hidden", "d/.hidden.aesx", "d/e", "d/e/b.txt", "d/e/b.txt.aesx", "d/old.aesx", "key"], Entries);
        Assert.Contains("3 intact, 0 failed", Aesx($"verify -r d {WithKey}").AssertDone().Error);
        Assert.Contains("3 decrypted, 0 failed", Aesx($"decrypt -r d {WithKey} --force").AssertDone().Error);
        Assert.Equal("12\u0003"u8, [.. Read("d/.hidden"), .. Read("d/e/b.txt"), .. Read("d/old")]);
        Aesx($"encrypt key {WithKey}").AssertFails(2, "locked inside itself");
    }

    [Fact]
    public void EncryptedFilesAreFoundByTheirHeaderWhateverTheirNames()
    {
        WriteEncrypted("d/db.aesx.1", [1]);
        WriteText("d/notes", "plain");
        Aesx($"encrypt d/notes -o d/backup.new --armor {WithKey}").AssertDone();
        Aesx("keygen -o new").AssertDone();

        Assert.Contains("2 rekeyed, 0 failed", Aesx($"rekey -r d {WithKey} --new-key-file new").AssertDone().Error);

        Assert.Contains("2 intact, 0 failed", Aesx("verify -r d -k new").AssertDone().Error);
        Assert.Matches("(?s)db.aesx.1' is not named NAME.aesx.*0 decrypted, 2 failed", Aesx("decrypt -r d -k new").Error);
    }

    [Fact]
    public void NoLinkIsFollowedOnEitherSide()
    {
        WriteText("outside/precious", "precious");
        WriteText("d/a", "a");
        WriteText("d/b", "b");

        Outcome outcome = Shell($"ln -s ../outside d/dir; ln -s ../outside/precious d/file; ln -s ../outside/precious d/a.aesx; mkfifo d/b.aesx; aesx encrypt -r d {WithKey} --force");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains("0 encrypted, 2 failed", outcome.Error);
        Assert.Equal("precious", Shell("ls d/file.aesx; cat outside/*").Text);
    }

    [Theory]
    [InlineData("ln -s . link; aesx encrypt -r link", 1, "a link")]
    [InlineData("touch backup.bin; aesx verify -r backup.bin", 1, "found no file")]
    [InlineData("mkdir d; aesx verify -r d", 1, "found no file")]
    [InlineData("mkdir -p d/e; aesx encrypt -r d --output-dir out", 1, "found no file")]
    [InlineData("aesx encrypt . key", 2, "-r")]
    [InlineData("touch $'a\\xff'; aesx encrypt $'a\\xff'", 1, "not valid UTF-8")]
    public void ANamedFileIsNeverPassedOverInSilence(string script, int exitCode, string cause) =>
        Shell($"trap 'rm -f ./a?' EXIT; export LC_ALL=C; {script} {WithKey}").AssertFails(exitCode, cause);

    [Fact]
    public void NoOutputReplacesAnotherInputOrOutput()
    {
        Prerequisite.Linux();
        byte[] first = WriteEncrypted("a.aesx", [1]);
        WriteEncrypted("a.AESX", [2]);
        WriteEncrypted("a.aesx.aesx", [3]);

        Assert.Contains("1 decrypted, 2 failed", Aesx($"decrypt a.aesx a.AESX a.aesx.aesx {WithKey} --force").Error);

        Assert.Equal([1], Read("a"));
        Assert.Equal(first, Read("a.aesx"));
    }

    // Each stretch maps its memory once, and nothing else maps exactly that much.
    [Fact]
    public void APassphraseIsStretchedOnceForEachSalt()
    {
        Variables["SECRET"] = "correct horse";
        string Count(string command) => Shell($"""
            {Prerequisite.Program("strace")} -f -qq -e trace=mmap -o trace aesx {command} --passphrase-env SECRET && grep -c 'mmap(NULL, 7340032,' trace
            """).AssertDone().Text;
        Array.ForEach(["d/a", "d/b", "d/c", "d/d"], name => WriteText(name, name));

        Assert.Equal("1\n", Count("encrypt d/a d/c --kdf-memory 7"));
        Assert.Equal("1\n", Count("encrypt d/b d/d --kdf-memory 7"));
        Assert.Equal("2\n", Count("verify -r d"));
    }
}
