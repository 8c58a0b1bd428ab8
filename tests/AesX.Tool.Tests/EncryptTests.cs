using System.Text.Json;
using AesX.Files;

namespace AesX.Tool.Tests;

/// <summary>keygen, encrypt, decrypt, verify and info, on files that are as they should be.</summary>
public class EncryptTests : ToolTest
{
    [Theory]
    [InlineData(0, "aes-256")]
    [InlineData(16_384, "aes-128")]
    [InlineData(2_000_001, "aes-512")]
    public void AFileMakesTheRoundTrip(int length, string cipher)
    {
        byte[] plaintext = WriteRandom("a.pdf", length);
        Aesx("keygen -o key").AssertDone();

        Assert.Empty(Aesx($"encrypt a.pdf {WithKey} --cipher {cipher}").AssertDone().Error);
        TestData.AssertSame(plaintext, Read("a.pdf"));
        File.Delete(PathOf("a.pdf"));
        Assert.Contains("intact", Aesx($"verify a.pdf.aesx {WithKey}").AssertDone().Error);
        Assert.Equal(["a.pdf.aesx", "key"], Entries);
        Aesx($"decrypt a.pdf.aesx {WithKey}").AssertDone();

        TestData.AssertSame(plaintext, Read("a.pdf"));
        Assert.Equal(
            $$"""{"file":"a.pdf.aesx","version":1,"cipher":"{{cipher}}","secret":"key","plaintextLength":{{length}}}""" + "\n",
            Aesx("info a.pdf.aesx --json").AssertDone().Text);
    }

    [Theory]
    [MemberData(nameof(Sample.Files), MemberType = typeof(Sample))]
    public void TheStoredSamplesOpen(string name)
    {
        var sample = Sample.Named(name);
        WriteText("secret", sample.Key ?? sample.Passphrase!);

        Assert.Equal(sample.Plaintext, Aesx($"decrypt --{(sample.Key is null ? "passphrase" : "key")}-file secret", sample.Ciphertext).AssertDone().Output);
    }

    [Fact]
    public void ThePassphraseCostIsTheDefaultOrAsGiven()
    {
        Variables["SECRET"] = "correct horse";
        Aesx("encrypt -o usual --passphrase-env SECRET", [1]).AssertDone();
        Aesx("encrypt -o cheap --passphrase-env SECRET --kdf-memory 2", [1]).AssertDone();

        Assert.Contains("passphrase (Argon2id, 262144 KiB, 3 passes", Aesx("info usual").AssertDone().Text);
        Assert.Equal(2048, JsonElement.Parse(Aesx("info cheap --json").Text).GetProperty("argon2id").GetProperty("memoryKiB").GetInt32());
        using var secret = AesxSecret.FromPassphrase("correct horse");
        Assert.Equal([1], AesxFile.Decrypt(secret, Read("cheap")));
    }

    [Fact]
    [Trait("Subset", "Long")]
    public void APipeOver4GiBWorksInLittleMemory()
    {
        WriteKey();
        Variables["DOTNET_GCHeapHardLimit"] = "0x2000000";
        WriteSparse("big", 4L << 30, "end\n"u8);

        Outcome outcome = Shell($"aesx encrypt big -o - {WithKey} | aesx decrypt {WithKey} --offset 4294967295");

        Assert.Equal("\0end\n", outcome.AssertDone().Text);
    }

    [Theory]
    [InlineData("--offset 16383 --length 2", 16_383, 2)]
    [InlineData("--offset 99990", 99_990, 10)]
    [InlineData("--offset 99990 --length 500", 99_990, 10)]
    [InlineData("--length 70000", 0, 70_000)]
    [InlineData("--offset 100000", 0, 0)]
    [InlineData("--offset 5 --length 0", 0, 0)]
    public void ARangeComesFromAFileOrAPipe(string range, int start, int count)
    {
        byte[] plaintext = TestData.Random(100_000, seed: 1), file = WriteEncrypted("a.aesx", plaintext);

        TestData.AssertSame(plaintext.AsSpan(start, count), Aesx($"decrypt a.aesx -o - {WithKey} {range}").AssertDone().Output);
        TestData.AssertSame(plaintext.AsSpan(start, count), Aesx($"decrypt {WithKey} {range}", file).AssertDone().Output);
    }

    [Theory]
    [InlineData("a.aesx --offset 4 -o out", "past the end")]
    [InlineData("a.aesx --length 1 --force", "only in part, so name the output with -o")]
    [InlineData("a.bin", "not named NAME.aesx")]
    [InlineData("a.aesx -o key --force", "also reads it")]
    public void AnOutputThatWouldMisleadIsRefused(string arguments, string cause)
    {
        Write("a.bin", WriteEncrypted("a.aesx", [1, 2, 3]));

        Aesx($"decrypt {arguments} {WithKey}").AssertFails(2, cause);
        Assert.Equal(["a.aesx", "a.bin", "key"], Entries);
        Assert.Equal(65, Read("key").Length);
    }

    [Fact]
    public void APipeWithNoNameOfItsOwnNeedsAnOutput()
    {
        WriteKey();
        Shell($"aesx encrypt <(echo) {WithKey}").AssertFails(2, "name the output with -o");
    }

    [Theory]
    [InlineData("", 64)]
    [InlineData("--bits 128", 32)]
    [InlineData("--bits 1024", 256)]
    public void KeygenWritesNewHexDigits(string option, int digits)
    {
        string first = Aesx($"keygen {option}").AssertDone().Text;

        Assert.Matches($@"\A[0-9a-f]{{{digits}}}\n\z", first);
        Assert.NotEqual(first, Aesx($"keygen {option}").Text);
    }

    [Fact]
    public void KeysAndPlaintextAreTheOwnersAlone()
    {
        Outcome outcome = Shell($"umask 0; aesx keygen -o key && echo | aesx encrypt -o a.aesx {WithKey} && aesx decrypt a.aesx {WithKey} && aesx keygen >open && stat -c %a key a open");

        Assert.Equal("600\n600\n600\n", outcome.AssertDone().Text);
        Aesx("keygen -o key").AssertFails(1, "--force");
    }
}
