namespace AesX.Tool.Tests;

/// <summary>After --update has exited with 0, the outputs hold the inputs as they are, under the secret that was given.</summary>
public class UpdateTests : ToolTest
{
    private const string Mirror = "aesx encrypt -r in --output-dir out", Update = $"{Mirror} --update";
    private const string ForAnn = "--recipient ann.pub", MakePairs = "aesx keygen --pair -o ann; aesx keygen --pair -o bob";

    public UpdateTests()
    {
        WriteKey();
        Array.ForEach(["in/a", "in/sub/b"], name => WriteText(name, name));
        (Variables["ONE"], Variables["TWO"]) = ("first", "second");
    }

    [Theory]
    [InlineData(WithKey, WithKey)]
    [InlineData($"{WithKey} --preserve --armor", WithKey)]
    [InlineData($"--passphrase-env ONE {Cheaply} --context c", "--passphrase-env ONE --context c")]
    [InlineData(ForAnn, "--identity ann")]
    [InlineData($"{ForAnn} --armor", "--identity ann")]
    public void OnlyWhatHasChangedIsEncryptedAgain(string options, string toOpen)
    {
        Shell($"{MakePairs}; {Update} {options}").AssertDone();
        byte[] unchanged = Read("out/a.aesx");
        Array.ForEach(["in/sub/b", "in/new"], name => WriteText(name, "newer"));

        Assert.Equal("2 encrypted, 1 up to date, 0 failed\n", Shell($"{Update} {options}").AssertDone().Error);

        Assert.Equal(unchanged, Read("out/a.aesx"));
        AssertRestores(toOpen);
    }

    [Theory]
    [InlineData("echo older >draft; touch -d yesterday draft; mv draft in/a", "")]
    [InlineData("touch -r in/a stamp; printf 1234 >in/a; touch -r stamp in/a", "")]
    [InlineData("touch -r in/a stamp; printf 1234 >in/a; touch -r stamp in/a; sleep 0.02; cp -al out snapshot", "")]
    [InlineData(": >out/a.aesx; touch -r in/a out/a.aesx", "")]
    [InlineData("truncate -s -1 out/a.aesx; touch -r in/a out/a.aesx", "")]
    [InlineData("touch out/a.aesx", "")]
    [InlineData("chmod 640 in/a", "--preserve")]
    [InlineData("chmod 644 out/a.aesx", "--preserve")]
    public void AnOutputThatDoesNotMatchExactlyIsMadeAgain(string change, string options)
    {
        Shell($"{Update} {WithKey} {options} && {{ {change}; }}").AssertDone();

        Assert.Equal("1 encrypted, 1 up to date, 0 failed\n", Shell($"{Update} {WithKey} {options}").AssertDone().Error);

        AssertRestores(WithKey);
    }

    [Theory]
    [InlineData(WithKey, "--armor")]
    [InlineData(WithKey, "--cipher aes-128")]
    [InlineData("--passphrase-env ONE --kdf-memory 1", "--kdf-memory 2")]
    public void SoIsAnOutputInAnotherForm(string first, string form)
    {
        string second = string.Join(' ', first.Split(' ')[..2]);

        Assert.Equal("2 encrypted, 0 failed\n", Shell($"{Update} {first} --quiet && {Update} {second} {form}").AssertDone().Error);
    }

    [Fact]
    public void EditsDuringARunAllArrive()
    {
        Shell($$"""
            for n in {1..40}; do printf 0000 >in/$n; done
            (for ((n = 1000; n < 9999; n++)); do printf $n 1<>in/$((n % 40 + 1)); [ -e stop ] && break; sleep 0.002; done) &
            {{Update}} {{WithKey}}; {{Update}} {{WithKey}}; touch stop; wait
            {{Update}} {{WithKey}}
            """).AssertDone();

        AssertRestores(WithKey);
    }

