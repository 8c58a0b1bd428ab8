using System.Data.Common;
using AesX.EntityFrameworkCore.Databases;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>One call of <c>ReencryptAsync</c>. It holds one page of rows at a time, and no lock between pages.</summary>
internal sealed class Reencryption(
    Commands commands, int batchSize, bool fillsEveryCopy, IProgress<ReencryptionProgress>? progress)
{
    private const int Attempts = 5, MostRowsNamed = 1000, RowsInMessage = 5;

    /// <summary>
    /// If a whole page of this size or more is refused first, the cause is not in its rows, as with a missing permission.
    /// </summary>
    private const int MostRefusalsAtStart = 100;

    private readonly List<UnfinishedRow> _unfinished = [];
    private long _read, _rewritten, _skipped, _failed;
    private EncryptedColumnException? _firstFailure;
    private Cursor? _position;
    private string _job = "";

    public async Task<ReencryptionProgress> RunAsync(IReadOnlyList<EncryptedTable> tables, Cursor? start)
    {
        if (tables.Count == 0)
        {
            return Totals();
        }

        if (tables.FirstOrDefault(table => table.Key.Count == 0) is { } keyless)
        {
            throw new InvalidOperationException(
                $"{keyless.Name} has no primary key, so its rows cannot be re-encrypted.");
        }

        // What another job has read says nothing about this one.
        _job = Cursor.JobOf(tables, EncryptionOptions.KeysOf(commands.Context)) + (fillsEveryCopy ? " copying" : "");
        _position = start = start?.Job == _job ? start : null;
        foreach (EncryptedTable table in tables.SkipWhile(table => start is not null && table != start.Table))
        {
            var access = new TableAccess(commands, table);
            while (await RewritePageAsync(table, access).ConfigureAwait(false))
            {
                progress?.Report(Totals());
            }
        }

        // Not sooner, or one damaged value would keep every later row under the old key.
        return _firstFailure is not { } failure
            ? Totals()
            : throw new EncryptedColumnException(
                $"Rows that were left as they are: {_failed + _skipped}. The others are done. The first of them:\n"
                    + string.Join('\n', _unfinished.Take(RowsInMessage)),
                failure.Column,
                failure.KeyId,
                failure.InnerException)
            { UnfinishedRows = _unfinished };
    }

    private ReencryptionProgress Totals() => new()
    {
        RowsRead = _read,
        RowsRewritten = _rewritten,
        RowsSkipped = _skipped,
        UnfinishedRows = [.. _unfinished],
        Position = _position?.ToText(),
    };

    /// <summary>Returns false at the end of the table.</summary>
    private async Task<bool> RewritePageAsync(EncryptedTable table, TableAccess access)
    {
        for (int attempt = 1; ; attempt++)
        {
            object[]? after = _position?.Table == table ? _position.Key : null;
            List<StoredRow> rows =
                await commands.RetryAsync(() => access.ReadPageAsync(after, batchSize)).ConfigureAwait(false);
            if (rows.Count == 0)
            {
                return false;
            }

            var planner = new RowPlanner(table, EncryptionOptions.KeysOf(commands.Context), fillsEveryCopy);
            RowChange[] changes = [.. rows.Select(planner.ChangeFor).OfType<RowChange>()];
            Outcome outcome = changes.Length == 0
                ? new Outcome()
                : await commands.RetryAsync(() => SwapAsync(access, changes, oneByOne: attempt == Attempts))
                    .ConfigureAwait(false);
            _rewritten += outcome.Swapped;

            // Whoever changed a row first may have used the old key, or changed only one of its columns.
            if (outcome.Swapped + outcome.Refused.Count < changes.Length && attempt < Attempts)
            {
                continue;
            }

            planner.Failures.AddRange(
                outcome.Refused.Select(refused => (refused.Change.Row, Refusal(table, refused.Change, refused.Error))));
            Record(table, planner.Failures, outcome.Overtaken);
            _read += rows.Count;
            _position = new Cursor(_job, table, rows[^1].Key);
            return true;
        }
    }

    /// <summary>Tries the changes together, and one by one if the database refuses any, as it does a duplicate.</summary>
    private async Task<Outcome> SwapAsync(TableAccess access, RowChange[] changes, bool oneByOne)
    {
        if (!oneByOne && await TrySwapAsync(access, changes).ConfigureAwait(false) is (int together, null))
        {
            return new Outcome { Swapped = together };
        }

        return await UnitOfWork.RunAsync(commands, async () =>
        {
            var outcome = new Outcome();
            foreach (RowChange change in changes)
            {
                (int swapped, DbException? error) = await TrySwapAsync(access, [change]).ConfigureAwait(false);
                outcome.Swapped += swapped;
                if (error is not null)
                {
                    outcome.Refused.Add((change, error));
                    if (_rewritten + outcome.Swapped == 0
                        && outcome.Refused.Count == Math.Max(batchSize, MostRefusalsAtStart))
                    {
                        throw error;
                    }
                }
                else if (swapped == 0)
                {
                    outcome.Overtaken.Add(change.Row);
                }
            }

            return outcome;
        }).ConfigureAwait(false);
    }

    // A failure to begin or to undo is not about these rows, and ends the call.
    private async Task<(int Swapped, DbException? Error)> TrySwapAsync(TableAccess access, RowChange[] changes)
    {
        UnitOfWork unit = await UnitOfWork.BeginAsync(commands).ConfigureAwait(false);
        try
        {
            int swapped = await access.SwapAsync(changes).ConfigureAwait(false);
            await unit.KeepAsync().ConfigureAwait(false);
            return (swapped, null);
        }
        catch (DbException error) when (!error.IsTransient && !commands.Token.IsCancellationRequested)
        {
            await unit.UndoAsync().ConfigureAwait(false);
            return (0, error);
        }
        catch
        {
            await unit.UndoAfterFailureAsync().ConfigureAwait(false);
            throw;
        }
    }

    private static EncryptedColumnException Refusal(EncryptedTable table, RowChange change, DbException error) => new(
        "The database refuses the row's new ciphertext. With a unique index, another row has the same value.",
        table.Columns[Array.FindIndex(change.Ciphertexts, ciphertext => ciphertext is not null)].Name,
        keyId: null,
        error);

    private void Record(
        EncryptedTable table, List<(StoredRow Row, EncryptedColumnException Error)> failures, List<StoredRow> overtaken)
    {
        _firstFailure ??= failures is [var first, ..] ? first.Error : null;
        UnfinishedRow[] failed =
            [.. failures.DistinctBy(each => each.Row).Select(
                each => new UnfinishedRow(table.Name, each.Row.Key, each.Error.Message))];
        IEnumerable<UnfinishedRow> skipped =
            overtaken.Select(row => new UnfinishedRow(table.Name, row.Key, "Another write changed the row at each try."));
        (_failed, _skipped) = (_failed + failed.Length, _skipped + overtaken.Count);
        _unfinished.AddRange(failed.Concat(skipped).Take(MostRowsNamed - _unfinished.Count));
    }

    private sealed class Outcome
    {
        public int Swapped { get; set; }

        public List<(RowChange Change, DbException Error)> Refused { get; } = [];

        /// <summary>Known only when the changes were made one by one.</summary>
        public List<StoredRow> Overtaken { get; } = [];
    }
}
