using AesX.Files;

namespace AesX.Tool.Tests;

public class RekeyTests : ToolTest
{
    private const string ToNew = $"{WithKey} --new-key-file new";

    private static readonly byte[] NewKey = TestData.Random(32, seed: 5), Plaintext = TestData.Random(700_000, seed: 6);

    private readonly byte[] _old;

    public RekeyTests()
    {
        WriteText("new", Convert.ToHexString(NewKey));
        _old = WriteEncrypted("a.aesx", Plaintext);
        (Variables["ONE"], Variables["TWO"]) = ("first passphrase", "second passphrase");
    }

    [Theory]
    [InlineData("aes-128")]
    [InlineData("aes-256")]
    [InlineData("aes-512")]
    public void EveryChangeOfSecretKeepsTheContentAndTheCipher(string cipher)
    {
        Aesx($"encrypt -o a.aesx --force --cipher {cipher} {WithKey}", Plaintext).AssertDone();

        Assert.Empty(Aesx($"rekey a.aesx {WithKey} --new-passphrase-env ONE {Cheaply}").AssertDone().Error);
        Aesx("rekey a.aesx --passphrase-env ONE --new-passphrase-env TWO --kdf-memory 2").AssertDone();
        Assert.Equal(2048, AesxHeader.Parse(Read("a.aesx")).Cost!.MemoryKiB);
        Aesx("verify a.aesx --passphrase-env ONE").AssertFails(3, "wrong");
        Aesx("rekey a.aesx --passphrase-env TWO --new-key-file new").AssertDone();

        TestData.AssertSame(Plaintext, OpenWithNewKey("a.aesx"));
        Assert.Contains(cipher, Aesx("info a.aesx").Text);
        Assert.Equal(["a.aesx", "key", "new"], Entries);
    }

    [Fact]
    public void ThePassphraseCanStayWhileItsCostChanges()
    {
        const string Costlier = "rekey a.aesx --passphrase-env ONE --new-passphrase-env ONE --kdf-memory 2";
        Aesx($"rekey a.aesx {WithKey} --new-passphrase-env ONE {Cheaply}").AssertDone();

        Assert.Empty(Aesx(Costlier).AssertDone().Error);

        Assert.Equal(2048, AesxHeader.Parse(Read("a.aesx")).Cost!.MemoryKiB);
        Assert.Contains("already", Aesx(Costlier).AssertDone().Error);
    }

    [Fact]
    public void TheCostOfAPassphraseIsNeverLoweredUnasked()
    {
        using (var secret = AesxSecret.FromPassphrase(Variables["ONE"], new Argon2Cost(memoryKiB: 8, passes: 5)))
        {
            Write("passes.aesx", AesxFile.Encrypt(secret, [1]));
        }

        using (var secret = AesxSecret.FromPassphrase(Variables["ONE"], new Argon2Cost(257 * 1024, passes: 1)))
        {
            Write("memory.aesx", AesxFile.Encrypt(secret, [1]));
        }

        Aesx("rekey memory.aesx --passphrase-env ONE --new-passphrase-env TWO").AssertDone();
        Aesx($"rekey passes.aesx --passphrase-env ONE --new-passphrase-env TWO {Cheaply}").AssertDone();

        Assert.Equal(new Argon2Cost(257 * 1024, passes: 3), AesxHeader.Parse(Read("memory.aesx")).Cost);
        Assert.Equal(new Argon2Cost(1024, passes: 5), AesxHeader.Parse(Read("passes.aesx")).Cost);
        Aesx("verify passes.aesx --passphrase-env TWO").AssertDone();
    }

    [Fact]
    public void AFileUnderPublicKeysIsSkippedOnlyIfItIsKnownToBeUnderTheNewOnes()
    {
        const string ToBob = $"aesx rekey -r d {WithKey} --new-recipient bob.pub";
        WriteEncrypted("d/a.aesx", [1]);
        Shell($"aesx keygen --pair -o bob; aesx keygen --pair -o eve; {ToBob} && {ToBob}").AssertDone();

        Outcome outcome = Shell($"echo x | aesx encrypt -o d/b.aesx --recipient eve.pub; {ToBob}");

        Assert.Equal(1, outcome.ExitCode);
        Assert.Matches(
            "(?s)Skipped 'd/a.aesx'.*'d/b.aesx': It is encrypted to public keys, and the tool cannot tell.*1 failed",
            outcome.Error);
    }

