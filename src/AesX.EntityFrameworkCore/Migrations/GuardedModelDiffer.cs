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

        List<ColumnPair> pairs =
            new ColumnMatcher(operations, source, target, new(() => inner.GetDifferences(null, target))).Correct();

        // In the other direction this writes the Down method, whose target is a snapshot.
        if (EncryptionConvention.WasBuiltHere(target.Model))
        {
            StrandedValues.Refuse(pairs);
        }

        operations.InsertRange(
            0, source.Tables.SelectMany(table => table.Columns).Select(
                copy => CheckFor(copy, pairs)).OfType<SqlOperation>());
        GuardedSqlGenerator.RemoveEmptyDefaults(operations, target);
        return operations;
    }

    /// <summary>
    /// A check for the moment when a column stops being a copy. Whichever column goes on must have every value.
    /// </summary>
    private SqlOperation? CheckFor(IColumn copy, List<ColumnPair> pairs)
    {
        if (PlainColumnOf(copy) is not { } plain)
        {
            return null;
        }

        var checks = new CopyChecks(Dialect.For(provider.Name), names, copy.Table.Schema, copy.Table.Name);
        IColumn? laterCopy = pairs.Find(pair => pair.Before == copy)?.After;
        IColumn? laterPlain = pairs.Find(pair => pair.Before == plain)?.After;
        return laterCopy is null ? (laterPlain is null ? null : checks.PlainHasEveryValue(plain.Name, copy.Name))
            : laterPlain is not null && PlainColumnOf(laterCopy) == laterPlain ? null
            : checks.CopyHasEveryValue(plain.Name, copy.Name);
    }

    private static IColumn? PlainColumnOf(IColumn copy) => RecordedColumn.On(copy)?.CopyOf is { } name
        && copy.PropertyMappings[0].Property.DeclaringType.FindProperty(name) is { } plain
            ? copy.Table.FindColumn(plain)
            : null;
}
