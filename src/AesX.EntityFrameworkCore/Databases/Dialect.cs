using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Databases;

/// <summary>
/// The SQL that differs between the databases. A provider is supported only if it has a dialect here, because another
/// one may build its commands in a way that this package never sees.
/// </summary>
internal abstract class Dialect
{
    public const string InMemoryProvider = "Microsoft.EntityFrameworkCore.InMemory";

    /// <summary>A lock for all values only gives a better error, so a save goes on without it after this time.</summary>
    protected const int LockSeconds = 2;

    /// <summary>Whether <c>(a, b) > (x, y)</c> can use an index.</summary>
    public virtual bool ComparesRows => false;

    /// <summary>Whether a column with a precision cuts a time off, where the others round it.</summary>
    public virtual bool TruncatesTimes => false;

    /// <summary>
    /// Whether a required column with no default can be added to a table that has rows, and is then empty in them.
    /// </summary>
    public virtual bool FillsRequiredColumns => false;

    /// <summary>The longest ciphertext in an index of several columns, if the provider's own choice is too long.</summary>
    public virtual int? SizeInCompositeIndex => null;

    /// <summary>Ends <see cref="LockValues"/>, if the end of the transaction does not.</summary>
    public virtual string? UnlockValues => null;

    /// <param name="provider">The name of the provider's assembly.</param>
    public static Dialect For(string? provider) => provider switch
    {
        "Microsoft.EntityFrameworkCore.Sqlite" => new SqliteDialect(),
        "Npgsql.EntityFrameworkCore.PostgreSQL" => new PostgresDialect(),
        "Microsoft.EntityFrameworkCore.SqlServer" => new SqlServerDialect(),
        "Microting.EntityFrameworkCore.MySql" => new MariaDbDialect(),
        _ => throw new InvalidOperationException(
            $"Encrypted columns are not known to work with {provider}. The supported providers are those for SQLite, "
            + "SQL Server and InMemory from Microsoft, Npgsql, and Microting.EntityFrameworkCore.MySql."),
    };

    public static Dialect Of(DbContext context) => For(context.GetService<IDatabaseProvider>().Name);

    /// <summary>Follows an ORDER BY.</summary>
    public virtual string Limit(int rows) => $"LIMIT {rows}";

    /// <summary>
    /// A plain column in a form that compares byte for byte. A collation can call different strings equal, and some
    /// types have no equality at all.
    /// </summary>
    public abstract string Exact(string column);

    /// <summary>Statements that fail with the message if the query finds a row.</summary>
    public abstract string FailIfExists(string query, string message);

    /// <summary>
    /// Makes two saves of one value take turns, so that the second gets a unique violation and not a deadlock. Null if
    /// the database has only one writer at a time anyway.
    /// </summary>
    /// <param name="numbers">Numbers in rising order, which two saves of one value share.</param>
    public abstract string? LockValues(IEnumerable<long> numbers);

    public virtual string Savepoint(string name) => $"SAVEPOINT {name}";

    public virtual string? ReleaseSavepoint(string name) => $"RELEASE SAVEPOINT {name}";

    public virtual string RollBackSavepoint(string name) => $"ROLLBACK TO SAVEPOINT {name}; {ReleaseSavepoint(name)}";
}
