using System.Security.Cryptography;
using AesX.Keys;
using AesX.Keysets.Ciphers;
using AesX.Keysets.Storage;

namespace AesX.Keysets;

// Making a keyset, and the steps of a key's life. Each step returns a new keyset.
public sealed partial class Keyset
{
    /// <summary>Makes a keyset with one random key: XAES-256-GCM, or AES-SIV for the deterministic kind.</summary>
    /// <param name="kind">How it will seal.</param>
    public static Keyset Create(KeysetKind kind) => Create(kind switch
    {
        KeysetKind.Randomized => KeyType.XaesGcm,
        KeysetKind.Deterministic => KeyType.Siv,
        _ => throw new ArgumentOutOfRangeException(nameof(kind), kind, "This is not a kind of keyset."),
    });

    /// <summary>Makes a keyset with one random key of this type.</summary>
    /// <param name="type">The key's cipher. <see cref="KeyType.Siv"/> makes the keyset deterministic.</param>
    public static Keyset Create(KeyType type)
    {
        using var keyset = new PlainKeyset();
        keyset.PrimaryKeyId = Append(keyset, KeyTypes.Generate(type), PrefixType.Tink);
        return new(keyset, KeysetFormat.Json);
    }

    /// <summary>
    /// Returns a keyset with one more random key, of the primary key's type and size, so that every reader of the keyset can
    /// use it. That key opens, but seals nothing until it is promoted. Its messages always start with its id.
    /// </summary>
    /// <param name="keyId">The new key's id.</param>
    /// <exception cref="InvalidOperationException">There are 1,000 keys already.</exception>
    public Keyset AddKey(out uint keyId)
    {
        using PlainKeyset keyset = CopyForAdding();
        keyId = Append(keyset, KeyTypes.GenerateLike(keyset.Key.First(key => key.KeyId == PrimaryKeyId)), PrefixType.Tink);
        return new(keyset, Format);
    }

    /// <summary>Returns a keyset with one more random key of this type, which seals nothing until it is promoted.</summary>
    /// <param name="type">The key's cipher. A Tink that lacks it refuses the whole keyset.</param>
    /// <param name="keyId">The new key's id.</param>
    /// <exception cref="InvalidOperationException">The type is of the other kind, or there are 1,000 keys already.</exception>
    public Keyset AddKey(KeyType type, out uint keyId)
    {
        RequireSameKind(type);
        using PlainKeyset keyset = CopyForAdding();
        keyId = Append(keyset, KeyTypes.Generate(type), PrefixType.Tink);
        return new(keyset, Format);
    }

    /// <summary>
    /// Returns a keyset that also opens what a bare cipher's <c>Seal</c> made under an existing key. Such messages have no
    /// prefix, so this key is tried on every message that no other key opens.
    /// </summary>
    /// <param name="key">
    /// 16 or 32 bytes for GCM and GCM-SIV, 32 for XAES, and 64 for SIV. They are copied, so the caller may clear them.
    /// </param>
    /// <param name="type">The cipher that sealed the messages, with its default sizes of nonce and tag.</param>
    /// <param name="keyId">The id that the key has in the keyset.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    /// <exception cref="InvalidOperationException">
    /// The key has been imported already, the type is of the other kind, or there are 1,000 keys already.
    /// </exception>
    public Keyset ImportKey(ReadOnlySpan<byte> key, KeyType type, out uint keyId)
    {
        RequireSameKind(type);
        using PlainKeyset keyset = CopyForAdding();
        KeyData data = KeyTypes.Import(type, key);
        keyId = Append(keyset, data, PrefixType.Raw);

        // With a second copy, disabling or destroying the key would leave its messages readable.
        StoredKey? twin = keyset.Key.SkipLast(1).FirstOrDefault(other =>
            other.OutputPrefixType == PrefixType.Raw && other.Status != StoredStatus.Destroyed &&
            other.KeyData?.TypeUrl == data.TypeUrl &&
            CryptographicOperations.FixedTimeEquals(other.KeyData.Value.Span, data.Value.Span));
        return twin is null ? new(keyset, Format) : throw new InvalidOperationException(
            $"The keyset has this key already, as key {twin.KeyId}" +
            (twin.Status == StoredStatus.Disabled ? ", which is disabled. Enable that key." : "."));
    }

