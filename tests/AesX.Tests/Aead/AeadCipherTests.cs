namespace AesX.Tests.Aead;

/// <summary>What every <see cref="AeadCipher"/> does around its mode.</summary>
public class AeadCipherTests
{
    private static readonly byte[] Plaintext = TestData.Random(40, seed: 1), Context = [.. "row 7"u8];

    public static TheoryData<string> Ciphers => ["ccm", "ccm-10", "gcm", "gcm-12", "gcm-13", "gcm-siv", "xaes"];

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void ASealedMessageIsNonceCiphertextAndTag(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[] message = cipher.Seal(Plaintext, Context), nonce = message[..cipher.NonceSizeInBytes];

        Assert.Equal([.. nonce, .. cipher.EncryptJoined(nonce, Plaintext, Context)], message);
        Assert.Equal(message.Length, cipher.GetSealedLength(Plaintext.Length));
        Assert.Equal(Plaintext, cipher.Open(message, Context));
        Assert.Empty(cipher.Open(cipher.Seal([])));
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void AnyChangeFailsAndClearsTheOutput(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[] message = cipher.Seal(Plaintext, Context), output = new byte[Plaintext.Length];
        for (int bit = 0; bit < 8 * message.Length; bit++)
        {
            byte[] changed = [.. message];
            changed[bit / 8] ^= (byte)(1 << (bit % 8));
            Array.Fill(output, (byte)1);

            Assert.Throws<AuthenticationTagMismatchException>(() => cipher.OpenInto(changed, output, Context));
            Assert.Equal(new byte[output.Length], output);
        }

        Assert.All(Enumerable.Range(0, message.Length), length => Assert.Throws<AuthenticationTagMismatchException>(() => cipher.Open(message.AsSpan(0, length), Context)));
        Assert.Throws<AuthenticationTagMismatchException>(() => cipher.Open(message, "row 8"u8));
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void SealsAndOpensInPlace(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[] buffer = [.. new byte[cipher.NonceSizeInBytes], .. Plaintext, .. new byte[50]];

        int length = cipher.SealInto(buffer.AsSpan(cipher.NonceSizeInBytes, Plaintext.Length), buffer);
        Assert.Equal(Plaintext, cipher.Open(buffer.AsSpan(0, length)));
        length = cipher.OpenInto(buffer.AsSpan(0, length), buffer.AsSpan(cipher.NonceSizeInBytes));
        Assert.Equal(Plaintext, buffer.AsSpan(cipher.NonceSizeInBytes, length));
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void BadBuffersAreNamedBeforeAnythingIsWritten(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[] nonce = new byte[cipher.NonceSizeInBytes], tag = new byte[cipher.TagSizeInBytes], output = new byte[40], wide = new byte[200];
        void Refused(string argument, Action call)
        {
            Assert.Equal(argument, Assert.ThrowsAny<ArgumentException>(call).ParamName);
            Assert.False(((byte[])[.. tag, .. output, .. wide]).ContainsAnyExcept((byte)0));
        }

        Refused("nonce", () => cipher.Encrypt([], Plaintext, output, tag));
        Refused("nonce", () => cipher.Decrypt([], Plaintext, tag, output));
        Refused("tag", () => cipher.Encrypt(nonce, Plaintext, output, wide.AsSpan(0, tag.Length + 1)));
        Refused("tag", () => cipher.Decrypt(nonce, Plaintext, tag.AsSpan(1), output));
        Refused("ciphertext", () => cipher.Encrypt(nonce, Plaintext, wide, tag));
        Refused("plaintext", () => cipher.Decrypt(nonce, Plaintext, tag, output.AsSpan(1)));
        Refused("ciphertext", () => cipher.Encrypt(nonce, wide.AsSpan(0, 40), wide.AsSpan(39, 40), tag));
        Refused("ciphertext", () => cipher.Encrypt(nonce, Plaintext, output, tag, output.AsSpan(39)));
        Refused("ciphertext", () => cipher.Encrypt(output.AsSpan(0, nonce.Length), Plaintext, output, tag));
        Refused("tag", () => cipher.Encrypt(nonce, Plaintext, output, output.AsSpan(0, tag.Length)));
        Refused("plaintext", () => cipher.Decrypt(nonce, wide.AsSpan(1, 40), tag, wide.AsSpan(0, 40)));
        Refused("plaintext", () => cipher.Decrypt(nonce, Plaintext, output.AsSpan(0, tag.Length), output));
        Refused("destination", () => cipher.SealInto(Plaintext, wide.AsSpan(0, cipher.GetSealedLength(39))));
        Refused("destination", () => cipher.SealInto(wide.AsSpan(0, 40), wide));
        Refused("destination", () => cipher.OpenInto(cipher.Seal(Plaintext), output.AsSpan(1)));
        Refused("destination", () => cipher.OpenInto(wide.AsSpan(0, 100), wide));
        Refused("plaintextLength", () => cipher.GetSealedLength(int.MaxValue - 20));
    }

    [Fact]
    public void BadKeysAndSizesAreNamed()
    {
        using var xaes = new XaesGcmCipher(new byte[32]);

        Assert.Throws<ArgumentException>("key", () => new GcmCipher(new byte[64]));
        Assert.Throws<ArgumentException>("key", () => new XaesGcmCipher(new byte[16]));
        Assert.Throws<ArgumentOutOfRangeException>("tagSizeInBytes", () => new GcmCipher(new byte[16], 11));
        Assert.Throws<ArgumentOutOfRangeException>("tagSizeInBytes", () => new GcmCipher(new byte[16], 17));
        Assert.Throws<ArgumentException>("nonce", () => xaes.EncryptJoined(new byte[12], [], []));
    }

    // The pauses end the batches, so they are drawn at every size, and shared by nonces of every length.
    [Fact]
    public void NoncesOfMixedLengthsNeverShareRandomBytes()
    {
        List<string> parts = [];
        for (int index = 0; index < 30_000; index++)
        {
            byte[] nonce = new byte[(index % 3) switch { 0 => 12, 1 => 24, _ => 13 }];
            Keys.RandomNonces.Fill(nonce);
            parts.AddRange([Convert.ToHexString(nonce[..6]), Convert.ToHexString(nonce[^6..])]);
            if (index % 5000 == 0)
            {
                Thread.Sleep(2);
            }
        }

        Assert.InRange(parts.Count - parts.Distinct().Count(), 0, 1);
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void ThreadsShareAKeyAndNeverANonce(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[][] messages = new byte[20_000][];

        Parallel.For(0, messages.Length, new ParallelOptions { MaxDegreeOfParallelism = 4 }, index => messages[index] = cipher.Seal(BitConverter.GetBytes(index)));

        Assert.Equal(Enumerable.Range(0, messages.Length), messages.AsParallel().AsOrdered().Select(message => BitConverter.ToInt32(cipher.Open(message))));

        // Halves, so that nonces which only overlapped would show too.
        var parts = messages.SelectMany(message => message[..cipher.NonceSizeInBytes].Chunk(6));
        Assert.InRange(parts.GroupBy(Convert.ToHexString).Count(same => same.Count() > 1), 0, 1);
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void TheTryMethodsAnswerAForgeryWithFalse(string name)
    {
        using AeadCipher cipher = Create(name);
        byte[] message = cipher.Seal(Plaintext, Context), output = new byte[cipher.GetOpenedLength(message.Length)];
        int nonce = cipher.NonceSizeInBytes, tag = cipher.TagSizeInBytes;
        bool TryDecrypt(byte[] context) =>
            cipher.TryDecrypt(message.AsSpan(..nonce), message.AsSpan(nonce..^tag), message.AsSpan(^tag..), output, context);

        Assert.Equal((true, Plaintext.Length), (cipher.TryOpenInto(message, output, out int written, Context), written));
        Assert.Equal(Plaintext, output);
        Assert.Equal((false, 0), (cipher.TryOpenInto(message, output, out written), written));
        Assert.Equal(new byte[output.Length], output);
        Assert.True(TryDecrypt(Context));
        Assert.Equal(Plaintext, output);
        Assert.False(TryDecrypt([]));
        Assert.Equal(new byte[output.Length], output);
        Assert.All(Enumerable.Range(0, message.Length), length =>
            Assert.False(cipher.TryOpenInto(message.AsSpan(..length), new byte[cipher.GetOpenedLength(length)], out _, Context)));
        TestData.AssertAllocatesNothing(() => Assert.False(TryDecrypt([]) || cipher.TryOpenInto(message, output, out _)));
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void TheTryMethodsStillThrowForACallersMistake(string name)
    {
        AeadCipher cipher = Create(name);
        byte[] message = cipher.Seal(Plaintext), nonce = new byte[cipher.NonceSizeInBytes], tag = new byte[cipher.TagSizeInBytes];

        Assert.Throws<ArgumentException>("destination", () => cipher.TryOpenInto(message, new byte[Plaintext.Length - 1], out _));
        Assert.Throws<ArgumentException>("destination", () => cipher.TryOpenInto(message, message, out _));
        Assert.Throws<ArgumentException>("tag", () => cipher.TryDecrypt(nonce, [], tag.AsSpan(1), []));
        Assert.Throws<ArgumentException>("plaintext", () => cipher.TryDecrypt(nonce, Plaintext, tag, new byte[1]));
        Assert.Throws<ArgumentException>("plaintext", () => cipher.TryDecrypt(nonce, Plaintext.AsSpan(..tag.Length), tag, tag));
        Assert.Throws<ArgumentOutOfRangeException>("sealedLength", () => cipher.GetOpenedLength(-1));
        Assert.Equal(0, cipher.GetOpenedLength(nonce.Length + tag.Length - 1));
        Assert.Equal(int.MaxValue, cipher.GetSealedLength(cipher.GetOpenedLength(int.MaxValue)));
        cipher.Dispose();
        Assert.Throws<ObjectDisposedException>(() => cipher.TryDecrypt(nonce, [], tag, []));
    }

    [Theory]
    [MemberData(nameof(Ciphers))]
    public void ADisposedCipherWritesNothing(string name)
    {
        AeadCipher cipher = Create(name);
        byte[] message = cipher.Seal(Plaintext), output = new byte[100];
        cipher.Dispose();

        Assert.Throws<ObjectDisposedException>(() => cipher.SealInto(Plaintext, output));
        Assert.Throws<ObjectDisposedException>(() => cipher.OpenInto(message, output));
        Assert.Equal(new byte[100], output);
    }

    private static AeadCipher Create(string name) => name switch
    {
        "ccm" => new CcmCipher(TestData.Random(32, seed: 2)),
        "ccm-10" => new CcmCipher(TestData.Random(16, seed: 2), 12, 10),
        "gcm" => new GcmCipher(TestData.Random(32, seed: 2)),
        "gcm-12" => new GcmCipher(TestData.Random(16, seed: 2), 12),
        "gcm-13" => new GcmCipher(TestData.Random(24, seed: 2), 13),
        "gcm-siv" => new GcmSivCipher(TestData.Random(32, seed: 2)),
        _ => new XaesGcmCipher(TestData.Random(32, seed: 2)),
    };
}
