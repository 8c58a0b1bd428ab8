using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>Makes the <see cref="CoverageCheck"/> of each search while a query is compiled.</summary>
internal sealed class CoverageChecks(
    RelationalQueryCompilationContext compilation, ISqlExpressionFactory sql, Dialect dialect,
    Func<SelectExpression, Subquery> compile)
{
    private readonly Dictionary<(SqlExpression, SearchScope), CoverageCheck> _made = [];

    public bool IsEmpty => _made.Count == 0;

    /// <summary>
    /// A table's encrypted copy, with <see cref="ValueOpener.NeverCopied"/> in the rows where only the plain column has
    /// a value. Null if the expression is anything else.
    /// </summary>
    public SqlExpression? MarkUncopied(SqlExpression expression, SearchScope scope) =>
        expression is ColumnExpression { IsNullable: true } copy && PlainColumnOf(copy, scope) is { } plain
            ? MarkUncopied(copy, plain)
            : null;

    /// <summary>The plain column of which this one is the encrypted copy, or null.</summary>
    public static ColumnExpression? PlainColumnOf(ColumnExpression copy, SearchScope scope) =>
        scope.SourceOf(copy) is ITableBasedExpression { Table: { } table } && table.FindColumn(copy.Name) is { } stored
            ? PlainColumnOf(stored, copy.TableAlias)
            : null;

    /// <param name="operand">What is compared. It is a bare column where possible, so that an index can be used.</param>
    /// <param name="column">Its column.</param>
    /// <param name="scope">Where the search is.</param>
    /// <param name="isSearch">False for a null test, which needs no key and only that every value has been copied.</param>
    public CoverageCheck For(SqlExpression operand, EncryptedColumn column, SearchScope scope, bool isSearch)
    {
        if (isSearch && _made.TryGetValue((operand, scope), out CoverageCheck? known))
        {
            return known;
        }

        IEnumerable<Rows> sources =
            scope.RowsOf(operand, sql.Equal(sql.Constant(1), sql.Constant(1))) is var (tables, conditions)
            ? [new Rows(tables, conditions, operand, operand is ColumnExpression bare ? PlainColumnOf(bare, scope) : null)]
            : WholeTables(column);
        List<Subquery> values = [], uncopied = [];
        foreach (Rows rows in sources)
        {
            if (isSearch)
            {
                values.Add(Select(rows, rows.Operand));
            }

            if (rows is { Plain: { } plain, Operand: ColumnExpression { IsNullable: true } copy })
            {
                uncopied.Add(Select(
                    rows with { Conditions = [.. rows.Conditions, sql.IsNull(copy), sql.IsNotNull(plain)] },
                    NeverCopied(column)));
            }
        }

        // A null test's check is kept under another key, so that no search takes it for its own.
        return _made[(isSearch ? operand : sql.IsNull(operand), scope)] =
            new CoverageCheck(column, dialect, values, uncopied);
    }

    private static ColumnExpression? PlainColumnOf(IColumnBase copy, string alias) =>
        copy.PropertyMappings is [{ Property: var property }, ..] && property.CopiedProperty() is { } source
        && copy.Table.FindColumn(source) is { } plain
            ? Column(plain, alias)
            : null;

    private static ColumnExpression Column(IColumnBase column, string alias) =>
        new(column.Name, alias, column.StoreTypeMapping.ClrType, column.StoreTypeMapping, nullable: true);

    private static SqlConstantExpression NeverCopied(EncryptedColumn column) =>
        new(ValueOpener.NeverCopied, typeof(byte[]), column.Binary);

    private SqlFunctionExpression MarkUncopied(ColumnExpression copy, ColumnExpression plain)
    {
        var mapping = (EncryptedTypeMapping)copy.TypeMapping!;
        var mark = new CaseExpression([new CaseWhenClause(sql.IsNotNull(plain), NeverCopied(mapping.Column))]);
        return new("COALESCE", [copy, mark], nullable: true, [false, false], copy.Type, mapping);
    }

    /// <summary>For a search inside a join's condition, or the like: every table that could supply its values.</summary>
    private List<Rows> WholeTables(EncryptedColumn column)
    {
        const string Alias = "aesx_table";
        List<Rows> tables =
        [
            .. from table in compilation.Model.GetRelationalModel().Tables
               from stored in table.Columns
               where column.IsInterchangeableWith(stored.Encryption())
               select new Rows([new TableExpression(Alias, table)], [], Column(stored, Alias), PlainColumnOf(stored, Alias)),
        ];
        return tables.Count > 0
            ? tables
            : throw Refusals.Cannot(column, "search it inside a join, since no table has its label");
    }

#pragma warning disable EF1001 // No public constructor makes a SELECT from finished parts.
    private Subquery Select(Rows rows, SqlExpression value) => compile(new SelectExpression(
        alias: null,
        rows.Tables,
        rows.Conditions.Count > 0 ? rows.Conditions.Aggregate(sql.AndAlso) : null,
        groupBy: [],
        having: null,
        [new ProjectionExpression(value, CoverageCheck.ValueName)],
        distinct: false,
        orderings: [],
        offset: null,
        limit: null,
        compilation.SqlAliasManager));
#pragma warning restore EF1001

    private sealed record Rows(
        IReadOnlyList<TableExpressionBase> Tables, List<SqlExpression> Conditions, SqlExpression Operand,
        ColumnExpression? Plain);
}
