using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Migrations;
using Microsoft.EntityFrameworkCore.Migrations.Operations;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>Checks and corrects the migration that <c>dotnet ef migrations add</c> is about to write.</summary>
internal sealed class GuardedModelDiffer(
    IMigrationsModelDiffer inner, ISqlGenerationHelper names, IDatabaseProvider provider)
    : IMigrationsModelDiffer
{
    /// <summary>A new label, format or kind changes no table, but the snapshot must learn of it.</summary>
    public bool HasDifferences(IRelationalModel? source, IRelationalModel? target) => inner.HasDifferences(source, target)
        || (source is not null && target is not null && RecordedColumn.AreRecordedIn(source.Model)
            && ColumnPair.In([], source, target).Any(
                pair => RecordedColumn.On(pair.Before) != RecordedColumn.On(pair.After)));

    public IReadOnlyList<MigrationOperation> GetDifferences(IRelationalModel? source, IRelationalModel? target)
    {
        List<MigrationOperation> operations = [.. inner.GetDifferences(source, target)];
        if (source is null || target is null)
        {
            return operations;
        }

        List<ColumnPair> pairs = ColumnPair.In(operations, source, target);
        foreach (ColumnPair pair in pairs.Where(IsAnotherColumn).ToList())
        {
            DropAndAdd(operations, pair, inner.GetDifferences(null, target));
            pairs.Remove(pair);
        }

        // In the other direction this writes the Down method, whose target is a snapshot.
        if (EncryptionConvention.WasBuiltHere(target.Model))
        {
            StrandedValues.Refuse(pairs);
            operations.InsertRange(0, pairs.Select(pair => RequireCopied(pair, pairs)).OfType<MigrationOperation>());
        }

        GuardedSqlGenerator.RemoveEmptyDefaults(operations, target);
        return operations;
    }

    // To EF Core all encrypted columns have one type, so it takes any two of them for one that was renamed.
    private static bool IsAnotherColumn(ColumnPair pair) =>
        pair.IsGuessed
        && RecordedColumn.AreRecordedIn(pair.Before.Table.Model.Model)
        && RecordedColumn.AreRecordedIn(pair.After.Table.Model.Model)
        && RecordedColumn.On(pair.Before)?.Format != RecordedColumn.On(pair.After)?.Format
        && !StrandedValues.IsReadBy(pair.Before, pair.After) && !StrandedValues.IsReadBy(pair.After, pair.Before);

    /// <param name="operations">The migration.</param>
    /// <param name="pair">The column that it would rename.</param>
    /// <param name="creation">The operations that create the newer model from nothing.</param>
    private static void DropAndAdd(
        List<MigrationOperation> operations, ColumnPair pair, IReadOnlyList<MigrationOperation> creation)
    {
        (IColumn before, IColumn after) = (pair.Before, pair.After);
        ITable oldTable = before.Table, table = after.Table;
        string[] oldIndexes =
            [.. oldTable.Indexes.Where(index => index.Columns.Contains(before)).Select(index => index.Name)];
        string[] newIndexes = [.. table.Indexes.Where(index => index.Columns.Contains(after)).Select(index => index.Name)];
        operations[operations.IndexOf(pair.Rename!)] = creation.OfType<CreateTableOperation>()
            .First(create => ColumnPair.IsOn(create, table)).Columns.First(column => column.Name == after.Name);
        operations.RemoveAll(operation => operation switch
        {
            AlterColumnOperation alter => ColumnPair.IsOn(alter, table) && alter.Name == after.Name,
            RenameIndexOperation rename =>
                (rename.Table, rename.Schema) == (table.Name, table.Schema) && newIndexes.Contains(rename.NewName),
            CreateIndexOperation create => ColumnPair.IsOn(create, table) && newIndexes.Contains(create.Name),
            DropIndexOperation drop => ColumnPair.IsOn(drop, oldTable) && oldIndexes.Contains(drop.Name),
            _ => false,
        });
        operations.InsertRange(0,
        [
            .. oldIndexes.Select(
                name => new DropIndexOperation { Schema = oldTable.Schema, Table = oldTable.Name, Name = name }),
            new DropColumnOperation { Schema = oldTable.Schema, Table = oldTable.Name, Name = before.Name },
        ]);
        operations.AddRange(
            creation.OfType<CreateIndexOperation>().Where(
                create => ColumnPair.IsOn(create, table) && newIndexes.Contains(create.Name)));
    }

    /// <summary>
    /// A check for the moment when a column stops being a copy, after which nothing knows of the plain values.
    /// </summary>
    private SqlOperation? RequireCopied(ColumnPair pair, List<ColumnPair> pairs)
    {
        if (RecordedColumn.On(pair.Before)?.CopyOf is not { } name
            || pair.Before.PropertyMappings[0].Property.DeclaringType.FindProperty(name) is not { } property
            || pair.Before.Table.FindColumn(property) is not { } plain)
        {
            return null;
        }

        bool staysCopy = pair.After.PropertyMappings[0].Property.CopiedProperty() is { } source
            && pairs.Any(other => other.Before == plain && other.After == pair.After.Table.FindColumn(source));
        return staysCopy
            ? null
            : CopiedCheck.Create(
                Dialect.For(provider.Name), names, plain.Table.Schema, plain.Table.Name, plain.Name, pair.Before.Name);
    }
}
