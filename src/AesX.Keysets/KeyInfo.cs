using AesX.Keysets.Ciphers;
using AesX.Keysets.Storage;

namespace AesX.Keysets;

/// <summary>What can be told about one key of a <see cref="Keyset"/>. None of it is secret.</summary>
public sealed class KeyInfo
{
    internal KeyInfo(StoredKey key) => (Id, Status, Type, HasPrefix) =
        (key.KeyId, (KeyStatus)key.Status, KeyTypes.GetName(key), key.OutputPrefixType != PrefixType.Raw);

    /// <summary>The number that the key's messages start with, if it has a prefix.</summary>
    public uint Id { get; }

    /// <summary>Whether the key opens messages.</summary>
    public KeyStatus Status { get; }

    /// <summary>Tink's name for it, such as <c>XAesGcmKey</c> or <c>AesSivKey</c>. A destroyed key's may be empty.</summary>
    public string Type { get; }

    /// <summary>Whether its messages start with its id. Those of an imported key, or Tink's <c>RAW</c> one, do not.</summary>
    public bool HasPrefix { get; }
}

/// <summary>Whether a key opens messages.</summary>
public enum KeyStatus
{
    /// <summary>It does, and it can be made the primary key.</summary>
    Enabled = 1,

    /// <summary>It does not, but it is kept and can be enabled again.</summary>
    Disabled = 2,

    /// <summary>Its material has been erased, so it never opens a message again.</summary>
    Destroyed = 3,
}
