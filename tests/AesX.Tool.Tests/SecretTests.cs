using AesX.Files;

namespace AesX.Tool.Tests;

public class SecretTests : ToolTest
{
    private static readonly Sample ByPassphrase = Sample.Named("aesx-v1/passphrase-256.aesx");
    private static readonly Sample ByKey = Sample.Named("aesx-v1/key-128.aesx");

    [Theory]
    [InlineData("utf-8", false, "\n")]
    [InlineData("utf-8", false, "\r\n")]
    [InlineData("utf-8", true, "")]
    [InlineData("utf-16", true, "\r\n")]
    [InlineData("utf-16BE", true, "\r\n\r\n")]
    public void FilesFromEchoNotepadAndPowerShellWork(string name, bool hasMark, string end)
    {
        var encoding = Encoding.GetEncoding(name);
        Write("key", [.. hasMark ? encoding.Preamble : [], .. encoding.GetBytes(ByKey.Key + end)]);
        Write("words", [.. hasMark ? encoding.Preamble : [],
            .. encoding.GetBytes(ByPassphrase.Passphrase!.Normalize(NormalizationForm.FormD) + end)]);

        Assert.Equal(ByKey.Plaintext, Aesx($"decrypt {WithKey}", ByKey.Ciphertext).AssertDone().Output);
        Outcome outcome = Aesx("decrypt --passphrase-file words", ByPassphrase.Ciphertext).AssertDone();
        Assert.Equal(ByPassphrase.Plaintext, outcome.Output);
        Assert.Empty(outcome.Error);
    }

    [Fact]
    public void AKeyAsBitConverterWritesItOpens()
    {
        byte[] secret = Aesx($"raw encrypt {Cbc}", [7]).AssertDone().Output;
        WriteText("key", BitConverter.ToString(Convert.FromHexString(Key)) + "\r\n");

        Assert.Equal([7], Aesx($"raw decrypt --cipher aes-256-cbc {WithKey} --iv {Iv}", secret).AssertDone().Output);
    }

    [Fact]
    public void AKeyAfterANameIsRefusedAndNotRepeated()
    {
        WriteText("key", $"KEY={Key}\n");

        Outcome outcome = Aesx($"raw decrypt --cipher aes-256-ctr {WithKey} --iv {Iv}", [7]).AssertFails(2, "with no name");
        Assert.DoesNotContain(Key[..8], outcome.Error);
    }

    // Run together, these 16 numbers are 32 hex digits.
    [Fact]
    public void AKeyAsPowerShellsOutFileWritesItIsNamed()
    {
        string lines = string.Concat(((int[])[7, 200, .. Enumerable.Range(10, 14)]).Select(number => $"{number}\r\n"));
        Write("key", [.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(lines)]);

        Assert.Empty(Aesx($"raw decrypt --cipher aes-128-ctr {WithKey} --iv {Iv}", [7]).AssertFails(2, "PowerShell").Output);
    }

    [Theory]
    [InlineData("ten bytes!", "A password is not a key")]
    [InlineData("74656e20627974657321\n", "10 bytes in hex, but the key must have 16")]
    public void AShortKeyThatPhpPaddedIsRefusedUntilItIsPaddedInHex(string content, string cause)
    {
        using var aes = Aes.Create();
        aes.Key = [.. "ten bytes!"u8, .. new byte[6]];
        byte[] secret = aes.EncryptCbc("text"u8, Convert.FromHexString(Iv));
        string command = $"raw decrypt --cipher aes-128-cbc {WithKey} --iv {Iv}";

        WriteText("key", content);
        Aesx(command, secret).AssertFails(2, cause);
        WriteText("key", Convert.ToHexString("ten bytes!"u8).PadRight(32, '0'));

        Assert.Equal("text", Aesx(command, secret).AssertDone().Text);
    }

    [Fact]
    public void ASecretMayComeFromACommand()
    {
        WriteEncrypted("a.aesx", [.. "one"u8]);

        Outcome outcome = Shell($"""
            aesx decrypt a.aesx -o - --key-file <(cat key) | aesx encrypt {Cheaply} -o b --passphrase-file <(echo two) && echo two | aesx decrypt b -o - --passphrase-file -
            """);

        Assert.Equal("one", outcome.AssertDone().Text);
    }

