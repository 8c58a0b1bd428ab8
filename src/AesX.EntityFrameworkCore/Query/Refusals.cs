using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Saving;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Query.SqlExpressions;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>The errors for queries that would be wrong. None prints the query, whose constants are plaintext.</summary>
internal static class Refusals
{
    /// <param name="column">The column.</param>
    /// <param name="action">What the database cannot do, to follow "cannot".</param>
    public static InvalidOperationException Cannot(EncryptedColumn column, string action) => new(
        $"{column.Name} is encrypted, so the database cannot {action}. A query can select it and test it for null"
        + (column.IsSearchable
            ? ", and compare it with values by ==, != and Contains on a list."
            : ". To compare it with values, it must be searchable.")
        + " Do anything else in memory, after AsEnumerable.");

    /// <summary>What a node does to its operand, to follow "cannot".</summary>
    public static string ActionOf(Expression? parent) => parent switch
    {
        OrderingExpression => "order by it",
        LikeExpression => "match it with LIKE",
        DistinctExpression => "tell its distinct values",
        RowNumberExpression => "group by it",
        SqlFunctionExpression function => $"pass it to {function.Name}",
        SqlBinaryExpression
        {
            OperatorType: ExpressionType.LessThan or ExpressionType.LessThanOrEqual
                or ExpressionType.GreaterThan or ExpressionType.GreaterThanOrEqual,
        } => "compare its size",
        _ => "compute with it",
    };

    public static InvalidOperationException UniqueDuringRotation(UniqueIndex index) => new(
        $"This ExecuteUpdate could make a duplicate in a unique index on {index.EncryptedColumns.First().Name}, because equal "
        + "values can now be under different keys or labels. Use SaveChanges, or finish the rotation and disable the old key.");

    public static InvalidOperationException HalfOfCopy(string written, string other) => new(
        $"ExecuteUpdate sets {written} but not {other}. One is the encrypted copy of the other, so set both.");
}
