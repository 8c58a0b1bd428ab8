using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Rotation;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>A unique index that has a searchable column.</summary>
internal sealed class UniqueIndex(EncryptedTable table, ITableIndex index)
{
    public EncryptedTable Table => table;

    public IReadOnlyList<IColumn> Columns => index.Columns;

    /// <summary>Where its encrypted columns are in <see cref="EncryptedTable.Columns"/>.</summary>
    public int[] Positions { get; } =
        [.. table.Columns.Index().Where(each => index.Columns.Contains(each.Item.Column)).Select(each => each.Index)];

    public IEnumerable<StoredColumn> EncryptedColumns => Positions.Select(position => table.Columns[position]);

    /// <summary>Its own columns, and those that its filter names. A change to any of them can make a duplicate.</summary>
    public IReadOnlyList<IColumn> DecidingColumns { get; } =
    [
        .. table.Table.Columns.Where(column => index.Columns.Contains(column)
            || index.MappedIndexes.Any(
                mapped => mapped.FindRuntimeAnnotationValue(ModelRules.FilterAnnotation) is string filter
                && filter.Contains(column.Name, StringComparison.OrdinalIgnoreCase))),
    ];

    public static IReadOnlyList<UniqueIndex> In(IModel model) => model.GetOrAddRuntimeAnnotationValue(
        "AesX:UniqueIndexes",
        static model => (UniqueIndex[])
        [
            .. from table in EncryptedTable.In(model!)
               from index in table.Table.Indexes
               where index.IsUnique
               let unique = new UniqueIndex(table, index)
               where unique.Positions.Length > 0
               select unique,
        ],
        model);

    /// <summary>Whether equal values can now have different ciphertext, so that the index alone would let them in.</summary>
    public bool MissesDuplicates(ColumnKeys keys) => keys.Deterministic is { } keyset
        && EncryptedColumns.Any(column => column.Encryption.HasSeveralCiphertexts(keyset));

    /// <summary>The row with every other combination of ciphertexts that means the same in this index.</summary>
    public IEnumerable<RowChange> Alternatives(StoredRow row, ColumnKeys keys)
    {
        IEnumerable<byte[]?[]> combinations = [new byte[]?[row.Values.Length]];
        foreach (int position in Positions)
        {
            EncryptedColumn column = table.Columns[position].Encryption;
            if (row.Values[position].Ciphertext is { } stored && column.TryOpen(keys, stored) is { } opened)
            {
                byte[][] others =
                [
                    .. column.AllCiphertextsOf(
                        column.KeysetIn(keys), column.Codec.ConvertBack(column.ConvertedValueOf(opened)))
                        .Where(other => !other.AsSpan().SequenceEqual(stored)),
                ];
                combinations = combinations.SelectMany(combination => others
                    .Select(other => (byte[]?[])[.. combination[..position], other, .. combination[(position + 1)..]])
                    .Prepend(combination));
            }
        }

        // The first combination changes nothing.
        return combinations.Skip(1).Select(ciphertexts => new RowChange(row, ciphertexts));
    }
}
