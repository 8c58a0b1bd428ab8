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
    [InlineData($"false | aesx encrypt --passphrase-env P {Cheaply}")]
    [InlineData($"echo plain | tee m.aesx >copy; false | aesx encrypt {WithKey}")]
    [InlineData($"printf '\\2' | dd of=m.aesx bs=1 seek=8 conv=notrunc status=none; cp m.aesx copy; aesx encrypt --passphrase-env P {Cheaply}")]
    public void AnEmptyPipeDoesNotReplaceAFileWithContent(string script)
    {
        Shell($"echo precious | aesx encrypt -o m.aesx --passphrase-env P {Cheaply} && cp m.aesx copy").AssertDone();

        Shell($"{script} -o m.aesx --force").AssertFails(1, "Nothing came from");

        Assert.Equal(Read("copy"), Read("m.aesx"));
    }

    [Theory]
    [InlineData(": >out", "")]
    [InlineData($"aesx encrypt -o out --passphrase-env P {Cheaply}", "")]
    [InlineData($"aesx encrypt -o out --armor {WithKey}", "")]
    [InlineData($"echo old | aesx encrypt -o out --passphrase-env P {Cheaply}; : >empty", "empty")]
    public void ItReplacesAnEmptyFileAndANamedEmptyFileReplacesAny(string setUp, string input)
    {
        Shell(setUp).AssertDone();

        Assert.Empty(Aesx($"encrypt {input} -o out --force {WithKey}").AssertDone().Error);

        Assert.Empty(Aesx($"decrypt out -o - {WithKey}").AssertDone().Output);
    }

    // The pipe holds the tool up part of the way through its input.
    [Theory]
    [InlineData($"encrypt db {WithKey}", ": >db", 1, "changed while")]
    [InlineData($"encrypt <db {WithKey}", "truncate -s -1 db", 1, "changed while")]
    [InlineData($"raw encrypt db {Ctr}", ": >db", 1, "changed while")]
    [InlineData($"encrypt db {WithKey}", "echo more >>db", 1, "changed while")]
    [InlineData($"encrypt db {WithKey}", "echo x | dd of=db conv=notrunc status=none", 1, "changed while")]
    [InlineData($"encrypt db {WithKey}", "ln db snapshot", 0, "^$")]
    [InlineData($"encrypt db {WithKey}", "echo new >draft; mv draft db", 0, "^$")]
    public void AFileThatChangesWhileItIsReadIsReported(string command, string change, int exitCode, string report)
    {
        Outcome outcome = Shell($"truncate -s 30M db; aesx {command} -o - | {{ head -c 100000; {change}; cat; }} >out");

        Assert.Equal(exitCode, outcome.ExitCode);
        Assert.Matches(report, outcome.Error);
        Assert.Equal(exitCode == 0 ? 0 : 4, Aesx($"verify out {WithKey}").ExitCode);
    }

    [Fact]
    public void AFileThatChangedOnceIsReadAgain()
    {
        WriteRandom("db", 1000);
        using Child child = StartOnTerminal($"aesx encrypt db {Cheaply}").Expect("New passphrase: ");
        Write("db", [7]);

        child.Type("right\n").Expect("again: ").Type("right\n").Wait().AssertDone();

        Assert.Equal([7], Aesx("decrypt db.aesx -o - --passphrase-env P").AssertDone().Output);
    }

    // Each read is slowed down, and the writer is waited for, so every try sees a write.
    [Theory]
    [InlineData($"encrypt db --update {WithKey}")]
    [InlineData($"raw encrypt db -o db.aesx --force {Ctr}")]
    public void AFileThatKeepsChangingDoesNotReplaceItsBackup(string command)
    {
        byte[] backup = WriteEncrypted("db.aesx", [1]);
        string slowly = Injecting("pread64:delay_exit=300000").Replace(" -e trace", " -P \"$PWD/db\" -e trace", StringComparison.Ordinal);

        Shell($"""
            while echo more >>db; do sleep 0.005; done &
            trap "kill $!" EXIT; until [ -s db ]; do sleep 0.01; done
            {slowly} aesx {command}
            """).AssertFails(1, "changed while it was read");

        Assert.Equal(backup, Read("db.aesx"));
    }

    [Theory]
    [InlineData("aesx encrypt db -k key >night")]
    [InlineData("aesx decrypt old.aesx -k key >night")]
    public void AnEmptiedFileAsStandardOutputAsksForAnOutput(string script)
    {
        WriteText("db", "db");
        WriteEncrypted("old.aesx", [1]);

        Shell(script).AssertFails(2, "-o -");

        Assert.Equal(["db", "key", "night", "old.aesx"], Entries);
    }

    [Fact]
    public void SoDoesAPipeInATerminal()
    {
        WriteEncrypted("db.aesx", [1]);
        using Child child = StartOnTerminal($"set -o pipefail; aesx decrypt db.aesx {WithKey} | cat");

        Assert.Equal(2, child.Expect("-o -").Wait().ExitCode);

        Assert.Equal(["db.aesx", "key"], Entries);
    }

    [Theory]
    [InlineData("aesx encrypt db -k key >log 2>&1")]
    [InlineData("aesx encrypt db -k key >>log")]
    [InlineData("aesx encrypt db -k key >/dev/null")]
    [InlineData("aesx encrypt db -k key >&-")]
    [InlineData("{ echo started; aesx encrypt db -k key; } >log")]
    [InlineData("{ touch -d '1 hour ago' log; aesx encrypt db -k key; } >log")]
    [InlineData("aesx encrypt db -k key -o db.aesx >log")]
    public void AJobsLogDoesNot(string script)
    {
        WriteText("db", "db");

        Shell(script).AssertDone();

        Assert.Contains("db.aesx", Entries);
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
