using System.Buffers.Binary;
using AesX.Files.Hazmat;
using AesX.Hazmat;
using CsCheck;

namespace AesX.Files.Tests;

/// <summary>The tool's tests compare this format with the real program.</summary>
public sealed class OpenSslFormatTests : IDisposable
{
    private static readonly byte[] Key = TestData.Random(16, seed: 1), Iv = TestData.Random(16, seed: 2);

    private readonly BlockCipher _cipher = BlockCipher.CreateAes(Key);

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    public void Dispose() => _cipher.Dispose();

    [Fact]
    public Task AnySplitOfAnyModeGivesDotNetsBytes() => Seeded.CheckAsync(
        Gen.Select(
            Gen.Enum<OpenSslMode>(), Gen.OneOf(Gen.Int[0, 200], Gen.Int[0, 600_000]), Gen.Int[1, 100],
                Gen.Int[1, 3], Gen.Int[0, 2]),
        async test =>
        {
            (OpenSslMode mode, int length, int piece, int threads, int encoding) = test;
            byte[] plaintext = TestData.Random(mode == OpenSslMode.Cfb8 ? length / 20 : length, seed: 3);
            byte[] iv = mode == OpenSslMode.Ecb ? [] : Iv, expected = EncryptWithDotNet(mode, plaintext);
            string text = Convert.ToBase64String(expected);
            text = encoding == 2 ? string.Concat(text.Chunk(64).Select(line => new string(line) + "\n")) : text;
            expected = encoding == 0 ? expected : Encoding.ASCII.GetBytes(text);
            var format = new OpenSslFormat(mode) { Base64 = encoding > 0, WrapLines = encoding == 2 };
            ScriptedStream Pipe(byte[]? content = null) =>
                new(content) { AsyncOnly = true, LongestRead = piece + (length / 40) };
            ScriptedStream encrypted = Pipe(), decrypted = Pipe();

            await format.EncryptAsync(_cipher, iv, Pipe(plaintext), encrypted, threads, cancellationToken: Token);
            await format.DecryptAsync(_cipher, iv, Pipe(expected), decrypted, threads, cancellationToken: Token);

            TestData.AssertSame(expected, encrypted.Content.ToArray());
            TestData.AssertSame(plaintext, decrypted.Content.ToArray());
        });

    [Theory]
    [InlineData(OpenSslMode.Ctr)]
    [InlineData(OpenSslMode.Cbc)]
    [InlineData(OpenSslMode.Cfb)]
    [InlineData(OpenSslMode.Cfb8)]
    [InlineData(OpenSslMode.Ofb)]
    public void APrefixedIvIsRandomAndIsTheOneInUse(OpenSslMode mode)
    {
        var format = new OpenSslFormat(mode) { IvPrefix = true };
        byte[] plaintext = TestData.Random(23, seed: 4);
        byte[] first = Encrypt(format, _cipher, [], plaintext), second = Encrypt(format, _cipher, [], plaintext);

        Assert.NotEqual(first[..16], second[..16]);
        Assert.Equal(plaintext, Decrypt(new OpenSslFormat(mode), _cipher, first[..16], first[16..]));
        Assert.Equal(plaintext, Decrypt(format, _cipher, [], [.. Iv, .. EncryptWithDotNet(mode, plaintext)]));
        Assert.Contains(
            "inside its IV", Assert.Throws<InvalidDataException>(() => Decrypt(format, _cipher, [], first[..15])).Message);
    }

    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    [InlineData(32)]
    [InlineData(63)]
    [InlineData(600_001)]
    public void ZeroPaddingFillsTheLastBlockAndIsDropped(int length)
    {
        using var wide = BlockCipher.CreateRijndael256(Key);
        var format = new OpenSslFormat(OpenSslMode.Cbc) { Padding = PaddingMode.Zeros };
        byte[] iv = TestData.Random(32, seed: 5), plaintext = new byte[length];
        plaintext.AsSpan(Math.Max(0, length - 1)).Fill((byte)'!');
        byte[] padded = [.. plaintext, .. new byte[-length & 31]], expected = wide.EncryptCbc(padded, iv, PaddingMode.None);

        TestData.AssertSame(expected, Encrypt(format, wide, iv, plaintext));
        TestData.AssertSame(plaintext, Decrypt(format, wide, iv, expected));
    }

    [Theory]
    [InlineData(5)]
    [InlineData(32)]
    public void ZeroPaddingRefusesWhatItWouldLoseOrLeaveUnlessACallbackDecides(int length)
    {
        List<string> warnings = [];
        var format = new OpenSslFormat(OpenSslMode.Cbc) { Padding = PaddingMode.Zeros, OnWarning = warnings.Add };
        var strict = new OpenSslFormat(OpenSslMode.Cbc) { Padding = PaddingMode.Zeros };

        Assert.Throws<InvalidDataException>(() => Encrypt(strict, _cipher, Iv, new byte[length]));
        Assert.Throws<InvalidDataException>(() => Decrypt(strict, _cipher, Iv, EncryptWithDotNet(OpenSslMode.Cbc, new byte[length])));
        Encrypt(format, _cipher, Iv, new byte[length]);
        Decrypt(format, _cipher, Iv, EncryptWithDotNet(OpenSslMode.Cbc, new byte[length]));

        Assert.Collection(
            warnings, first => Assert.Contains("ends in a zero byte", first), second => Assert.Contains("PKCS#7", second));
    }

