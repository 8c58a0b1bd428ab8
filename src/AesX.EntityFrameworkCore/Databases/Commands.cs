using System.Data.Common;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Databases;

/// <summary>
/// Runs this package's own SQL on a context's connection, in its transaction if it has one. Unless
/// <paramref name="isAsync"/> is set, every task is complete when it is returned, so one method serves both kinds of caller.
/// </summary>
internal sealed class Commands(DbContext context, bool isAsync, CancellationToken token = default)
{
    public DbContext Context => context;

    public bool IsAsync => isAsync;

    public CancellationToken Token => token;

    public Dialect Dialect => field ??= Dialect.Of(context);

    /// <summary>For cleaning up, which a cancellation must not stop.</summary>
    public Commands Uncancellable => new(context, isAsync, CancellationToken.None);

    private DatabaseFacade Database => context.Database;

    /// <summary>Opens the connection for some work, which the context's retry policy may run several times.</summary>
    public Task<T> RetryAsync<T>(Func<Task<T>> work)
    {
        token.ThrowIfCancellationRequested();
        return Database.CreateExecutionStrategy().ExecuteAsync(_ => OnOpenConnectionAsync(work), token);
    }

    public async Task<T> OnOpenConnectionAsync<T>(Func<Task<T>> work)
    {
        await CallAsync(Database.OpenConnection, Database.OpenConnectionAsync).ConfigureAwait(false);
        try
        {
            return await work().ConfigureAwait(false);
        }
        finally
        {
            await CallAsync(Database.CloseConnection, _ => Database.CloseConnectionAsync()).ConfigureAwait(false);
        }
    }

    public Task CallAsync(Action call, Func<CancellationToken, Task> callAsync)
    {
        if (isAsync)
        {
            return callAsync(token);
        }

        call();
        return Task.CompletedTask;
    }

    public DbCommand Create(string text = "")
    {
        DbCommand command = Database.GetDbConnection().CreateCommand();
        command.CommandText = text;
        command.Transaction = Database.CurrentTransaction?.GetDbTransaction();
        command.CommandTimeout = Database.GetCommandTimeout() ?? command.CommandTimeout;
        return command;
    }

    /// <summary>Does nothing for null.</summary>
    public async Task ExecuteAsync(string? text)
    {
        if (text is not null)
        {
            using DbCommand command = Create(text);
            await ExecuteAsync(command).ConfigureAwait(false);
        }
    }

    public async Task<int> ExecuteAsync(DbCommand command) =>
        isAsync ? await command.ExecuteNonQueryAsync(token).ConfigureAwait(false) : command.ExecuteNonQuery();

    public async Task ReadAsync(DbCommand command, Action<DbDataReader> takeRow)
    {
        using DbDataReader reader =
            isAsync ? await command.ExecuteReaderAsync(token).ConfigureAwait(false) : command.ExecuteReader();
        await ReadAsync(reader, takeRow).ConfigureAwait(false);
    }

    public async Task ReadAsync(DbDataReader reader, Action<DbDataReader> takeRow)
    {
        while (isAsync ? await reader.ReadAsync(token).ConfigureAwait(false) : reader.Read())
        {
            takeRow(reader);
        }
    }
}
