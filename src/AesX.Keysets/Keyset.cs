using AesX.Keys;
using AesX.Keysets.Ciphers;
using AesX.Keysets.Storage;

namespace AesX.Keysets;

/// <summary>
/// Keys with ids, in the formats of Google's Tink. The primary key seals, and any enabled key opens. It never changes, and
/// is safe to share among threads.
/// </summary>
/// <remarks>
/// To rotate, <see cref="AddKey(out uint)"/> and wait until every server has loaded that; <see cref="Promote"/> the new
/// key and wait again; re-encrypt; then <see cref="Disable"/> the old one. Each step returns a new keyset, which has its own
/// copy of the keys. One that is never disposed is cleared when it is collected.
/// </remarks>
public sealed partial class Keyset : IKeysetSource, IDisposable
{
    private const int MostKeys = 1000;

    private readonly Dictionary<uint, KeyCipher> _enabled = [];
    private readonly KeyCipher[] _withoutPrefix;
    private readonly KeyCipher _primary;

    // The binary form, which also keeps the disabled keys and any fields that AesX does not know.
    private readonly SecretBytes _stored;

    // Dispose must not clear the stored form under a thread that is copying it, which would then save zeros as keys.
    private readonly Lock _storedLock = new();
    private volatile bool _isDisposed;

    private Keyset(PlainKeyset keyset, KeysetFormat format)
    {
        Validate(keyset);
        try
        {
            foreach (StoredKey key in keyset.Key.Where(key => key.Status == StoredStatus.Enabled))
            {
                _enabled.Add(key.KeyId, KeyTypes.CreateCipher(key));
            }
        }
        catch
        {
            DisposeCiphers();
            throw;
        }

        (_primary, _withoutPrefix) = (_enabled[keyset.PrimaryKeyId], [.. _enabled.Values.Where(key => !key.HasPrefix)]);
        Keys = [.. keyset.Key.Select(key => new KeyInfo(key))];
        (Kind, Format) = (ListKinds(keyset).Single(), format);
        _stored = StoredFile.Serialize(keyset);
    }

    /// <summary>Clears the stored form, unless the constructor failed. Each cipher clears its own key.</summary>
    ~Keyset() => _stored?.Dispose();

    /// <summary>Whether it takes <see cref="Seal"/> or <see cref="SealDeterministically"/>.</summary>
    public KeysetKind Kind { get; }

    /// <summary>The form that it was read in, for writing it back alike. A new keyset's is JSON.</summary>
    public KeysetFormat Format { get; }

    /// <summary>The id of the key that seals.</summary>
    public uint PrimaryKeyId => _primary.Id;

    /// <summary>Every key, in the order in which they were added. There are at most 1,000.</summary>
    public IReadOnlyList<KeyInfo> Keys { get; }

    Keyset IKeysetSource.Current => this;

    /// <summary>Clears the keys. Calls that are already running finish or throw; later ones throw.</summary>
    public void Dispose()
    {
        lock (_storedLock)
        {
            _isDisposed = true;
            _stored.Dispose();
        }

        DisposeCiphers();
        GC.SuppressFinalize(this);
    }

    private static void Validate(PlainKeyset keyset)
    {
        if (FindFault(keyset) is { } fault)
        {
            throw new InvalidDataException($"The keyset is not valid: {fault}.");
        }
    }

    // A key that is not enabled may be of any type. It is only carried along.
    private static string? FindFault(PlainKeyset keyset)
    {
        if (keyset.Key.Count is 0 or > MostKeys)
        {
            return $"it has {keyset.Key.Count} keys, and must have 1 to {MostKeys}";
        }

        HashSet<uint> ids = [];
        foreach (StoredKey key in keyset.Key)
        {
            string? fault = !ids.Add(key.KeyId) ? "is there twice"
                : !Enum.IsDefined((KeyStatus)key.Status) ? "has no known status"
                : key.OutputPrefixType is < PrefixType.Tink or > PrefixType.Crunchy ? "has no known type of prefix"
                : null;
            if (fault is not null)
            {
                return $"key {key.KeyId} {fault}";
            }
        }

        return !keyset.Key.Any(key => key.KeyId == keyset.PrimaryKeyId && key.Status == StoredStatus.Enabled)
            ? $"its primary key, {keyset.PrimaryKeyId}, is missing or not enabled"
            : ListKinds(keyset).Count() > 1 ? "it mixes randomised and deterministic keys" : null;
    }

    private static IEnumerable<KeysetKind> ListKinds(PlainKeyset keyset) =>
        keyset.Key.Select(KeyTypes.GetKind).OfType<KeysetKind>().Distinct();

    private PlainKeyset CopyStored()
    {
        lock (_storedLock)
        {
            ObjectDisposedException.ThrowIf(_isDisposed, this);
            PlainKeyset copy = PlainKeyset.Parser.ParseFrom(_stored.Span);
            GC.KeepAlive(this);
            return copy;
        }
    }

    private void DisposeCiphers()
    {
        foreach (KeyCipher cipher in _enabled.Values)
        {
            cipher.Dispose();
        }
    }
}