    [Theory]
    [InlineData("echo >p; aesx encrypt --passphrase-file p", 2, "empty")]
    [InlineData("P= aesx encrypt --passphrase-env P", 2, "empty")]
    [InlineData("printf 'cr\\xe8me\\n' >p; aesx encrypt --passphrase-file p", 2, "UTF-8")]
    [InlineData("P=$'cr\\xe8me' aesx encrypt --passphrase-env P", 2, "UTF-8")]
    [InlineData("P=$'words\\r' aesx encrypt --passphrase-env P", 2, "line break")]
    [InlineData("P=$'words\\n' aesx encrypt --passphrase-env P", 2, "line break")]
    [InlineData("P=words aesx encrypt --passphrase-env P --context ''", 2, "--context is empty")]
    [InlineData("printf 'thirty-two bytes of a password!!' >p; aesx encrypt --key-file p", 2, "A password is not a key")]
    [InlineData("aesx keygen --bits 128 -o p; aesx encrypt --key-file p", 2, "must have 32")]
    [InlineData("aesx encrypt --key-file missing", 1, "Cannot read 'missing'")]
    [InlineData("setsid --wait aesx encrypt", 2, "--key-file, --passphrase-file or --passphrase-env")]
    [InlineData("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 P=$'e\\xcc\\x81' aesx encrypt --passphrase-env P", 1, "invariant globalization")]
    public void ABadSecretIsNamedAndNothingIsWritten(string script, int exitCode, string cause)
    {
        Shell($"{script} -o out").AssertFails(exitCode, cause);

        Assert.DoesNotContain("out", Entries);
    }

    [Theory]
    [InlineData("encrypt")]
    [InlineData("raw encrypt --cipher aes-256-cbc")]
    public void APemFileOpensWhatItOnceEncryptedButEncryptsNoMore(string command)
    {
        Variables["LINE"] = "-----BEGIN PRIVATE KEY-----";
        WriteText("id.pem", "\uFEFF-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n");
        byte[] stored =
            Aesx($"{command} --passphrase-env LINE {(command == "encrypt" ? Cheaply : "")}", [7]).AssertDone().Output;

        Assert.Empty(Aesx($"{command} --passphrase-file id.pem", [7]).AssertFails(2, "PEM").Output);
        Assert.Equal(
            [7], Aesx($"{command.Replace("encrypt", "decrypt")} --passphrase-file id.pem", stored).AssertDone().Output);
    }

    [Fact]
    public void TextThatNeedsNoNormalisingWorksWithoutIcu()
    {
        (Variables["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"], Variables["SECRET"]) = ("1", ByPassphrase.Passphrase!);

        Assert.Equal(ByPassphrase.Plaintext,
            Aesx("decrypt --passphrase-env SECRET", ByPassphrase.Ciphertext).AssertDone().Output);
    }

    [Theory]
    [InlineData("# backup passphrase", "\ncorrect horse\n")]
    [InlineData("{", "\r\n  \"passphrase\": \"correct horse\"\r\n}")]
    [InlineData("correct", "\nhorse\nbattery\nstaple\n")]
    public void SoDoesAnyFileOfSeveralLines(string first, string rest)
    {
        Variables["LINE"] = first;
        WriteText("words", first + rest);
        byte[] stored = Aesx($"encrypt --passphrase-env LINE {Cheaply}", [7]).AssertDone().Output;

        Assert.Empty(Aesx("encrypt --passphrase-file words", [7]).AssertFails(2, "several lines").Output);
        Assert.Equal([7], Aesx("decrypt --passphrase-file words", stored).AssertDone().Output);
    }

    [Fact]
    public void AVariableWithALineBreakStillOpensWhatItOnceEncrypted()
    {
        using var secret = AesxSecret.FromPassphrase(Variables["P"] = "words\r", new Argon2Cost(memoryKiB: 8, passes: 1));

        Assert.Equal([7], Aesx("decrypt --passphrase-env P", AesxFile.Encrypt(secret, [7])).AssertDone().Output);
    }

    [Theory]
    [InlineData("secret \r\n", "^aesx: warning: .*space")]
    [InlineData("#secret\n\n", "^$")]
    public void ASpaceAtTheEndOfANewPassphraseGetsAWarning(string content, string warning)
    {
        WriteText("words", content);

        Assert.Matches(warning, Aesx($"encrypt --passphrase-file words {Cheaply}", []).AssertDone().Error);
    }
}