    [Fact]
    public void AFileThatIsWrittenAfterTheLastCheckStays()
    {
        // The new file has a temporary name just before the last check. The exchange after that check is held up.
        Outcome outcome = Shell($"""
            echo newer | aesx encrypt -o newer {WithKey}
            {Injecting("renameat2:delay_enter=1500000")} aesx rekey a.aesx {ToNew} &
            until compgen -G '.aesx-*' >/dev/null; do sleep 0.01; done; sleep 0.3
            mv newer a.aesx; wait $!
            """);

        // On a very slow machine rekey has finished first, which is right too.
        Assert.True(outcome.ExitCode == 0 || outcome.Error.Contains("changed it meanwhile", StringComparison.Ordinal));
        Assert.Equal("newer\n", Aesx($"decrypt a.aesx -o - {WithKey}").AssertDone().Text);
        Assert.Equal(["a.aesx", "key", "new"], Entries);
    }

    [Fact]
    public void ManyFilesNeedRoomForOnlyOneMore()
    {
        Prerequisite.Require(
            Shell("mkdir d && unshare -Urm mount -t tmpfs none d").ExitCode == 0, "user namespaces, to mount a small disk");

        Outcome outcome = Shell($$"""
            unshare -Urm bash -c 'mount -t tmpfs -o size=8m none d && for n in {1..10}; do cp a.aesx d/$n.aesx; done &&
            aesx rekey -r d {{ToNew}} && aesx verify -r d -k new'
            """);

        Assert.Equal("10 rekeyed, 0 failed\n10 intact, 0 failed\n", outcome.AssertDone().Error);
    }

    [Fact]
    public void AWrongOldPassphraseIsNoticedBeforeTheNewOneIsAskedFor()
    {
        Shell($"echo 1 >b; aesx encrypt b --passphrase-env ONE {Cheaply}").AssertDone();
        using Child child = StartOnTerminal($"aesx rekey b.aesx {Cheaply}");

        Outcome outcome = child.Expect("'b.aesx': ").Type("typo\n").Expect("That was wrong").Type("\n").Wait();

        Assert.Equal(3, outcome.ExitCode);
        Assert.DoesNotContain("New passphrase", outcome.Text);
    }

    [Fact]
    public void AnInterruptedRunCanBeRepeatedAtThePrompt()
    {
        Shell($"echo 1 >b; echo 2 >c; aesx encrypt b --passphrase-env TWO {Cheaply}; aesx encrypt c --passphrase-env ONE {Cheaply}")
            .AssertDone();
        using Child child = StartOnTerminal($"aesx rekey b.aesx c.aesx {Cheaply}");

        child.Expect("'b.aesx': ").Type("first passphrase\n").Expect("New passphrase: ").Type("second passphrase\n")
            .Expect("again: ").Type("second passphrase\n").Expect("1 rekeyed, 0 failed").Wait().AssertDone();
    }

    [Fact]
    public void ArmorThatAWebPageHasIndentedIsRekeyed()
    {
        string text = Aesx($"encrypt --armor {WithKey}", [1, 2, 3]).AssertDone().Text;
        WriteText("b.aesx", $"\u00A0\u00A0{text.Replace("\n", "\n\u00A0\u00A0", StringComparison.Ordinal)}");

        Aesx($"rekey b.aesx {ToNew}").AssertDone();

        Assert.Equal([1, 2, 3], Aesx("decrypt b.aesx -o - -k new").AssertDone().Output);
    }

    [Fact]
    public void AKeyFromAFailedProgramIsNamedAsEmpty() =>
        Shell($"aesx rekey a.aesx {WithKey} --new-key-file <(false)").AssertFails(2, "It is empty");

    [Fact]
    public void TheOldKeyUnderItsPassphraseIsSkipped()
    {
        Shell($"aesx encrypt key --passphrase-env ONE {Cheaply}").AssertDone();
        using Child child = StartOnTerminal("aesx rekey -r . -k key.aesx --new-key-file new");

        child.Expect("'key.aesx': ").Type("first passphrase\n").Expect("the old secret").Expect("1 rekeyed").Wait().AssertDone();

        TestData.AssertSame(Plaintext, OpenWithNewKey("a.aesx"));
    }

