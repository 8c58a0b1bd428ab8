namespace AesX.Files.Tests;

/// <summary>The contract, on version 1 under a passphrase.</summary>
public class AesxFileTests : AesxFileContract
{
    private static readonly AesxSecret Passphrase = AesxSecret.FromPassphrase("correct horse", new Argon2Cost(8, 1));

    protected override AesxSecret Secret => Passphrase;

    protected override int HeaderSize => 128;

    [Theory]
    [MemberData(nameof(Sample.Files), MemberType = typeof(Sample))]
    public void TheStoredSamplesOpen(string name)
    {
        var sample = Sample.Named(name);
        using AesxSecret secret = sample.Key is null
            ? AesxSecret.FromPassphrase(sample.Passphrase)
            : AesxSecret.FromKey(sample.KeyBytes);

        Assert.Equal(sample.Plaintext, AesxFile.Decrypt(secret, sample.Ciphertext));
        Assert.Equal(sample.Ciphertext.Length, Secret.GetCiphertextLength(sample.Length));
        Assert.Equal(sample.Length, AesxHeader.Parse(sample.Ciphertext).GetPlaintextLength(sample.Ciphertext.Length));
    }

    [Theory]
    [InlineData(AesxCipher.Aes128)]
    [InlineData(AesxCipher.Aes256)]
    [InlineData(AesxCipher.Aes512)]
    public void TheHeaderRecordsTheCipher(AesxCipher cipher)
    {
        using var key = AesxSecret.FromKey(new byte[32]);
        byte[] file = AesxFile.Encrypt(key, "text"u8, cipher);
        var header = AesxHeader.Parse(file);

        Assert.Equal((1, cipher, AesxSecretKind.Key, null, 0),
            (header.Version, header.Cipher, header.SecretKind, header.Cost, header.Salt.Length));
        Assert.Equal("text"u8, AesxFile.Decrypt(key, file));
        Assert.Throws<ArgumentOutOfRangeException>(nameof(cipher), () => AesxFile.Encrypt(key, [], default));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task AWriterThatCannotBeOpenedClosesTheDestinationAsTold(bool leaveOpen)
    {
        var destination = new ScriptedStream();
        using var unstretched = AesxSecret.FromPassphrase("correct horse", new Argon2Cost(8, 1));

        Assert.Throws<ArgumentOutOfRangeException>(
            "cipher", () => { _ = AesxFile.OpenWriterAsync(Secret, destination, default, leaveOpen, Token); });
        await Assert.ThrowsAnyAsync<OperationCanceledException>(
            () => AesxFile.OpenWriterAsync(unstretched, destination, Cipher, leaveOpen, new CancellationToken(true)));

        Assert.Equal((leaveOpen ? 0 : 2, 0), (destination.Disposals, destination.Content.Length));
    }
}