    [Theory]
    [InlineData(ForAnn, "--recipient bob.pub", "--identity bob")]
    [InlineData(ForAnn, $"{ForAnn} --recipient bob.pub", "--identity bob")]
    [InlineData(ForAnn, $"{ForAnn} --context c", "--identity ann --context c")]
    [InlineData(ForAnn, WithKey, WithKey)]
    [InlineData(WithKey, ForAnn, "--identity ann")]
    [InlineData(WithKey, "-k other", "-k other")]
    [InlineData(WithKey, $"{WithKey} --context c", $"{WithKey} --context c")]
    [InlineData($"--passphrase-env ONE {Cheaply}", $"--passphrase-env TWO {Cheaply}", "--passphrase-env TWO")]
    public void AnotherSecretWritesNothingUntilItIsForced(string first, string second, string toOpen)
    {
        Shell($"{MakePairs}; aesx keygen -o other; {Update} {first}; cp -a out before; echo more | tee in/a >in/new").AssertDone();

        Assert.Contains("--force", Shell($"{Update} {second}").AssertFails(1, "aesx rekey").Error);

        Shell($"diff -r before out && {Update} {second} --force").AssertDone();
        AssertRestores(toOpen);
    }

    [Fact]
    public void OneFileUnderAnotherSecretDoesNotHoldUpTheOthers()
    {
        Outcome outcome = Shell($"""
            aesx keygen -o other; {Update} {WithKey} --quiet; aesx rekey out/a.aesx {WithKey} --new-key-file other
            echo more >in/new; {Update} {WithKey}
            """);

        Assert.Equal(1, outcome.ExitCode);
        Assert.Matches("(?s)'out/a.aesx': It is under another secret.*1 encrypted, 1 up to date, 1 failed", outcome.Error);
    }

    [Fact]
    public void TheOrderOfRecipientsDoesNotMatterAndRekeyKeepsAFolderUpToDate()
    {
        Outcome outcome = Shell($"""
            {MakePairs}; {Update} {ForAnn} --quiet &&
            aesx rekey -r out --identity ann --new-recipient ann.pub --new-recipient bob.pub --quiet &&
            cat bob.pub ann.pub >team && {Update} --recipient team
            """).AssertDone();

        Assert.Equal("0 encrypted, 2 up to date, 0 failed\n", outcome.Error);
    }

    [Theory]
    [InlineData("disk")]
    [InlineData("disk/out/sub")]
    public void AForgottenJobDoesNotUndoARekeyOfAnotherFolder(string folder)
    {
        const string Nightly = $"aesx encrypt -r in --output-dir disk/out --update {ForAnn} --quiet";
        Shell($"{MakePairs}; mkdir disk; {Nightly}; aesx rekey -r {folder} --identity ann --new-recipient bob.pub").AssertDone();

        Assert.Equal(1, Shell(Nightly).ExitCode);

        Aesx("verify disk/out/sub/b.aesx --identity bob").AssertDone();
    }

    // The key comes through a FIFO, which holds the tool up between listing the files and reading them.
    [Theory]
    [InlineData("ln -sf ../../outside/b in/sub/b", 1)]
    [InlineData("rm -r in/sub; ln -s ../outside in/sub", 1)]
    [InlineData("echo saved >draft; mv draft in/sub/b", 0)]
    public void ALinkThatTakesAListedFilesPlaceIsNotFollowed(string change, int exitCode)
    {
        WriteText("outside/b", "secret");

        Outcome outcome = Shell($"mkfifo -m 600 fifo; (exec 3>fifo; {change}; cat key >&3) & {Update} -k fifo");

        Assert.Equal((exitCode, exitCode == 0), (outcome.ExitCode, Entries.Contains("out/sub/b.aesx")));
    }

    [Fact]
    public void AnEditThatPutsTheTimeBackIsNoticedWhileTheFileIsRead() => Shell($$"""
        truncate -s 64M f; touch -d 2020-01-01 f
        aesx encrypt f -o - {{WithKey}} |
          { head -c 100000; echo x | dd of=f conv=notrunc status=none; touch -d 2020-01-01 f; cat; } >piped
        """).AssertFails(1, "It changed while it was read");

    [Fact]
    public void TheTemporaryFileOfAKilledRunIsNamedAsThat() =>
        Shell($"{Update} {WithKey} --quiet; cp out/a.aesx out/.aesx-1.tmp; aesx verify -r out {WithKey} --quiet")
            .AssertFails(1, "temporary file");

    [Theory]
    [InlineData("aesx encrypt in/a -o out/a.aesx --force --preserve --recipient bob.pub", 1)]
    [InlineData("rm out/.aesx-recipients", 2)]
    [InlineData("truncate -s -9 out/.aesx-recipients", 1)]
    public void AFileWhoseRecipientsAreNotKnownIsEncryptedAgain(string change, int count)
    {
        Shell($"{MakePairs}; {Update} {ForAnn} && {change}").AssertDone();

        Assert.StartsWith($"{count} encrypted", Shell($"{Update} {ForAnn}").AssertDone().Error);

        Assert.StartsWith("0 encrypted", Shell($"{Update} {ForAnn}").AssertDone().Error);
        AssertRestores("--identity ann");
    }

