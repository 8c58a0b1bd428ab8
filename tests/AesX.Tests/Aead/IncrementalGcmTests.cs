using AesX.Tests.Vectors;

namespace AesX.Tests.Aead;

public class IncrementalGcmTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1), Nonce = TestData.Random(12, seed: 2);

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void PassesTheNistFilesWithEveryTagLength(string backend)
    {
        var random = new Random(1);
        int rejected = 0;
        foreach ((byte[] key, byte[] nonce, byte[] associated, byte[] ciphertext, byte[] tag, byte[]? plaintext) in
            GcmCase.Published)
        {
            using var gcm = new IncrementalGcm(GcmBackends.Named(backend), encrypts: false, key, nonce, associated, tag.Length);
            byte[] output = TransformInPieces(gcm, ciphertext, random);
            if (plaintext is null)
            {
                Assert.Throws<AuthenticationTagMismatchException>(() => gcm.VerifyTag(tag));
                rejected++;
            }
            else
            {
                gcm.VerifyTag(tag);
                TestData.AssertSame(plaintext, output);

                // A nonce under 8 bytes is only for decrypting, which checks the same key stream and the same tag.
                if (nonce.Length >= 8)
                {
                    TestData.AssertSame(
                        [.. ciphertext, .. tag], Encrypt(backend, key, nonce, plaintext, associated, tag.Length, random));
                }
            }
        }

        Assert.Equal((39_375, 11_908), (GcmCase.Published.Length, rejected));
    }

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void PiecesOfRandomSizeGiveTheResultOfOneCall(string backend)
    {
        var random = new Random(2);
        for (int index = 0; index < 25; index++)
        {
            byte[] key = TestData.Random(8 * random.Next(2, 5), index),
                nonce = TestData.Random(index % 2 == 0 ? 12 : 7 + index, 3);
            byte[] plaintext = TestData.Random(random.Next(1 << (index % 18)), index),
                associated = TestData.Random(index * index, 4);
            using var whole = new GcmCipher(key);
            using var gcm = new IncrementalGcm(GcmBackends.Named(backend), encrypts: false, key, nonce, associated);
            byte[] expected = whole.EncryptJoined(nonce, plaintext, associated);

            TestData.AssertSame(expected, Encrypt(backend, key, nonce, plaintext, associated, 16, random));
            TestData.AssertSame(plaintext, TransformInPieces(gcm, expected[..^16], random));
            gcm.VerifyTag(expected.AsSpan(^16));
        }
    }

    [Fact]
    public void TheStandardsLimitEndsTheMessageWithoutATag()
    {
        using var gcm = IncrementalGcm.CreateEncryptor(Key, Nonce);
        byte[] output = new byte[33];
        gcm.Length = ((1L << 39) - 256) / 8 - 32;

        gcm.Transform(new byte[32], new byte[32]);
        gcm.Transform([], []);
        Assert.Throws<CryptographicException>(() => gcm.Transform([1], output));
        Assert.Equal(new byte[33], output);
        Assert.Throws<InvalidOperationException>(() => gcm.GetTag(new byte[16]));
    }

    [Fact]
    public void AMessageEndsOnceAndInItsOwnDirection()
    {
        using IncrementalGcm encryptor = IncrementalGcm.CreateEncryptor(Key, Nonce),
            decryptor = IncrementalGcm.CreateDecryptor(Key, Nonce);
        byte[] tag = new byte[16];

        Assert.Throws<InvalidOperationException>(() => encryptor.VerifyTag(tag));
        Assert.Throws<InvalidOperationException>(() => decryptor.GetTag(tag));
        Assert.Throws<AuthenticationTagMismatchException>(() => decryptor.VerifyTag(tag));
        encryptor.GetTag(tag);
        Assert.Throws<InvalidOperationException>(() => decryptor.VerifyTag(tag));
        Assert.Throws<InvalidOperationException>(() => encryptor.GetTag(tag));
        Assert.Throws<InvalidOperationException>(() => encryptor.Transform(tag, tag));
        encryptor.Dispose();
        Assert.Throws<ObjectDisposedException>(() => encryptor.Transform(tag, tag));
    }

    [Fact]
    public void ACallersMistakeIsNamedAndTheMessageGoesOn()
    {
        using var gcm = IncrementalGcm.CreateEncryptor(Key, Nonce);
        using var whole = new GcmCipher(Key);
        byte[] data = new byte[20], tag = new byte[16];

        Assert.Throws<ArgumentException>("key", () => IncrementalGcm.CreateEncryptor(new byte[64], Nonce));
        Assert.Throws<ArgumentException>("nonce", () => IncrementalGcm.CreateDecryptor(Key, []));
        Assert.Throws<ArgumentException>("destination", () => gcm.Transform(data, new byte[19]));
        Assert.Throws<ArgumentException>("destination", () => gcm.Transform(data.AsSpan(1), data));
        Assert.All([0, 8, 15, 17], size => Assert.Throws<ArgumentException>("tag", () => gcm.GetTag(new byte[size])));
        Assert.All([0, 3, 5, 7, 9, 11, 17], size => Assert.Throws<ArgumentOutOfRangeException>(
            "tagSizeInBytes", () => IncrementalGcm.CreateDecryptor(Key, Nonce, tagSizeInBytes: size)));
        gcm.Transform(data, data);
        gcm.GetTag(tag);
        TestData.AssertSame(whole.EncryptJoined(Nonce, new byte[20], []), [.. data, .. tag]);
    }

    [Theory]
    [InlineData(4)]
    [InlineData(8)]
    [InlineData(12)]
    [InlineData(15)]
    public void TheStartOfATagIsAcceptedOnlyIfItsSizeWasChosenAtCreation(int size)
    {
        using var whole = new GcmCipher(Key);
        byte[] tag = whole.EncryptJoined(Nonce, [], []);
        using IncrementalGcm usual = IncrementalGcm.CreateDecryptor(Key, Nonce),
            chosen = IncrementalGcm.CreateDecryptor(Key, Nonce, tagSizeInBytes: size);

        Assert.Equal((16, size), (usual.TagSizeInBytes, chosen.TagSizeInBytes));
        Assert.Throws<ArgumentException>("tag", () => usual.VerifyTag(tag.AsSpan(0, size)));
        Assert.Throws<ArgumentException>("tag", () => chosen.VerifyTag(tag));
        chosen.VerifyTag(tag.AsSpan(0, size));
    }

    [Fact]
    public void APieceAllocatesNothing()
    {
        using var gcm = IncrementalGcm.CreateEncryptor(Key, Nonce);
        byte[] data = new byte[5001];

        TestData.AssertAllocatesNothing(() => gcm.Transform(data, data));
    }

    /// <summary>The ciphertext, and then the tag.</summary>
    internal static byte[] Encrypt(
        string backend, byte[] key, byte[] nonce, byte[] plaintext, byte[] associatedData, int tagSize, Random random)
    {
        using var gcm = new IncrementalGcm(GcmBackends.Named(backend), encrypts: true, key, nonce, associatedData, tagSize);
        byte[] ciphertext = TransformInPieces(gcm, plaintext, random), tag = new byte[tagSize];
        gcm.GetTag(tag);
        return [.. ciphertext, .. tag];
    }

    /// <summary>Pieces of every scale, empty ones too, and about half of them in place.</summary>
    private static byte[] TransformInPieces(IncrementalGcm gcm, byte[] input, Random random)
    {
        byte[] output = [.. input];
        for (int done = 0, piece; done < input.Length; done += piece)
        {
            piece = Math.Min(input.Length - done, random.Next(1 << random.Next(16)));
            gcm.Transform((random.Next(2) == 0 ? input : output).AsSpan(done, piece), output.AsSpan(done));
        }

        return output;
    }
}