    [Fact]
    public void ARunCanBeRepeatedAndAFileNamedTwiceIsDoneOnce()
    {
        WriteEncrypted("d/b.aesx", []);
        WriteEncrypted("d/e/c.aesx", [3]);
        WriteText("d/notes", "not encrypted");
        Assert.Contains("1 rekeyed, 0 failed", Aesx($"rekey d/b.aesx d/../d/b.aesx {ToNew}").AssertDone().Error);
        byte[] done = Read("d/b.aesx");

        Assert.Matches("(?s)Skipped .*b.aesx', which is under the new.*1 rekeyed, 0 failed",
            Aesx($"rekey -r d {ToNew}").AssertDone().Error);

        Assert.Equal(done, Read("d/b.aesx"));
        Assert.Empty(OpenWithNewKey("d/b.aesx"));
        Assert.Equal([3], OpenWithNewKey("d/e/c.aesx"));
    }

    [Fact]
    public void TheOwnerPermissionsTimesAndALinkAreKept()
    {
        string status = "stat -c '%a %u:%g %x %y' a.aesx";
        string before = Shell($"""
            chown 1234:5678 a.aesx 2>/dev/null; chmod 440 a.aesx; ln -s a.aesx link
            touch -m -d '2001-02-03 04:05:06.123456789' a.aesx && touch -a -d '2000-01-01 00:00:00.987654321' a.aesx && {status}
            """).AssertDone().Text;

        Assert.Equal(before, Shell($"aesx rekey link {ToNew} && test -L link && {status}").AssertDone().Text);
        TestData.AssertSame(Plaintext, OpenWithNewKey("a.aesx"));
    }

    [Fact]
    public void AnAccessControlListIsKeptAndNoneIsInherited()
    {
        WriteEncrypted("b.aesx", [1]);
        string list = $"{Prerequisite.Program("getfacl")} a.aesx b.aesx";
        Outcome before = Shell($"chmod 640 ?.aesx && setfacl -m u:1234:rw a.aesx && setfacl -d -m u:4321:r . && {list}");
        Prerequisite.Require(before.ExitCode == 0, "a file system with access control lists");

        Assert.Equal(before.Text, Shell($"aesx rekey ?.aesx {ToNew} && {list}").AssertDone().Text);
    }

