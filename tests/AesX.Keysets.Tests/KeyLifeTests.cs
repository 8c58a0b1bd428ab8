using System.Text.Json.Nodes;

namespace AesX.Keysets.Tests;

/// <summary>The types of new keys, and importing and destroying keys.</summary>
public class KeyLifeTests
{
    private static readonly byte[] Secret = TestData.Random(64, seed: 1), Label = [.. "orders.note"u8];

    [Fact]
    public void ANewKeyHasThePrimaryKeysTypeAndSizesButAlwaysItsIdInFront()
    {
        using Keyset sample = Tink.Read("aead.json"), all = sample.Enable(Tink.Disabled);
        Assert.All(all.Keys, model =>
        {
            using Keyset before = all.Promote(model.Id), added = before.AddKey(out uint id), after = added.Promote(id);
            byte[] old = ValueOf(after, model.Id), fresh = ValueOf(after, id), message = after.Seal([]);

            Assert.Equal((model.Type, true, old.Length), (after.Keys[^1].Type, after.Keys[^1].HasPrefix, fresh.Length));
            Assert.NotEqual(old, fresh);
            Assert.Equal((1, before.GetSealedLength(0) + (model.HasPrefix ? 0 : 5)), (message[0], message.Length));
        });
    }

    // Tink's own key of each type has the same fields before its bytes.
    [Theory]
    [InlineData(KeyType.XaesGcm, Tink.Primary)]
    [InlineData(KeyType.Gcm, Tink.Disabled)]
    [InlineData(KeyType.GcmSiv, 2440173493)]
    public void AChosenTypeIsStoredAsTinkStoresIt(KeyType type, uint tinksKey)
    {
        using Keyset sample = Tink.Read("aead.json"), added = sample.AddKey(type, out uint id), created = Keyset.Create(type);

        Assert.All([(added, id), (created, created.PrimaryKeyId)], made =>
        {
            Assert.Equal(sample.Keys.Single(key => key.Id == tinksKey).Type, made.Item1.Keys[^1].Type);
            Assert.Equal(ValueOf(sample, tinksKey)[..^32], ValueOf(made.Item1, made.Item2)[..^32]);
        });
    }

    [Theory]
    [InlineData(KeyType.Gcm, 16)]
    [InlineData(KeyType.Gcm, 32)]
    [InlineData(KeyType.GcmSiv, 16)]
    [InlineData(KeyType.GcmSiv, 32)]
    [InlineData(KeyType.XaesGcm, 32)]
    [InlineData(KeyType.Siv, 64)]
    public void WhatABareCipherSealedOpensUnderItsImportedKey(KeyType type, int size)
    {
        byte[] key = Secret[..size], output = new byte[1];
        using Keyset created = Keyset.Create(type), imported = created.ImportKey(key, type, out uint id);
        using Keyset read = Tink.Read(imported.Save(KeysetFormat.Json, isWrapped: true), isWrapped: true);

        Assert.True(read.TryOpenInto(SealBare(type, key), output, out _, out uint opener, Label));
        Assert.Equal((7, id, false, created.PrimaryKeyId), (output[0], opener, read.Keys[1].HasPrefix, read.PrimaryKeyId));
        Assert.Equal(Secret[..size], key);
    }

    [Fact]
    public void AKeyIsImportedOnlyOnceUntilItIsDestroyed()
    {
        byte[] key = Secret[..32];
        using Keyset created = Keyset.Create(KeyType.XaesGcm), imported = created.ImportKey(key, KeyType.Gcm, out uint id);
        using Keyset disabled = imported.Disable(id), destroyed = disabled.Destroy(id);
        using Keyset again = destroyed.ImportKey(key, KeyType.Gcm, out _), both = again.ImportKey(key, KeyType.XaesGcm, out _);
        string Refusal(Keyset keyset) =>
            Assert.Throws<InvalidOperationException>(() => keyset.ImportKey(key, KeyType.Gcm, out _)).Message;

        Assert.EndsWith($"as key {id}.", Refusal(imported));
        Assert.Contains($"as key {id}, which is disabled", Refusal(disabled));
        Assert.All([KeyType.Gcm, KeyType.XaesGcm], type => Assert.Equal([7], both.Open(SealBare(type, key), Label)));
    }

