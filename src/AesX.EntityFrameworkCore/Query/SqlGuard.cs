using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Checks and rewrites what a query does with encrypted columns. It is an allow-list: a node that may have an encrypted
/// operand passes that to <see cref="Carry"/>, and the ordinary visit throws at any that it meets. So an unknown node,
/// such as a database's own function, is refused.
/// </summary>
internal sealed partial class SqlGuard(
    SealedParameters parameters, CoverageChecks checks, ISqlExpressionFactory sql, IModel model)
    : ExpressionVisitor
{
    private Expression? _parent;
    private SearchScope? _scope;

    private SearchScope Scope =>
        _scope ?? throw new InvalidOperationException("An encrypted column is used outside any SELECT.");

    protected override Expression VisitExtension(Expression node)
    {
        Expression? outer = _parent;
        _parent = node;
        Expression result = node switch
        {
            ShapedQueryExpression query => query
                .UpdateQueryExpression(Visit(query.QueryExpression))
                .UpdateShaperExpression(Visit(query.ShaperExpression)),
            SelectExpression select => VisitSelect(select),
            SetOperationBase operation => VisitSetOperation(operation),
            UpdateExpression update => VisitUpdate(update),
            DeleteExpression delete => VisitDelete(delete),
            SqlBinaryExpression { OperatorType: ExpressionType.Equal or ExpressionType.NotEqual } comparison
                when (MappingOf(comparison.Left) ?? MappingOf(comparison.Right)) is { } mapping =>
                Compare(comparison.Left, comparison.Right, mapping, comparison.OperatorType == ExpressionType.NotEqual),
            InExpression search when (MappingOf(search.Item) ?? MappingOf(search.Subquery)) is { } mapping =>
                VisitIn(search, mapping),
            SqlUnaryExpression { OperatorType: ExpressionType.Equal or ExpressionType.NotEqual } nullTest
                when MappingOf(nullTest.Operand) is { } mapping =>
                TestForNull(nullTest.Operand, mapping, nullTest.OperatorType == ExpressionType.NotEqual),

            // Not a subclass, which could hide a DISTINCT in a property of its own.
            SqlFunctionExpression { Name: "COUNT", IsBuiltIn: true, Instance: null, Arguments: [var counted] } count
                when count.GetType() == typeof(SqlFunctionExpression) && counted is not DistinctExpression
                    && MappingOf(counted) is { } mapping =>
                count.Update(null, [Carry(counted, mapping)]),

            // EF Core has turned a Boolean column into a comparison with true. NOT of a plain column is null for a missing
            // row, so this must not become "differs from true".
            SqlUnaryExpression
            {
                OperatorType: ExpressionType.Not,
                Operand: SqlBinaryExpression { Right: SqlConstantExpression { Value: true } } test,
            } when test.OperatorType == ExpressionType.Equal && MappingOf(test.Left) is { } mapping =>
                Compare(test.Left, sql.Constant(false, mapping), mapping, isNegated: false),
            SqlUnaryExpression { OperatorType: ExpressionType.Not, Operand: SqlBinaryExpression test } negation
                when MappingOf(negation) is not null => sql.Not((SqlExpression)Visit(test)),
            SqlBinaryExpression { OperatorType: ExpressionType.AndAlso or ExpressionType.OrElse } logic
                when MappingOf(logic) is not null => VisitLogic(logic),
            SqlExpression expression when MappingOf(expression) is { } mapping =>
                throw Refuse(expression, mapping, outer),
            _ => base.VisitExtension(node),
        };
        _parent = outer;
        return result;
    }

    private static EncryptedTypeMapping? MappingOf(SqlExpression expression) =>
        expression.TypeMapping as EncryptedTypeMapping
        ?? expression.TypeMapping?.ElementTypeMapping as EncryptedTypeMapping
        ?? MappingOf((expression as ScalarSubqueryExpression)?.Subquery);

    private static EncryptedTypeMapping? MappingOf(SelectExpression? subquery) => subquery?.Projection
        .Select(projection => MappingOf(projection.Expression))
        .FirstOrDefault(mapping => mapping is not null);

    private static bool IsNull(SqlExpression expression) => expression is SqlConstantExpression { Value: null };

    // A computed node inherits its operand's mapping, and says more about the mistake than its parent does.
    private static InvalidOperationException Refuse(
        SqlExpression expression, EncryptedTypeMapping mapping, Expression? parent) =>
        Refusals.Cannot(
            mapping.Column,
            Refusals.ActionOf(expression is SqlFunctionExpression or DistinctExpression ? expression : parent));

    /// <summary>
    /// Accepts an expression that only passes on ciphertext of this column, and seals the values in it.
    /// </summary>
    private SqlExpression Carry(SqlExpression expression, EncryptedTypeMapping mapping, bool isSaved = false) => expression switch
    {
        _ when IsNull(expression) => expression,
        _ when SealedParameters.IsValue(expression) =>
            isSaved ? parameters.ForSaving(expression, mapping) : parameters.UnderPrimaryKey(expression, mapping),
        CaseExpression { Operand: var operand, ElseResult: var otherwise } choice => choice.Update(
            (SqlExpression?)Visit(operand),
            [.. choice.WhenClauses.Select(clause =>
                new CaseWhenClause((SqlExpression)Visit(clause.Test), Carry(clause.Result, mapping, isSaved)))],
            otherwise is null ? null : Carry(otherwise, mapping, isSaved)),
        SqlFunctionExpression { Name: "COALESCE", IsBuiltIn: true, Instance: null, Arguments: { } arguments } coalesce =>
            coalesce.Update(null, [.. arguments.Select(argument => Carry(argument, mapping, isSaved))]),
        _ when !mapping.Column.IsInterchangeableWith(MappingOf(expression)?.Column) =>
            throw Refusals.Cannot(mapping.Column, "mix its values with plain or computed ones, or with another column's"),
        ColumnExpression when checks.MarkUncopied(expression, Scope) is { } marked => isSaved
            ? throw Refusals.Cannot(mapping.Column, "write its values while it is the copy of a plain column")
            : marked,
        ColumnExpression => expression,
        ScalarSubqueryExpression { Subquery: var subquery } scalar
            when mapping.Column.IsInterchangeableWith(MappingOf(subquery)?.Column) =>
            scalar.Update((SelectExpression)Visit(subquery)),
        _ => throw Refuse(expression, mapping, null),
    };

    /// <summary>
    /// An entity that has both a plain property and its copy in its class shows both as they are stored. The model does not
    /// tell which of the two the application uses, and until the copy is filled that is the plain one.
    /// </summary>
    private bool IsSelectedBesidePlain(SqlExpression expression, SelectExpression select) =>
        expression is ColumnExpression copy && CoverageChecks.PlainColumnOf(copy, Scope) is { } plain
        && ((ITableBasedExpression)Scope.SourceOf(copy)!).Table!.FindColumn(copy.Name)!.PropertyMappings
            .All(mapping => CopyPair.Of(mapping.Property)?.InUse != mapping.Property)
        && select.Projection.Select(other => other.Expression).OfType<ColumnExpression>()
            .Any(column => (column.TableAlias, column.Name) == (plain.TableAlias, plain.Name));

    /// <param name="select">The query.</param>
    /// <param name="inScope">Visits what belongs to the query but is not part of its node.</param>
    private SelectExpression VisitSelect(SelectExpression select, Action? inScope = null)
    {
        if (select.IsDistinct)
        {
            RequireIdentity([.. select.Projection.Select(each => each.Expression)], select, "tell its distinct values");
        }

        RequireIdentity(select.GroupBy, select, "group by it");
        SearchScope scope = _scope = new SearchScope(select, _scope);
        scope.Tables = Map(select.Tables, table => (TableExpressionBase)Visit(table));
        inScope?.Invoke();
        SelectExpression result = select.Update(
            scope.Tables,
            (SqlExpression?)Visit(select.Predicate),
            Map(select.GroupBy, Selected),
            (SqlExpression?)Visit(select.Having),
            Map(select.Projection, projection => projection.Update(Selected(projection.Expression))),
            Map(select.Orderings, ordering => (OrderingExpression)Visit(ordering)),
            (SqlExpression?)Visit(select.Offset),
            (SqlExpression?)Visit(select.Limit));
        _scope = scope.Outer;
        return result;

        // A change to the projection of a bare FromSql would make it a subquery, which a procedure or an ORDER BY cannot be.
        SqlExpression Selected(SqlExpression expression) =>
            MappingOf(expression) is not { } mapping ? (SqlExpression)Visit(expression)
            : IsSelectedBesidePlain(expression, select) || select.IsNonComposedFromSql() ? expression
            : Carry(expression, mapping);
    }

    private static void RequireIdentity(IReadOnlyList<SqlExpression> compared, SelectExpression select, string action) =>
        RequireIdentity(compared, index => RowIdentity.OriginsOf(compared[index], select), action);

    private static void RequireIdentity(
        IReadOnlyList<SqlExpression> compared, Func<int, RowIdentity.Origin[]> originsOf, string action)
    {
        RowIdentity.Origin[][]? origins = null;
        foreach ((int index, SqlExpression expression) in compared.Index())
        {
            if (MappingOf(expression) is { } mapping
                && !RowIdentity.Identifies(origins ??= [.. Enumerable.Range(0, compared.Count).Select(originsOf)], index))
            {
                throw Refusals.Cannot(mapping.Column, action);
            }
        }
    }

    private Expression VisitSetOperation(SetOperationBase operation)
    {
        // The result has the first side's mappings, so they must be right for the second side's values too.
        SqlExpression[] columns = [.. operation.Source1.Projection.Select(projection => projection.Expression)];
        foreach ((SqlExpression first, ProjectionExpression second) in columns.Zip(operation.Source2.Projection))
        {
            (EncryptedColumn? left, EncryptedColumn? right) =
                (MappingOf(first)?.Column, MappingOf(second.Expression)?.Column);
            if ((left ?? right) is { } column && !IsNull(second.Expression) && left?.IsInterchangeableWith(right) != true)
            {
                throw Refusals.Cannot(column, "mix its values with plain or computed ones, or with another column's");
            }
        }

        if (operation is not UnionExpression { IsDistinct: false })
        {
            RequireIdentity(
                columns, index => RowIdentity.OriginsOf(operation, index), "compare it in Union, Intersect or Except");
        }

        return base.VisitExtension(operation);
    }

    /// <summary>
    /// Returns the same list if no item changes, so that a query with nothing encrypted stays as it was.
    /// </summary>
    private static IReadOnlyList<T> Map<T>(IReadOnlyList<T> items, Func<T, T> change)
        where T : class
    {
        T[] changed = [.. items.Select(change)];
        return changed.SequenceEqual(items, ReferenceEqualityComparer.Instance) ? items : changed;
    }
}
