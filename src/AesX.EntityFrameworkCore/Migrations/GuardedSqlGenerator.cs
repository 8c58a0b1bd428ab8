using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Migrations;
using Microsoft.EntityFrameworkCore.Migrations.Operations;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>
/// Gives the migrations that were written with 0.2.0 the checks that <see cref="GuardedModelDiffer"/> writes into new ones.
/// Their models show only binary columns, so the context's model has to tell which are encrypted.
/// </summary>
internal sealed class GuardedSqlGenerator(
    IMigrationsSqlGenerator inner, ICurrentDbContext current, ISqlGenerationHelper names)
    : IMigrationsSqlGenerator
{
    private DbContext Context => current.Context;

    private IModel[] UnrecordedModels =>
        field ??= [.. ModelsOf(Context).Where(model => !RecordedColumn.AreRecordedIn(model))];

    /// <summary>
    /// A migration fills a newly required column with empty bytes, which no key opens. Without that default the database
    /// refuses the migration, and only if a row lacks a value.
    /// </summary>
    public static void RemoveEmptyDefaults(IEnumerable<MigrationOperation> operations, IRelationalModel model)
    {
        foreach (ColumnOperation column in operations.OfType<ColumnOperation>())
        {
            if (column.DefaultValue is byte[] { Length: 0 }
                && RecordedColumn.On(model.FindTable(column.Table, column.Schema)?.FindColumn(column.Name)) is not null)
            {
                column.DefaultValue = null;
            }
        }
    }

    public IReadOnlyList<MigrationCommand> Generate(
        IReadOnlyList<MigrationOperation> operations,
        IModel? model = null,
        MigrationsSqlGenerationOptions options = MigrationsSqlGenerationOptions.Default)
    {
        RemoveEmptyDefaults(operations, Context.Model.GetRelationalModel());
        List<MigrationOperation> guarded =
            [.. operations.OfType<DropColumnOperation>().SelectMany(drop => ChecksFor(drop, model))];
        foreach (MigrationOperation operation in operations)
        {
            if (operation is AddColumnOperation add && WouldBeFilledWithEmptyBytes(add, model))
            {
                string anyRow = $"SELECT 1 FROM {names.DelimitIdentifier(add.Table, add.Schema)}";
                const string Message = "Add the encrypted column as nullable, and fill it first";
                guarded.Add(new SqlOperation { Sql = Dialect.Of(Context).FailIfExists(anyRow, Message) });
            }

            guarded.Add(operation);
        }

        return inner.Generate(guarded, model, options);
    }

    private bool WouldBeFilledWithEmptyBytes(AddColumnOperation add, IModel? after)
    {
        var table = StoreObjectIdentifier.Table(add.Table, add.Schema);
        IModel model = after is not null && RecordedColumn.AreRecordedIn(after) ? after : Context.Model;
        return add is { IsNullable: false, DefaultValue: null, DefaultValueSql: null }
            && Dialect.Of(Context).FillsRequiredColumns
            && model.AllProperties().Any(
                each => RecordedColumn.On(each) is not null && each.GetColumnName(table) == add.Name);
    }

    private static IEnumerable<IModel> ModelsOf(DbContext context)
    {
        var assembly = context.GetService<IMigrationsAssembly>();
        return assembly.Migrations.Values.Select(
            type => assembly.CreateMigration(type, context.Database.ProviderName!).TargetModel).OfType<IModel>();
    }

    /// <summary>
    /// The dropped column was copied if a property that is encrypted now had it once, beside the column that it has now.
    /// </summary>
    private IEnumerable<MigrationOperation> ChecksFor(DropColumnOperation drop, IModel? after)
    {
        var table = StoreObjectIdentifier.Table(drop.Table, drop.Schema);
        HashSet<string> encrypted =
            [.. Context.Model.AllProperties().Where(each => each.Encryption() is not null).Select(each => each.Name)];
        return
            from property in after?.AllProperties() ?? []
            let copy = property.GetColumnName(table)
            where copy is not null && copy != drop.Name && encrypted.Contains(property.Name)
            where UnrecordedModels.Any(old =>
                old.AllProperties().Any(plain => plain.Name == property.Name && plain.GetColumnName(table) == drop.Name)
                && old.AllProperties().Any(other => other.GetColumnName(table) == copy && other.ClrType == typeof(byte[])))
            select new CopyChecks(Dialect.Of(Context), names, drop.Schema, drop.Table).CopyHasEveryValue(drop.Name, copy);
    }
}
