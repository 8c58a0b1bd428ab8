using System.Data.Common;
using System.Transactions;
using Microsoft.EntityFrameworkCore.Infrastructure;

namespace AesX.EntityFrameworkCore.Databases;

/// <summary>
/// Statements that are kept or undone together, on an open connection. It is a transaction, or a savepoint if there is
/// a transaction already.
/// </summary>
internal sealed class UnitOfWork
{
    private static int s_count;

    private readonly Commands _commands;
    private readonly string? _savepoint;

    private UnitOfWork(Commands commands)
    {
        _commands = commands;

        // MariaDB forgets an outer savepoint that has the same name.
        _savepoint = Transaction is not null ? $"aesx_{(uint)Interlocked.Increment(ref s_count)}" : null;
    }

    /// <summary>
    /// What stands for the connection's transaction, of whichever kind. It is not null once this unit has begun.
    /// </summary>
    public object? Transaction =>
        Database.CurrentTransaction
            ?? (object?)(Database.GetEnlistedTransaction() ?? System.Transactions.Transaction.Current);

    private DatabaseFacade Database => _commands.Context.Database;

    public static async Task<UnitOfWork> BeginAsync(Commands commands)
    {
        var unit = new UnitOfWork(commands);
        await (unit._savepoint is { } name
            ? commands.ExecuteAsync(commands.Dialect.Savepoint(name))
            : commands.CallAsync(() => unit.Database.BeginTransaction(), unit.Database.BeginTransactionAsync))
            .ConfigureAwait(false);
        return unit;
    }

    /// <summary>Keeps what the work does, unless it throws.</summary>
    public static async Task<T> RunAsync<T>(Commands commands, Func<Task<T>> work)
    {
        UnitOfWork unit = await BeginAsync(commands).ConfigureAwait(false);
        try
        {
            T result = await work().ConfigureAwait(false);
            await unit.KeepAsync().ConfigureAwait(false);
            return result;
        }
        catch
        {
            await unit.UndoAfterFailureAsync().ConfigureAwait(false);
            throw;
        }
    }

    public Task KeepAsync() => _savepoint is null
        ? _commands.CallAsync(Database.CommitTransaction, Database.CommitTransactionAsync)
        : _commands.ExecuteAsync(_commands.Dialect.ReleaseSavepoint(_savepoint));

    public Task UndoAsync() => _savepoint is not null
        ? _commands.Uncancellable.ExecuteAsync(_commands.Dialect.RollBackSavepoint(_savepoint))
        : Database.CurrentTransaction is { } own ? _commands.CallAsync(own.Dispose, _ => own.DisposeAsync().AsTask())
        : Task.CompletedTask;

    public async Task UndoAfterFailureAsync()
    {
        try
        {
            await UndoAsync().ConfigureAwait(false);
        }
        catch (Exception error) when (error is DbException or InvalidOperationException)
        {
            // A deadlock or a lost connection has ended the whole transaction, and the first error says so.
        }
    }
}
