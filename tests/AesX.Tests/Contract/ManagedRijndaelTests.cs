using AesX.Dispatch;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Tests.Contract;

/// <summary>
/// What these expect of <c>RijndaelManaged</c> is what Mono 6.12 does, whose class is built from .NET Framework's source.
/// </summary>
public class ManagedRijndaelTests
{
    private static readonly CipherMode[] Modes = [CipherMode.ECB, CipherMode.CBC, CipherMode.CFB];

    public static TheoryData<string> Backends => [.. Engines.All(32).Select(engine => engine.Name)];

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [InlineData(128, CipherMode.CBC, 128, PaddingMode.PKCS7,
        "Zlbml/MQ7OJ2tcK+Pt9s+nZ1FF7vbrNC45nazE4FU3GKqOUPHmVUtpKxVg79KHkV")]
    [InlineData(128, CipherMode.CFB, 8, PaddingMode.PKCS7,
        "e3Rjh9iY3MnWQ5r8ERAGXZLgqWR4ctbTUUKo0YQuhiBcUDIYdTE=")]
    [InlineData(128, CipherMode.CFB, 64, PaddingMode.Zeros,
        "e15YQvA2YjxLCKkdB7yzu6ebi3g42/3hAabT2DOjbEgcHbqmVzTbqw==")]
    [InlineData(128, CipherMode.CFB, 128, PaddingMode.PKCS7,
        "e15YQvA2YjwNLCvt+Z5RRaUZzdDB5xS5SCAx06S0rBj7XI/honyXbtqvinbAQ8X4")]
    [InlineData(256, CipherMode.ECB, 128, PaddingMode.PKCS7,
        "sXoLeLJTI87RwSNlC4m9tGdCeN0mAIbx24gCEBxAFj4ONGBTEIJGiGCBECltEK/Uoz/NPfUn3xnIi9DWZ0PHFg==")]
    [InlineData(256, CipherMode.CBC, 128, PaddingMode.PKCS7,
        "07+1PvuIAZ1zq+eH4JPqx5me5lkjZp8fSEV5WbGtmg3ud6XhP6IXvMxjwYRL5oJjoiKxjjMmRzwGS1XvBJZN+Q==")]
    [InlineData(256, CipherMode.CBC, 128, PaddingMode.Zeros,
        "07+1PvuIAZ1zq+eH4JPqx5me5lkjZp8fSEV5WbGtmg3NUyA60FndPlUUIJB8OzTX1r1HVk/cjQBUwVJEljN2Ew==")]
    [InlineData(256, CipherMode.CBC, 128, PaddingMode.ANSIX923,
        "07+1PvuIAZ1zq+eH4JPqx5me5lkjZp8fSEV5WbGtmg1WFY5yT6/Gby7QLuSTaFFaBJLOGuvIHoWphAl/Sc3aVw==")]
    [InlineData(256, CipherMode.CBC, 128, PaddingMode.ISO10126,
        "07+1PvuIAZ1zq+eH4JPqx5me5lkjZp8fSEV5WbGtmg3XwPPMy00gC+Fht/OCqoWXvBNHJvLfbECqbJpPGkj71g==")]
    [InlineData(256, CipherMode.CFB, 8, PaddingMode.None,
        "63Wa0ff/R8sL/ae5JQ3D8aOzBSJ0NNKgYh2vl3QRWejmjcecpw==")]
    [InlineData(256, CipherMode.CFB, 8, PaddingMode.PKCS7,
        "63Wa0ff/R8sL/ae5JQ3D8aOzBSJ0NNKgYh2vl3QRWejmjcecpww=")]
    [InlineData(256, CipherMode.CFB, 32, PaddingMode.ANSIX923,
        "625XG6aBk0DuO1AYL+oe1HwXeBFFvQWSo6QX0NyM8n+4fDiV9Iv+CA==")]
    [InlineData(256, CipherMode.CFB, 128, PaddingMode.PKCS7,
        "625XG+XJwX+JDMZPYcuDYr26Q35DN6f0xREScsofiP+tX322oUASRPIf8mPqm7AG")]
    [InlineData(256, CipherMode.CFB, 256, PaddingMode.PKCS7,
        "625XG+XJwX+JDMZPYcuDYhwyXQtPAvXI4D5mlg9O4xSoAjN/QcD2dPBb0q/oaaurUSNFHSrd6mJVdZ3JQqXSxA==")]
    public void OpensAndRepeatsWhatRijndaelManagedWrote(
        int blockBits, CipherMode mode, int feedbackBits, PaddingMode padding, string base64)
    {
        using var cipher = new ManagedRijndael
        {
            Key = Counting(0, 24),
            BlockSize = blockBits,
            IV = Counting(100, blockBits / 8),
            Mode = mode,
            FeedbackSize = feedbackBits,
            Padding = padding,
        };
        byte[] plaintext = Counting(200, 37), ciphertext = Convert.FromBase64String(base64);
        byte[] zeros = new byte[padding == PaddingMode.Zeros ? ciphertext.Length - plaintext.Length : 0];

        Assert.Equal([.. plaintext, .. zeros], Read(cipher.CreateDecryptor(), ciphertext, piece: 7));

        // ISO 10126 pads the last block at random.
        Range repeatable = padding == PaddingMode.ISO10126 ? ..^32 : ..;
        Assert.Equal(ciphertext[repeatable], Write(cipher.CreateEncryptor(), plaintext, piece: 7)[repeatable]);
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void StreamsAndOneShotsMatchBouncyCastle(string backend)
    {
        for (int seed = 0; seed < 300; seed++)
        {
            var random = new Random(seed);
            using ManagedRijndael cipher = Configure(backend, random);
            int unit = (cipher.Mode == CipherMode.CFB ? cipher.FeedbackSize : cipher.BlockSize) / 8;
            int length = random.Next(10) == 0 ? random.Next(700) : random.Next(100);
            byte[] plaintext = TestData.Random(cipher.Padding == PaddingMode.None ? length / unit * unit : length, seed);
            byte[] padded = Pad(plaintext, unit, cipher.Padding), ciphertext = EncryptWithBouncyCastle(cipher, padded);
            byte[] opened = cipher.Padding == PaddingMode.Zeros ? padded : plaintext;
            int piece = random.Next(1, 100), shift = random.Next(-40, 41);
            string what = $"With seed {seed}, the output";

            TestData.AssertSame(ciphertext, Write(cipher.CreateEncryptor(), plaintext, piece), what);
            TestData.AssertSame(ciphertext, Read(cipher.CreateEncryptor(cipher.Key, cipher.IV), plaintext, piece), what);
            TestData.AssertSame(ciphertext, OneShot(cipher, encrypts: true, plaintext, shift), what);
            TestData.AssertSame(opened, Write(cipher.CreateDecryptor(cipher.Key, cipher.IV), ciphertext, piece), what);
            TestData.AssertSame(opened, Read(cipher.CreateDecryptor(), ciphertext, piece), what);
            TestData.AssertSame(opened, OneShot(cipher, encrypts: false, ciphertext, shift), what);
        }
    }

    [Fact]
    public void TheDefaultsAreRijndaelManageds()
    {
        using var cipher = new ManagedRijndael();

        Assert.Equal(
            (128, 128, 256, CipherMode.CBC, PaddingMode.PKCS7, 32, 16),
            (cipher.BlockSize, cipher.FeedbackSize, cipher.KeySize, cipher.Mode, cipher.Padding, cipher.Key.Length,
                cipher.IV.Length));
        Assert.Equal([128, 192, 256], Enumerable.Range(0, 1025).Where(cipher.ValidKeySize));
    }

    [Fact]
    public void OnlyANewBlockSizeDiscardsTheIvAndNoneTheKey()
    {
        byte[] key = Counting(0, 16), iv = Counting(100, 16);
        using var cipher = new ManagedRijndael { Key = key, IV = iv, BlockSize = 128 };
        using BlockCipher wide = BlockCipher.CreateRijndael256(key), aes = BlockCipher.CreateAes(key);
        Assert.Equal(iv, cipher.IV);

        cipher.BlockSize = 256;
        Assert.Equal((32, 128, 128), (cipher.IV.Length, cipher.FeedbackSize, cipher.KeySize));
        Assert.Equal(key, cipher.Key);
        Assert.Equal(wide.EncryptEcb(iv, PaddingMode.PKCS7), cipher.EncryptEcb(iv, PaddingMode.PKCS7));

        cipher.BlockSize = 128;
        Assert.NotEqual(iv, cipher.IV);
        Assert.Equal(aes.EncryptEcb(iv, PaddingMode.PKCS7), cipher.EncryptEcb(iv, PaddingMode.PKCS7));
    }

    [Fact]
    public void SettingTheKeySizeOrDisposingDiscardsTheKeyButNoTransform()
    {
        byte[] key = Counting(0, 32);
        using var cipher = new ManagedRijndael { BlockSize = 256, Key = key };
        byte[] ciphertext = cipher.EncryptCbc(key, cipher.IV);
        ICryptoTransform decryptor = cipher.CreateDecryptor();

        cipher.KeySize = 256;
        Assert.NotEqual(key, cipher.Key);
        cipher.Key = key;
        cipher.Dispose();

        Assert.NotEqual(key, cipher.Key);
        Assert.Equal(key, Read(decryptor, ciphertext, piece: 100));
    }

    [Fact]
    public void A192BitBlockIsRefusedAndChangesNothing()
    {
        using var cipher = new ManagedRijndael { BlockSize = 256 };

        CryptographicException refusal = Assert.Throws<CryptographicException>(() => cipher.BlockSize = 192);

        Assert.Contains("128 or 256 bits, but not 192", refusal.Message);
        Assert.Equal(32, cipher.EncryptEcb(new byte[1], PaddingMode.PKCS7).Length);
    }

    [Fact]
    public void AnIvIsCountedInWordsAndEcbIgnoresIt()
    {
        using var cipher = new ManagedRijndael { BlockSize = 256 };
        byte[] Encrypt(int? ivSize) =>
            Write(cipher.CreateEncryptor(cipher.Key, ivSize is { } size ? Counting(0, size) : null), [1], piece: 1);

        Assert.Equal(Encrypt(32), Encrypt(35));
        Assert.All<int?>([null, 0, 16, 31, 36, 64], size => Assert.Throws<CryptographicException>(() => Encrypt(size)));
        Assert.Throws<CryptographicException>(() => cipher.IV = new byte[35]);

        cipher.Mode = CipherMode.ECB;
        Assert.All<int?>([null, 5, 64], size => Assert.Equal(Encrypt(32), Encrypt(size)));
    }

    [Fact]
    public void OtherKeysAndFeedbackSizesAreRefused()
    {
        using var cipher = new ManagedRijndael { BlockSize = 256, Mode = CipherMode.CFB };

        Assert.Throws<ArgumentNullException>("value", () => cipher.Key = null!);
        Assert.Throws<ArgumentNullException>("rgbKey", () => cipher.CreateEncryptor(null!, cipher.IV));
        Assert.Throws<CryptographicException>(() => cipher.Key = new byte[20]);
        Assert.Throws<CryptographicException>(() => cipher.CreateDecryptor(new byte[8], cipher.IV));
        Assert.Throws<CryptographicException>(() => cipher.EncryptCfb(new byte[3], cipher.IV, feedbackSizeInBits: 24));

        (cipher.FeedbackSize, cipher.BlockSize) = (256, 128);
        Assert.Contains("128 bits, not 256", Assert.Throws<CryptographicException>(cipher.CreateEncryptor).Message);
    }

    [Theory]
    [InlineData(8)]
    [InlineData(128)]
    [InlineData(256)]
    public void CfbsTransformsWorkSegmentBySegmentInPlaceAndAgain(int feedbackBits)
    {
        using var cipher = new ManagedRijndael { BlockSize = 256, Mode = CipherMode.CFB, FeedbackSize = feedbackBits };
        using ICryptoTransform encryptor = cipher.CreateEncryptor(), decryptor = cipher.CreateDecryptor();
        byte[] plaintext = Counting(0, 96);
        byte[] ciphertext = cipher.EncryptCfb(plaintext, cipher.IV, PaddingMode.PKCS7, feedbackBits);
        static byte[] Run(ICryptoTransform transform, byte[] input) =>
        [
            .. input.Chunk(transform.InputBlockSize)
                .SelectMany(part => part[..transform.TransformBlock(part, 0, part.Length, part, 0)]),
            .. transform.TransformFinalBlock([], 0, 0),
        ];

        Assert.Equal((feedbackBits / 8, feedbackBits / 8), (encryptor.InputBlockSize, decryptor.OutputBlockSize));
        for (int message = 0; message < 2; message++)
        {
            Assert.Equal(ciphertext, Run(encryptor, plaintext));
            Assert.Equal(plaintext, Run(decryptor, ciphertext));
        }
    }

    [Theory]
    [InlineData(8)]
    [InlineData(128)]
    public void CfbRefusesPaddingLongerThanASegmentAndLeavesNoOutput(int feedbackBits)
    {
        using var cipher = new ManagedRijndael { BlockSize = 256, Mode = CipherMode.CFB, FeedbackSize = feedbackBits };
        byte[] output = new byte[64], padded = [.. Enumerable.Repeat((byte)((feedbackBits / 8) + 1), 64)];
        byte[] ciphertext = cipher.EncryptCfb(padded, cipher.IV, PaddingMode.None, feedbackBits);

        Assert.Throws<CryptographicException>(() => Read(cipher.CreateDecryptor(), ciphertext, piece: 100));
        Assert.Throws<CryptographicException>(
            () => cipher.DecryptCfb(ciphertext, cipher.IV, output, PaddingMode.PKCS7, feedbackBits));
        Assert.Equal(new byte[64], output);
    }

    [Fact]
    public void CfbNeedsWholeSegmentsAndRoomForOnlyThePlaintext()
    {
        using var cipher = new ManagedRijndael { BlockSize = 256 };
        byte[] plaintext = Counting(1, 37), output = new byte[37], iv = cipher.IV;
        byte[] ciphertext = cipher.EncryptCfb(plaintext, iv, PaddingMode.PKCS7, 128);

        Assert.Throws<CryptographicException>(() => cipher.EncryptCfb(plaintext, iv, output, PaddingMode.None, 128));
        Assert.Throws<CryptographicException>(() => cipher.DecryptCfb(ciphertext[..^1], iv, PaddingMode.PKCS7, 128));
        Assert.False(cipher.TryDecryptCfb(ciphertext, iv, output.AsSpan(1), out _, PaddingMode.PKCS7, 128));
        Assert.Equal(new byte[37], output);
        Assert.True(cipher.TryDecryptCfb(ciphertext, iv, output, out _, PaddingMode.PKCS7, 128));
        Assert.Equal(plaintext, output);
    }

    private static byte[] Counting(int first, int length) => [.. Enumerable.Range(first, length).Select(value => (byte)value)];

    private static ManagedRijndael Configure(string backend, Random random)
    {
        int blockSize = random.Next(4) == 0 ? 16 : 32;
        return new(Engines.All(blockSize).Single(engine => engine.Name == backend))
        {
            Key = TestData.Random(8 * random.Next(2, 5), random.Next()),
            IV = TestData.Random(blockSize, random.Next()),
            Mode = Modes[Math.Min(2, random.Next(4))],
            FeedbackSize = 8 << random.Next(int.Log2(blockSize) + 1),

            // All but ISO 10126, which pads at random.
            Padding = (PaddingMode)random.Next((int)PaddingMode.None, (int)PaddingMode.ISO10126),
        };
    }

    private static byte[] Pad(byte[] plaintext, int unit, PaddingMode padding)
    {
        int count = unit - (plaintext.Length % unit);
        return padding switch
        {
            PaddingMode.PKCS7 => [.. plaintext, .. Enumerable.Repeat((byte)count, count)],
            PaddingMode.ANSIX923 => [.. plaintext, .. new byte[count - 1], (byte)count],
            _ => [.. plaintext, .. new byte[count % unit]],
        };
    }

    private static byte[] EncryptWithBouncyCastle(ManagedRijndael settings, byte[] padded)
    {
        var engine = new RijndaelEngine(settings.BlockSize);
        var key = new KeyParameter(settings.Key);
        IBlockCipher cipher = settings.Mode switch
        {
            CipherMode.CBC => new CbcBlockCipher(engine),
            CipherMode.CFB => new CfbBlockCipher(engine, settings.FeedbackSize),
            _ => engine,
        };
        cipher.Init(forEncryption: true, cipher == engine ? key : new ParametersWithIV(key, settings.IV));
        byte[] output = new byte[padded.Length];
        for (int at = 0; at < padded.Length; at += cipher.GetBlockSize())
        {
            cipher.ProcessBlock(padded, at, output, at);
        }

        return output;
    }

    private static byte[] Read(ICryptoTransform transform, byte[] input, int piece)
    {
        using (transform)
        {
            using var output = new MemoryStream();
            using var reader = new CryptoStream(
                new ScriptedStream(input) { LongestRead = piece }, transform, CryptoStreamMode.Read);
            reader.CopyTo(output, piece);
            return output.ToArray();
        }
    }

    private static byte[] Write(ICryptoTransform transform, byte[] input, int piece)
    {
        using (transform)
        {
            using var output = new MemoryStream();
            using var writer = new CryptoStream(output, transform, CryptoStreamMode.Write);
            Array.ForEach([.. input.Chunk(piece)], part => writer.Write(part));
            writer.FlushFinalBlock();
            return output.ToArray();
        }
    }

    /// <summary>In one buffer, where the output overlaps the input at a shift, and sometimes the IV too.</summary>
    private static byte[] OneShot(ManagedRijndael cipher, bool encrypts, byte[] input, int shift)
    {
        byte[] buffer = [.. new byte[40 - (cipher.BlockSize / 8)], .. cipher.IV, .. input, .. new byte[80]];
        Span<byte> iv = buffer.AsSpan((40 - (cipher.BlockSize / 8))..40), source = buffer.AsSpan(40, input.Length);
        Span<byte> output = buffer.AsSpan(40 + shift);
        int written = (cipher.Mode, encrypts) switch
        {
            (CipherMode.ECB, true) => cipher.EncryptEcb(source, output, cipher.Padding),
            (CipherMode.ECB, false) => cipher.DecryptEcb(source, output, cipher.Padding),
            (CipherMode.CBC, true) => cipher.EncryptCbc(source, iv, output, cipher.Padding),
            (CipherMode.CBC, false) => cipher.DecryptCbc(source, iv, output, cipher.Padding),
            (_, true) => cipher.EncryptCfb(source, iv, output, cipher.Padding, cipher.FeedbackSize),
            (_, false) => cipher.DecryptCfb(source, iv, output, cipher.Padding, cipher.FeedbackSize),
        };
        return output[..written].ToArray();
    }
}
