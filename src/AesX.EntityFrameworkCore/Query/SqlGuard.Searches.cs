using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

// The part of the guard that compares a column with values, or tests it for null. Each such test gets a parameter that
// brings its CoverageCheck to the command.
internal sealed partial class SqlGuard
{
    private static EncryptedTypeMapping RequireSearch(EncryptedTypeMapping mapping, bool isAgainstValues) =>
        !isAgainstValues ? throw Refusals.Cannot(mapping.Column, "join on it, or compare it with another column")
        : !mapping.Column.IsSearchable ? throw Refusals.Cannot(mapping.Column, "filter on its value")
        : mapping;

    private SqlExpression Compare(SqlExpression left, SqlExpression right, EncryptedTypeMapping mapping, bool isNegated)
    {
        (SqlExpression column, SqlExpression value) = SealedParameters.IsValue(right) ? (left, right) : (right, left);
        if (IsNull(value))
        {
            return TestForNull(column, mapping, isNegated);
        }

        mapping = RequireSearch(mapping, SealedParameters.IsValue(value));
        column = Operand(column, mapping);
        CoverageCheck check = checks.For(column, mapping.Column, Scope, isSearch: true);

        // The SQL is "column = @primary OR column IN (@others)". The first test keeps EF Core's rules for a null parameter.
        SqlExpression primary = parameters.UnderPrimaryKey(value, mapping, check);
        SqlParameterExpression list = parameters.OtherCiphertexts(value, mapping);
        SqlExpression others = UnlessNull(In(column, list), list, otherwise: false);

        // A null parameter leaves the SQL, but a null in a copy still needs the check.
        others = IsCopy(column) ? WithCheck(others, column, mapping, check) : others;
        return isNegated
            ? sql.AndAlso(sql.NotEqual(column, primary), sql.Not(others))
            : sql.OrElse(sql.Equal(column, primary), others);
    }

    private SqlExpression TestForNull(SqlExpression column, EncryptedTypeMapping mapping, bool isNegated)
    {
        column = Operand(column, mapping);
        SqlExpression test = IsCopy(column)
            ? WithCheck(sql.IsNull(column), column, mapping, checks.For(column, mapping.Column, Scope, isSearch: false))
            : sql.IsNull(column);
        return isNegated ? sql.Not(test) : test;
    }

    private SqlExpression VisitIn(InExpression search, EncryptedTypeMapping mapping)
    {
        if (search.Subquery is { } subquery)
        {
            // Select(column).Contains(value) is Any(column == value), unless a filter would change which rows come out.
            RequireSearch(mapping, SealedParameters.IsValue(search.Item));
            if (subquery is not { Projection: [{ Expression: var selected }], Limit: null, Offset: null, GroupBy: [] })
            {
                throw Refusals.Cannot(mapping.Column, "search a limited or grouped subquery with Contains. Use Any");
            }

            SqlExpression test = sql.Equal(selected, search.Item);
            test = subquery.Predicate is null ? test : sql.AndAlso(subquery.Predicate, test);
            return sql.Exists(
                VisitSelect(subquery.Update(subquery.Tables, test, [], null, subquery.Projection, [], null, null)));
        }

        RequireSearch(mapping, search.Values?.All(SealedParameters.IsValue) ?? true);
        SqlExpression column = Operand(search.Item, mapping);
        return WithCheck(
            In(column, parameters.AllCiphertexts(search, mapping)), column, mapping,
            checks.For(column, mapping.Column, Scope, isSearch: true));
    }

    /// <summary>What is compared. A column stays bare, even if it is a copy, so that its index can be used.</summary>
    private SqlExpression Operand(SqlExpression expression, EncryptedTypeMapping mapping) =>
        expression is ColumnExpression && mapping.Column.IsInterchangeableWith(MappingOf(expression)?.Column)
            ? expression
            : Carry(expression, mapping);

    private bool IsCopy(SqlExpression operand) => checks.MarkUncopied(operand, Scope) is not null;

    private SqlExpression WithCheck(
        SqlExpression test, SqlExpression column, EncryptedTypeMapping mapping, CoverageCheck check)
    {
        // The null test keeps the result from being null, also where the application has chosen SQL's rules for nulls.
        SqlExpression never = sql.Equal(column, parameters.Unmatched(column.Type, mapping, check));
        return sql.OrElse(test, sql.AndAlso(never, sql.IsNotNull(column)));
    }

    /// <summary>EF Core leaves the test out of the SQL while its list is null, and can then cache that SQL.</summary>
    private CaseExpression UnlessNull(SqlExpression test, SqlParameterExpression list, bool otherwise) =>
        new([new CaseWhenClause(sql.IsNull(list), sql.ApplyDefaultTypeMapping(sql.Constant(otherwise)))], test);

    // Built directly, because the factory would give the list of ciphertexts the column's mapping.
    private InExpression In(SqlExpression column, SqlParameterExpression ciphertexts) =>
        new(column, ciphertexts, sql.IsNull(column).TypeMapping!);

    /// <summary>
    /// An AND or an OR takes the mapping of a Boolean column in it, and hands that on to a value beside the column.
    /// </summary>
    private SqlExpression VisitLogic(SqlBinaryExpression logic)
    {
        RelationalTypeMapping? plain = sql.IsNull(logic).TypeMapping;
        return sql.MakeBinary(logic.OperatorType, Side(logic.Left), Side(logic.Right), plain)!;

        SqlExpression Side(SqlExpression side) => side switch
        {
            SqlParameterExpression parameter => parameter.ApplyTypeMapping(plain),
            SqlConstantExpression constant => constant.ApplyTypeMapping(plain),
            _ => (SqlExpression)Visit(side),
        };
    }
}
