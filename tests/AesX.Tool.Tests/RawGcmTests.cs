namespace AesX.Tool.Tests;

public class RawGcmTests : ToolTest
{
    private const string Nonce = "cafebabefacedbaddecaf888";
    private const string Gcm = $"--cipher aes-256-gcm --key {Key} --iv {Nonce}";

    private static readonly byte[] Plaintext = TestData.Random(600_001, seed: 1);

    [Fact]
    public void AgreesWithDotNetBothWays()
    {
        Write("secret", [.. Convert.FromHexString(Nonce), .. Seal()]);

        TestData.AssertSame(Seal(), Aesx($"raw encrypt {Gcm}", Plaintext).AssertDone().Output);
        Assert.Empty(Aesx($"raw decrypt secret -o plain --cipher id-aes256-GCM --key {Key} --iv-prefix").AssertDone().Error);
        TestData.AssertSame(Plaintext, Read("plain"));
    }

    [Fact]
    public void TheNonceMayHave16Bytes()
    {
        using var cipher = new GcmCipher(Convert.FromHexString(Key));
        byte[] expected = new byte[17];
        cipher.Encrypt(Convert.FromHexString(Iv), [7], expected.AsSpan(..1), expected.AsSpan(1..));

        Assert.Equal(expected, Aesx($"raw encrypt --cipher aes-256-gcm --key {Key} --iv {Iv}", [7]).AssertDone().Output);
    }

    [Theory]
    [InlineData(600_017, "tag does not match")]
    [InlineData(15, "cut")]
    public void AForgeryOrACutIsCode4AndKeepsTheOldOutput(int length, string cause)
    {
        byte[] damaged = Seal()[..length];
        damaged[0] ^= 1;
        Write("plain", [1]);

        Aesx($"raw decrypt -o plain --force {Gcm}", damaged).AssertFails(4, cause);
        Assert.Equal(["plain"], Entries);
        Assert.Equal([1], Read("plain"));
    }

    [Theory]
    [InlineData("")]
    [InlineData("-o /dev/stdout")]
    [InlineData("-o fifo")]
    public void PlaintextGoesNowhereThatCannotWithholdIt(string option)
    {
        Write("secret", Seal());

        Assert.Empty(Shell($"mkfifo fifo; aesx raw decrypt secret {option} {Gcm}").AssertFails(2, "-o FILE").Output);
    }

    [Fact]
    public void AFileOverTheLimitIsRefusedAtOnce()
    {
        WriteSparse("big", 64L << 30);

        Assert.Empty(Aesx($"raw encrypt big {Gcm}").AssertFails(4, "limit").Output);
    }

    [Fact]
    [Trait("Subset", "Long")]
    public void AMessageOver4GiBStreamsInLittleMemory()
    {
        WriteSparse("big", (4L << 30) + 100);
        Variables["DOTNET_GCHeapHardLimit"] = "0x2000000";

        Assert.Empty(Shell($"aesx raw encrypt big {Gcm} | aesx raw decrypt -o /dev/null {Gcm}").AssertDone().Error);
    }

    private static byte[] Seal()
    {
        using var gcm = new AesGcm(Convert.FromHexString(Key), tagSizeInBytes: 16);
        byte[] message = new byte[Plaintext.Length + 16];
        gcm.Encrypt(Convert.FromHexString(Nonce), Plaintext, message.AsSpan(..^16), message.AsSpan(^16));
        return message;
    }
}
