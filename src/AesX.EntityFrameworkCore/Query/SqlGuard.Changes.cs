using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Rotation;
using AesX.EntityFrameworkCore.Saving;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

// The part of the guard for ExecuteUpdate and ExecuteDelete.
internal sealed partial class SqlGuard
{
    private DeleteExpression VisitDelete(DeleteExpression delete) =>
        delete.Update(delete.Table, WithEmbeddedChecks(VisitSelect(delete.SelectExpression)));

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

        // No value in the statement finds its rows again, so these indexes cannot be helped.
        foreach (UniqueIndex index in indexes)
        {
            parameters.Register(keys => index.NeedsHelp(keys.Keys) ? throw Refusals.UniqueDuringRotation(index) : null);
        }

        return update.Update(WithEmbeddedChecks(select), setters);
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

    private SelectExpression WithEmbeddedChecks(SelectExpression select)
    {
        if (checks.IsEmpty)
        {
            return select;
        }

        SqlExpression one = sql.ApplyDefaultTypeMapping(sql.Constant(1));
        SqlExpression passes =
            sql.Equal(new SqlFragmentExpression(CommandChecks.Placeholder, typeof(int), one.TypeMapping), one);
        SqlExpression predicate = select.Predicate is null ? passes : sql.AndAlso(select.Predicate, passes);
        return select.Update(
            select.Tables, predicate, select.GroupBy, select.Having, select.Projection, select.Orderings, select.Offset,
            select.Limit);
    }

    private static void RequireBothCopies(ITableBase table, HashSet<string> written)
    {
        foreach (IColumnBase copy in table.Columns)
        {
            if (copy.PropertyMappings is [{ Property: var property }, ..]
                && property.CopiedProperty() is { } source
                && table.FindColumn(source) is { } plain
                && written.Contains(copy.Name) != written.Contains(plain.Name))
            {
                (IColumnBase set, IColumnBase unset) = written.Contains(copy.Name) ? (copy, plain) : (plain, copy);
                throw Refusals.HalfOfCopy(
                    Labels.Join(table.Schema, table.Name, set.Name), Labels.Join(table.Schema, table.Name, unset.Name));
            }
        }
    }
}
