using AesX.Files;

namespace AesX.Tool.Tests;

/// <summary>Key pairs, recipients and identities.</summary>
public class PublicKeyTests : ToolTest
{
    private readonly byte[] _plaintext;

    public PublicKeyTests()
    {
        _plaintext = WriteRandom("a", 40_000);
        Array.ForEach(["ann", "bob", "eve"], WritePair);
    }

    [Fact]
    public void KeygenWritesAPrivateIdentityAndItsPublicKey()
    {
        Outcome outcome = Shell("""
            umask 022; aesx keygen --pair -o id && stat -c %a id id.pub &&
            aesx encrypt a --recipient id.pub && aesx decrypt a.aesx --identity id -o b
            """).AssertDone();

        Assert.Equal(("600\n644\n", ""), (outcome.Text, outcome.Error));
        Assert.Equal(_plaintext, Read("b"));
        Assert.DoesNotContain("IDENTITY", File.ReadAllText(PathOf("id.pub")));
    }

    [Theory]
    [InlineData("echo old >id.pub", "", "id.pub': It exists")]
    [InlineData("ln -s id id.pub", "-f", "same file as the identity")]
    public void KeygenWritesNeitherHalfIfOneCannotBeWritten(string setUp, string options, string cause)
    {
        Shell($"{setUp}; aesx keygen --pair -o id {options}").AssertFails(1, cause);

        Assert.DoesNotContain("id", Entries);
    }

    [Theory]
    [InlineData("linkat")]
    [InlineData("rename")]
    [InlineData("unlink")]
    public void AKilledKeygenLeavesAMatchingPairOrNoPublicKey(string call)
    {
        for (int moment = 1, exitCode = 137; exitCode == 137; moment++)
        {
            WritePair("id");

            exitCode = Shell($"exec {Injecting($"{call}:signal=KILL:when={moment}")} aesx keygen --pair -o id --force").ExitCode;

            Assert.True(exitCode == 137 || (exitCode == 0 && moment > 1));
            Assert.True(Entries.Contains("id.pub") ? Read("id").AsSpan().StartsWith(Read("id.pub")) : exitCode != 0);
        }
    }

    // The first run is held up between its identity and its public key.
    [Fact]
    public void TwoKeygensAtOnceLeaveAMatchingPair()
    {
        Shell($"""
            {Injecting("linkat:delay_enter=1000000:when=2")} aesx keygen --pair -o id --force &
            until [ -e id ]; do sleep 0.01; done
            aesx keygen --pair -o id --force && wait $!
            """).AssertDone();

        Assert.True(Read("id").AsSpan().StartsWith(Read("id.pub")));
    }

    [Theory]
    [InlineData("keygen")]
    [InlineData("keygen --pair")]
    [InlineData("keyset create - --unprotected")]
    public void AFileThatTheShellOpensForAKeyBecomesPrivate(string command)
    {
        Outcome outcome = Shell($"umask 022; aesx {command} >secret && stat -c %a secret").AssertDone();

        Assert.Equal(("600\n", ""), (outcome.Text, outcome.Error));
    }

    [Theory]
    [InlineData("--identity eve --identity ann --identity bob")]
    [InlineData("--identity all")]
    public void EachOfSeveralIdentitiesIsTried(string identities)
    {
        Write("all", [.. Read("eve"), .. Read("ann"), .. Read("bob")]);
        Shell("aesx encrypt a -o 1.aesx --recipient ann.pub && aesx encrypt a -o 2.aesx --recipient bob.pub").AssertDone();

        Aesx($"verify 1.aesx 2.aesx {identities}").AssertDone();

        Aesx("verify 1.aesx --identity eve --identity bob").AssertFails(3, "none of the 2");
        Aesx("encrypt all --recipient all").AssertFails(2, "locked inside itself");
    }

    [Fact]
    public void AColleagueWithAnotherProgramsKeyIsNotLeftOut()
    {
        Write("team", [.. Read("ann.pub"), .. Encoding.ASCII.GetBytes($"age1{new string('q', 58)}\n")]);

        Assert.Empty(Aesx("encrypt a -o - --recipient team").AssertFails(2, "another program's public key").Output);
    }

    [Fact]
    public void EachRecipientOpensTheFileAndNobodyElse()
    {
        Aesx("encrypt a --recipient ann.pub --recipient bob --recipient ann.pub").AssertDone();

        Assert.Equal(_plaintext, Aesx("decrypt --identity ann", Read("a.aesx")).AssertDone().Output);
        Assert.Equal(
            _plaintext[20_000..20_010], Aesx("decrypt a.aesx --identity bob -o - --offset 20000 --length 10").AssertDone().Output);
        Aesx("verify a.aesx --identity eve").AssertFails(3, "identity is wrong");
        Aesx("verify a.aesx").AssertFails(3, "Use --identity");
        Assert.Equal(
            """{"file":"a.aesx","version":2,"cipher":"aes-256","secret":"recipients","recipients":2,"plaintextLength":40000}""",
            Aesx("info a.aesx --json").AssertDone().Text.TrimEnd());
    }

