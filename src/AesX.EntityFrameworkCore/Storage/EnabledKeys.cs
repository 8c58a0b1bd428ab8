using System.Runtime.CompilerServices;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Storage;

/// <param name="Id">The key's id.</param>
/// <param name="Prefix">What its values start with. Tink's RAW keys have an empty prefix.</param>
/// <param name="Fingerprint">Tells it from another keyset's key with the same id.</param>
internal sealed record EnabledKey(uint Id, byte[] Prefix, Guid Fingerprint);

/// <summary>
/// The keys of a deterministic keyset that a search covers. A keyset never changes, so they are listed once.
/// </summary>
internal static class EnabledKeys
{
    public const int PrefixSize = 5;

    private const int TagSize = 16;

    private static readonly ConditionalWeakTable<Keyset, EnabledKey[]> Lists = [];

    /// <summary>The primary key comes first.</summary>
    public static IReadOnlyList<EnabledKey> Of(Keyset keyset) => Lists.GetValue(keyset, List);

    /// <summary>True if every value shows by its first bytes which of these keys sealed it.</summary>
    public static bool AllHavePrefixes(this IReadOnlyList<EnabledKey> keys) => keys.All(key => key.Prefix.Length > 0);

    // An empty message is the key's prefix and a tag.
    private static EnabledKey[] List(Keyset keyset) =>
    [
        .. from key in keyset.Keys
           where key.Status == KeyStatus.Enabled
           orderby key.Id != keyset.PrimaryKeyId
           let empty = keyset.SealDeterministicallyUnder(key.Id, [])
           select new EnabledKey(key.Id, empty[..^TagSize], new Guid(empty[^TagSize..])),
    ];
}
