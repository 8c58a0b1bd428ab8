namespace AesX.EntityFrameworkCore.Databases;

internal sealed class SqliteDialect : Dialect
{
    public override bool ComparesRows => true;

    public override string Exact(string column) => $"{column} COLLATE BINARY";

    // SQLite can raise an error only in a trigger, but it prints the name of a constraint that fails.
    public override string FailIfExists(string query, string message) => $"""
        DROP TABLE IF EXISTS temp.aesx_check;
        CREATE TEMP TABLE aesx_check (found CONSTRAINT "{message.Replace("\"", "\"\"")}" CHECK (found = 0));
        INSERT INTO aesx_check SELECT EXISTS ({query});
        DROP TABLE aesx_check;
        """;

    public override string? LockValues(IEnumerable<long> numbers) => null;
}
