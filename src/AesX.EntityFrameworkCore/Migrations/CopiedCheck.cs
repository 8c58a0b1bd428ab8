using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore.Migrations.Operations;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>SQL that stops a migration while a plain column has a value that its encrypted copy lacks.</summary>
internal static class CopiedCheck
{
    // MariaDB shows only the part before the colon, which may have 64 characters.
    private const string Message =
        "Call CopyPlainValuesAsync before this migration: a plain column has values that its encrypted copy lacks. "
        + "Where a value was cleared on purpose, set the plain column to null instead.";

    public static SqlOperation Create(
        Dialect dialect, ISqlGenerationHelper names, string? schema, string table, string plain, string copy) => new()
    {
        Sql = dialect.FailIfExists(
            $"SELECT 1 FROM {names.DelimitIdentifier(table, schema)} "
                + $"WHERE {names.DelimitIdentifier(plain)} IS NOT NULL AND {names.DelimitIdentifier(copy)} IS NULL",
            Message),
    };
}
