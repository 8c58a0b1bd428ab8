using AesX.Files.Hazmat;
using AesX.Hazmat;
using CsCheck;

namespace AesX.Files.Tests;

public sealed class GcmFormatTests
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1), Iv = TestData.Random(12, seed: 2);
    private static readonly GcmFormat Plain = new(), Prefixed = new() { IvPrefix = true };

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Fact]
    public Task AnySplitGivesDotNetsMessage() => Seeded.CheckAsync(
        Gen.Select(Gen.OneOf(Gen.Int[0, 70], Gen.Int[0, 900_000]), Gen.Int[1, 40], Gen.Int[1, 3], Gen.Bool),
        async test =>
        {
            (int length, int piece, int threads, bool isText) = test;
            byte[] plaintext = TestData.Random(length, seed: 3), expected = Seal(Iv, plaintext);
            expected = isText ? Encoding.ASCII.GetBytes(Convert.ToBase64String(expected)) : expected;
            var format = new GcmFormat { Base64 = isText, WrapLines = false };
            ScriptedStream Pipe(byte[]? content = null) =>
                new(content) { AsyncOnly = true, LongestRead = piece + (length / 20) };
            ScriptedStream encrypted = Pipe(), decrypted = Pipe();

            await format.EncryptAsync(Key, Iv, Pipe(plaintext), encrypted, threads, cancellationToken: Token);
            await format.DecryptAsync(Key, Iv, Pipe(expected), decrypted, threads, cancellationToken: Token);

            TestData.AssertSame(expected, encrypted.Content.ToArray());
            TestData.AssertSame(plaintext, decrypted.Content.ToArray());
        });

    [Fact]
    public void APrefixedIvIsRandomAndIsTheOneInUse()
    {
        MemoryStream first = new(), second = new();
        Prefixed.Encrypt(Key, [], new MemoryStream([1, 2]), first, cancellationToken: Token);
        Prefixed.Encrypt(Key, [], new MemoryStream([1, 2]), second, cancellationToken: Token);
        byte[] message = first.ToArray();

        Assert.NotEqual(message[..12], second.ToArray()[..12]);
        Assert.Equal(Seal(message[..12], [1, 2]), message[12..]);
        Assert.Equal([1, 2], Open(Prefixed, message));
    }

    [Fact]
    public void EveryChangeAndEveryCutIsRefused()
    {
        byte[] message = [.. Iv, .. Seal(Iv, TestData.Random(20, seed: 4))];
        for (int at = 0; at < message.Length; at++)
        {
            byte[] changed = [.. message];
            changed[at] ^= 1;

            Assert.Throws<AuthenticationTagMismatchException>(() => Open(Prefixed, changed));
            Assert.Throws(
                at < 12 + 16 ? typeof(InvalidDataException) : typeof(AuthenticationTagMismatchException),
                () => Open(Prefixed, message[..at]));
        }

        Assert.Throws<AuthenticationTagMismatchException>(() => Open(Prefixed, [.. message, 0]));
    }

    [Fact]
    public void AFailureNamesSpacesInItsBase64()
    {
        string text = Convert.ToBase64String([.. Iv, .. Seal(Iv, new byte[20])]);
        byte[] damaged = Encoding.ASCII.GetBytes($"{text[..20]}    {text[24..]}".Replace('+', 'A'));

        Assert.Contains("no + signs", Assert.Throws<AuthenticationTagMismatchException>(
            () => Open(new GcmFormat { IvPrefix = true, Base64 = true }, damaged)).Message);
    }

    [Fact]
    public void ASourceOverTheLimitIsRefusedBeforeAnythingIsWritten()
    {
        var output = new MemoryStream();
        void Encrypt(long length) => Prefixed.Encrypt(Key, [], new Overstated(length), output, cancellationToken: Token);
        void Decrypt(long length) => Prefixed.Decrypt(Key, [], new Overstated(length), output, cancellationToken: Token);

        Assert.Contains("limit", Assert.Throws<InvalidDataException>(() => Encrypt(IncrementalGcm.MaxLength + 1)).Message);
        Assert.Contains("limit", Assert.Throws<InvalidDataException>(() => Decrypt(IncrementalGcm.MaxLength + 29)).Message);
        Assert.Contains("cut", Assert.Throws<InvalidDataException>(() => Decrypt(IncrementalGcm.MaxLength + 28)).Message);
        Assert.Equal(0, output.Length);
        Encrypt(IncrementalGcm.MaxLength);
        Assert.Equal(28, output.Length);
    }

    [Fact]
    public void BadArgumentsAreNamed()
    {
        Assert.Throws<ArgumentException>(
            "key", () => Plain.Encrypt(Iv, Iv, Stream.Null, new MemoryStream(), cancellationToken: Token));
        Assert.Throws<ArgumentException>(
            "iv", () => Plain.Encrypt(Key, [], Stream.Null, new MemoryStream(), cancellationToken: Token));
        Assert.Throws<ArgumentException>(
            "iv", () => { _ = Plain.EncryptAsync(Key, new byte[7], Stream.Null, new MemoryStream(), cancellationToken: Token); });
        Assert.Throws<ArgumentException>(
            "iv", () => Prefixed.Decrypt(Key, Iv, Stream.Null, new MemoryStream(), cancellationToken: Token));
    }

    private static byte[] Seal(byte[] iv, byte[] plaintext)
    {
        using var gcm = new AesGcm(Key, tagSizeInBytes: 16);
        byte[] message = new byte[plaintext.Length + 16];
        gcm.Encrypt(iv, plaintext, message.AsSpan(..^16), message.AsSpan(^16));
        return message;
    }

    private static byte[] Open(GcmFormat format, byte[] message)
    {
        var output = new MemoryStream();
        format.Decrypt(Key, [], new MemoryStream(message), output, cancellationToken: Token);
        return output.ToArray();
    }

    /// <summary>An empty stream that claims a length.</summary>
    private sealed class Overstated(long length) : MemoryStream
    {
        public override long Length => length;
    }
}