    // This is how the outputs of 0.2.0 are: they have the time at which they were written, and no record.
    [Theory]
    [InlineData(WithKey)]
    [InlineData(ForAnn)]
    public void AFolderThatWasWrittenWithoutUpdateIsBroughtUpToDate(string secret)
    {
        Outcome outcome = Shell($"""
            {MakePairs}; {Mirror} {secret} --quiet; touch -r out/a.aesx in/a; touch -c -a out/a.aesx
            {Update} {secret} && {Update} {secret}
            """).AssertDone();

        Assert.Equal("2 encrypted, 0 failed\n0 encrypted, 2 up to date, 0 failed\n", outcome.Error);
    }

    [Fact]
    public void TheRecordDropsTheLinesOfFilesThatHaveGone()
    {
        Outcome outcome = Shell($$"""
            {{MakePairs}}; touch in/{1..120}; {{Update}} {{ForAnn}} --quiet; rm in/{1..120}
            {{Update}} {{ForAnn}} --orphans delete --quiet && {{Update}} {{ForAnn}} && wc -l <out/.aesx-recipients
            """).AssertDone();

        Assert.Equal(("2\n", "0 encrypted, 2 up to date, 0 failed\n"), (outcome.Text, outcome.Error));
    }

    [Fact]
    public void ARecordThatIsALinkIsNotWrittenThrough()
    {
        Outcome outcome = Shell($"{MakePairs}; mkdir out; ln -s ../key out/.aesx-recipients; {Update} {ForAnn}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Equal(Key + "\n", Encoding.UTF8.GetString(Read("key")));
    }

    [Fact]
    public void OutputsBesideTheirInputsAreUpdatedAlike()
    {
        const string InPlace = $"aesx encrypt -r in --update {ForAnn}";

        Outcome outcome = Shell($"{MakePairs}; {InPlace} --quiet && echo more >>in/a && {InPlace}").AssertDone();

        Assert.Equal("1 encrypted, 1 up to date, 0 failed\n", outcome.Error);
    }

    [Fact]
    public void AFolderThatIsLookedAtOnSeveralThreadsIsUpdatedAlike()
    {
        Shell($"touch in/{{1..600}}; {Update} {WithKey}; echo new | tee in/7 >in/555; rm out/300.aesx").AssertDone();

        Assert.Equal("3 encrypted, 599 up to date, 0 failed\n", Shell($"{Update} {WithKey} --threads 4").AssertDone().Error);

        AssertRestores(WithKey);
    }

    [Fact]
    public void ATimeThatAnotherFileSystemHasCutIsUpToDate()
    {
        Outcome outcome = Shell($$"""
            out=$(mktemp -d -p /dev/shm); trap 'rm -r "$out"' EXIT
            update() { aesx encrypt in/a in/sub/b --output-dir "$out" --update {{WithKey}} "$@"; }
            touch -d @1000.123456789 in/a in/sub/b; update --quiet
            touch -d @1000.12 "$out/a.aesx"; touch -d @1000.11 "$out/b.aesx"; update
            """).AssertDone();

        Assert.Equal("1 encrypted, 1 up to date, 0 failed\n", outcome.Error);
    }

    [Fact]
    public void DecryptingUpdatesTooButKeepsALaterEdit()
    {
        const string Restore = $"aesx decrypt -r out --output-dir back {WithKey}";
        Shell($"{Update} {WithKey} && {Restore} && echo edited >back/a").AssertDone();

        Outcome outcome = Shell($"{Restore} --update");

        Assert.Matches("(?s)'back/a': It differs.*later edits.*1 decrypted, 1 failed", outcome.Error);
        Assert.Equal("edited\n"u8, Read("back/a"));
        Assert.Equal(
            "1 decrypted, 1 up to date, 0 failed\n", Shell($"{Restore} --update --force && diff -r in back").AssertDone().Error);
    }

    private void AssertRestores(string secret) =>
        Shell($"aesx decrypt -r out --output-dir back {secret} && diff -r in back").AssertDone();
}
