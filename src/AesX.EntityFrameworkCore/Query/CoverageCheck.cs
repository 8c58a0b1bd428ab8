// A search compares ciphertexts, so it would pass over a value that is under another key, or is plain. A value starts
// with its key's id, so such values lie in the gaps between the enabled keys' prefixes, and an index finds one with a seek
// for each gap. The label and the format do not show in a value. So the first time that a search meets a key, it opens a
// sample of that key's values too.

using System.Collections.Concurrent;
using System.Data.Common;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>Proves that one search of a compiled query can compare every value that it looks at.</summary>
/// <param name="column">The column that is searched.</param>
/// <param name="dialect">The database's SQL.</param>
/// <param name="values">Queries for the values that the search looks at.</param>
/// <param name="uncopied">Queries for the rows among those whose plain value was never copied.</param>
internal sealed class CoverageCheck(
    EncryptedColumn column, Dialect dialect, IReadOnlyList<Subquery> values, IReadOnlyList<Subquery> uncopied)
{
    public const string ValueName = "aesx_value";

    /// <summary>Ciphertexts sort at random, so the first ones are a fair sample.</summary>
    private const int SampleSize = 1000;

    private readonly ConcurrentDictionary<(int Database, Guid Key), bool> _sampled = [];

    /// <summary>
    /// Queries for stored values that must all open. Those with <paramref name="onlyWrong"/> find nothing unless the
    /// search would be wrong.
    /// </summary>
    public IEnumerable<string> Queries(DbCommand command, QueryKeys keys, bool onlyWrong)
    {
        foreach (Subquery rows in uncopied)
        {
            yield return First(rows.AddTo(command, keys.Query.Parameters), range: "", limit: 1);
        }

        foreach (Subquery rows in values)
        {
            string from = rows.AddTo(command, keys.Query.Parameters);
            IReadOnlyList<EnabledKey> enabled = EnabledKeys.Of(keys.KeysetFor(column));
            byte[][] prefixes = [.. enabled.Select(key => key.Prefix).Where(prefix => prefix.Length > 0).OrderBy(ToNumber)];

            // A value under a key with no prefix can be anywhere, so then every value in the gaps has to be opened.
            bool gapsMustBeEmpty = prefixes.Length == enabled.Count;
            for (int gap = 0; gap <= prefixes.Length && (gapsMustBeEmpty || !onlyWrong); gap++)
            {
                string range =
                    Range(gap > 0 ? After(prefixes[gap - 1]) : null, gap < prefixes.Length ? prefixes[gap] : null);
                yield return First(from, range, gapsMustBeEmpty ? 1 : null);
            }

            foreach (EnabledKey key in enabled)
            {
                if (!onlyWrong && key.Prefix.Length > 0 && !_sampled.ContainsKey((DatabaseOf(command), key.Fingerprint)))
                {
                    yield return First(from, Range(key.Prefix, After(key.Prefix)), SampleSize);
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
    public void RememberSampled(DbCommand command, Keyset keyset, IReadOnlySet<uint> keyIds)
    {
        foreach (EnabledKey key in EnabledKeys.Of(keyset).Where(key => keyIds.Contains(key.Id)))
        {
            _sampled[(DatabaseOf(command), key.Fingerprint)] = true;
        }
    }

    public Keyset KeysetIn(QueryKeys keys) => keys.KeysetFor(column);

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
