using AesX.Hazmat;

namespace AesX.Tool.Tests;

public class RawTests : ToolTest
{
    // Several batches, and a last block that is not whole.
    private const int Large = 1_500_003;

    public static TheoryData<int, string> StandardCiphers => new()
    {
        { 128, "ctr" }, { 192, "ctr" }, { 256, "ctr" },
        { 128, "cbc" }, { 192, "cbc" }, { 256, "cbc" },
        { 128, "ecb" }, { 192, "ecb" }, { 256, "ecb" },
        { 128, "cfb8" }, { 192, "ofb" }, { 256, "cfb" },
    };

    [Fact]
    public void GivesTheCtrExampleOfSp80038A() => Assert.Equal(
        "601ec313775789a5b7a7f504bbf3d228",
        Convert.ToHexStringLower(
            Aesx($"raw encrypt {Ctr}", Convert.FromHexString("6bc1bee22e409f96e93d7e117393172a")).AssertDone().Output));

    [Theory]
    [MemberData(nameof(StandardCiphers))]
    public void AgreesWithOpenSslBothWays(int bits, string mode)
    {
        byte[] plaintext = WriteRandom("plain", Large);
        string key = Key[..(bits / 4)], ours = $"--cipher aes-{bits}-{mode} --key {key} {(mode == "ecb" ? "" : $"--iv {Iv}")}";
        byte[] expected =
            OpenSsl($"enc -aes-{bits}-{mode} -K {key} {(mode == "ecb" ? "" : $"-iv {Iv}")} -in plain").AssertDone().Output;

        Assert.Empty(Aesx($"raw encrypt plain -o secret {ours} --threads 3").AssertDone().Error);
        TestData.AssertSame(expected, Read("secret"));
        TestData.AssertSame(plaintext, Aesx($"raw decrypt {ours} --threads 3", expected).AssertDone().Output);
    }

    [Theory]
    [InlineData(0, "")]
    [InlineData(16, "")]
    [InlineData(262_144, "")]
    [InlineData(0, "--no-padding")]
    [InlineData(524_288, "--no-padding")]
    public void PadsAsDotNetDoes(int length, string option)
    {
        byte[] plaintext = WriteRandom("plain", length);
        using var aes = Aes.Create();
        aes.Key = Convert.FromHexString(Key);

        Aesx($"raw encrypt plain -o secret {Cbc} {option}").AssertDone();
        TestData.AssertSame(
            aes.EncryptCbc(plaintext, Convert.FromHexString(Iv), option == "" ? PaddingMode.PKCS7 : PaddingMode.None),
            Read("secret"));
        TestData.AssertSame(plaintext, Aesx($"raw decrypt secret {Cbc} {option}").AssertDone().Output);
    }

    [Theory]
    [InlineData("512", 16, "ctr")]
    [InlineData("512", 64, "ctr")]
    [InlineData("512", 128, "cbc")]
    [InlineData("longkey", 64, "cbc")]
    [InlineData("longkey", 128, "ctr")]
    public void TheResearchCiphersWorkAndWarn(string family, int keySize, string mode)
    {
        byte[] plaintext = WriteRandom("plain", Large), key = TestData.Random(keySize, seed: 1);
        using BlockCipher cipher = family == "512" ? BlockCipher.CreateAes512(key) : BlockCipher.CreateLongKeyAes(key);
        byte[] iv = TestData.Random(cipher.BlockSizeInBytes, seed: 2),
            expected = mode == "cbc" ? cipher.EncryptCbc(plaintext, iv) : new byte[Large];
        if (mode == "ctr")
        {
            cipher.TransformCtr(iv, plaintext, expected);
        }

        string options = $"--cipher aes-{family}-{mode} --key {Convert.ToHexString(key)} --iv {Convert.ToHexString(iv)}";
        Outcome encrypted = Aesx($"raw encrypt plain {options}").AssertDone(),
            decrypted = Aesx($"raw decrypt {options} --quiet", expected).AssertDone();

        TestData.AssertSame(expected, encrypted.Output);
        TestData.AssertSame(plaintext, decrypted.Output);
        Assert.StartsWith("aesx: warning:", encrypted.Error);
        Assert.Empty(decrypted.Error);
    }

    [Fact]
    [Trait("Subset", "Long")]
    public void AFileOver4GiBStreamsInLittleMemory()
    {
        const long Length = (4L << 30) + 100;
        using BlockCipher cipher = BlockCipher.CreateAes(Convert.FromHexString(Key));
        byte[] expected = new byte[200];
        cipher.TransformCtr(Convert.FromHexString(Iv), expected, expected, Length - expected.Length);
        WriteSparse("big", Length);

        Outcome tail = Shell($"DOTNET_GCHeapHardLimit=0x2000000 aesx raw encrypt big {Ctr} --threads 4 | tail -c 200");

        Assert.Equal(expected, tail.AssertDone().Output);
    }

    [Fact]
    public void BadPaddingIsCode3AndLeavesNothing()
    {
        Write("secret", Aesx($"raw encrypt {Cbc} --no-padding", new byte[600_000]).AssertDone().Output);

        Aesx($"raw decrypt secret -o plain {Cbc}").AssertFails(3, "padding");
        Assert.Equal(["secret"], Entries);
    }

    [Theory]
    [InlineData(0)]
    [InlineData(17)]
    public void ACutCiphertextIsCode4(int length)
    {
        Aesx($"raw decrypt -o plain {Cbc}", new byte[length]).AssertFails(4, $"after {length} bytes");
        Assert.Empty(Entries);
    }

    [Fact]
    public void PartOfABlockNeedsPadding()
    {
        Aesx($"raw encrypt -o secret {Cbc} --no-padding", new byte[17]).AssertFails(2, "--no-padding");
        Assert.Empty(Entries);
    }
}
