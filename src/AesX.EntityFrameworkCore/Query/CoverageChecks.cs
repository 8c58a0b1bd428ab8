using System.Collections;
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
    RelationalQueryCompilationContext compilation,
    ISqlExpressionFactory sql,
    SealedParameters parameters,
    Dialect dialect,
    Func<SelectExpression, Subquery> compile)
{
    /// <summary>A check repeats a condition's parameters, and databases limit how many a command has.</summary>
    private const int LongestRepeatedList = 100;

    private readonly Dictionary<(SqlExpression Operand, SearchScope Scope), CoverageCheck> _made = [];

    public bool IsEmpty => _made.Count == 0;

    /// <summary>The table columns that are searched directly in one SELECT.</summary>
    public IEnumerable<ColumnExpression> SearchedIn(SelectExpression select) =>
        _made.Keys.Where(key => key.Scope.Select == select).Select(key => key.Operand).OfType<ColumnExpression>();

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

        SqlExpression always = sql.Equal(sql.Constant(1), sql.Constant(1));
        ColumnExpression? ownPlain = operand is ColumnExpression bare ? PlainColumnOf(bare, scope) : null;
        List<Rows> sources = scope.RowsOf(operand, always) is var (tables, conditions)
            ? [new Rows(tables, [.. conditions.Select(UnlessListIsLong)], operand, ownPlain)]
            : WholeTables(column.IsInterchangeableWith);
        if (sources.Count == 0)
        {
            throw Refusals.Cannot(column, "search it inside a join, since no table has its label");
        }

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

        Subquery[] wholeColumn = isSearch
            ? [.. WholeTables(other => other == column).Select(rows => Select(rows, rows.Operand))]
            : [];

        // A null test's check is kept under another key, so that no search takes it for its own.
        return _made[(isSearch ? operand : sql.IsNull(operand), scope)] =
            new CoverageCheck(column, dialect, values, uncopied, wholeColumn);
    }

    private static ColumnExpression? PlainColumnOf(IColumnBase copy, string alias) =>
        copy.CopiedColumn() is { } plain ? Column(plain, alias) : null;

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

    /// <summary>Without a condition the check covers more rows, which is safe.</summary>
    private SqlExpression UnlessListIsLong(SqlExpression condition)
    {
        if (SearchScope.ListsIn(condition) is not [_, ..] lists)
        {
            return condition;
        }

        string isLong = parameters.Register(keys => lists.Any(name =>
            keys.Query.Parameters[name] is IEnumerable items
                && items.Cast<object>().Skip(LongestRepeatedList).Any()) ? true : null);
        SqlExpression pass = sql.ApplyDefaultTypeMapping(sql.Constant(true));
        var flag = new SqlParameterExpression(isLong, typeof(bool?), pass.TypeMapping);
        return new CaseExpression([new CaseWhenClause(sql.IsNotNull(flag), pass)], condition);
    }

    /// <summary>All the rows of some columns. A search inside a join's condition has nothing narrower to check.</summary>
    private List<Rows> WholeTables(Func<EncryptedColumn?, bool> isWanted)
    {
        const string Alias = "aesx_table";
        return
        [
            .. from table in compilation.Model.GetRelationalModel().Tables
               from stored in table.Columns
               where stored.PropertyMappings.Any(mapping => isWanted(mapping.Property.Encryption()))
               select new Rows([new TableExpression(Alias, table)], [], Column(stored, Alias), PlainColumnOf(stored, Alias)),
        ];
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
