using AesX.Files;

namespace AesX.Tool.Tests;

/// <summary>An input that is empty by accident, or changes while it is read, costs no data.</summary>
public class InputTests : ToolTest
{
    private const string Mistyped = "aesx decrypt m.aesx --passphrase-env TYPO -o - 2>/dev/null | cat";

    public InputTests()
    {
        WriteKey();
        (Variables["P"], Variables["TYPO"], Variables["NEW"]) = ("right", "rihgt", "new");
    }

    [Theory]
    [InlineData($"{Mistyped} | aesx encrypt --passphrase-env NEW {Cheaply}")]
    [InlineData($"aesx encrypt <({Mistyped}) {WithKey}")]
    [InlineData($": >empty; aesx encrypt <empty {WithKey}")]
    [InlineData($"{Mistyped} | aesx raw encrypt {Ctr}")]
    [InlineData($"printf '\\2' | dd of=m.aesx bs=1 seek=8 conv=notrunc status=none; cp m.aesx copy; aesx encrypt --passphrase-env P {Cheaply}")]
    public void NothingDoesNotReplaceAFileThatTheSecretCannotOpen(string script)
    {
        Shell($"echo precious | aesx encrypt -o m.aesx --passphrase-env P {Cheaply} && cp m.aesx copy").AssertDone();

        Shell($"{script} -o m.aesx --force").AssertFails(1, "aesx rekey");

        Assert.Equal(Read("copy"), Read("m.aesx"));
    }

    [Theory]
    [InlineData($"echo old | aesx encrypt -o out {WithKey}", "", true)]
    [InlineData("echo old >out", "", true)]
    [InlineData(": >out", "", false)]
    [InlineData($"aesx encrypt -o out --passphrase-env P {Cheaply}", "", false)]
    [InlineData($"echo old | aesx encrypt -o out --passphrase-env P {Cheaply}; : >empty", "empty", false)]
    public void OtherwiseItReplacesTheFileAndWarnsOfAnyLoss(string setUp, string input, bool warns)
    {
        Shell(setUp).AssertDone();

        Outcome outcome = Aesx($"encrypt {input} -o out --force {WithKey}").AssertDone();

        Assert.Matches(warns ? "^aesx: warning: Nothing came from standard input" : "^$", outcome.Error);
        Assert.Empty(Aesx($"decrypt out -o - {WithKey}").AssertDone().Output);
    }

    // The pipe holds the tool up part of the way through its input.
    [Theory]
    [InlineData($"encrypt db {WithKey}", ": >db", 1, "shrank")]
    [InlineData($"encrypt <db {WithKey}", "truncate -s -1 db", 1, "shrank")]
    [InlineData($"raw encrypt db {Ctr}", ": >db", 1, "shrank")]
    [InlineData($"encrypt db {WithKey}", "echo more >>db", 0, "warning: 'db' changed")]
    [InlineData($"encrypt db {WithKey}", "echo x | dd of=db conv=notrunc status=none", 0, "warning: 'db' changed")]
    [InlineData($"encrypt db {WithKey}", "chmod 600 db; mv db renamed", 0, "^$")]
    public void AFileThatChangesWhileItIsReadIsReported(string command, string change, int exitCode, string report)
    {
        Outcome outcome = Shell($"truncate -s 30M db; aesx {command} -o - | {{ head -c 100000; {change}; cat; }} >out");

        Assert.Equal(exitCode, outcome.ExitCode);
        Assert.Matches(report, outcome.Error);
        Assert.Equal(exitCode == 0 ? 0 : 4, Aesx($"verify out {WithKey}").ExitCode);
    }

    [Fact]
    public void AFileThatShrinksDoesNotReplaceItsBackup()
    {
        byte[] backup = WriteEncrypted("db.aesx", [1]);
        WriteRandom("db", 1000);
        using Child child = StartOnTerminal($"aesx encrypt db --force {Cheaply}").Expect("New passphrase: ");
        Write("db", []);

        Assert.Equal(1, child.Type("x\n").Expect("again: ").Type("x\n").Expect("shrank").Wait().ExitCode);

        Assert.Equal(backup, Read("db.aesx"));
    }

    [Theory]
    [InlineData("/proc/version")]
    [InlineData("/sys/devices/system/cpu/online")]
    public void AFileThatMisstatesItsSizeIsReadWhole(string path)
    {
        Prerequisite.Require(File.Exists(path), path);
        using var secret = AesxSecret.FromKey(Convert.FromHexString(Key));

        Outcome outcome =
            Shell($"aesx encrypt {path} -o named {WithKey} && echo old >out && aesx encrypt <{path} -o out --force {WithKey}");

        Assert.Empty(outcome.AssertDone().Error);
        Assert.All(["named", "out"], name => Assert.Equal(Shell($"cat {path}").Output, AesxFile.Decrypt(secret, Read(name))));
    }
}
