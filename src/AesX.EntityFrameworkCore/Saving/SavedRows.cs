using AesX.EntityFrameworkCore.Rotation;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Update;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>The entities of one <c>SaveChanges</c> that enter a unique index, or move in it, during a rotation.</summary>
internal sealed class SavedRows(ColumnKeys keys, ILookup<UniqueIndex, IUpdateEntry> entries) : IWrittenRows
{
    private const int PageSize = 100;

    public ColumnKeys Keys => keys;

    public IEnumerable<UniqueIndex> Indexes => entries.Select(group => group.Key);

    public IReadOnlyList<IUpdateEntry> Entries => [.. entries.SelectMany(group => group).Distinct()];

    public IEnumerable<byte[]> Ciphertexts =>
        from index in Indexes
        from entry in entries[index]
        from column in index.EncryptedColumns
        let value = PropertyOf(entry, column.Column) is { } property ? entry.GetCurrentValue(property) : null
        where value is not null
        from ciphertext in column.Encryption.AllCiphertextsOf(keys.Deterministic!, value)
        select ciphertext;

    /// <summary>Null if there are none, as outside a rotation.</summary>
    public static SavedRows? In(DbContext context, IList<IUpdateEntry> saved)
    {
        if (UniqueIndex.In(context.Model) is not [_, ..] indexes)
        {
            return null;
        }

        // The keys are asked for only if they are needed, since a context may have none until it knows its tenant.
        ColumnKeys? keys = null;
        ILookup<UniqueIndex, IUpdateEntry> entries = (
            from index in indexes
            where saved.Any(entry => Touches(entry, index))
                && index.MissesDuplicates(keys ??= EncryptionOptions.KeysOf(context))
            from entry in saved
            where Touches(entry, index)
            select (index, entry)).ToLookup(pair => pair.index, pair => pair.entry);
        return entries.Count > 0 ? new SavedRows(keys!, entries) : null;
    }

    // An entity may be a stub that has only some of its values, so the rows are read from the database.
    public IEnumerable<Task<List<StoredRow>>> ReadBack(UniqueIndex index, TableAccess access) =>
        entries[index].Chunk(PageSize).Select(page => access.ReadMatchingAsync(
            index.Table.Key,
            page.Select(entry => index.Table.Key
                .Select(column => column.FindColumnMapping(entry.EntityType)!)
                .Select(mapping => (mapping.TypeMapping, entry.GetCurrentValue(mapping.Property))))));

    private static bool Touches(IUpdateEntry entry, UniqueIndex index) =>
        entry.EntityState is EntityState.Added or EntityState.Modified
        && index.DecidingColumns.Any(column => PropertyOf(entry, column) is { } property
            && (entry.EntityState == EntityState.Added || entry.IsModified(property)));

    private static IProperty? PropertyOf(IUpdateEntry entry, IColumn column) => column.PropertyMappings
        .FirstOrDefault(mapping => mapping.TableMapping.TypeBase.ContainingEntityType == entry.EntityType)?.Property;
}
