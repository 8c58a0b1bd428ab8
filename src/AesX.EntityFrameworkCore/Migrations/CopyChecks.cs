using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore.Migrations.Operations;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Migrations;

/// <summary>
/// SQL that stops a migration while one of a plain column and its encrypted copy has a value that the other lacks. MariaDB
/// shows only the part of a message before its colon, which may have 64 characters.
/// </summary>
internal sealed class CopyChecks(Dialect dialect, ISqlGenerationHelper names, string? schema, string table)
{
    public SqlOperation CopyHasEveryValue(string plain, string copy) => Check(
        plain,
        copy,
        "Call CopyPlainValuesAsync before this migration: a plain column has values that its encrypted copy lacks. "
            + "Where a value was cleared on purpose, set the plain column to null instead.");

    public SqlOperation PlainHasEveryValue(string plain, string copy) => Check(
        copy,
        plain,
        "Copy the encrypted values back before this migration: it drops an encrypted copy that has values which its plain "
            + "column lacks. Where a value was cleared on purpose, set the copy to null instead.");

    private SqlOperation Check(string filled, string empty, string message) => new()
    {
        Sql = dialect.FailIfExists(
            $"SELECT 1 FROM {names.DelimitIdentifier(table, schema)} "
                + $"WHERE {names.DelimitIdentifier(filled)} IS NOT NULL AND {names.DelimitIdentifier(empty)} IS NULL",
            message),
    };
}
