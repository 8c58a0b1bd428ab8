using System.Buffers.Binary;
using static AesX.Files.Tests.Version2;

namespace AesX.Files.Tests;

public class RecipientTests
{
    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Theory]
    [InlineData("identity-1.key")]
    [InlineData("identity-2.key")]
    public void TheStoredSampleOpens(string name)
    {
        using var identity = AesxIdentity.Read(new MemoryStream(Bytes(name)));
        using var secret = AesxSecret.FromIdentity(identity);
        var header = AesxHeader.Parse(ToTwo.Ciphertext.AsSpan(0, 72));

        Assert.Equal(ToTwo.Plaintext, AesxFile.Decrypt(secret, ToTwo.Ciphertext));
        Assert.Equal(
            (2, AesxSecretKind.Recipients, 2, null, 0),
            (header.Version, header.SecretKind, header.RecipientCount, header.Cost, header.Salt.Length));
        Assert.Equal(ToTwo.Length, header.GetPlaintextLength(ToTwo.Ciphertext.Length));
        Assert.Throws<ArgumentOutOfRangeException>("fileLength", () => header.GetPlaintextLength(128 + (2 * SlotSize) + 15));
    }

    [Fact]
    public void AHeaderShowsItsKeyPassphraseAndContextButNotItsRecipients()
    {
        var cheap = new Argon2Cost(memoryKiB: 8, passes: 1);
        using AesxSecret key = AesxSecret.FromKey(Seed(1)), otherKey = AesxSecret.FromKey(Seed(2)), bound = key.WithContext("c"u8);
        using AesxSecret words = AesxSecret.FromPassphrase("a", cheap), otherWords = AesxSecret.FromPassphrase("b", cheap);
        using AesxSecret identity = Opener(1);
        AesxSecret[] secrets = [key, otherKey, bound, words, otherWords];

        Assert.All(secrets, writer =>
        {
            var header = AesxHeader.Parse(AesxFile.Encrypt(writer, []));
            Assert.Equal([writer], secrets.Append(identity).Where(secret => secret.Matches(header)));
        });
        Assert.False(key.Matches(AesxHeader.Parse(ToTwo.Ciphertext)));
        Assert.Throws<InvalidOperationException>(() => identity.Matches(AesxHeader.Parse(ToTwo.Ciphertext)));
    }

    [Theory]
    [InlineData(1, AesxCipher.Aes128)]
    [InlineData(3, AesxCipher.Aes256)]
    [InlineData(64, AesxCipher.Aes512)]
    public void EveryRecipientOpensTheFileAndNobodyElse(int count, AesxCipher cipher)
    {
        byte[] plaintext = TestData.Random(40_000, count);
        AesxRecipient[] recipients = [.. Enumerable.Range(1, count).Select(Recipient)];
        using var team = AesxSecret.FromRecipients([.. recipients, Recipient(1)]);
        var written = new MemoryStream();
        AesxFile.Encrypt(team, stream => stream.Write(plaintext), written, cipher, Token);
        byte[] file = written.ToArray();

        Assert.Equal((count, file.Length), (AesxHeader.Parse(file).RecipientCount, team.GetCiphertextLength(40_000)));
        foreach (int number in (int[])[1, (count + 1) / 2, count])
        {
            using AesxSecret member = Opener(number);
            using DecryptingStream opened = AesxFile.OpenDecrypting(member, new MemoryStream(file), false, Token);
            var tail = new MemoryStream();
            opened.Position = 20_000;
            opened.CopyTo(tail);

            Assert.Equal(plaintext, AesxFile.Decrypt(member, file));
            Assert.Equal(plaintext[20_000..], tail.ToArray());
        }

        using AesxSecret stranger = Opener(count + 1);
        Assert.Contains("not among", Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(stranger, file)).Message);
        Assert.Contains("only encrypts", Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(team, file)).Message);
    }

    [Fact]
    public void TheNumberOfRecipientsIsLimited()
    {
        Assert.Throws<ArgumentException>("recipients", () => AesxSecret.FromRecipients());
        Assert.Throws<ArgumentException>("recipients", () => AesxSecret.FromRecipients(Recipient(1), null!));
        Assert.Throws<ArgumentException>(
            "recipients", () => AesxSecret.FromRecipients(Enumerable.Range(1, 65).Select(Recipient)));
    }

    [Fact]
    public void TheOtherKindOfSecretIsNamed()
    {
        using AesxSecret key = AesxSecret.FromKey(new byte[32]), identity = Opener(1);

        Assert.Equal(
            "It was encrypted with a key pair, not a key. It needs the identity of a recipient.",
            Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(key, ToTwo.Ciphertext)).Message);
        Assert.Equal(
            "It was encrypted with a key, not a key pair.",
            Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(identity, AesxFile.Encrypt(key, []))).Message);
    }

    [Fact]
    public void EveryChangedByteAndEveryCutIsDamageAtItsPlace()
    {
        const int Payload = 72 + (2 * SlotSize), Chunks = Payload + 56;
        using AesxSecret team = AesxSecret.FromRecipients(Recipient(1), Recipient(2)), member = Opener(1);
        byte[] file = AesxFile.Encrypt(team, "text"u8);
        for (int at = 0; at < file.Length; at++)
        {
            byte[] changed = [.. file];
            changed[at] ^= (byte)(1 << (at % 8));
            long offset = at switch { < 72 => 0, < Payload => 72, < Chunks => Payload, _ => Chunks };
            Type expected = at switch
            {
                < 8 => typeof(NotAesxFileException),
                8 => typeof(UnsupportedVersionException),
                _ => typeof(DamagedFileException),
            };

            AssertFails(changed, expected, offset);
            AssertFails(file[..at], at == 0 ? typeof(NotAesxFileException) : typeof(DamagedFileException), offset);
        }

        AssertFails([.. file[..8], 1, .. file[9..]], typeof(DamagedFileException), 0);
        AssertFails([.. file, 0], typeof(DamagedFileException), Chunks);

        void AssertFails(byte[] bytes, Type type, long offset) => Assert.All(
            [
                Record.Exception(() => AesxFile.Decrypt(member, bytes)),
                Record.Exception(() => AesxFile.Decrypt(member, new MemoryStream(bytes), Stream.Null, 1, null, Token)),
            ],
            exception => Assert.Equal(
                (type, offset), (exception?.GetType(), (exception as DamagedFileException)?.Offset ?? 0)));
    }

    [Theory]
    [InlineData(10, 10, 1)]
    [InlineData(10, 10, 2)]
    [InlineData(11, 11, 1)]
    [InlineData(12, 15, 0)]
    [InlineData(12, 15, 65)]
    [InlineData(12, 12, 128, 0, 0, 1)]
    [InlineData(12, 12, 255, 255, 255, 255)]
    [InlineData(19, 19, 1)]
    public void ABadFieldUnderAGoodChecksumIsRefusedByTheHeaderAlone(int reported, int offset, params int[] values) =>
        Assert.Equal(reported, Assert.Throws<DamagedFileException>(
            () => AesxHeader.Parse(ToTwo.WithHeaderBytes(offset, values).AsSpan(0, 72))).Offset);

    [Fact]
    public void AnotherRecipientsSlotCannotBeRemovedUnnoticed()
    {
        byte[] whole = ToTwo.Ciphertext, file = [.. whole[..(72 + SlotSize)], .. whole[(72 + (2 * SlotSize))..]];
        BinaryPrimitives.WriteInt32BigEndian(file.AsSpan(12), 1);
        SHA256.HashData(file.AsSpan(72, SlotSize))[..16].CopyTo(file, 20);
        SHA256.HashData(file.AsSpan(0, 68))[..4].CopyTo(file, 68);
        using AesxSecret member = Opener(1);

        Assert.ThrowsAny<AesxFileException>(() => AesxFile.Decrypt(member, file));
    }

    [Fact]
    public void ThreadsShareOneSecretAndNoSlotRepeats()
    {
        using AesxSecret secret = Opener(1);
        byte[][] files = new byte[32][];

        Parallel.For(0, files.Length, index =>
        {
            files[index] = AesxFile.Encrypt(secret, [(byte)index]);
            Assert.Equal([(byte)index], AesxFile.Decrypt(secret, files[index]));
        });

        // Both ML-KEM's ciphertext and X25519's ephemeral key.
        Assert.Distinct(files.Select(file => Convert.ToHexString(file, 72, 1088)));
        Assert.Distinct(files.Select(file => Convert.ToHexString(file, 72 + 1088, 32)));
    }

    [Fact]
    public void AnIdentityAndItsSecretAreDisposedSeparately()
    {
        using AesxIdentity identity = AesxIdentity.Generate(), other = AesxIdentity.Generate();
        using AesxSecret first = AesxSecret.FromIdentity(identity);
        byte[] file = AesxFile.Encrypt(first, "text"u8);
        first.Dispose();
        using AesxSecret second = AesxSecret.FromIdentity(identity);
        identity.Dispose();
        var written = new MemoryStream();

        Assert.Equal("text"u8, AesxFile.Decrypt(second, file));
        Assert.NotEqual(identity.Recipient, other.Recipient);
        Assert.Throws<ObjectDisposedException>(() => AesxFile.Decrypt(first, file));
        Assert.Throws<ObjectDisposedException>(() => AesxFile.Encrypt(first, []));
        Assert.Throws<ObjectDisposedException>(() => AesxSecret.FromIdentity(identity));
        Assert.Throws<ObjectDisposedException>(() => identity.WriteTo(written));
        Assert.Equal(0, written.Length);
    }

    // With tiering off the compiler inlines, which could load an assembly for a branch that never runs.
    [Fact]
    public void OnlyPublicKeysLoadBouncyCastle() => FreshProcess.Run(
        () =>
        {
            var keyFile = new MemoryStream(Encoding.ASCII.GetBytes(new string('a', 64)));
            using AesxSecret key = AesxSecret.FromKey(KeyFile.Read(keyFile));
            using AesxSecret passphrase = AesxSecret.FromPassphrase("correct horse", new Argon2Cost(8, 1)).WithContext("a"u8);
            foreach (AesxSecret secret in (AesxSecret[])[key, passphrase])
            {
                byte[] file = AesxFile.Encrypt(secret, "text"u8);
                AesxFile.Decrypt(secret, new MemoryStream(file), Stream.Null, 2, null, Token);
                Assert.Equal(file.Length, secret.GetCiphertextLength(4));
                Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(secret, ToTwo.Ciphertext));
                secret.Dispose();
            }

            Assert.False(IsBouncyCastleLoaded());
            Assert.NotNull(((Func<int, AesxRecipient>)Recipient).DynamicInvoke(1));
            Assert.True(IsBouncyCastleLoaded());
        },
        ("DOTNET_TieredCompilation", "0"));

    private static bool IsBouncyCastleLoaded() =>
        AppDomain.CurrentDomain.GetAssemblies().Any(assembly => assembly.GetName().Name == "BouncyCastle.Cryptography");
}