    // The library's tests change every byte. These are one in each part.
    [Fact]
    public void AChangedByteIsDamageAndLeavesNoOutput()
    {
        using AesxSecret secret = SecretFor("ann", "bob");
        byte[] file = AesxFile.Encrypt(secret, "short"u8);
        int[] offsets = [0, 8, 10, 15, 20, 36, 52, 68, 72, 1200, 1240, 2407, 2408, 2440, 2464, file.Length - 1];
        foreach (int offset in offsets)
        {
            Write($"bad/{offset}.aesx", [.. file[..offset], (byte)(file[offset] ^ 1), .. file[(offset + 1)..]]);
        }

        Outcome outcome = Aesx("decrypt -r bad --identity ann --output-dir out");

        Assert.Equal(4, outcome.ExitCode);
        Assert.Contains($"0 decrypted, {offsets.Length} failed", outcome.Error);
        Assert.DoesNotContain("wrong", outcome.Error);
        Assert.DoesNotContain("out", Entries);
    }

    [Fact]
    public void AMistypedPublicKeyIsRefusedBeforeAnythingIsWritten()
    {
        byte[] key = Read("bob.pub");
        key[100] = key[100] == 'A' ? (byte)'B' : (byte)'A';
        Write("bob.pub", key);

        Outcome outcome = Aesx("encrypt a -o - --recipient ann.pub --recipient bob.pub").AssertFails(2, "'bob.pub'");

        Assert.Empty(outcome.Output);
    }

    [Theory]
    [InlineData("encrypt a --recipient ann.pub --key-file ann", "only one of")]
    [InlineData("encrypt a --recipient ann.pub --kdf-memory 1", "only to a passphrase")]
    [InlineData("decrypt a --identity ann.pub", "public key")]
    [InlineData("encrypt ann --recipient ann", "locked inside itself")]
    [InlineData("encrypt ann --recipient ann.pub", "locked inside itself")]
    [InlineData("encrypt a --recipient ann.pub --context --quiet", "--quiet follows")]
    [InlineData("encrypt a --recipient ann.pub -o ann.pub -f", "also reads it")]
    [InlineData("decrypt a --identity ann --identity", "empty")]
    [InlineData("keygen --pair --bits 128", "--bits")]
    public void AMixUpIsNamed(string arguments, string cause) => Aesx(arguments).AssertFails(2, cause);

    [Fact]
    public void AnInputMayFollowTheRecipient()
    {
        Aesx("encrypt --recipient ann.pub a").AssertDone();

        Assert.Equal(_plaintext, Aesx("decrypt a.aesx -o - --identity ann").AssertDone().Output);
    }

    [Fact]
    public void APublicKeyMayBeEncryptedToItself()
    {
        Aesx("encrypt ann.pub --recipient ann.pub").AssertDone();

        Assert.Equal(Read("ann.pub"), Aesx("decrypt ann.pub.aesx -o - --identity ann").AssertDone().Output);
    }

    [Fact]
    public void RekeyMovesAFileBetweenAKeyAndRecipients()
    {
        WriteEncrypted("a.aesx", _plaintext);
        const string ToTeam = $"rekey a.aesx {WithKey} --new-recipient ann.pub --new-recipient eve.pub";
        const string ToBob = "rekey a.aesx --identity ann --new-recipient bob.pub";

        Aesx(ToTeam).AssertDone();
        Aesx(ToTeam).AssertFails(1, "cannot tell whether they are the new ones");
        Aesx("rekey a.aesx --new-recipient bob.pub").AssertFails(3, "Use --identity");
        Aesx(ToBob).AssertDone();
        Aesx(ToBob).AssertFails(3, "earlier run");
        Aesx("rekey a.aesx --identity bob --new-key-file key").AssertDone();

        Assert.Equal(_plaintext, Aesx($"decrypt a.aesx -o - {WithKey}").AssertDone().Output);
    }

    [Fact]
    public void NothingDoesNotReplaceABackupThatAPublicKeyCannotCheck()
    {
        using AesxSecret secret = SecretFor("ann");
        byte[] backup = Write("a.aesx", AesxFile.Encrypt(secret, _plaintext));

        Aesx("encrypt -o a.aesx -f --recipient ann.pub", input: []).AssertFails(1, "Nothing came");

        Assert.Equal(backup, Read("a.aesx"));
    }

    [Fact]
    public void OnlyPublicKeysLoadBouncyCastle()
    {
        WriteKey();
        Variables["P"] = "passphrase";
        string tracing = $"{Prerequisite.Program("strace")} -f --seccomp-bpf -qq -e trace=openat";
        int CountLoads(string script) => Shell($"{tracing} bash -ec '{script}'").AssertDone().Error
            .Split('\n').Count(line => line.Contains("BouncyCastle", StringComparison.Ordinal));

        Assert.NotEqual(0, CountLoads("aesx encrypt a --recipient ann.pub"));
        Assert.Equal(0, CountLoads(
            $"aesx info a.aesx; aesx encrypt a -f {WithKey}; aesx rekey a.aesx {WithKey} --new-passphrase-env P {Cheaply}"));
    }

    private void WritePair(string name)
    {
        using var identity = AesxIdentity.Generate();
        using MemoryStream secret = new(), published = new();
        identity.WriteTo(secret);
        identity.Recipient.WriteTo(published);
        Write(name, secret.ToArray());
        Write($"{name}.pub", published.ToArray());
    }

    private AesxSecret SecretFor(params string[] names) =>
        AesxSecret.FromRecipients(names.SelectMany(name => AesxRecipient.Read(new MemoryStream(Read($"{name}.pub")))));
}
