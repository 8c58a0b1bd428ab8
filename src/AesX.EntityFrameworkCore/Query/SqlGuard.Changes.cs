using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Rotation;
using AesX.EntityFrameworkCore.Saving;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

// The part of the guard for ExecuteUpdate and ExecuteDelete.
internal sealed partial class SqlGuard
{
    private DeleteExpression VisitDelete(DeleteExpression delete) =>
        delete.Update(delete.Table, WithEmbeddedChecks(VisitSelect(delete.SelectExpression), delete.SelectExpression));

    private UpdateExpression VisitUpdate(UpdateExpression update)
    {
        ITableBase table = update.Table.Table;
        HashSet<string> written = [.. update.ColumnValueSetters.Select(setter => setter.Column.Name)];
        RequireBothCopies(table, written);
        List<UniqueIndex> indexes =
            [.. UniqueIndex.In(model).Where(
                index => index.Table.Table == table && index.DecidingColumns.Any(column => written.Contains(column.Name)))];
        ColumnValueSetter[] setters = [];
        SelectExpression select = VisitSelect(
            update.SelectExpression,
            inScope: () => setters = [.. update.ColumnValueSetters.Select(setter => VisitSetter(setter, indexes))]);

        // For the remaining indexes the changed rows could not be found again, so the statement is refused in a rotation.
        foreach (UniqueIndex index in indexes)
        {
            parameters.Register(
                keys => index.MissesDuplicates(keys.Keys) ? throw Refusals.UniqueDuringRotation(index) : null);
        }

        return update.Update(WithEmbeddedChecks(select, update.SelectExpression), setters);
    }

    /// <summary>Removes from the list the unique indexes that this setter's value takes care of.</summary>
    private ColumnValueSetter VisitSetter(ColumnValueSetter setter, List<UniqueIndex> indexes)
    {
        if (MappingOf(setter.Column) is not { } target)
        {
            return new(setter.Column, MappingOf(setter.Value) is { } source
                ? throw Refusals.Cannot(source.Column, "copy it to a plain column")
                : (SqlExpression)Visit(setter.Value));
        }

        UniqueIndex[] own =
            [.. indexes.Where(
                index => index.Table.Key.Count > 0 && index.Columns.Any(column => column.Name == setter.Column.Name))];
        if (own is not [var first, ..] || !SealedParameters.IsValue(setter.Value))
        {
            return new(setter.Column, Carry(setter.Value, target, isSaved: true));
        }

        indexes.RemoveAll(own.Contains);
        StoredColumn stored = first.EncryptedColumns.First(each => each.Column.Name == setter.Column.Name);
        return new(
            setter.Column, IsNull(setter.Value) ? setter.Value : parameters.ForSaving(setter.Value, target, stored, own));
    }

    private SelectExpression WithEmbeddedChecks(SelectExpression select, SelectExpression original)
    {
        if (checks.IsEmpty)
        {
            return select;
        }

        SqlExpression one = sql.ApplyDefaultTypeMapping(sql.Constant(1));
        SqlExpression passes =
            sql.Equal(new SqlFragmentExpression(CommandChecks.Placeholder, typeof(int), one.TypeMapping), one);
        passes = checks.SearchedIn(original).Select(HasEnabledPrefix).Aggregate(passes, sql.AndAlso);
        SqlExpression predicate = select.Predicate is null ? passes : sql.AndAlso(select.Predicate, passes);
        return select.Update(
            select.Tables, predicate, select.GroupBy, select.Having, select.Projection, select.Orderings, select.Offset,
            select.Limit);
    }

    /// <summary>
    /// If PostgreSQL has to wait for another write to a row, it tests that row again, but runs no subquery again. So each
    /// row has its own test too.
    /// </summary>
    private SqlExpression HasEnabledPrefix(ColumnExpression column)
    {
        EncryptedColumn encrypted = MappingOf(column)!.Column;
        SqlParameterExpression prefixes = parameters.EnabledPrefixes(encrypted);
        SqlExpression[] arguments = [column, Number(1), Number(EnabledKeys.PrefixSize)];
        var prefix =
            new SqlFunctionExpression("SUBSTRING", arguments, true, [true, false, false], typeof(byte[]), encrypted.Binary);
        return UnlessNull(sql.OrElse(sql.IsNull(column), In(prefix, prefixes)), prefixes, otherwise: true);

        SqlExpression Number(int value) => sql.ApplyDefaultTypeMapping(sql.Constant(value));
    }

    private static void RequireBothCopies(ITableBase table, HashSet<string> written)
    {
        foreach (IColumnBase copy in table.Columns)
        {
            if (copy.CopiedColumn() is { } plain && written.Contains(copy.Name) != written.Contains(plain.Name))
            {
                (IColumnBase set, IColumnBase unset) = written.Contains(copy.Name) ? (copy, plain) : (plain, copy);
                throw Refusals.HalfOfCopy(
                    Labels.Join(table.Schema, table.Name, set.Name), Labels.Join(table.Schema, table.Name, unset.Name));
            }
        }
    }
}
