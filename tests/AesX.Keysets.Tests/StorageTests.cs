using System.Text.Json.Nodes;

namespace AesX.Keysets.Tests;

public class StorageTests
{
    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Theory]
    [InlineData("aead")]
    [InlineData("deterministic")]
    public void EveryFormIsWrittenAsTinkWritesIt(string name)
    {
        using Keyset keyset = Tink.Read($"{name}.wrapped.json"), binary = Tink.Read($"{name}.wrapped.bin");
        using GcmCipher masterKey = Tink.CreateMasterKey();
        using Keyset again = Tink.Read(keyset.Save(KeysetFormat.Binary, isWrapped: true), isWrapped: true);
        JsonNode wrapped = JsonNode.Parse(keyset.Save(KeysetFormat.Json, isWrapped: true))!;

        Assert.Equal((KeysetFormat.Json, KeysetFormat.Binary), (keyset.Format, binary.Format));
        Assert.Equal(Tink.File($"{name}.bin"), again.Save(KeysetFormat.Binary));
        Assert.True(JsonNode.DeepEquals(
            JsonNode.Parse(Tink.File($"{name}.json")), JsonNode.Parse(keyset.Save(KeysetFormat.Json))));
        Assert.Equal(Tink.File($"{name}.bin"), masterKey.Open(Convert.FromBase64String((string)wrapped["encryptedKeyset"]!)));
        Assert.True(
            JsonNode.DeepEquals(JsonNode.Parse(Tink.File($"{name}.wrapped.json"))!["keysetInfo"], wrapped["keysetInfo"]));
    }

    [Theory]
    [InlineData("utf-8")]
    [InlineData("utf-16")]
    [InlineData("utf-16BE")]
    public void JsonOpensAsEditorsAndPowerShellSaveIt(string encodingName)
    {
        var encoding = Encoding.GetEncoding(encodingName);
        string text =
            Encoding.UTF8.GetString(Tink.File("aead.wrapped.json")).Replace(",", ",\r\n\t", StringComparison.Ordinal);
        using Keyset keyset = Tink.Read([.. encoding.Preamble, .. encoding.GetBytes($"\r\n {text}\r\n\r\n")], isWrapped: true);

        Assert.Equal(Tink.File("aead.bin"), keyset.Save(KeysetFormat.Binary));
    }

    [Fact]
    public async Task TheApplicationCanWrapAndUnwrapAndItsCopiesAreCleared()
    {
        using Keyset keyset = Tink.Read("aead.bin");
        using GcmCipher remote = Tink.CreateMasterKey();
        using var file = new MemoryStream();
        ReadOnlyMemory<byte> sent = default;
        byte[] received = [];

        await keyset.WriteAsync(
            file, (plain, _) => Task.FromResult(remote.Seal((sent = plain).Span)), cancellationToken: Token);
        file.Position = 0;
        using Keyset read =
            await Keyset.ReadAsync(file, (wrapped, _) => Task.FromResult(received = remote.Open(wrapped.Span)), Token);
        using Keyset local = Tink.Read(file.ToArray(), isWrapped: true);

        Assert.All([read, local], copy => Assert.Equal(Tink.File("aead.bin"), copy.Save(KeysetFormat.Binary)));
        Assert.All([sent.ToArray(), received], copy => Assert.Equal(new byte[Tink.File("aead.bin").Length], copy));
    }

    [Fact]
    public async Task AFailingWrapWritesNothingAndPlainKeysAreNeverSentToUnwrap()
    {
        using Keyset keyset = Tink.Read("aead.bin");
        using var file = new MemoryStream();
        Task Write(Func<ReadOnlyMemory<byte>, byte[]> wrap) =>
            keyset.WriteAsync(file, (plain, _) => Task.FromResult(wrap(plain)), cancellationToken: Token);

        await Assert.ThrowsAsync<TimeoutException>(() => Write(_ => throw new TimeoutException()));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Write(_ => []));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Write(plain => plain.ToArray()));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Write(_ => new byte[1 << 20]));
        await Assert.ThrowsAsync<InvalidDataException>(
            () => Keyset.ReadAsync(new MemoryStream(Tink.File("aead.bin")), (_, _) => throw new TimeoutException(), Token));
        Assert.Equal(0, file.Length);
    }

    [Theory]
    [InlineData("json")]
    [InlineData("bin")]
    public void AWrongMasterKeyOrAMissingOneIsNamed(string form)
    {
        using var wrongKey = new GcmCipher(new byte[32]);

        Assert.Contains("master key is wrong", Assert.Throws<AuthenticationTagMismatchException>(
            () => Keyset.Read(new MemoryStream(Tink.File($"aead.wrapped.{form}")), wrongKey)).Message);
        AssertInvalid("under a master key and needs", () => Tink.Read(Tink.File($"aead.wrapped.{form}"), isWrapped: false));
        AssertInvalid("not under a master key", () => Tink.Read(Tink.File($"aead.{form}"), isWrapped: true));
    }

    [Theory]
    [InlineData(KeysetFormat.Json)]
    [InlineData(KeysetFormat.Binary)]
    public void AKeysetOpensOnlyWithTheAssociatedDataThatItWasWrittenWith(KeysetFormat format)
    {
        using Keyset keyset = Tink.Read("aead.bin");
        using GcmCipher masterKey = Tink.CreateMasterKey();
        using var file = new MemoryStream();
        keyset.Write(file, masterKey, format, "orders"u8);
        Keyset Read(string context) =>
            Keyset.Read(new MemoryStream(file.ToArray()), masterKey, Encoding.UTF8.GetBytes(context));
        using Keyset read = Read("orders");

        Assert.Equal(Tink.File("aead.bin"), read.Save(KeysetFormat.Binary));
        Assert.All(["", "users"], context =>
            Assert.Contains("associated data", Assert.Throws<AuthenticationTagMismatchException>(() => Read(context)).Message));
    }

    [Theory]
    [InlineData("json")]
    [InlineData("bin")]
    public void AKeysetThatTinkWroteWithAssociatedDataOpens(string form)
    {
        using GcmCipher masterKey = Tink.CreateMasterKey();
        using Keyset keyset = Keyset.Read(new MemoryStream(Tink.File($"deterministic.orders.{form}")), masterKey, "orders"u8);

        Assert.Equal(Tink.File("deterministic.bin"), keyset.Save(KeysetFormat.Binary));
    }

    [Theory]
    [InlineData("aead.json")]
    [InlineData("aead.wrapped.json")]
    public void ANegativeKeyIdIsReadAsUnsigned(string name)
    {
        string signed = Encoding.UTF8.GetString(Tink.File(name))
            .Replace($"{Tink.Disabled}", $" {unchecked((int)Tink.Disabled)}", StringComparison.Ordinal);
        using Keyset keyset = Tink.Read(Encoding.UTF8.GetBytes(signed), isWrapped: name != "aead.json");

        Assert.Contains("-659991479", signed);
        Assert.Equal(Tink.File("aead.bin"), keyset.Save(KeysetFormat.Binary));
    }

    [Theory]
    [InlineData("-1", uint.MaxValue)]
    [InlineData("-2147483648", 1u << 31)]
    [InlineData("-2147483649", null)]
    [InlineData("-1.5", null)]
    [InlineData("-1e+1", null)]
    public void ANegativePrimaryKeyIdIsAWholeNumberOf32Bits(string id, uint? expected)
    {
        Keyset Read() => Tink.ReadChanged(json =>
            (json["primaryKeyId"], json["key"]![7]!["keyId"]) = (JsonNode.Parse(id), JsonNode.Parse(id)));
        if (expected is null)
        {
            AssertInvalid("not a keyset", Read);
            return;
        }

        using Keyset keyset = Read();
        Assert.Equal(expected, keyset.PrimaryKeyId);
    }

    [Theory]
    [InlineData("keyId", "1875056970", "is there twice")]
    [InlineData("status", "\"RETIRED\"", "no known status")]
    [InlineData("status", "9", "no known status")]
    [InlineData("outputPrefixType", "5", "no known type of prefix")]
    [InlineData("keyData", "null", "has no key data")]
    [InlineData("typeUrl", "\"type.googleapis.com/google.crypto.tink.AesSivKey\"", "mixes")]
    [InlineData("typeUrl", "\"example.org/XAesGcmKey\"", "of the type 'example.org/XAesGcmKey'")]
    [InlineData("value", "\"CAEaAQA=\"", "is of version 1")]
    [InlineData("value", "\"GgEA\"", "has 1 bytes")]
    [InlineData("value", "\"GiA=\"", "is damaged")]
    [InlineData("value", "\"EgIIBxogxJL1D40AxfAxxEmHZPlUxKQZZ9e6yJywI2Ja3+i5VQs=\"", "a salt of 7 bytes")]
    [InlineData("value", "\"EgIIDRogxJL1D40AxfAxxEmHZPlUxKQZZ9e6yJywI2Ja3+i5VQs=\"", "a salt of 13 bytes")]
    public void AnInvalidKeyIsNamed(string field, string value, string cause) =>
        AssertInvalid(cause, () => Tink.ReadChanged(json =>
        {
            JsonNode key = json["key"]![6]!;
            (field is "typeUrl" or "value" ? key["keyData"]! : key)[field] = JsonNode.Parse(value);
        }));

    [Fact]
    public void AnInvalidKeysetIsNamed()
    {
        AssertInvalid("XChaCha20Poly1305Key", () => Tink.Read("unsupported.json"));
        AssertInvalid("primary key, 7,", () => Tink.ReadChanged(json => json["primaryKeyId"] = 7));
        AssertInvalid("not enabled", () => Tink.ReadChanged(json => json["primaryKeyId"] = Tink.Disabled));
        AssertInvalid("no keys", () => Tink.ReadChanged(json => json["key"] = new JsonArray()));
        AssertInvalid("a stray comma", () => Tink.Read([.. Tink.File("aead.json")[..^1], .. ",}"u8]));
        AssertInvalid("empty", () => Tink.Read([]));
        AssertInvalid("not a keyset", () => Tink.Read([.. "603deb1015ca71be2b73aef0857d7781\n"u8]));
        AssertInvalid("not a keyset", () => Tink.Read(Encoding.UTF8.GetBytes($"{{\"a\":{new string('[', 500_000)}")));
    }

    [Fact]
    public void AnOversizedFileIsRefusedAfterItsFirstMebibyte()
    {
        using var source = new MemoryStream(new byte[20 << 20]);

        AssertInvalid("limit of 1 MiB", () => Keyset.ReadUnprotected(source));
        Assert.Equal((1 << 20) + 1, source.Position);
    }

    [Theory]
    [InlineData("deterministic.json")]
    [InlineData("deterministic.bin")]
    [InlineData("deterministic.wrapped.json")]
    [InlineData("deterministic.wrapped.bin")]
    public void DamageGivesADocumentedErrorOrUnderAMasterKeyTheSameKeys(string name)
    {
        bool isWrapped = name.Contains("wrapped", StringComparison.Ordinal);
        var random = new Random(1);
        int refused = 0;
        for (int attempt = 0; attempt < 300; attempt++)
        {
            byte[] file = Tink.File(name);
            int at = random.Next(file.Length);
            byte[] damaged = (attempt % 3) switch
            {
                0 => file[..at],
                1 => [.. file[..at], (byte)random.Next(256), .. file[(at + 1)..]],
                _ => [.. file[..at], .. file[random.Next(file.Length)..]],
            };
            try
            {
                using Keyset keyset = Tink.Read(damaged, isWrapped);
                Assert.True(!isWrapped || keyset.Save(KeysetFormat.Binary).SequenceEqual(Tink.File("deterministic.bin")));
            }
            catch (Exception exception) when (exception is InvalidDataException or AuthenticationTagMismatchException)
            {
                refused++;
            }
        }

        Assert.InRange(refused, 100, 300);
    }

    private static void AssertInvalid(string cause, Func<Keyset> read) =>
        Assert.Contains(cause, Assert.Throws<InvalidDataException>(read).Message);
}