    [Fact]
    public void AKeyThatTinkWouldRefuseOrOfTheOtherKindIsRefused()
    {
        using Keyset randomized = Keyset.Create(KeyType.Gcm), deterministic = Keyset.Create(KeyType.Siv);

        Assert.Throws<ArgumentException>("key", () => randomized.ImportKey(Secret.AsSpan(..24), KeyType.Gcm, out _));
        Assert.Throws<ArgumentException>("key", () => deterministic.ImportKey(Secret.AsSpan(..32), KeyType.Siv, out _));
        Assert.Throws<InvalidOperationException>(() => randomized.ImportKey(Secret, KeyType.Siv, out _));
        Assert.Throws<InvalidOperationException>(() => deterministic.AddKey(KeyType.Gcm, out _));
        Assert.Throws<ArgumentOutOfRangeException>("type", () => randomized.AddKey((KeyType)4, out _));
        Assert.Throws<ArgumentOutOfRangeException>("type", () => Keyset.Create((KeyType)4));
    }

    [Fact]
    public void AnImportedKeysMessageThatSeemsToNameAKeyOpensOrIsBlamedOnTheRightKey()
    {
        using var bare = new GcmCipher(Secret.AsSpan(..32));
        byte[] StartingWith(byte[] start)
        {
            byte[] message = [.. start, .. new byte[7 + 40 + 16]];
            bare.Encrypt(message.AsSpan(..12), Secret.AsSpan(..40), message.AsSpan(12..^16), message.AsSpan(^16..));
            return message;
        }

        using Keyset created = Keyset.Create(KeyType.XaesGcm);
        using Keyset imported = created.ImportKey(Secret.AsSpan(..32), KeyType.Gcm, out uint id);
        using Keyset disabled = imported.Disable(id);
        byte[] stranger = StartingWith([1, 0xFF, 0, 0, 7]), lookalike = StartingWith(created.Seal([])[..5]);

        Assert.All([stranger, lookalike], message => Assert.Equal(Secret[..40], imported.Open(message)));
        Assert.Contains(
            $"key {id}, which has no prefix and is disabled",
            Assert.Throws<AuthenticationTagMismatchException>(() => disabled.Open(stranger)).Message);
    }

    [Theory]
    [InlineData(KeysetFormat.Json)]
    [InlineData(KeysetFormat.Binary)]
    public void ADestroyedKeyLeavesOnlyItsIdAndEmptyKeyData(KeysetFormat format)
    {
        using Keyset sample = Tink.Read("aead.json"), destroyed = sample.Destroy(Tink.Disabled);
        using Keyset enabled = sample.Enable(Tink.Disabled), sealing = enabled.Promote(Tink.Disabled);
        using Keyset plain = Tink.Read(destroyed.Save(format)), wrapped = Tink.Read(destroyed.Save(format, true), true);
        byte[] material = ValueOf(sample, Tink.Disabled)[^32..];

        // Tink for Go needs the key data, and Tink for Java needs each of its fields.
        JsonNode expected = JsonNode.Parse(Tink.File("aead.json"))!;
        expected["key"]![0]!["status"] = "DESTROYED";
        expected["key"]![0]!["keyData"] = JsonNode.Parse("""{"typeUrl":"","value":"","keyMaterialType":"SYMMETRIC"}""");

        Assert.All([plain, wrapped], read =>
        {
            Assert.True(JsonNode.DeepEquals(expected, JsonNode.Parse(read.Save(KeysetFormat.Json))));
            Assert.Equal(-1, read.Save(KeysetFormat.Binary).AsSpan().IndexOf(material));
            Assert.Contains(
                $"key {Tink.Disabled}, which has been destroyed",
                Assert.Throws<AuthenticationTagMismatchException>(() => read.Open(sealing.Seal([]))).Message);
        });
        Assert.All([Tink.Primary, Tink.Raw, Tink.Disabled], id =>
            Assert.Throws<InvalidOperationException>(() => destroyed.Destroy(id)));
    }

    private static byte[] SealBare(KeyType type, byte[] key)
    {
        if (type == KeyType.Siv)
        {
            using var siv = new SivCipher(key);
            return siv.Seal([7], Label);
        }

        using AeadCipher cipher =
            type == KeyType.Gcm ? new GcmCipher(key) : type == KeyType.GcmSiv ? new GcmSivCipher(key) : new XaesGcmCipher(key);
        return cipher.Seal([7], Label);
    }

    private static byte[] ValueOf(Keyset keyset, uint id) => Convert.FromBase64String(
        (string)JsonNode.Parse(keyset.Save(KeysetFormat.Json))!["key"]!.AsArray()
            .Single(key => (uint)key!["keyId"]! == id)!["keyData"]!["value"]!);
}
