using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Migrations.Operations;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>
/// Corrects which columns a migration renames. To EF Core all encrypted columns have one type, so it takes any removed one
/// and any added one for the same column. Their labels and formats tell which really are.
/// </summary>
/// <param name="operations">The migration, which is changed.</param>
/// <param name="source">The older model.</param>
/// <param name="target">The newer model.</param>
/// <param name="creation">The operations that create the newer model from nothing.</param>
internal sealed class ColumnMatcher(
    List<MigrationOperation> operations,
    IRelationalModel source,
    IRelationalModel target,
    Lazy<IReadOnlyList<MigrationOperation>> creation)
{
    /// <summary>Returns the columns whose values the corrected migration keeps.</summary>
    public List<ColumnPair> Correct()
    {
        foreach (ColumnPair pair in Pairs().Where(IsWrongGuess).ToList())
        {
            DropAndAdd(pair);
        }

        List<ColumnPair> pairs = Pairs();
        foreach ((ITable oldTable, ITable table) in pairs.Select(pair => (pair.Before.Table, pair.After.Table)).Distinct())
        {
            List<IColumn> added = [.. table.Columns.Except(pairs.Select(pair => pair.After))];
            foreach (IColumn before in oldTable.Columns.Except(pairs.Select(pair => pair.Before)))
            {
                if (added.Find(after => HoldSameValues(before, after)) is { } renamed)
                {
                    Rename(before, renamed);
                    added.Remove(renamed);
                }
            }
        }

        return Pairs();
    }

    // The application's model is the newer one in Up, and the older one in Down.
    private static bool HoldSameValues(IColumn before, IColumn after) =>
        StrandedValues.IsReadBy(before, after) || StrandedValues.IsReadBy(after, before);

    private List<ColumnPair> Pairs() => ColumnPair.In(operations, source, target);

    private bool IsWrongGuess(ColumnPair pair) => pair.IsGuessed && !HoldSameValues(pair.Before, pair.After)
        && (pair.After.Table.Columns.Any(other => HoldSameValues(pair.Before, other))
            || pair.Before.Table.Columns.Any(other => HoldSameValues(other, pair.After))
            || (RecordedColumn.AreRecordedIn(source.Model) && RecordedColumn.AreRecordedIn(target.Model)
                && RecordedColumn.On(pair.Before)?.Format != RecordedColumn.On(pair.After)?.Format));

    private void DropAndAdd(ColumnPair pair)
    {
        (IColumn before, IColumn after) = (pair.Before, pair.After);
        ITable oldTable = before.Table, table = after.Table;
        (string[] oldIndexes, string[] newIndexes) = (IndexesOn(before), IndexesOn(after));
        operations[operations.IndexOf(pair.Rename!)] = creation.Value.OfType<CreateTableOperation>()
            .First(create => ColumnPair.IsOn(create, table)).Columns.First(column => column.Name == after.Name);
        operations.RemoveAll(operation => operation switch
        {
            AlterColumnOperation alter => ColumnPair.IsOn(alter, table) && alter.Name == after.Name,
            RenameIndexOperation rename =>
                (rename.Table, rename.Schema) == (table.Name, table.Schema) && newIndexes.Contains(rename.NewName),
            CreateIndexOperation create => IsNewIndex(create),
            DropIndexOperation drop => ColumnPair.IsOn(drop, oldTable) && oldIndexes.Contains(drop.Name),
            _ => false,
        });
        operations.Insert(
            0, new DropColumnOperation { Schema = oldTable.Schema, Table = oldTable.Name, Name = before.Name });
        operations.InsertRange(
            0, oldIndexes.Select(
                name => new DropIndexOperation { Schema = oldTable.Schema, Table = oldTable.Name, Name = name }));
        operations.AddRange(creation.Value.OfType<CreateIndexOperation>().Where(IsNewIndex));

        bool IsNewIndex(CreateIndexOperation create) => ColumnPair.IsOn(create, table) && newIndexes.Contains(create.Name);

        static string[] IndexesOn(IColumn column) =>
            [.. column.Table.Indexes.Where(index => index.Columns.Contains(column)).Select(index => index.Name)];
    }

    /// <summary>The column's indexes are dropped and created again, as they would have been with the column.</summary>
    private void Rename(IColumn before, IColumn after)
    {
        if ((before.StoreType, before.IsNullable) != (after.StoreType, after.IsNullable))
        {
            throw new InvalidOperationException(
                $"{after.Table.Name}.{after.Name} reads the values of {before.Name}, but this migration would drop that column. "
                + "Rename it in one migration, and change its type or make it required in the next.");
        }

        ITable table = after.Table;
        operations.RemoveAll(
            each => each is DropColumnOperation drop && ColumnPair.IsOn(drop, before.Table) && drop.Name == before.Name);
        int place = operations.FindIndex(
            each => each is AddColumnOperation add && ColumnPair.IsOn(add, table) && add.Name == after.Name);
        operations[place] = new RenameColumnOperation
        {
            Schema = table.Schema,
            Table = table.Name,
            Name = before.Name,
            NewName = after.Name,
        };
    }
}
