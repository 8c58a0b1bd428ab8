namespace AesX.EntityFrameworkCore.Databases;

internal sealed class MariaDbDialect : Dialect
{
    // A lock's name is for the whole server, and has at most 64 characters.
    private const string LockName = "LEFT(CONCAT('aesx ', DATABASE()), 64)";

    public override bool TruncatesTimes => true;

    public override bool FillsRequiredColumns => true;

    /// <summary>
    /// A whole index has 3,072 bytes, and the provider gives them all to one binary column. This is room for 255
    /// characters of four bytes, as a plain string gets, and for the 21 bytes that a searchable value adds.
    /// </summary>
    public override int? SizeInCompositeIndex => (255 * 4) + 21;

    public override string UnlockValues => $"DO RELEASE_LOCK({LockName})";

    public override string Exact(string column) => $"CAST({column} AS BINARY)";

    // SIGNAL cannot have a condition outside a stored program. A constraint's name is too short for the whole message.
    public override string FailIfExists(string query, string message) => $"""
        DROP TEMPORARY TABLE IF EXISTS aesx_check;
        CREATE TEMPORARY TABLE aesx_check (found int, CONSTRAINT `{message.Split(':')[0]}` CHECK (found = 0));
        INSERT INTO aesx_check SELECT EXISTS ({query});
        DROP TEMPORARY TABLE aesx_check;
        """;

    public override string LockValues(IEnumerable<long> numbers) => $"DO GET_LOCK({LockName}, {LockSeconds})";
}
