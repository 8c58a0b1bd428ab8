namespace AesX.Files.Tests;

public class ContextTests
{
    [Fact]
    public void TheStoredSampleOpens()
    {
        var sample = new Sample("aesx-v2/context-length-100.aesx", 100);
        using AesxSecret key = AesxSecret.FromKey(sample.Plaintext.AsSpan(0, 32)), bound = key.WithContext("invoices/7"u8);

        Assert.Equal(sample.Plaintext, AesxFile.Decrypt(bound, sample.Ciphertext));
        Assert.Equal(0, AesxHeader.Parse(sample.Ciphertext).RecipientCount);
    }

    [Theory]
    [InlineData(AesxSecretKind.Key, "The key or the context is wrong.")]
    [InlineData(AesxSecretKind.Passphrase, "The passphrase or the context is wrong.")]
    [InlineData(AesxSecretKind.Recipients, "The identity is right, but the context is wrong.")]
    public void AFileOpensOnlyUnderItsContext(AesxSecretKind kind, string message)
    {
        using AesxSecret plain = Create(kind), first = plain.WithContext("a"u8);
        using AesxSecret second = first.WithContext(new byte[100_000]);
        using AesxSecret firstAgain = second.WithContext("a"u8), emptied = first.WithContext([]);
        byte[] file = AesxFile.Encrypt(first, "text"u8), unbound = AesxFile.Encrypt(plain, "text"u8);

        Assert.Equal("text"u8, AesxFile.Decrypt(firstAgain, file));
        Assert.Equal("text"u8, AesxFile.Decrypt(emptied, unbound));
        Assert.Equal(message, Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(second, file)).Message);
        Assert.Equal(message, Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(first, unbound)).Message);
        Assert.Contains("needs a context", Assert.Throws<WrongSecretException>(() => AesxFile.Decrypt(plain, file)).Message);
        Assert.Equal(AesxHeader.Parse(unbound).Salt, AesxHeader.Parse(file).Salt);
    }

    [Theory]
    [InlineData(AesxSecretKind.Key)]
    [InlineData(AesxSecretKind.Passphrase)]
    [InlineData(AesxSecretKind.Recipients)]
    public async Task EachWorksUntilItIsDisposedAndTheLastClearsTheKey(AesxSecretKind kind)
    {
        using AesxSecret original = Create(kind), kept = original.WithContext("a"u8), dropped = original.WithContext("a"u8);
        byte[] file = AesxFile.Encrypt(dropped, "text"u8);
        dropped.Dispose();
        dropped.Dispose();
        Assert.Equal("text"u8, AesxFile.Decrypt(original, AesxFile.Encrypt(original, "text"u8)));
        original.Dispose();

        Assert.Equal("text"u8, AesxFile.Decrypt(kept, file));
        Assert.Throws<ObjectDisposedException>(() => AesxFile.Decrypt(dropped, file));
        Assert.Throws<ObjectDisposedException>(() => AesxFile.Encrypt(original, []));
        Assert.Throws<ObjectDisposedException>(() => original.WithContext("a"u8));

        kept.Dispose();
        var header = AesxHeader.Parse(file);
        await Assert.ThrowsAsync<ObjectDisposedException>(
            async () => await kept.Source.FindMasterKeyAsync(header, header.GetIntactSlots(file), default));
    }

    // A cancelled request never starts a stretch, but still gets a key that is ready.
    [Fact]
    public async Task AnotherContextDoesNotStretchAgain()
    {
        using AesxSecret original = Create(AesxSecretKind.Passphrase), bound = original.WithContext("a"u8);
        var cancelled = new CancellationToken(true);
        await Assert.ThrowsAnyAsync<OperationCanceledException>(OpenAsync);

        AesxFile.Encrypt(original, []);

        await using EncryptingWriter writer = await OpenAsync();
        Assert.True(writer.CanWrite);
        writer.Abandon();

        Task<EncryptingWriter> OpenAsync() => AesxFile.OpenWriterAsync(bound, Stream.Null, cancellationToken: cancelled);
    }

    private static AesxSecret Create(AesxSecretKind kind) => kind switch
    {
        AesxSecretKind.Key => AesxSecret.FromKey(new byte[32]),
        AesxSecretKind.Passphrase => AesxSecret.FromPassphrase("correct horse", new Argon2Cost(8, 1)),
        _ => Version2.Opener(1),
    };
}
