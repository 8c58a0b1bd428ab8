namespace AesX.Files.Tests;

public class SecretTests
{
    private static readonly Argon2Cost Cheap = new(8, 1);

    [Fact]
    public void AWrongSecretIsNotDamage()
    {
        using AesxSecret key = AesxSecret.FromKey(new byte[32]), otherKey = AesxSecret.FromKey(TestData.Random(32, seed: 1));
        using AesxSecret passphrase = AesxSecret.FromPassphrase("one", Cheap), otherPassphrase = AesxSecret.FromPassphrase("One", Cheap);
        AesxSecret[] secrets = [key, otherKey, passphrase, otherPassphrase];
        foreach (AesxSecret writer in secrets)
        {
            byte[] file = AesxFile.Encrypt(writer, []);
            Assert.All(secrets.Except([writer]), reader => Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(reader, file)));
        }
    }

    [Fact]
    public void DecomposedAccentsAreTheSamePassphrase()
    {
        var sample = Sample.Named("aesx-v1/passphrase-256.aesx");
        using var decomposed = AesxSecret.FromPassphrase("cre\u0300me bru\u0302le\u0301e 42");

        Assert.Equal(sample.Plaintext, AesxFile.Decrypt(decomposed, sample.Ciphertext));
    }

    [Fact]
    public void BadSecretsAndCostsAreRefused()
    {
        Assert.Throws<ArgumentException>("key", () => AesxSecret.FromKey(new byte[16]));
        Assert.Throws<ArgumentException>("passphrase", () => AesxSecret.FromPassphrase(""));
        Assert.Throws<ArgumentException>("passphrase", () => AesxSecret.FromPassphrase(new char[8]));
        Assert.Throws<ArgumentException>("passphrase", () => AesxSecret.FromPassphrase("half of \uD83D a pair"));
        Assert.All([(7, 1), (1024 * 1024 + 1, 1), (8, 0), (8, 17)], cost => Assert.Throws<ArgumentOutOfRangeException>(() => new Argon2Cost(cost.Item1, cost.Item2)));
        Assert.Equal(new Argon2Cost(256 * 1024, 3), Argon2Cost.Default);
    }

    [Theory]
    [InlineData(63, 2)]
    [InlineData(64, 1)]
    public void AReaderMaySetALowerLimit(int memory, int passes)
    {
        using AesxSecret writer = AesxSecret.FromPassphrase("p", new(64, 2)), exact = AesxSecret.FromPassphrase("p", costLimit: new(64, 2));
        using var limited = AesxSecret.FromPassphrase("p", costLimit: new(memory, passes));
        byte[] file = AesxFile.Encrypt(writer, [1]);

        Assert.Equal([1], AesxFile.Decrypt(exact, file));
        CostLimitException refusal = Assert.Throws<CostLimitException>(() => AesxFile.Decrypt(limited, file));
        Assert.Equal((64, 2), (refusal.MemoryKiB, refusal.Passes));
    }

    [Fact]
    public void EncryptionKeepsItsOwnSaltAndCost()
    {
        using AesxSecret theirs = AesxSecret.FromPassphrase("p", Cheap), ours = AesxSecret.FromPassphrase("p", new(16, 2));
        byte[] read = AesxFile.Encrypt(theirs, []);
        AesxFile.Decrypt(ours, read);

        AesxHeader first = AesxHeader.Parse(AesxFile.Encrypt(ours, [])), second = AesxHeader.Parse(AesxFile.Encrypt(ours, []));

        Assert.Equal(new Argon2Cost(16, 2), first.Cost);
        Assert.Equal(first.Salt, second.Salt);
        Assert.NotEqual(AesxHeader.Parse(read).Salt.ToArray(), first.Salt.ToArray());
    }

    // Stretching goes to another thread, so only a key from the cache is there at once.
    [Fact]
    public async Task EachSaltAndCostIsStretchedOnce()
    {
        CancellationToken token = TestContext.Current.CancellationToken;
        using AesxSecret writer = AesxSecret.FromPassphrase("p", new(32 * 1024, 1)), reader = AesxSecret.FromPassphrase("p");
        byte[] file = AesxFile.Encrypt(writer, [1]);
        Task Decrypt(byte[] bytes) => AesxFile.DecryptAsync(reader, new MemoryStream(bytes), Stream.Null, cancellationToken: token);

        await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => Decrypt(file)));

        Assert.True(Decrypt(AesxFile.Encrypt(writer, [2])).IsCompletedSuccessfully);
    }

    [Fact]
    public void ManySaltsOverflowTheCacheHarmlessly()
    {
        using var reader = AesxSecret.FromPassphrase("p");
        byte[][] files = [.. Enumerable.Range(0, 1100).Select(index =>
        {
            using var writer = AesxSecret.FromPassphrase("p", Cheap);
            return AesxFile.Encrypt(writer, BitConverter.GetBytes(index));
        })];

        Assert.All([.. Enumerable.Range(0, files.Length), 0, 1099], index => Assert.Equal(index, BitConverter.ToInt32(AesxFile.Decrypt(reader, files[index]))));
    }

    [Fact]
    public void AWrongArgumentClosesTheSourceAsTold()
    {
        CancellationToken token = TestContext.Current.CancellationToken;
        using var secret = AesxSecret.FromKey(new byte[32]);
        var source = new ScriptedStream();

        Assert.Throws<ArgumentNullException>(() => AesxFile.OpenDecrypting(null!, source, leaveOpen: true, token));
        Assert.Throws<ArgumentNullException>(() => AesxFile.OpenDecrypting(null!, source, leaveOpen: false, token));
        Assert.Throws<ArgumentOutOfRangeException>(
            () => AesxFile.OpenEncrypting(secret, source, (AesxCipher)9, leaveOpen: false, token));

        Assert.Equal(2, source.Disposals);
    }

    [Fact]
    public void ADisposedOpenSslPassphraseNamesItselfAndWritesNothing()
    {
        var passphrase = new Hazmat.OpenSslPassphrase("p", 16);
        var format = new Hazmat.OpenSslFormat(Hazmat.OpenSslMode.Cbc);
        var destination = new MemoryStream();
        passphrase.Dispose();

        ObjectDisposedException failure = Assert.Throws<ObjectDisposedException>(
            () => format.Encrypt(passphrase, Stream.Null, destination, cancellationToken: TestContext.Current.CancellationToken));

        Assert.Equal((passphrase.GetType().FullName, 0), (failure.ObjectName, destination.Length));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void ADisposedSecretDoesNothingButOpenStreamsGoOn(bool isKey)
    {
        AesxSecret secret = isKey ? AesxSecret.FromKey(new byte[32]) : AesxSecret.FromPassphrase("p", Cheap);
        byte[] file = AesxFile.Encrypt(secret, [9]);
        using DecryptingStream opened = AesxFile.OpenDecrypting(secret, new MemoryStream(file), cancellationToken: TestContext.Current.CancellationToken);
        secret.Dispose();

        Assert.Throws<ObjectDisposedException>(() => AesxFile.Encrypt(secret, []));
        Assert.Throws<ObjectDisposedException>(() => AesxFile.Decrypt(secret, file));
        Assert.Equal(9, opened.ReadByte());
    }
}