    [Fact]
    public void AFinalByteOfOneIsTakenForPaddingOnlyAfterText()
    {
        var format = new OpenSslFormat(OpenSslMode.Cbc) { Padding = PaddingMode.Zeros };
        byte[] binary = [.. TestData.Random(15, seed: 6), 1], text = EncryptWithDotNet(OpenSslMode.Cbc, [.. "fifteen bytes.\n"u8]);

        Assert.Equal(binary, Decrypt(format, _cipher, Iv, Encrypt(format, _cipher, Iv, binary)));
        Assert.Throws<InvalidDataException>(() => Decrypt(format, _cipher, Iv, text));
    }

    [Fact]
    public async Task APassphraseRoundTripsUnderNewSalts()
    {
        using var passphrase = new OpenSslPassphrase("p", 24) { Iterations = 2 };
        var format = new OpenSslFormat(OpenSslMode.Ecb);
        MemoryStream first = new(), second = new(), plaintext = new();

        await format.EncryptAsync(passphrase, new MemoryStream([1, 2]), first, cancellationToken: Token);
        format.Encrypt(passphrase, new MemoryStream([1, 2]), second, cancellationToken: Token);
        await format.DecryptAsync(
            passphrase, new ScriptedStream(second.ToArray()) { AsyncOnly = true }, plaintext, cancellationToken: Token);

        Assert.Equal([1, 2], plaintext.ToArray());
        Assert.NotEqual(first.ToArray()[8..16], second.ToArray()[8..16]);
    }

    [Fact]
    public void BadArgumentsAreNamed()
    {
        var prefixed = new OpenSslFormat(OpenSslMode.Ctr) { IvPrefix = true };
        using var passphrase = new OpenSslPassphrase("p", 16);

        Assert.Throws<ArgumentException>("iv", () => Encrypt(new OpenSslFormat(OpenSslMode.Ctr), _cipher, [], []));
        Assert.Throws<ArgumentException>("iv", () => Decrypt(new OpenSslFormat(OpenSslMode.Ecb), _cipher, Iv, []));
        Assert.Throws<ArgumentException>("iv", () => Encrypt(prefixed, _cipher, Iv, []));
        Assert.Throws<ArgumentException>(
            "passphrase", () => prefixed.Encrypt(passphrase, new MemoryStream(), Stream.Null, cancellationToken: Token));
        Assert.Throws<ArgumentException>(() => new OpenSslFormat(OpenSslMode.Ecb) { IvPrefix = true });
        Assert.Throws<ArgumentOutOfRangeException>("mode", () => new OpenSslFormat((OpenSslMode)6));
        Assert.Throws<ArgumentOutOfRangeException>("keySizeInBytes", () => new OpenSslPassphrase("p", 256));
        Assert.Throws<ArgumentException>("passphrase", () => new OpenSslPassphrase(default, 16));
        Assert.Throws<ArgumentException>("passphrase", () => new OpenSslPassphrase(new byte[3], 16));
        Assert.Throws<ArgumentOutOfRangeException>(() => new OpenSslPassphrase("p", 16) { Iterations = 0 });
        Assert.Throws<ArgumentOutOfRangeException>(() => new OpenSslPassphrase("p", 16) { SaltSizeInBytes = 17 });
    }

    private static byte[] Encrypt(OpenSslFormat format, BlockCipher cipher, byte[] iv, byte[] plaintext)
    {
        var output = new MemoryStream();
        format.Encrypt(cipher, iv, new MemoryStream(plaintext), output, cancellationToken: Token);
        return output.ToArray();
    }

    private static byte[] Decrypt(OpenSslFormat format, BlockCipher cipher, byte[] iv, byte[] ciphertext)
    {
        var output = new MemoryStream();
        format.Decrypt(cipher, iv, new MemoryStream(ciphertext), output, cancellationToken: Token);
        return output.ToArray();
    }

    // .NET lacks two of the modes. OFB's key stream is CBC of zeros, and CTR's is ECB of the counters.
    private static byte[] EncryptWithDotNet(OpenSslMode mode, byte[] plaintext)
    {
        using var aes = Aes.Create();
        aes.Key = Key;
        byte[] Xor(byte[] keyStream) => [.. plaintext.Zip(keyStream, (first, second) => (byte)(first ^ second))];
        byte[] blocks = new byte[(plaintext.Length + 15) & ~15];
        for (int at = 0; mode == OpenSslMode.Ctr && at < blocks.Length; at += 16)
        {
            BinaryPrimitives.WriteUInt128BigEndian(
                blocks.AsSpan(at), BinaryPrimitives.ReadUInt128BigEndian(Iv) + (uint)(at / 16));
        }

        return mode switch
        {
            OpenSslMode.Ctr => Xor(aes.EncryptEcb(blocks, PaddingMode.None)),
            OpenSslMode.Cbc => aes.EncryptCbc(plaintext, Iv),
            OpenSslMode.Ecb => aes.EncryptEcb(plaintext, PaddingMode.PKCS7),
            OpenSslMode.Cfb => aes.EncryptCfb(plaintext, Iv, PaddingMode.Zeros, feedbackSizeInBits: 128)[..plaintext.Length],
            OpenSslMode.Cfb8 => aes.EncryptCfb(plaintext, Iv),
            _ => Xor(aes.EncryptCbc(blocks, Iv, PaddingMode.None)),
        };
    }
}
