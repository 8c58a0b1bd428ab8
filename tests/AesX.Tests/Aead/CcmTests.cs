using AesX.Dispatch;
using AesX.Tests.Reference;
using AesX.Tests.Vectors;

namespace AesX.Tests.Aead;

public class CcmTests
{
    private static readonly byte[] Key = TestData.Random(16, seed: 1);

    [Theory]
    [MemberData(nameof(AesBackends.All), MemberType = typeof(AesBackends))]
    public void PassesTheNistFiles(string backend)
    {
        int accepted = 0, rejected = 0;
        foreach (Dictionary<string, string> record in
            Directory.GetFiles(VectorFiles.Published("CCM"), "*.rsp").SelectMany(Records.ReadCumulative))
        {
            byte[] nonce = record.Bytes("Nonce"), joined = record.Bytes("CT");
            byte[] associatedData = record.Bytes("Adata")[..record.Number("Alen")];
            using var cipher =
                new CcmCipher(AesBackends.Named(backend), record.Bytes("Key"), nonce.Length, record.Number("Tlen"));
            if (record.GetValueOrDefault("Result") == "Fail")
            {
                Assert.Throws<AuthenticationTagMismatchException>(() => cipher.DecryptJoined(nonce, joined, associatedData));
                rejected++;
                continue;
            }

            byte[] plaintext = record.Bytes("Payload")[..record.Number("Plen")];
            TestData.AssertSame(joined, cipher.EncryptJoined(nonce, plaintext, associatedData));
            TestData.AssertSame(plaintext, cipher.Open([.. nonce, .. joined], associatedData));
            accepted++;
        }

        Assert.Equal((2400, 480), (accepted, rejected));
    }

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(AesBackends.All), MemberType = typeof(AesBackends))]
    public void AgreesWithBouncyCastleInPlace(string backend)
    {
        var random = new Random(1);
        for (int index = 0; index < 60; index++)
        {
            AssertAgrees(
                backend, TestData.Random(8 * random.Next(2, 5), index), nonceSize: 7 + (index % 7), 2 * random.Next(2, 9),
                length: index < 40 ? index : random.Next(10_000), associatedLength: random.Next(3) * random.Next(40));
        }
    }

    // From 65,280 bytes the associated data's length is written in another form. From 2^16 and 2^24 the message's needs
    // another byte.
    [Theory]
    [InlineData(13, 65_535, 65_279)]
    [InlineData(12, 65_536, 65_280)]
    [InlineData(11, 1 << 24, 70_000)]
    public void AgreesWhereALengthGrowsWider(int nonceSize, int length, int associatedLength) =>
        AssertAgrees(Engines.All(16).First().Name, Key, nonceSize, 16, length, associatedLength);

    [Fact]
    public void AMessageTooLongForItsNonceIsRefusedBeforeAnythingIsWritten()
    {
        using var cipher = new CcmCipher(Key, nonceSizeInBytes: 13);
        byte[] plaintext = new byte[65_536], output = new byte[cipher.GetSealedLength(plaintext.Length)];

        Assert.Throws<ArgumentException>("plaintext", () => cipher.SealInto(plaintext, output));
        Assert.Throws<ArgumentException>(
            "plaintext", () => cipher.Encrypt(new byte[13], plaintext, output.AsSpan(..65_536), output.AsSpan(^16..)));
        Assert.False(output.ContainsAnyExcept((byte)0));
    }

    [Fact]
    public void AReceivedMessageThatIsTooLongIsAForgery()
    {
        using var cipher = new CcmCipher(Key, nonceSizeInBytes: 13);
        byte[] output = TestData.Random(65_536, seed: 2);

        Assert.False(cipher.TryOpenInto(new byte[cipher.GetSealedLength(output.Length)], output, out _));
        Assert.False(output.ContainsAnyExcept((byte)0));
    }

    [Fact]
    public void ShortNoncesAreNeverDrawnAtRandom()
    {
        using var cipher = new CcmCipher(Key, nonceSizeInBytes: 11);

        Assert.Throws<InvalidOperationException>(() => cipher.Seal([1]));
        Assert.Throws<InvalidOperationException>(() => cipher.SealInto([1], new byte[100]));
    }

    [Fact]
    public void BadSizesAreNamed()
    {
        using var cipher = new CcmCipher(Key);

        Assert.Throws<ArgumentException>("key", () => new CcmCipher(new byte[64]));
        Assert.All([6, 14], size =>
            Assert.Throws<ArgumentOutOfRangeException>("nonceSizeInBytes", () => new CcmCipher(Key, size)));
        Assert.All([6, 14], size =>
            Assert.Throws<ArgumentException>("nonce", () => cipher.EncryptJoined(new byte[size], [], [])));
        Assert.All([2, 5, 18], size => Assert.Throws<ArgumentOutOfRangeException>(
            "tagSizeInBytes", () => new CcmCipher(Key, tagSizeInBytes: size)));
    }

    private static void AssertAgrees(string backend, byte[] key, int nonceSize, int tagSize, int length, int associatedLength)
    {
        byte[] nonce = TestData.Random(nonceSize, length), associatedData = TestData.Random(associatedLength, seed: 3);
        byte[] plaintext = TestData.Random(length, seed: 4), data = [.. plaintext], tag = new byte[tagSize];
        using var cipher = new CcmCipher(AesBackends.Named(backend), key, 12, tagSize);

        cipher.Encrypt(nonce, data, data, tag, associatedData);
        TestData.AssertSame(ReferenceAeads.Ccm(key, nonce, plaintext, associatedData, tagSize), [.. data, .. tag]);
        cipher.Decrypt(nonce, data, tag, data, associatedData);
        TestData.AssertSame(plaintext, data);
    }
}
