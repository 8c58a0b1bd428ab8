// A search compares ciphertexts, so it would pass over a value that is under another key, or is plain. A value starts
// with its key's id, so such values lie in the gaps between the enabled keys' prefixes, and an index finds one with a seek
// for each gap. The label and the format do not show in a value. So the first time that any search of the column meets a
// key, it opens a sample of that key's values too.

using System.Collections.Concurrent;
using System.Data.Common;
using System.Runtime.CompilerServices;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>Proves that one search of a compiled query can compare every value that it looks at.</summary>
/// <param name="column">The column that is searched.</param>
/// <param name="dialect">The database's SQL.</param>
/// <param name="values">Queries for the values that the search looks at.</param>
/// <param name="uncopied">Queries for the rows among those whose plain value was never copied.</param>
/// <param name="wholeColumn">Queries for all of the column's values, whatever the search's conditions.</param>
internal sealed class CoverageCheck(
    EncryptedColumn column,
    Dialect dialect,
    IReadOnlyList<Subquery> values,
    IReadOnlyList<Subquery> uncopied,
    IReadOnlyList<Subquery> wholeColumn)
{
    public const string ValueName = "aesx_value";

    /// <summary>Ciphertexts sort at random, so the first ones are a fair sample.</summary>
    private const int SampleSize = 1000;

    private static readonly ConditionalWeakTable<EncryptedColumn, ConcurrentDictionary<(int Database, Guid Key), bool>>
        SampledKeys = [];

    private readonly ConcurrentDictionary<(int Database, Guid Key), bool> _sampled = SampledKeys.GetOrCreateValue(column);

    /// <summary>
    /// Writes a SQL expression that finds one stored value that the search would miss: a value that was never copied, or
    /// one outside the enabled keys' ranges. The database evaluates the expression to NULL if it finds no such value.
    /// </summary>
    /// <returns>The SQL, or null if this search has no copy to check and no ranges to look between.</returns>
    public string? WrongValue(DbCommand command, QueryKeys keys)
    {
        IReadOnlyList<EnabledKey> enabled = values.Count > 0 ? EnabledKeys.Of(keys.KeysetFor(column)) : [];
        string[] queries =
        [
            .. uncopied.Select(rows => First(rows.AddTo(command, keys.Query.Parameters), range: "", limit: 1)),
            .. from rows in enabled.AllHavePrefixes() ? values : []
               let source = rows.AddTo(command, keys.Query.Parameters)
               from gap in Gaps(enabled)
               select First(source, gap, limit: 1),
        ];

        // PostgreSQL plans these subqueries much sooner than a union of them.
        return queries switch
        {
            [] => null,
            [string only] => $"({only})",
            _ => $"COALESCE(({string.Join("), (", queries)}))",
        };
    }

    /// <summary>
    /// Queries for stored values that must all open. There are none once every enabled key has been sampled.
    /// </summary>
    public IEnumerable<string> ValuesToOpen(DbCommand command, QueryKeys keys)
    {
        foreach (Subquery rows in values)
        {
            IReadOnlyList<EnabledKey> enabled = EnabledKeys.Of(keys.KeysetFor(column));

            // A value under a key with no prefix can be anywhere, so then every value in the gaps has to be opened.
            foreach (string gap in enabled.AllHavePrefixes() ? [] : Gaps(enabled))
            {
                yield return First(rows.AddTo(command, keys.Query.Parameters), gap, limit: null);
            }

            int database = DatabaseOf(command);
            foreach (EnabledKey key in enabled.Where(
                key => key.Prefix.Length > 0 && !_sampled.ContainsKey((database, key.Fingerprint))))
            {
                string source = rows.AddTo(command, keys.Query.Parameters), range = Range(key.Prefix, After(key.Prefix));
                yield return First(source, range, SampleSize);

                // A few rows that pass this search's conditions must not vouch for the column. But while none of them is
                // under the key, the rest need not be read.
                string isMet = $"({First(source, range, limit: 1)}) IS NOT NULL";
                foreach (Subquery all in wholeColumn)
                {
                    yield return First(all.AddTo(command, keys.Query.Parameters), $"{range} AND {isMet}", SampleSize);
                }
            }
        }
    }

    /// <summary>Returns the id of the key that opens a value, and throws if the search could not compare it.</summary>
    public uint Open(QueryKeys keys, object value)
    {
        byte[] stored = ValueOpener.AsBytes(value);
        return column.TryOpen(keys.KeysetFor(column), stored)?.KeyId
            ?? throw column.Failure(
                keys.Keys, stored, $"A search of {column.Name} would miss a value that it cannot compare");
    }

    /// <summary>Called when all the values that the queries found have opened.</summary>
    public void RememberSampled(DbCommand command, QueryKeys keys, IReadOnlySet<uint> keyIds)
    {
        foreach (EnabledKey key in EnabledKeys.Of(keys.KeysetFor(column)).Where(key => keyIds.Contains(key.Id)))
        {
            _sampled[(DatabaseOf(command), key.Fingerprint)] = true;
        }
    }

    // Only a hash is kept, because the text may have a password.
    private static int DatabaseOf(DbCommand command) =>
        command.Connection!.ConnectionString.GetHashCode(StringComparison.Ordinal);

    private static long ToNumber(byte[] prefix) => prefix.Aggregate(0L, (number, next) => (number << 8) | next);

    /// <summary>The next prefix of the same length. A prefix starts with 0 or 1, so there always is one.</summary>
    private static byte[] After(byte[] prefix)
    {
        byte[] next = [.. prefix];
        int index = next.Length - 1;
        while (++next[index] == 0)
        {
            index--;
        }

        return next;
    }

    private IEnumerable<string> Gaps(IReadOnlyList<EnabledKey> enabled)
    {
        byte[][] prefixes = [.. enabled.Select(key => key.Prefix).Where(prefix => prefix.Length > 0).OrderBy(ToNumber)];
        return Enumerable.Range(0, prefixes.Length + 1)
            .Select(gap => Range(gap > 0 ? After(prefixes[gap - 1]) : null, prefixes.ElementAtOrDefault(gap)));
    }

    // Key ids are not secret. As literals they let the planner see that a range is empty.
    private string Range(byte[]? from, byte[]? to) => (from, to) switch
    {
        (null, null) => $" WHERE {ValueName} IS NOT NULL",
        (null, _) => $" WHERE {ValueName} < {column.Binary.GenerateSqlLiteral(to)}",
        (_, null) => $" WHERE {ValueName} >= {column.Binary.GenerateSqlLiteral(from)}",
        _ => $"{Range(from, null)} AND {ValueName} < {column.Binary.GenerateSqlLiteral(to)}",
    };

    // With no ORDER BY, a planner that lacks statistics expects an early match, and scans the table for it.
    private string First(string from, string range, int? limit) =>
        $"SELECT {ValueName} FROM ({from}) AS aesx_rows{range}"
            + (limit is int rows ? $" ORDER BY {ValueName} {dialect.Limit(rows)}" : "");
}

/// <summary>A check with the keys and the parameters of one execution.</summary>
internal sealed record PendingCheck(CoverageCheck Check, QueryKeys Keys);
