using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Migrations.Operations;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>A column whose stored values a migration keeps, as it was and as it will be.</summary>
/// <param name="Before">The column in the older model.</param>
/// <param name="After">The column in the newer model.</param>
/// <param name="Rename">The operation that renames it, if any.</param>
internal sealed record ColumnPair(IColumn Before, IColumn After, RenameColumnOperation? Rename)
{
    /// <summary>
    /// Whether EF Core has only guessed the rename, because two different properties have the same column type.
    /// </summary>
    public bool IsGuessed => Rename is not null && !Before.PropertyMappings.Select(mapping => mapping.Property.Name)
        .Intersect(After.PropertyMappings.Select(mapping => mapping.Property.Name), StringComparer.OrdinalIgnoreCase).Any();

    public static List<ColumnPair> In(
        IReadOnlyList<MigrationOperation> operations, IRelationalModel source, IRelationalModel target) =>
    [
        .. from table in target.Tables
           where !operations.OfType<CreateTableOperation>().Any(create => IsOn(create, table))
           let move = operations.OfType<RenameTableOperation>()
               .FirstOrDefault(rename => (rename.NewName ?? rename.Name, rename.NewSchema) == (table.Name, table.Schema))
           let oldTable = move is null
               ? source.FindTable(table.Name, table.Schema)
               : source.FindTable(move.Name, move.Schema)
           from column in table.Columns
           where !operations.OfType<AddColumnOperation>().Any(add => IsOn(add, table) && add.Name == column.Name)
           let rename = operations.OfType<RenameColumnOperation>().FirstOrDefault(
               each => IsOn(each, table) && each.NewName == column.Name)
           let before = oldTable?.FindColumn(rename?.Name ?? column.Name)
           where before is not null
           select new ColumnPair(before, column, rename),
    ];

    public static bool IsOn(MigrationOperation operation, ITable table) =>
        operation is ITableMigrationOperation on && (on.Table, on.Schema) == (table.Name, table.Schema);
}
