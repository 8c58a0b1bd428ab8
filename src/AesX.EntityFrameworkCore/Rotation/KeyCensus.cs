using System.Runtime.InteropServices;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>
/// Counts one table's values by key. It opens each, since a prefix can be false and a RAW key writes none.
/// </summary>
internal sealed class KeyCensus(EncryptedTable table, ColumnKeys keys)
{
    private const int PageSize = 1000;

    private readonly Dictionary<(int Column, Group Group), long> _counts = [];

    public static async Task<IReadOnlyList<KeyUsage>> CountAsync(Commands commands, IReadOnlyList<EncryptedTable> tables)
    {
        List<KeyUsage> all = [];
        foreach (EncryptedTable table in tables)
        {
            KeyCensus census = await TakeAsync(commands, table).ConfigureAwait(false);
            all.AddRange(census.Results());
        }

        return all;
    }

    private static async Task<KeyCensus> TakeAsync(Commands commands, EncryptedTable table)
    {
        var census = new KeyCensus(table, EncryptionOptions.KeysOf(commands.Context));
        var access = new TableAccess(commands, table);
        if (table.Key.Count == 0)
        {
            return await commands.RetryAsync(async () =>
            {
                census._counts.Clear();
                await access.ScanAsync(census.Add).ConfigureAwait(false);
                return census;
            }).ConfigureAwait(false);
        }

        // In pages, because one long read would block SQLite's writers.
        object[]? after = null;
        Func<Task<List<StoredRow>>> readPage = () => access.ReadPageAsync(after, PageSize);
        while (await commands.RetryAsync(readPage).ConfigureAwait(false) is [.., var last] rows)
        {
            rows.ForEach(census.Add);
            after = last.Key;
        }

        return census;
    }

    private void Add(StoredRow row)
    {
        for (int index = 0; index < row.Values.Length; index++)
        {
            if (Classify(table.Columns[index], row.Values[index]) is { } group)
            {
                CollectionsMarshal.GetValueRefOrAddDefault(_counts, (index, group), out _)++;
            }
        }
    }

    private Group? Classify(StoredColumn stored, StoredValue value)
    {
        EncryptedColumn column = stored.Encryption;
        if (value.Ciphertext is null)
        {
            return value.Source is null ? null : new(StoredValueState.NotCopied, column.Kind, null);
        }

        if (column.TryOpen(keys, value.Ciphertext) is not { } opened)
        {
            return new(StoredValueState.Unreadable, column.Kind,
                Keyset.TryGetKeyId(value.Ciphertext, out uint keyId) ? keyId : null);
        }

        bool isCopied = stored.Source is null
            || (value.Source is not null && opened.Plaintext.AsSpan().SequenceEqual(column.EncodeConverted(value.Source)));
        StoredValueState state = !column.IsCurrent(opened) ? StoredValueState.Outdated
            : isCopied ? StoredValueState.Encrypted
            : StoredValueState.NotCopied;
        return new(state, opened.Kind, opened.KeyId);
    }

    private IEnumerable<KeyUsage> Results() =>
        from count in _counts
        let found = count.Key.Group
        orderby count.Key.Column, found.State, found.KeyId
        select new KeyUsage(table.Columns[count.Key.Column].Name, found.Kind, found.State, found.KeyId, count.Value);

    private readonly record struct Group(StoredValueState State, KeysetKind Kind, uint? KeyId);
}