    /// <summary>Returns a keyset that seals under this key. Call it only once every reader has the key.</summary>
    /// <param name="keyId">An enabled key.</param>
    /// <exception cref="ArgumentException">There is no such key.</exception>
    /// <exception cref="InvalidOperationException">The key is not enabled.</exception>
    public Keyset Promote(uint keyId) => Change(keyId, (keyset, key) =>
    {
        if (key.Status != StoredStatus.Enabled)
        {
            throw new InvalidOperationException(
                $"Key {keyId} is disabled. Enable it, wait until every server has loaded the keyset, and then promote it.");
        }

        keyset.PrimaryKeyId = keyId;
    });

    /// <summary>Returns a keyset in which this key opens nothing. The key is kept, so that this can be undone.</summary>
    /// <param name="keyId">Any key but the primary one.</param>
    /// <exception cref="ArgumentException">There is no such key.</exception>
    /// <exception cref="InvalidOperationException">It is the primary key, or has been destroyed.</exception>
    public Keyset Disable(uint keyId) => keyId != PrimaryKeyId
        ? Change(keyId, (_, key) => key.Status = StoredStatus.Disabled)
        : throw new InvalidOperationException($"Key {keyId} is the primary key. Promote another key first.");

    /// <summary>Returns a keyset in which this key opens its messages again.</summary>
    /// <param name="keyId">A key that has not been destroyed.</param>
    /// <exception cref="ArgumentException">There is no such key.</exception>
    /// <exception cref="InvalidOperationException">The key has been destroyed.</exception>
    /// <exception cref="InvalidDataException">It is of a type or version that AesX does not have.</exception>
    public Keyset Enable(uint keyId) => Change(keyId, (_, key) => key.Status = StoredStatus.Enabled);

    /// <summary>
    /// Returns a keyset without this key's material, so that nothing opens its messages again. The id stays, so that errors
    /// can name it. The keyset that you call this on, and older copies of the file, still hold the key.
    /// </summary>
    /// <param name="keyId">A disabled key.</param>
    /// <exception cref="ArgumentException">There is no such key.</exception>
    /// <exception cref="InvalidOperationException">The key is enabled, or has been destroyed already.</exception>
    public Keyset Destroy(uint keyId) => Change(keyId, (_, key) =>
    {
        if (key.Status != StoredStatus.Disabled)
        {
            throw new InvalidOperationException(
                $"Key {keyId} is enabled. Disable it first, and destroy it only when you are sure that no data needs it.");
        }

        // Tink for Go refuses a key with no key data, and one that has a type but no material. So the data stays, but empty.
        PlainKeyset.Clear(key.KeyData?.Value);
        (key.Status, key.KeyData) = (StoredStatus.Destroyed, new() { KeyMaterialType = MaterialType.Symmetric });
    });

    /// <summary>Returns the new key's id, which is from 1 to 2^31 - 1 so that it also fits a signed integer.</summary>
    private static uint Append(PlainKeyset keyset, KeyData data, PrefixType prefix)
    {
        uint id;
        do
        {
            id = BitConverter.ToUInt32(SystemRandom.GetBytes(sizeof(uint))) >> 1;
        }
        while (id == 0 || keyset.Key.Any(key => key.KeyId == id));

        keyset.Key.Add(new StoredKey { KeyId = id, Status = StoredStatus.Enabled, OutputPrefixType = prefix, KeyData = data });
        return id;
    }

    private void RequireSameKind(KeyType type)
    {
        if (KeyTypes.GetKind(type) != Kind)
        {
            throw new InvalidOperationException(Kind == KeysetKind.Deterministic
                ? "The keyset is deterministic, so it takes only AES-SIV keys."
                : "The keyset is randomised, so it cannot take an AES-SIV key, which is deterministic.");
        }
    }

    private PlainKeyset CopyForAdding() => Keys.Count < MostKeys
        ? CopyStored()
        : throw new InvalidOperationException($"The keyset has {MostKeys} keys, which is the limit.");

    private Keyset Change(uint keyId, Action<PlainKeyset, StoredKey> change)
    {
        using PlainKeyset keyset = CopyStored();
        StoredKey key = keyset.Key.FirstOrDefault(key => key.KeyId == keyId) ??
            throw new ArgumentException($"The keyset has no key {keyId}.", nameof(keyId));
        if (key.Status == StoredStatus.Destroyed)
        {
            throw new InvalidOperationException($"Key {keyId} has been destroyed.");
        }

        change(keyset, key);
        return new(keyset, Format);
    }
}
