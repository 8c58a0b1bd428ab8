// During a rotation equal values can be under different keys, and a unique index does not see that they are equal. So
// after a write, and in its transaction, each row is changed to the ciphertext that it would have under every other key,
// and that change is undone at once. The index itself then decides, with its own filter and its own rules for nulls. It
// also sees rows that are not committed yet, whatever the isolation level. So of two servers that write one value, the
// later one fails.

using System.Buffers.Binary;
using System.Data.Common;
using System.Runtime.CompilerServices;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Rotation;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>One write that is kept only if its rows are unique under every key. The connection must be open.</summary>
internal sealed class UniqueWrite(Commands commands, IReadOnlyList<IWrittenRows> written, UnitOfWork unit)
{
    /// <summary>
    /// A database has room for only so many locks. Past these, two equal values at once can give a deadlock.
    /// </summary>
    private const int MostLocksInTransaction = 128;

    private static readonly ConditionalWeakTable<object, StrongBox<int>> LocksTaken = [];

    public static async Task<T> RunAsync<T>(Commands commands, IWrittenRows rows, Func<Task<T>> write)
    {
        UniqueWrite unique = await BeginAsync(commands, [rows]).ConfigureAwait(false);
        try
        {
            T result = await write().ConfigureAwait(false);
            await unique.CheckAndKeepAsync().ConfigureAwait(false);
            return result;
        }
        catch
        {
            await unique.UndoAsync().ConfigureAwait(false);
            throw;
        }
    }

    public static async Task<UniqueWrite> BeginAsync(Commands commands, IReadOnlyList<IWrittenRows> written)
    {
        UnitOfWork unit = await UnitOfWork.BeginAsync(commands).ConfigureAwait(false);
        var write = new UniqueWrite(commands, written, unit);
        try
        {
            StrongBox<int> taken = LocksTaken.GetOrCreateValue(unit.Transaction!);

            // Two servers share at least one key, and so one ciphertext of a value. Its last bytes are as good as random.
            SortedSet<long> locks =
            [
                .. written.SelectMany(rows => rows.Ciphertexts).Take(MostLocksInTransaction - taken.Value)
                    .Select(ciphertext => BinaryPrimitives.ReadInt64BigEndian(ciphertext.AsSpan(^sizeof(long)))),
            ];
            taken.Value += locks.Count;
            await commands.ExecuteAsync(commands.Dialect.LockValues(locks)).ConfigureAwait(false);
            return write;
        }
        catch
        {
            await write.UndoAsync().ConfigureAwait(false);
            throw;
        }
    }

    /// <summary>If this throws, call <see cref="UndoAsync"/>.</summary>
    public async Task CheckAndKeepAsync()
    {
        var checks = written.SelectMany(rows => rows.Indexes, (rows, index) => (rows, index));
        foreach ((IWrittenRows rows, UniqueIndex index) in checks)
        {
            var access = new TableAccess(commands, index.Table);
            foreach (Task<List<StoredRow>> page in rows.ReadBack(index, access))
            {
                // A round changes each row once.
                IEnumerable<RowChange[]> rounds = (await page.ConfigureAwait(false))
                    .SelectMany(row => index.Alternatives(row, rows.Keys).Index())
                    .GroupBy(each => each.Index, each => each.Item, (_, changes) => changes.ToArray());
                foreach (RowChange[] round in rounds)
                {
                    UnitOfWork trial = await UnitOfWork.BeginAsync(commands).ConfigureAwait(false);
                    await access.SwapAsync(round).ConfigureAwait(false);
                    await trial.UndoAsync().ConfigureAwait(false);
                }
            }
        }

        await commands.ExecuteAsync(commands.Dialect.UnlockValues).ConfigureAwait(false);
        await unit.KeepAsync().ConfigureAwait(false);
    }

    public async Task UndoAsync()
    {
        await unit.UndoAfterFailureAsync().ConfigureAwait(false);
        try
        {
            await commands.Uncancellable.ExecuteAsync(commands.Dialect.UnlockValues).ConfigureAwait(false);
        }
        catch (Exception error) when (error is DbException or InvalidOperationException)
        {
            // The connection is lost, and the lock with it. The first error says so.
        }
    }
}
