using AesX.Files.Hazmat;

namespace AesX.Files.Tests;

/// <summary>The samples come from OpenSSL 4.0.1's <c>enc -pass pass:secret -a -A</c>, with each row's settings.</summary>
public sealed class OpenSslPassphraseTests
{
    private static ReadOnlySpan<byte> Plaintext => "twenty-three bytes here"u8;

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Theory]
    [InlineData("256 Ctr Pbkdf2 SHA256", 16, "U2FsdGVkX18QHjDExyFeDHfFqm5uEmvThc6FUnu6NM1YNKlS6pV5g7jbw38ID2s=")]
    [InlineData("128 Ofb Pbkdf2 SHA256", 3, "U2FsdGVkX1/1FqmY5zle7Bs1ncm3dAlKu/J5YB9o+ZCzuA==")]
    [InlineData("256 Cbc EvpBytesToKey SHA256", 16, "U2FsdGVkX1+rHOBFOuNutGMxICthdphVQHebUdNU7nBFDexqmfu8y3LmtvFSNEmv")]
    [InlineData("256 Cfb Pbkdf2 SHA224", 8, "U2FsdGVkX18Sja+ehBCzw6RcBW5VukXckIEW4cYzzVx5aJD2/3lV")]
    [InlineData("256 Cbc EvpBytesToKey SHA224", 8, "U2FsdGVkX19YuvqC7xIN3wj4iVf/Ccj8cHbpTLm5Xx4wKRqX89DHG4IitCwb0yBG")]
    [InlineData("192 Ofb Pbkdf2 SHA384", 8, "U2FsdGVkX1/fD1z0y1nwF0W93v8n0wUIC/gVLn8Ck2LAGuKXMgd0")]
    [InlineData("256 Ecb EvpBytesToKey SHA384", 8, "U2FsdGVkX1+GEafZzxT84CNPryuWv7mziwtHwIpplHZpAyTPSHtC2ZFBHU8ldwxM")]
    [InlineData("256 Cbc Pbkdf2 MD5", 8, "U2FsdGVkX181mQmQl+OpM+V6xf3b8eAaOEl88Ushf0NqxEde92PDKt/ywYx6Wrwn")]
    public void OpensASaltedSampleAndWritesItsLayout(string options, int saltSize, string sample)
    {
        using OpenSslPassphrase passphrase = Parse(options, saltSize, fixedSalt: null, out OpenSslFormat format);
        string ours = Encrypt(format, passphrase);

        Assert.Equal(Plaintext, Decrypt(format, passphrase, sample));
        Assert.Equal(Plaintext, Decrypt(format, passphrase, ours));
        Assert.Equal(Convert.FromBase64String(sample).Length, Convert.FromBase64String(ours).Length);
    }

    [Theory]
    [InlineData("256 Cbc Pbkdf2 SHA256", "", "6lt1b+XDEu57bVO1nyTf6jl7e8u9x1SuZI1FcpJJWSg=")]
    [InlineData("256 Cfb EvpBytesToKey MD5", "", "LocRnZQ64qhlQoJB2XBtOV8EzTOI6PU=")]
    [InlineData("256 Cbc Pbkdf2 SHA256", "0102030405060708", "Tk1LEhjsdFszJeLhWT5+1hCCHMA6Zo/q749wEC2MpZM=")]
    [InlineData("192 Cfb8 Pbkdf2 SHA256", "0102030405060708090a0b0c", "UCdQMsSylYefZ8WOy9KblMYPjz/P3Uo=")]
    public void AFixedSaltOrNoneGivesTheSampleExactly(string options, string salt, string sample)
    {
        byte[] given = Convert.FromHexString(salt);
        using OpenSslPassphrase passphrase = Parse(options, saltSize: 8, given, out OpenSslFormat format);
        Array.Clear(given);

        Assert.Equal(sample, Encrypt(format, passphrase));
        Assert.Equal(Plaintext, Decrypt(format, passphrase, sample));
    }

    private static OpenSslPassphrase Parse(string options, int saltSize, byte[]? fixedSalt, out OpenSslFormat format)
    {
        string[] words = options.Split(' ');
        format = new OpenSslFormat(Enum.Parse<OpenSslMode>(words[1])) { Base64 = true, WrapLines = false };
        return new OpenSslPassphrase("secret"u8, words[0] switch { "128" => 16, "192" => 24, _ => 32 })
        {
            Kdf = Enum.Parse<OpenSslKdf>(words[2]),
            Digest = new HashAlgorithmName(words[3]),
            SaltSizeInBytes = saltSize,
            FixedSalt = fixedSalt,
        };
    }

    private static string Encrypt(OpenSslFormat format, OpenSslPassphrase passphrase)
    {
        var output = new MemoryStream();
        format.Encrypt(passphrase, new MemoryStream([.. Plaintext]), output, cancellationToken: Token);
        return Encoding.ASCII.GetString(output.ToArray());
    }

    private static byte[] Decrypt(OpenSslFormat format, OpenSslPassphrase passphrase, string text)
    {
        var output = new MemoryStream();
        format.Decrypt(passphrase, new MemoryStream(Encoding.ASCII.GetBytes(text)), output, cancellationToken: Token);
        return output.ToArray();
    }
}
