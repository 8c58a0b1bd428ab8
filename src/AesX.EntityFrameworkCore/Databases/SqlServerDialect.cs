namespace AesX.EntityFrameworkCore.Databases;

internal sealed class SqlServerDialect : Dialect
{
    public override string Limit(int rows) => $"OFFSET 0 ROWS FETCH NEXT {rows} ROWS ONLY";

    public override string Exact(string column) => $"CAST({column} AS varbinary(max))";

    // Without EXEC, an idempotent script would not compile once the column has gone.
    public override string FailIfExists(string query, string message) =>
        $"EXEC({Text($"IF EXISTS ({query}) THROW 50000, {Text(message)}, 1;")});";

    public override string LockValues(IEnumerable<long> numbers) =>
        $"EXEC sp_getapplock @Resource = N'aesx', @LockMode = 'Exclusive', @LockTimeout = {LockSeconds * 1000}";

    public override string Savepoint(string name) => $"SAVE TRANSACTION {name}";

    public override string? ReleaseSavepoint(string name) => null;

    public override string RollBackSavepoint(string name) => $"ROLLBACK TRANSACTION {name}";

    private static string Text(string text) => $"N'{text.Replace("'", "''")}'";
}
