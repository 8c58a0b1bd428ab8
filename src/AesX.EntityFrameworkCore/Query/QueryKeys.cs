using System.Collections;
using AesX.EntityFrameworkCore.Rotation;
using AesX.EntityFrameworkCore.Saving;
using AesX.EntityFrameworkCore.Storage;
using AesX.Keysets;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>The keys of one execution of a query, which seal its parameters and open its results.</summary>
internal sealed class QueryKeys(QueryContext query, ColumnKeys keys)
{
    // Kept among the query's parameters, under a name that no variable can have.
    private const string Name = "<keys>";

    // One keyset serves a whole search, or a promotion between two of its parameters could leave a key out.
    private readonly Keyset? _searchKeyset = keys.Deterministic;

    public QueryContext Query => query;

    public ColumnKeys Keys => keys;

    public static QueryKeys Of(QueryContext query)
    {
        if (!query.Parameters.TryGetValue(Name, out object? keys))
        {
            query.Parameters[Name] = keys = new QueryKeys(query, EncryptionOptions.KeysOf(query.Context));
        }

        return (QueryKeys)keys!;
    }

    /// <summary>Uses the newest keyset, since a long read may meet a key that was added after it began.</summary>
    public static PlaintextForEFCoreOnly Open(QueryContext query, EncryptedColumn column, object stored) =>
        column.OpenForDecoding(Of(query).Keys, stored);

    public Keyset KeysetFor(EncryptedColumn column) => (column.IsSearchable ? _searchKeyset : null) ?? column.KeysetIn(keys);

    /// <summary>A value under the primary key.</summary>
    public SealedValue? Seal(EncryptedColumn column, object? value, CoverageCheck? check) => value is null
        ? null
        : new(column.Seal(KeysetFor(column), column.Encode(value)), check is null ? null : new PendingCheck(check, this));

    /// <summary>A value that <c>ExecuteUpdate</c> writes.</summary>
    public SealedValue? SealForSaving(EncryptedColumn column, object? value, StoredColumn? target, UniqueIndex[] indexes)
    {
        if (value is null)
        {
            return null;
        }

        object converted = column.Codec.Convert(value);
        byte[] ciphertext = column.SealForSaving(KeysetFor(column), column.EncodeForSaving(converted));
        if (!indexes.Any(index => index.MissesDuplicates(keys)))
        {
            return new(ciphertext);
        }

        byte[][] all = [ciphertext, .. column.AllCiphertextsOf(KeysetFor(column), value)];
        return new(ciphertext, new UpdatedRows(keys, indexes, target!, all));
    }

    /// <summary>A value's other ciphertexts, or null if it has none.</summary>
    public List<byte[]>? OtherCiphertextsOf(EncryptedColumn column, object? value) =>
        value is not null && column.HasSeveralCiphertexts(KeysetFor(column))
            ? [.. column.AllCiphertextsOf(KeysetFor(column), value).Skip(1)]
            : null;

    /// <summary>All the ciphertexts of each value. A null stays in the list.</summary>
    public List<byte[]?> SealAll(EncryptedColumn column, IEnumerable? values)
    {
        List<byte[]?> all = [];
        foreach (object? value in values ?? Array.Empty<object>())
        {
            if (value is not null)
            {
                all.AddRange(column.AllCiphertextsOf(KeysetFor(column), value));
            }
            else if (all is not [null, ..])
            {
                // First, because EF Core pads a list by repeating its last item, and does not expect a null there.
                all.Insert(0, null);
            }
        }

        return all;
    }
}
