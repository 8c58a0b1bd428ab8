using System.Globalization;

namespace AesX.EntityFrameworkCore.Databases;

internal sealed class PostgresDialect : Dialect
{
    public override bool ComparesRows => true;

    public override string Exact(string column) => $"CAST({column} AS text) COLLATE \"C\"";

    public override string FailIfExists(string query, string message) => $"""
        DO $aesx$ BEGIN
            IF EXISTS ({query}) THEN
                RAISE EXCEPTION USING MESSAGE = '{message.Replace("'", "''")}';
            END IF;
        END $aesx$;
        """;

    public override string LockValues(IEnumerable<long> numbers) =>
        $"SELECT pg_advisory_xact_lock(number) FROM unnest('{{{Text(numbers)}}}'::bigint[]) AS number";

    private static string Text(IEnumerable<long> numbers) =>
        string.Join(',', numbers.Select(number => number.ToString(CultureInfo.InvariantCulture)));
}