    [Theory]
    [InlineData("aesx rekey a.aesx --key-file <(aesx keygen) --new-key-file new", 3, "key is wrong")]
    [InlineData("aesx rekey a.aesx --passphrase-env ONE --new-key-file new", 3, "Neither")]
    [InlineData("aesx rekey a.aesx --passphrase-env ONE --new-passphrase-env TWO", 3, "Use --key-file")]
    [InlineData($"trap 'rm b' EXIT; ln a.aesx b; aesx rekey a.aesx {ToNew}", 1, "hard links")]
    [InlineData($"trap 'rm b' EXIT; mkfifo b; aesx rekey b {ToNew}", 1, "not a regular file")]
    [InlineData($"aesx rekey /dev/stdin {ToNew} <a.aesx", 1, "own name")]
    [InlineData($"aesx rekey - {ToNew} <a.aesx", 2, "standard input")]
    [InlineData($"aesx rekey . {ToNew}", 1, "-r")]
    [InlineData($"aesx rekey key {ToNew}", 4, "does not start as an AesX file")]
    [InlineData($"aesx rekey a.aesx {ToNew} --new-passphrase-env TWO", 2, "only one of")]
    [InlineData($"aesx rekey a.aesx {ToNew} {Cheaply}", 2, "only to a passphrase")]
    [InlineData("cat key | aesx rekey a.aesx --key-file - --new-key-file -", 2, "cannot both come from")]
    [InlineData($"aesx rekey a.aesx {WithKey} --new-passphrase-file <(echo '-----BEGIN PRIVATE KEY-----')", 2, "PEM")]
    [InlineData($"setsid --wait aesx rekey a.aesx {WithKey}", 2, "--new-key-file")]
    public void ARefusalLeavesTheFile(string script, int exitCode, string cause)
    {
        Shell(script).AssertFails(exitCode, cause);

        AssertUntouched(_old);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void DamageLeavesTheFileAndIsNeverSkipped(bool isUnderNewKey)
    {
        using var secret = AesxSecret.FromKey(NewKey);
        byte[] damaged = isUnderNewKey ? AesxFile.Encrypt(secret, Plaintext) : _old;
        damaged[500_000] ^= 1;
        Write("a.aesx", damaged);

        Aesx($"rekey a.aesx {ToNew}").AssertFails(4, "offset");

        AssertUntouched(damaged);
    }

    [Fact]
    public void AFullDiskLeavesTheFile()
    {
        Prerequisite.Require(
            Shell("mkdir d && unshare -Urm mount -t tmpfs none d").ExitCode == 0, "user namespaces, to mount a small disk");

        Outcome outcome = Shell($"""
            unshare -Urm bash -c 'mount -t tmpfs -o size=1m none d && cp a.aesx d
            aesx rekey d/a.aesx {ToNew}; code=$?; cmp a.aesx d/a.aesx && ls -A d; exit $code'
            """);

        Assert.Equal("a.aesx\n", outcome.AssertFails(1, "No space left on device").Text);
    }

    [Fact]
    public void AKillAtAnyMomentLeavesAWholeFileAndNoPlaintext()
    {
        foreach (string call in (string[])["write", "fsync", "linkat", "renameat2"])
        {
            for (int moment = 1, exitCode = 137; exitCode == 137; moment++)
            {
                Write("a.aesx", _old);

                exitCode = Shell(
                    $"exec {Injecting($"{call}:signal=KILL:when={moment}")} aesx rekey a.aesx {ToNew} --threads 1").ExitCode;

                Assert.True(exitCode == 137 || (exitCode == 0 && moment > 1));
                Assert.True((exitCode != 0 && Read("a.aesx").SequenceEqual(_old)) ||
                    OpenWithNewKey("a.aesx").SequenceEqual(Plaintext));
                Assert.All(Entries, name => Assert.Equal(-1, Read(name).AsSpan().IndexOf(Plaintext.AsSpan(0, 16))));
            }
        }
    }

    // The tool has long opened the first file by the time that it reads the new passphrase from the terminal.
    [Theory]
    [InlineData("echo newer >b; mv b a.aesx")]
    [InlineData("ln a.aesx b")]
    public void AFileThatChangesMeanwhileIsKept(string change)
    {
        using Child child = StartOnTerminal($"aesx rekey a.aesx {WithKey} {Cheaply}").Expect("New passphrase: ");
        Shell(change).AssertDone();
        byte[] changed = Read("a.aesx");

        Outcome outcome = child.Type("x\n").Expect("again: ").Type("x\n").Wait();

        Assert.Equal(1, outcome.ExitCode);
        Assert.Contains("changed it meanwhile", outcome.Text);
        Assert.Equal(changed, Read("a.aesx"));
    }

    [Fact]
    public void PermissionsThatChangeMeanwhileAreKept()
    {
        using Child child = StartOnTerminal($"aesx rekey a.aesx {WithKey} {Cheaply}").Expect("New passphrase: ");
        Shell("chmod 400 a.aesx").AssertDone();

        child.Type("x\n").Expect("again: ").Type("x\n").Wait().AssertDone();

        Assert.Equal("400\n", Shell("P=x aesx verify a.aesx --passphrase-env P --quiet && stat -c %a a.aesx").AssertDone().Text);
    }

    [Fact]
    public void TheOldPassphraseIsAskedForOnceAndThenTheNewOneTwice()
    {
        Shell($"echo 1 >b; echo 2 >c; aesx encrypt b c --passphrase-env ONE {Cheaply}").AssertDone();
        using Child child = StartOnTerminal($"aesx rekey b.aesx c.aesx {Cheaply}");

        child.Expect("Passphrase for 'b.aesx': ").Type("first passphrase\n")
            .Expect("New passphrase: ").Type("second passphrase\n")
            .Expect("again: ").Type("second passphrase\n").Expect("2 rekeyed").Wait().AssertDone();

        Assert.Equal("2\n", Aesx("decrypt c.aesx -o - --passphrase-env TWO").AssertDone().Text);
    }

    private byte[] OpenWithNewKey(string name)
    {
        using var secret = AesxSecret.FromKey(NewKey);
        return AesxFile.Decrypt(secret, Read(name));
    }

    private void AssertUntouched(byte[] content)
    {
        TestData.AssertSame(content, Read("a.aesx"));
        Assert.Equal(["a.aesx", "key", "new"], Entries);
    }
}
