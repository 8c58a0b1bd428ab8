using System.Buffers.Binary;
using System.Security.Cryptography;
using System.Text;
using AesX;

namespace DatabaseFields;

/// <summary>Seals one column's values. A stored value is its key's id, and then a sealed message.</summary>
/// <param name="column">Binds a value to its column, as the row's id binds it to its row.</param>
/// <param name="keys">Every key that a stored value may still be under.</param>
/// <param name="currentKeyId">The one for new values.</param>
internal sealed class FieldProtector(string column, IReadOnlyDictionary<byte, XaesGcmCipher> keys, byte currentKeyId)
{
    public byte[] Protect(long rowId, string value) => [currentKeyId, .. keys[currentKeyId].Seal(Encoding.UTF8.GetBytes(value), Place(rowId))];

    public string Unprotect(long rowId, byte[] stored) => stored is [byte keyId, ..] && keys.TryGetValue(keyId, out XaesGcmCipher? key)
        ? Encoding.UTF8.GetString(key.Open(stored.AsSpan(1), Place(rowId)))
        : throw new CryptographicException("The value is under no known key.");

    /// <summary>Once every row has been through this, the old keys can go.</summary>
    public byte[] Rotate(long rowId, byte[] stored) => stored.StartsWith(currentKeyId) ? stored : Protect(rowId, Unprotect(rowId, stored));

    // The id has a fixed length, so no two places give the same bytes.
    private byte[] Place(long rowId)
    {
        byte[] place = [.. new byte[sizeof(long)], .. Encoding.UTF8.GetBytes(column)];
        BinaryPrimitives.WriteInt64BigEndian(place, rowId);
        return place;
    }
}
