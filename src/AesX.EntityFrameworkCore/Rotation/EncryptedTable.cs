using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>A table that has encrypted columns, whichever entities they belong to.</summary>
internal sealed class EncryptedTable(ITable table)
{
    public ITable Table => table;

    public string Name { get; } = Labels.Join(table.Schema, table.Name);

    /// <summary>Empty if the table has no primary key.</summary>
    public IReadOnlyList<IColumn> Key { get; } = table.PrimaryKey?.Columns ?? [];

    public IReadOnlyList<StoredColumn> Columns { get; } =
        [.. table.Columns.Select(StoredColumn.For).OfType<StoredColumn>()];

    /// <summary>In a fixed order.</summary>
    public static IReadOnlyList<EncryptedTable> In(IModel model) => model.GetOrAddRuntimeAnnotationValue(
        "AesX:Tables",
        static model => (EncryptedTable[])
        [
            .. model!.GetRelationalModel().Tables
                .Select(each => new EncryptedTable(each))
                .Where(each => each.Columns.Count > 0)
                .OrderBy(each => each.Name, StringComparer.Ordinal),
        ],
        model);

    /// <summary>The table of that name, or all of them. The InMemory provider has none.</summary>
    public static IReadOnlyList<EncryptedTable> Select(DbContext context, string? table)
    {
        if (!context.Database.IsRelational())
        {
            return [];
        }

        IReadOnlyList<EncryptedTable> all = In(context.Model);
        if (table is null)
        {
            return all;
        }

        EncryptedTable named = all.FirstOrDefault(each => each.Name == table || each.Table.SchemaQualifiedName == table)
            ?? throw new ArgumentException(
                $"\"{table}\" is not among the tables with encrypted columns: "
                    + $"{string.Join(", ", all.Select(each => each.Name))}.",
                nameof(table));
        return [named];
    }
}
