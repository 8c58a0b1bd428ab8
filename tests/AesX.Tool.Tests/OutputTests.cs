namespace AesX.Tool.Tests;

/// <summary>The rules for outputs, which all commands share.</summary>
public class OutputTests : ToolTest
{
    private readonly byte[] _plaintext;

    public OutputTests() => _plaintext = WriteRandom("plain", 1000);

    private byte[] Ciphertext => Aesx($"raw encrypt {Ctr}", _plaintext).AssertDone().Output;

    [Fact]
    public void AnExistingOutputNeedsForce()
    {
        byte[] old = WriteRandom("out", 5000);

        Aesx($"raw encrypt plain -o out {Ctr}").AssertFails(1, "--force");
        Assert.Equal(old, Read("out"));
        Aesx($"raw encrypt plain -o out {Ctr} --force").AssertDone();
        Assert.Equal(Ciphertext, Read("out"));
        Assert.Equal(["out", "plain"], Entries);
    }

    [Fact]
    public void AFailureLeavesTheFileThatItWouldHaveReplaced()
    {
        byte[] old = WriteRandom("out", 10);

        Aesx($"raw decrypt plain -o out {Cbc} --force").AssertFails(4, "block");
        Assert.Equal(old, Read("out"));
        Assert.Equal(["out", "plain"], Entries);
    }

    [Theory]
    [InlineData("", "plain -o plain")]
    [InlineData("mkdir d", "plain -o ./d/../plain")]
    [InlineData("ln -s plain soft", "plain -o soft")]
    [InlineData("ln -s plain soft", "soft -o plain")]
    [InlineData("ln plain hard", "plain -o hard")]
    [InlineData("mkdir -p d/e x; ln -s ../d x/link", "plain -o x/link/../plain")]
    [InlineData("", "-o plain <plain")]
    [InlineData("", "plain >>plain")]
    [InlineData("", "plain -o /dev/fd/7 7<>plain")]
    public void TheInputIsNeverTheOutput(string setUp, string arguments)
    {
        Shell($"{setUp}\naesx raw encrypt {Ctr} --force {arguments}").AssertFails(2, "also reads it");

        Assert.Equal(_plaintext, Read("plain"));
    }

    [Fact]
    public void ALinkToNothingNeedsForceToo() => Shell($"ln -s nothing link && aesx raw encrypt plain -o link {Ctr}").AssertFails(1, "--force");

    [Fact]
    public void ALinkIsFollowedAndKept()
    {
        WriteRandom("target", 10);
        Shell($"ln -s target link && aesx raw encrypt plain -o link {Ctr} --force && test -L link").AssertDone();

        Assert.Equal(Ciphertext, Read("target"));
    }

    [Theory]
    [InlineData("mkfifo fifo; cat fifo & AESX -o fifo && wait && test -p fifo")]
    [InlineData("AESX -o /dev/stdout")]
    [InlineData("AESX -o -")]
    [InlineData("AESX -o >(cat); wait $!")]
    [InlineData("AESX -o /dev/stdout >file; cat file")]
    [InlineData("AESX -o /dev/null && test -c /dev/null && AESX")]
    public void WhatIsNotARegularFileIsWrittenTo(string script) =>
        Assert.Equal(Ciphertext, Shell(script.Replace("AESX", $"aesx raw encrypt plain {Ctr}")).AssertDone().Output);

    [Theory]
    [InlineData("")]
    [InlineData("-o /dev/stdout")]
    public void ARedirectedFileKeepsWhatOthersWriteToIt(string option)
    {
        Shell($"{{ printf A; aesx raw encrypt plain {Ctr} {option}; printf B; }} >file").AssertDone();

        Assert.Equal([(byte)'A', .. Ciphertext, (byte)'B'], Read("file"));
    }

    [Theory]
    [InlineData("mkfifo fifo; cat plain >fifo & AESX fifo")]
    [InlineData("AESX <(cat plain)")]
    [InlineData("cat plain | AESX /dev/stdin")]
    [InlineData("AESX - <plain")]
    public void AnInputNeedNotBeAFile(string script) =>
        Assert.Equal(Ciphertext, Shell(script.Replace("AESX", $"aesx raw encrypt {Ctr}")).AssertDone().Output);

    [Fact]
    public void OnlyTheOwnerMayReadPlaintext() => Assert.Equal(
        "644\n600\n",
        Shell($"umask 022; aesx raw encrypt plain -o a {Ctr} && touch b && aesx raw decrypt a -o b {Ctr} --force && stat -c %a a b").AssertDone().Text);

    [Theory]
    [InlineData("-o missing/out", "No such file")]
    [InlineData("-o . --force", "directory")]
    [InlineData("-o /dev/full", "No space left")]
    [InlineData(">&-", "standard output")]
    public void AnOutputThatCannotBeWrittenIsCode1(string arguments, string cause) =>
        Shell($"aesx raw encrypt plain {Ctr} {arguments}").AssertFails(1, cause);

    [Fact]
    public void TheLongestNameWorks()
    {
        string name = new('n', 255);
        Shell($"touch {name} && aesx raw encrypt plain {Ctr} -o {name} --force").AssertDone();

        Assert.Equal(Ciphertext, Read(name));
    }

    // The input stays open and silent, so only the closed pipe can end the run.
    [Fact]
    public void AClosedPipeStopsAtOnce()
    {
        using Child child = StartShell($"mkfifo fifo; exec 3<>fifo 4>fifo 3<&-; exec aesx raw encrypt {Ctr} --threads 2 >&4");
        child.Input.Write(_plaintext);

        Outcome outcome = child.Wait();

        Assert.Equal((141, ""), (outcome.ExitCode, outcome.Error));
    }
}
