using System.Linq.Expressions;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Decides when DISTINCT, UNION and GROUP BY may include an encrypted column. Equal values can have different
/// ciphertext, but one row's is always the same. So they may if they also include the primary key of the column's row.
/// </summary>
internal static class RowIdentity
{
    /// <summary>
    /// A stored column, and the aliases through which it was reached. Columns with equal paths are of one row.
    /// </summary>
    /// <param name="Path">The aliases.</param>
    /// <param name="Column">The table's column. Under TPC, the property that it has in each table.</param>
    /// <param name="Key">The same for each column of that row's primary key.</param>
    internal sealed record Origin(string Path, object Column, IReadOnlyList<object> Key);

    /// <summary>
    /// Whether the compared expressions include the whole primary key of the row that one of them comes from.
    /// </summary>
    /// <param name="origins">For each expression, its own origin and then those of the keys that were joined to it.</param>
    /// <param name="index">The encrypted one.</param>
    public static bool Identifies(IReadOnlyList<Origin[]> origins, int index) =>
        origins[index] is [{ Key.Count: > 0 } row, ..]
        && row.Key.All(key => origins.SelectMany(each => each).Any(other => other.Path == row.Path && other.Column == key));

    /// <summary>Empty if the expression is not simply a table's column.</summary>
    public static Origin[] OriginsOf(SqlExpression expression, SelectExpression select)
    {
        if (expression is not ColumnExpression column)
        {
            return [];
        }

        TableExpressionBase? source =
            select.Tables.Select(SearchScope.WithoutJoin).FirstOrDefault(table => table.Alias == column.TableAlias);
        Origin[] own = source switch
        {
            TableExpression table when table.Table.FindColumn(column.Name) is { } stored =>
                [new Origin("", stored, (table.Table as ITable)?.PrimaryKey?.Columns ?? [])],
            SelectExpression subquery when IndexOf(column, subquery) is int index =>
                OriginsOf(subquery.Projection[index].Expression, subquery),
            SetOperationBase operation when IndexOf(column, operation.Source1) is int index => OriginsOf(operation, index),
            _ => [],
        };

        // Under TPT a row's other tables are joined on its key, which is selected only once.
        IEnumerable<Origin> joined =
            from link in @select.Tables.OfType<PredicateJoinExpressionBase>()
            where own.Length > 0 && link is InnerJoinExpression or LeftJoinExpression
            from pair in Equalities(link.JoinPredicate) ?? []
            where pair.Left.Equals(column) && pair.Right.TableAlias == link.Table.Alias
                && column.TableAlias != link.Table.Alias
            from origin in OriginsOf(pair.Right, @select)
            where Equalities(link.JoinPredicate)!.Length == origin.Key.Count
            select origin;
        return [.. own.Select(origin => origin with { Path = $"{column.TableAlias}({origin.Path})" }), .. joined];
    }

    /// <summary>
    /// Empty unless both sides select the same column of the same table, or the tables are those of a TPC type.
    /// </summary>
    public static Origin[] OriginsOf(SetOperationBase operation, int index)
    {
        if (TpcOrigin(operation, index) is { } inherited)
        {
            return [inherited];
        }

        Origin[] first = OriginsOf(operation.Source1.Projection[index].Expression, operation.Source1);
        Origin[] second = OriginsOf(operation.Source2.Projection[index].Expression, operation.Source2);
        return first.Select(each => each.Column).SequenceEqual(second.Select(each => each.Column))
            ? [.. first.Zip(second, (left, right) => left with { Path = $"{left.Path},{right.Path}" })]
            : [];
    }

    /// <summary>
    /// The tables of a TPC type share one set of keys. Each gives the same property, or null if its type lacks that.
    /// </summary>
    private static Origin? TpcOrigin(SetOperationBase operation, int index)
    {
        HashSet<IProperty?> properties =
        [
            .. from branch in Branches(operation)
               let selected = branch.Projection[index].Expression
               where selected is not SqlConstantExpression { Value: null }
               select (branch.Tables, selected) is ([TableExpression table], ColumnExpression column)
                   ? table.Table.FindColumn(column.Name)?.PropertyMappings[0].Property
                   : null,
        ];
        bool hasNulls = Branches(operation).Any(branch => branch.Projection[index].Expression is SqlConstantExpression);
        return properties.ToArray() is [{ DeclaringType.ContainingEntityType: var type } property]
            && !(hasNulls && property.IsPrimaryKey())
            && type.GetMappingStrategy() == RelationalAnnotationNames.TpcMappingStrategy
                ? new Origin("", property, type.FindPrimaryKey()?.Properties ?? [])
                : null;
    }

    // EF Core nests the union of three or more tables, and selects its columns in their order.
    private static IEnumerable<SelectExpression> Branches(SetOperationBase operation) =>
        new[] { operation.Source1, operation.Source2 }.SelectMany(side =>
            side.Tables is [SetOperationBase nested]
            && side.Projection.Select(each => (each.Expression as ColumnExpression)?.Name).SequenceEqual(
                nested.Source1.Projection.Select(each => each.Alias))
                ? Branches(nested)
                : [side]);

    /// <summary>Null unless the condition is nothing but equalities of columns.</summary>
    private static (ColumnExpression Left, ColumnExpression Right)[]? Equalities(SqlExpression condition) => condition switch
    {
        SqlBinaryExpression { Left: ColumnExpression left, Right: ColumnExpression right } test
            when test.OperatorType == ExpressionType.Equal => [(left, right)],
        SqlBinaryExpression { OperatorType: ExpressionType.AndAlso } both
            when (Equalities(both.Left), Equalities(both.Right)) is ({ } first, { } second) => [.. first, .. second],
        _ => null,
    };

    private static int? IndexOf(ColumnExpression column, SelectExpression subquery) =>
        subquery.Projection.Index().Where(each => each.Item.Alias == column.Name).Select(each => (int?)each.Index)
            .FirstOrDefault();
}
