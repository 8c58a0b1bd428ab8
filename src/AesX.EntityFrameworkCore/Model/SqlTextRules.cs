using System.Text.RegularExpressions;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>
/// Finds SQL in the model that tests an encrypted column's value, and so would enforce or compute nothing.
/// </summary>
internal static partial class SqlTextRules
{
    /// <summary>Null if every piece of SQL on the property's tables at most tests it for null.</summary>
    public static string? Objection(IProperty property) => (
        from table in property.GetMappedStoreObjects(StoreObjectType.Table)
        from piece in SqlOn(property.DeclaringType.Model, table)
        where piece.Sql is not null && TestsValue(piece.Sql, property.GetColumnName(table)!)
        select $"{piece.Owner} uses its value, which the database cannot see. Such SQL can only test it for null")
        .FirstOrDefault();

    private static IEnumerable<(string Owner, string? Sql)> SqlOn(IModel model, StoreObjectIdentifier table)
    {
        IEntityType[] types =
            [.. model.GetEntityTypes().Where(type => StoreObjectIdentifier.Create(type, StoreObjectType.Table) == table)];
        return
        [
            .. types.SelectMany(type => type.GetCheckConstraints())
                .Select(check => ($"the check constraint {check.ModelName}", (string?)check.Sql)),
            .. types.SelectMany(type => type.GetIndexes())
                .Select(index => ($"the filter of the index {index.GetDatabaseName()}", index.GetFilter())),
            .. types.SelectMany(type => type.GetFlattenedProperties())
                .Select(other => ($"the computed column {other.Name}", other.GetComputedColumnSql())),
        ];
    }

    private static bool TestsValue(string sql, string column) => Tokens().Matches(sql).Any(token =>
        token.Groups["name"].Value.Equals(column, StringComparison.OrdinalIgnoreCase) && !token.Groups["harmless"].Success);

    // A string, or a name with or without quotes. A name is harmless before a null test, or as a function's.
    [GeneratedRegex(
        """
        '[^']*'
        | (?: "(?<name>[^"]+)" | `(?<name>[^`]+)` | \[(?<name>[^\]"']+)\] | (?<name>\w+) )
          (?<harmless> \s*IS\s+(?:NOT\s+)?NULL\b | \s*\( )?
        """,
        RegexOptions.IgnoreCase | RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex Tokens();
}
