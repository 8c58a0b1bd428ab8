using AesX.Keys;
using AesX.Keysets.Storage;
using Google.Protobuf;

namespace AesX.Keysets.Ciphers;

/// <summary>The four of Tink's key types that AesX has: how each is made, checked and turned into a cipher.</summary>
internal static class KeyTypes
{
    private const string UrlStart = "type.googleapis.com/google.crypto.tink.";
    private const int ShortestSalt = 8, FullSalt = ShortSaltKeyCipher.FullSaltSize, LongestName = 100;

    // Tink's names, in the order of KeyType.
    private static readonly string[] Names = ["XAesGcmKey", "AesGcmKey", "AesGcmSivKey", "AesSivKey"];

    /// <summary>Without the start that all of Tink's own have. A destroyed key may have none.</summary>
    public static string GetName(StoredKey key)
    {
        string url = key.KeyData?.TypeUrl ?? "";
        return url.StartsWith(UrlStart, StringComparison.Ordinal) ? url[UrlStart.Length..] : url;
    }

    /// <summary>Null for a type that AesX does not have.</summary>
    public static KeysetKind? GetKind(StoredKey key) => FindType(key) is { } type ? GetKind(type) : null;

    public static KeysetKind GetKind(KeyType type) => type switch
    {
        KeyType.XaesGcm or KeyType.Gcm or KeyType.GcmSiv => KeysetKind.Randomized,
        KeyType.Siv => KeysetKind.Deterministic,
        _ => throw new ArgumentOutOfRangeException(nameof(type), type, "This is not a type of key."),
    };

    /// <summary>A random key of the type's greatest size.</summary>
    public static KeyData Generate(KeyType type) => Generate(type, GetSizes(type)[^1], FullSalt);

    /// <summary>A random key with the type, the size and the salt's size of an enabled key.</summary>
    public static KeyData GenerateLike(StoredKey model)
    {
        KeyType type = FindType(model)!.Value;
        (_, ByteString secret, uint saltSize) = Decode(type, model.KeyData.Value);
        PlainKeyset.Clear(secret);
        return Generate(type, secret.Length, saltSize);
    }

    /// <summary>Other sizes are refused although AesX's ciphers take some, since Tink would refuse the whole keyset.</summary>
    public static KeyData Import(KeyType type, ReadOnlySpan<byte> key) => GetSizes(type).Contains(key.Length)
        ? Encode(type, key, FullSalt)
        : throw new ArgumentException($"The key {DescribeWrongSize(type, key.Length)}.", nameof(key));

    /// <exception cref="InvalidDataException">The key is not one that AesX can use.</exception>
    public static KeyCipher CreateCipher(StoredKey key)
    {
        KeyType type = FindType(key) ?? throw Unusable(key, key.KeyData is null
            ? "has no key data"
            : $"{DescribeUnknown(GetName(key))}. AesX has {string.Join(", ", Names[..^1])} and {Names[^1]}");
        ByteString secret = ByteString.Empty;
        try
        {
            (uint version, secret, uint saltSize) = Decode(type, key.KeyData.Value);
            return type switch
            {
                _ when version != 0 =>
                    throw Unusable(key, $"is of version {version}, but AesX knows only version 0 of {GetName(key)}"),
                _ when !GetSizes(type).Contains(secret.Length) => throw Unusable(key, DescribeWrongSize(type, secret.Length)),
                KeyType.Siv => new SivKeyCipher(key, new SivCipher(secret.Span)),
                KeyType.Gcm => new AeadKeyCipher(key, new GcmCipher(secret.Span)),
                KeyType.GcmSiv => new AeadKeyCipher(key, new GcmSivCipher(secret.Span)),
                _ when saltSize == FullSalt => new AeadKeyCipher(key, new XaesGcmCipher(secret.Span)),
                _ when saltSize is >= ShortestSalt and < FullSalt =>
                    new ShortSaltKeyCipher(key, new XaesGcmCipher(secret.Span), (int)saltSize),
                _ => throw Unusable(key, $"has a salt of {saltSize} bytes, not of 8 to 12"),
            };
        }
        catch (InvalidProtocolBufferException)
        {
            throw Unusable(key, "is damaged");
        }
        finally
        {
            PlainKeyset.Clear(secret);
        }
    }

    private static KeyType? FindType(StoredKey key) =>
        Array.FindIndex(Names, name => key.KeyData?.TypeUrl == UrlStart + name) is >= 0 and var index ? (KeyType)index : null;

    private static int[] GetSizes(KeyType type) =>
        GetKind(type) == KeysetKind.Deterministic ? [64] : type == KeyType.XaesGcm ? [32] : [16, 32];

    private static KeyData Generate(KeyType type, int size, uint saltSize)
    {
        using var secret = new SecretBytes(size);
        SystemRandom.Fill(secret.Span);
        return Encode(type, secret.Span, saltSize);
    }

    private static KeyData Encode(KeyType type, ReadOnlySpan<byte> key, uint saltSize)
    {
        var secret = ByteString.CopyFrom(key);
        IMessage value = type == KeyType.Siv
            ? new SivKeyValue { Key = secret }
            : new AeadKeyValue { Parameters = type == KeyType.XaesGcm ? new() { SaltSize = saltSize } : null, Key = secret };
        using SecretBytes serialized = StoredFile.Serialize(value);
        PlainKeyset.Clear(secret);
        return new()
        {
            TypeUrl = UrlStart + Names[(int)type],
            Value = ByteString.CopyFrom(serialized.Span),
            KeyMaterialType = MaterialType.Symmetric,
        };
    }

    /// <summary>The caller clears the secret.</summary>
    private static (uint Version, ByteString Secret, uint SaltSize) Decode(KeyType type, ByteString value)
    {
        if (type == KeyType.Siv)
        {
            SivKeyValue siv = SivKeyValue.Parser.ParseFrom(value);
            return (siv.Version, siv.Key, 0);
        }

        AeadKeyValue aead = AeadKeyValue.Parser.ParseFrom(value);
        return (aead.Version, aead.Key, aead.Parameters?.SaltSize ?? 0);
    }

    private static string DescribeWrongSize(KeyType type, int size) =>
        $"has {size} bytes, but an {Names[(int)type]} has {string.Join(" or ", GetSizes(type))}";

    // A damaged length can make the name run on into the key, so only what looks like a name is quoted.
    private static string DescribeUnknown(string name) =>
        name.Length <= LongestName && name.All(c => char.IsAsciiLetterOrDigit(c) || c is '.' or '/' or '_' or '-')
            ? $"is of the type '{name}'"
            : "has a type whose name is damaged";

    private static InvalidDataException Unusable(StoredKey key, string cause) => new($"Key {key.KeyId} {cause}.");
}
