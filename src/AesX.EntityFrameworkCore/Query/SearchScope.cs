using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>One SELECT that <see cref="SqlGuard"/> is inside. It knows which rows a search in it looks at.</summary>
internal sealed class SearchScope(SelectExpression select, SearchScope? outer)
{
    public SelectExpression Select => select;

    public SearchScope? Outer => outer;

    /// <summary>The FROM clause as the guard has rewritten it. Null while the guard is still inside that clause.</summary>
    public IReadOnlyList<TableExpressionBase>? Tables { get; set; }

    public static TableExpressionBase WithoutJoin(TableExpressionBase table) =>
        (table as JoinExpressionBase)?.Table ?? table;

    /// <summary>The names of the parameters that are lists.</summary>
    public static List<string> ListsIn(SqlExpression condition) => Uses.Of(condition).Lists;

    /// <summary>The table or subquery that a column comes from, in this scope or an outer one.</summary>
    public TableExpressionBase? SourceOf(ColumnExpression column) => Own(column.TableAlias) ?? outer?.SourceOf(column);

    /// <summary>
    /// The tables and conditions that give every row on which the operand is evaluated, and perhaps more. The conditions
    /// are those on plain columns, which include the query filters. Null if such a query cannot stand alone.
    /// </summary>
    public (List<TableExpressionBase> Tables, List<SqlExpression> Conditions)? RowsOf(
        SqlExpression operand, SqlExpression always)
    {
        HashSet<string> needed = Uses.Of(operand).OuterAliases;
        SearchScope? scope = this;
        while (scope is not null && !needed.Any(alias => scope.Own(alias) is not null) && needed.Count > 0)
        {
            scope = scope.Outer;
        }

        // A subquery that depends on its outer query is joined to it, so that the outer conditions apply as well.
        List<TableExpressionBase> tables = [];
        List<SqlExpression> conditions = [];
        for (; scope?.Tables is { } own; scope = scope.Outer)
        {
            // A subquery of a grouped query may use its aggregates, which no WHERE can have.
            if (Uses.Of(own).OuterAliases.Count > 0 || (tables.Count > 0 && scope.Select.GroupBy.Count > 0))
            {
                break;
            }

            tables = own.Count > 0 && tables is [var first, .. var rest]
                ? [.. own, new InnerJoinExpression(first, always), .. rest]
                : [.. own, .. tables];
            conditions.AddRange(Conjuncts(scope.Select.Predicate).Where(condition => !Uses.Of(condition).IsEncrypted));
            if (Uses.Of([.. tables, .. conditions, operand]).OuterAliases.Count == 0)
            {
                break;
            }
        }

        conditions.RemoveAll(condition => Uses.Of([.. tables, condition]).OuterAliases.Count > 0);
        return tables.Count > 0 && Uses.Of([.. tables, operand]).OuterAliases.Count == 0 ? (tables, conditions) : null;
    }

    private static IEnumerable<SqlExpression> Conjuncts(SqlExpression? condition) => condition switch
    {
        null => [],
        SqlBinaryExpression { OperatorType: ExpressionType.AndAlso } both =>
            [.. Conjuncts(both.Left), .. Conjuncts(both.Right)],
        _ => [condition],
    };

    private TableExpressionBase? Own(string alias) =>
        select.Tables.Select(WithoutJoin).FirstOrDefault(table => table.Alias == alias);

    /// <summary>What some SQL refers to. EF Core gives every table of a statement its own alias.</summary>
    private sealed class Uses : ExpressionVisitor
    {
        private readonly HashSet<string> _used = [], _declared = [];

        public List<string> Lists { get; } = [];

        public bool IsEncrypted { get; private set; }

        public HashSet<string> OuterAliases => [.. _used.Except(_declared)];

        public static Uses Of(params IEnumerable<Expression> nodes)
        {
            var uses = new Uses();
            foreach (Expression node in nodes)
            {
                uses.Visit(node);
            }

            return uses;
        }

        protected override Expression VisitExtension(Expression node)
        {
            IsEncrypted |= node is SqlExpression { TypeMapping: EncryptedTypeMapping };
            switch (node)
            {
                case ColumnExpression column:
                    _used.Add(column.TableAlias);
                    break;
                case TableExpressionBase { Alias: { } alias }:
                    _declared.Add(alias);
                    break;
                case InExpression { ValuesParameter: { } list }:
                    Lists.Add(list.InvariantName);
                    break;
            }

            return base.VisitExtension(node);
        }
    }
}
