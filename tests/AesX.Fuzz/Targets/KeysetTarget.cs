using System.Text.Json;
using AesX.Keysets;

namespace AesX.Fuzz;

/// <summary>Keysets in JSON and binary: plain, under a master key, and as what a master key opens.</summary>
internal sealed class KeysetTarget : Target
{
    private const string UrlStart = "type.googleapis.com/google.crypto.tink.";

    // Text, so that a message could quote it. No eight characters in a row of it can be part of a type's name.
    private const string Secret = "q7!Zk~w3$Rv^m9&Tx*b5(Hd)n2!Yc~j8$Pf^g4&Ls*e6(Ua)t1!Wo~i0$Ky^r7&B";

    private static readonly byte[] MasterKey = SeedData.Bytes(32);

    private static readonly SeedKey[][] Keysets =
    [
        [new("XAesGcmKey", Id: 7, [.. Field(2, [0x08, 12]), .. KeyField(3, 32)])],
        [new("AesSivKey", Id: 7, KeyField(2, 64)), new("HmacKey", Id: 8, [], Status: 2), new("", Id: 9, [], Status: 3)],
        [
            new("AesGcmKey", Id: 7, KeyField(3, 16), Prefix: 3),
            new("AesGcmSivKey", Id: 8, KeyField(3, 32), Prefix: 4),
            new("XAesGcmKey", Id: 9, [.. Field(2, [0x08, 8]), .. KeyField(3, 32)], Prefix: 2),
        ],
    ];

    public override IEnumerable<byte[]> Seeds => Keysets.SelectMany(keys => new[]
    {
        ToBinary(keys),
        Encoding.UTF8.GetBytes(ToJson(keys)),
        Field(2, Wrap(ToBinary(keys))),
        JsonSerializer.SerializeToUtf8Bytes(
            new { encryptedKeyset = Wrap(ToBinary(keys)), keysetInfo = new { primaryKeyId = 7 } }),
    }).Concat(SeedData.InEachEncoding(ToJson(Keysets[0])).Skip(1))
        .Append(Encoding.UTF8.GetBytes(ToJson(Keysets[0]).Replace("Id\":7", "Id\":-7", StringComparison.Ordinal)));

    public override IEnumerable<string> Words =>
    [
        .. SeedData.TextWords, "null", "true", "[]", "{}", "[", "{\"a\":", "\"\"", "\\n", "\\u001b", "\\ud800", "-1",
        "-2147483648", "-2147483649", "1.5", "1e999", "4294967296", "\"NaN\"", "\"DESTROYED\"",
        "\"key_id\":", "\"keyInfo\":[", "\x0B", "\x0C", "\xFF\xFF\xFF\xFF\x07",
    ];

    public override bool Check(byte[] input)
    {
        Reading plain =
            Reading.OfFileAndPipe(input, source => Use(Keyset.ReadUnprotected(source)), typeof(InvalidDataException));
        if (plain.Hiding(Secret).Value is { } saved)
        {
            CheckRoundTrip(saved);
        }

        Reading wrapped = ReadWrapped(input);
        Require(!wrapped.IsAccepted || Keysets.Any(keys => wrapped.Is(ToBinary(keys))), "a change gives no other keys");
        Require(!(wrapped.IsAccepted && plain.IsAccepted), "no file is both plain and under a master key");

        if (input is [0x08 or 0x12, ..])
        {
            Reading opened = ReadWrapped(Field(2, Wrap(input)));
            Require(opened.Is(plain.Value), "a master key does not change what a keyset means");
        }

        return plain.IsAccepted || wrapped.IsAccepted;
    }

    private static Reading ReadWrapped(byte[] file)
    {
        using var masterKey = new GcmCipher(MasterKey);
        return Reading.Of(
            file, () => Use(Keyset.Read(new MemoryStream(file), masterKey)),
            typeof(InvalidDataException), typeof(AuthenticationTagMismatchException)).Hiding(Secret);
    }

