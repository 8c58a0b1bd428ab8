using System.Text.Json;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Tests.Reference;
using AesX.Tests.Vectors;

namespace AesX.Tests.Aead;

public class GcmSivContractTests
{
    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void PassesRfc8452(string backend)
    {
        using var file = JsonDocument.Parse(File.ReadAllText(Path.Combine(VectorFiles.Published("GCM-SIV"), "siv.json")));
        JsonElement[] cases = [.. file.RootElement.EnumerateObject().SelectMany(group => group.Value.EnumerateArray())];

        Assert.Equal(50, cases.Length);
        Assert.All(cases, vector =>
        {
            byte[] Field(string name) => Convert.FromHexString(vector.GetProperty(name).GetString()!);
            using var cipher = new GcmSivCipher(GcmBackends.Named(backend), Field("key"));
            TestData.AssertSame(Field("result"), cipher.EncryptJoined(Field("nonce"), Field("plaintext"), Field("AAD")));
            TestData.AssertSame(Field("plaintext"), cipher.DecryptJoined(Field("nonce"), Field("result"), Field("AAD")));
        });
    }

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AgreesWithBouncyCastleOnRandomCases(string backend)
    {
        var random = new Random(1);
        for (int index = 0; index < 20; index++)
        {
            byte[] key = TestData.Random(index % 2 == 0 ? 16 : 32, seed: index), nonce = TestData.Random(12, seed: 100 + index);
            byte[] plaintext = TestData.Random(index < 3 ? 4096 * index : random.Next(14_000), seed: index), associatedData = TestData.Random(random.Next(1200), seed: 1);
            byte[] expected = ReferenceAeads.GcmSiv(key, nonce, plaintext, associatedData);
            using var cipher = new GcmSivCipher(GcmBackends.Named(backend), key);

            TestData.AssertSame(expected, cipher.EncryptJoined(nonce, plaintext, associatedData));
            TestData.AssertSame(plaintext, cipher.DecryptJoined(nonce, expected, associatedData));
        }
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void DoesEveryLengthAgainstGuardPages(string backend)
    {
        const int Longest = 700;
        byte[] key = TestData.Random(32, seed: 1), nonce = TestData.Random(12, seed: 2), data = TestData.Random(Longest, seed: 3);
        using var cipher = new GcmSivCipher(GcmBackends.Named(backend), key);
        using GuardedBuffer texts = new(Longest), results = new(Longest), extras = new(Longest), nonces = new(12);
        for (int length = 0; length <= 2 * Longest; length++)
        {
            bool atEnd = length % 2 == 0;
            Span<byte> text = texts.Place(length / 2, atEnd), result = results.Place(text.Length, atEnd), extra = extras.Place(Longest - text.Length, atEnd), tag = new byte[16];
            data.AsSpan(0, text.Length).CopyTo(text);
            data.AsSpan(text.Length).CopyTo(extra);
            nonce.CopyTo(nonces.Place(12, atEnd));
            byte[] expected = ReferenceAeads.GcmSiv(key, nonce, text.ToArray(), extra.ToArray());

            cipher.Encrypt(nonces.Place(12, atEnd), text, result, tag, extra);
            TestData.AssertSame(expected, [.. result, .. tag], $"The output for {text.Length} bytes");
            cipher.Decrypt(nonce, result, tag, result, extra);
            TestData.AssertSame(text, result, "The plaintext, in place");
            cipher.Encrypt(nonce, text, text, tag, extra);
            TestData.AssertSame(expected, [.. text, .. tag], "The output, in place");
        }

        byte[] message = new byte[Longest + 28];
        TestData.AssertAllocatesNothing(() => cipher.OpenInto(message.AsSpan(0, cipher.SealInto(data, message)), data));
    }

    // No plaintext is known whose tag ends a long run of counters, so this decrypts under a chosen tag.
    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public unsafe void TheCounterWrapsAt32Bits(string backend)
    {
        GcmEngine engine = GcmBackends.Named(backend);
        byte[] key = TestData.Random(16, seed: 1), nonce = TestData.Random(12, seed: 2), tag = [.. TestData.Random(15, seed: 3), 0x80], keyStream = new byte[5003];
        using var messageKey = BlockCipher.CreateAes(ReferenceAeads.DeriveSivKeys(key, nonce).AsSpan(16));
        using var expanded = new ExpandedKey<GcmSivKey>(new(engine), key);
        using ExpandedKey<GcmSivKey>.Lease lease = expanded.Acquire(this);
        byte* computed = stackalloc byte[16];
        foreach (uint blocksBeforeWrap in (uint[])[1, 4, 256, 260, 312])
        {
            uint first = 0 - blocksBeforeWrap;
            BitConverter.GetBytes(first).CopyTo(tag, 0);
            byte[] counters = [.. Enumerable.Range(0, 313).SelectMany(index => BitConverter.GetBytes(first + (uint)index).Concat(tag[4..]))];

            tag.CopyTo(new Span<byte>(computed, 16));
            fixed (byte* nonceStart = nonce, zeros = new byte[keyStream.Length], output = keyStream)
            {
                var message = new AeadMessage(encrypts: false, nonceStart, nonce.Length, null, 0, zeros, output, keyStream.Length);
                engine.TransformGcmSiv(lease.State.Master, message, computed);
            }

            TestData.AssertSame(messageKey.EncryptEcb(counters, PaddingMode.None).AsSpan(0, keyStream.Length), keyStream);
        }
    }

    [Fact]
    public void RefusesOtherKeysAndNonces()
    {
        using var cipher = new GcmSivCipher(new byte[16]);

        Assert.Throws<ArgumentException>("key", () => new GcmSivCipher(new byte[24]));
        Assert.Throws<ArgumentException>("nonce", () => cipher.EncryptJoined(new byte[16], [], []));
    }
}
