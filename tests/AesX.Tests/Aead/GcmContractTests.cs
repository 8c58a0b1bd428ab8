using System.Buffers.Binary;
using AesX.Dispatch;
using AesX.Tests.Vectors;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Tests.Aead;

/// <summary>What every pair of back ends must compute.</summary>
public class GcmContractTests
{
    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void GivesThePublishedXaesVectors(string backend)
    {
        byte[] nonce = [.. "ABCDEFGHIJKLMNOPQRSTUVWX"u8], plaintext = [.. "XAES-256-GCM"u8];
        foreach ((byte keyByte, byte[] associatedData, string expected) in (ReadOnlySpan<(byte, byte[], string)>)
        [
            (1, [], "ce546ef63c9cc60765923609b33a9a1974e96e52daf2fcf7075e2271"),
            (3, [.. "c2sp.org/XAES-256-GCM"u8], "986ec1832593df5443a179437fd083bf3fdb41abd740a21f71eb769d"),
        ])
        {
            using var cipher = new XaesGcmCipher(GcmBackends.Named(backend), [.. Enumerable.Repeat(keyByte, 32)]);

            Assert.Equal(Convert.FromHexString(expected), cipher.EncryptJoined(nonce, plaintext, associatedData));
            Assert.Equal(plaintext, cipher.Open([.. nonce, .. Convert.FromHexString(expected)], associatedData));
        }
    }

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AgreesWithBouncyCastleOnRandomCases(string backend)
    {
        var random = new Random(1);
        for (int index = 0; index < 60; index++)
        {
            byte[] key = TestData.Random(8 * random.Next(2, 5), seed: index), nonce = TestData.Random(index % 2 == 0 ? 12 : 1 + (index * index / 16), seed: -index);
            AssertAgrees(backend, key, nonce, TestData.Random(random.Next(10_000), seed: index), TestData.Random(random.Next(1200), seed: 1), random.Next(12, 17));
        }
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AgreesWithDotNetOnEveryLengthAgainstGuardPages(string backend)
    {
        const int Longest = (64 * 1024) + 1, LongestOfEvery = 2700;
        byte[] key = TestData.Random(32, seed: 1), nonce = TestData.Random(12, seed: 2), data = TestData.Random(Longest, seed: 3);
        using var cipher = new GcmCipher(GcmBackends.Named(backend), key, 16);
        using var oracle = new AesGcm(key, 16);
        using GuardedBuffer input = new(Longest), output = new(Longest), associated = new(Longest), tags = new(16);

        // Long associated data takes another path than short, and so does a message past 64 KiB.
        foreach ((int length, int associatedLength) in
            from length in Enumerable.Range(0, LongestOfEvery + 1).Concat([Longest - 2, Longest - 1, Longest])
            from associatedLength in (int[])[length % 259, Math.Max(0, LongestOfEvery - length)]
            select (length, associatedLength))
        {
            bool atEnd = length % 32 < 16 == (length % 2 == 0);
            Span<byte> text = input.Place(length, atEnd), result = output.Place(length, atEnd);
            Span<byte> tag = tags.Place(16, atEnd), aad = associated.Place(associatedLength, atEnd);
            data.AsSpan(0, length).CopyTo(text);
            data.AsSpan(^associatedLength).CopyTo(aad);
            byte[] expected = new byte[length], expectedTag = new byte[16];
            oracle.Encrypt(nonce, text, expected, expectedTag, aad);

            cipher.Encrypt(nonce, text, result, tag, aad);
            TestData.AssertSame([.. expected, .. expectedTag], [.. result, .. tag], $"The output for {length} bytes");
            cipher.Decrypt(nonce, result, tag, result, aad);
            TestData.AssertSame(text, result, $"The plaintext of {length} bytes, in place");
            cipher.Encrypt(nonce, text, text, tag, aad);
            TestData.AssertSame([.. expected, .. expectedTag], [.. text, .. tag], $"The output for {length} bytes, in place");
        }
    }

    [Fact]
    public void EncryptingNeedsANonceOfEightBytes()
    {
        byte[] key = new byte[16], output = new byte[20], tag = new byte[16];
        using var cipher = new GcmCipher(key);
        for (int length = 0; length < 8; length++)
        {
            Assert.Throws<ArgumentException>("nonce", () => cipher.Encrypt(new byte[length], output, output, tag));
            Assert.Throws<ArgumentException>("nonce", () => IncrementalGcm.CreateEncryptor(key, new byte[length]));
        }

        Assert.Equal(new byte[36], (byte[])[.. output, .. tag]);
        Assert.Equal(output, cipher.DecryptJoined(new byte[8], cipher.EncryptJoined(new byte[8], output, []), []));
    }

    // Only a hashed nonce can put the counter near its end. This one is solved for: J0 = (nonce H + length) H.
    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void TheCounterWrapsAt32Bits(string backend)
    {
        byte[] key = TestData.Random(16, seed: 4), inverse = Invert(new Reference.ReferenceCipher(16, key).Encrypt(new byte[16]));
        foreach (uint blocksBeforeWrap in (uint[])[0, 1, 5, 40, 170, 300])
        {
            byte[] counter = TestData.Random(16, seed: 5);
            BinaryPrimitives.WriteUInt32BigEndian(counter.AsSpan(12), uint.MaxValue - blocksBeforeWrap);
            byte[] nonce = Multiply(counter, inverse);
            nonce[15] ^= 128;
            nonce = Multiply(nonce, inverse);

            byte[] keyStream = AssertAgrees(backend, key, nonce, new byte[5000], [], 16);
            var random = new Random((int)blocksBeforeWrap);
            byte[] inPieces = IncrementalGcmTests.Encrypt(backend, key, nonce, new byte[5000], [], 16, random);

            TestData.AssertSame(keyStream, inPieces);
            TestData.AssertSame(new Reference.ReferenceCipher(16, key).Encrypt([.. counter[..12], 0, 0, 0, 0]), keyStream.AsSpan(16 * (int)blocksBeforeWrap, 16));
        }
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void PassesTheNistFiles(string backend)
    {
        GcmEngine engine = GcmBackends.Named(backend);
        int accepted = 0, rejected = 0;

        // Only IncrementalGcm takes the other two of NIST's seven tag lengths, 32 and 64 bits.
        foreach (GcmCase vector in GcmCase.Published.Where(vector => vector.Tag.Length >= 12))
        {
            using var cipher = new GcmCipher(engine, vector.Key, vector.Tag.Length);
            byte[] joined = [.. vector.Ciphertext, .. vector.Tag];
            if (vector.Plaintext is null)
            {
                Assert.Throws<AuthenticationTagMismatchException>(() => cipher.DecryptJoined(vector.Nonce, joined, vector.AssociatedData));
                rejected++;
            }
            else
            {
                // A nonce under 8 bytes is only for decrypting, which checks the same key stream and the same tag.
                if (vector.Nonce.Length >= 8)
                {
                    TestData.AssertSame(joined, cipher.EncryptJoined(vector.Nonce, vector.Plaintext, vector.AssociatedData));
                }

                TestData.AssertSame(vector.Plaintext, cipher.DecryptJoined(vector.Nonce, joined, vector.AssociatedData));
                accepted++;
            }
        }

        Assert.Equal(28_125, accepted + rejected);
        Assert.InRange(rejected, 8000, 9000);
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void SpanCallsAllocateNothing(string backend)
    {
        using AeadCipher gcm = new GcmCipher(GcmBackends.Named(backend), new byte[32], 16), xaes = new XaesGcmCipher(GcmBackends.Named(backend), new byte[32]);
        byte[] plaintext = new byte[5001], message = new byte[5100];

        TestData.AssertAllocatesNothing(() =>
        {
            gcm.OpenInto(message.AsSpan(0, gcm.SealInto(plaintext, message, "id"u8)), plaintext, "id"u8);
            xaes.OpenInto(message.AsSpan(0, xaes.SealInto(plaintext, message)), plaintext);
        });
    }

    private static byte[] AssertAgrees(
        string backend, byte[] key, byte[] nonce, byte[] plaintext, byte[] associatedData, int tagSize)
    {
        var oracle = new GcmBlockCipher(new AesEngine());
        oracle.Init(forEncryption: true, new AeadParameters(new KeyParameter(key), 8 * tagSize, nonce, associatedData));
        byte[] expected = new byte[plaintext.Length + tagSize];
        oracle.DoFinal(expected, oracle.ProcessBytes(plaintext, 0, plaintext.Length, expected, 0));
        using var cipher = new GcmCipher(GcmBackends.Named(backend), key, tagSize);

        if (nonce.Length >= 8)
        {
            TestData.AssertSame(expected, cipher.EncryptJoined(nonce, plaintext, associatedData));
        }

        TestData.AssertSame(plaintext, cipher.DecryptJoined(nonce, expected, associatedData));
        return expected;
    }

    /// <summary>In GCM's field, a bit at a time.</summary>
    private static byte[] Multiply(byte[] a, byte[] b)
    {
        UInt128 product = 0, left = BinaryPrimitives.ReadUInt128BigEndian(a), shifted = BinaryPrimitives.ReadUInt128BigEndian(b);
        for (int bit = 127; bit >= 0; bit--, shifted = (shifted >> 1) ^ ((shifted & 1) * ((UInt128)0xE1 << 120)))
        {
            product ^= ((left >> bit) & 1) * shifted;
        }

        byte[] bytes = new byte[16];
        BinaryPrimitives.WriteUInt128BigEndian(bytes, product);
        return bytes;
    }

    /// <summary>The power 2^128 - 2.</summary>
    private static byte[] Invert(byte[] element)
    {
        byte[] power = element;
        for (int bit = 1; bit < 127; bit++)
        {
            power = Multiply(Multiply(power, power), element);
        }

        return Multiply(power, power);
    }
}