    /// <summary>Disposes the keyset, and returns its binary form.</summary>
    private static byte[] Use(Keyset keyset)
    {
        using (keyset)
        {
            Require(keyset.Keys.DistinctBy(key => key.Id).Count() == keyset.Keys.Count, "ids are unique");
            KeyInfo primary = keyset.Keys.Single(key => key.Id == keyset.PrimaryKeyId);
            Require(primary.Status == KeyStatus.Enabled, "the primary key is enabled");
            return Save(keyset, KeysetFormat.Binary);
        }
    }

    private static void CheckRoundTrip(byte[] saved)
    {
        using var first = Keyset.ReadUnprotected(new MemoryStream(saved));
        using var second = Keyset.ReadUnprotected(new MemoryStream(Save(first, KeysetFormat.Json)));
        Require(Save(first, KeysetFormat.Binary).SequenceEqual(saved), "binary reads back");
        Require(Save(first, KeysetFormat.Json).SequenceEqual(Save(second, KeysetFormat.Json)), "JSON reads back");
        byte[] message = first.Kind == KeysetKind.Deterministic ? first.SealDeterministically(saved) : first.Seal(saved);
        Require(second.Open(message).SequenceEqual(saved), "a saved keyset opens the original's messages");
        foreach (KeyInfo key in first.Keys.Where(key => key.Status == KeyStatus.Disabled).Take(1))
        {
            using Keyset destroyed = first.Destroy(key.Id);
            using var read = Keyset.ReadUnprotected(new MemoryStream(Save(destroyed, KeysetFormat.Json)));
            Require(read.Open(message).SequenceEqual(saved), "destroying a disabled key leaves the others");
        }

        if (first.Keys.Count < 1000)
        {
            using Keyset added = first.AddKey(out _);
            Require(added.Keys[^1].Type == first.Keys.Single(key => key.Id == first.PrimaryKeyId).Type, "a new key is alike");
        }
    }

    private static byte[] Save(Keyset keyset, KeysetFormat format)
    {
        using var file = new MemoryStream();
        keyset.WriteUnprotected(file, format);
        return file.ToArray();
    }

    private static byte[] Wrap(byte[] keyset)
    {
        using var gcm = new AesGcm(MasterKey, tagSizeInBytes: 16);
        byte[] nonce = SHA256.HashData(keyset)[..12], ciphertext = new byte[keyset.Length], tag = new byte[16];
        gcm.Encrypt(nonce, keyset, ciphertext, tag);
        return [.. nonce, .. ciphertext, .. tag];
    }

    private static byte[] KeyField(int number, int size) => Field(number, Encoding.ASCII.GetBytes(Secret[..size]));

    /// <summary>A protobuf field with a length, or nothing if it is empty.</summary>
    private static byte[] Field(int number, byte[] value)
    {
        using var field = new MemoryStream();
        using var writer = new BinaryWriter(field);
        writer.Write7BitEncodedInt((number << 3) | 2);
        writer.Write7BitEncodedInt(value.Length);
        writer.Write(value);
        return value is [] ? [] : field.ToArray();
    }

    private static byte[] ToBinary(SeedKey[] keys) =>
    [
        0x08, keys[0].Id,
        .. keys.SelectMany(key => Field(2,
        [
            .. Field(1, [.. Field(1, Encoding.ASCII.GetBytes(UrlStart + key.Type)), .. Field(2, key.Value), 0x18, 1]),
            0x10, key.Status, 0x18, key.Id, 0x20, key.Prefix,
        ])),
    ];

    private static string ToJson(SeedKey[] keys) => JsonSerializer.Serialize(new
    {
        primaryKeyId = keys[0].Id,
        key = keys.Select(key => new
        {
            keyData = new { typeUrl = UrlStart + key.Type, value = key.Value, keyMaterialType = "SYMMETRIC" },
            status = key.Status switch { 1 => "ENABLED", 2 => "DISABLED", _ => "DESTROYED" },
            keyId = key.Id,
            outputPrefixType = key.Prefix,
        }),
    });

    private sealed record SeedKey(string Type, byte Id, byte[] Value, byte Status = 1, byte Prefix = 1);
}
