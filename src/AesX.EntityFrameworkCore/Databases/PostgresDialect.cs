namespace AesX.EntityFrameworkCore.Databases;

internal sealed class PostgresDialect : Dialect
{
    /// <summary>"AesX" in ASCII, which keeps these advisory locks apart from the application's.</summary>
    private const int LockClass = 0x41657358;

    public override bool ComparesRows => true;

    public override string Exact(string column) => $"CAST({column} AS text) COLLATE \"C\"";

    public override string FailIfExists(string query, string message) => $"""
        DO $aesx$ BEGIN
            IF EXISTS ({query}) THEN
                RAISE EXCEPTION USING MESSAGE = '{message.Replace("'", "''")}';
            END IF;
        END $aesx$;
        """;

    public override string LockValues(IEnumerable<int> buckets) =>
        $"SELECT pg_advisory_xact_lock({LockClass}, bucket) FROM unnest('{{{string.Join(',', buckets)}}}'::int[]) AS bucket";
}
