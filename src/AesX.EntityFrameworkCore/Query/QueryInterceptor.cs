using System.Data.Common;
using System.Runtime.CompilerServices;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Saving;
using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Diagnostics;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Query;

/// <summary>
/// Does the checks that a query's sealed parameters bring to its command. It runs before the application's interceptors.
/// </summary>
internal sealed class QueryInterceptor : DbCommandInterceptor
{
    private readonly ConditionalWeakTable<DbCommand, UniqueWrite> _unfinished = [];

    public override InterceptionResult<DbDataReader> ReaderExecuting(
        DbCommand command, CommandEventData eventData, InterceptionResult<DbDataReader> result)
    {
        ChecksOf(command, eventData)?.Prepend(command);
        return result;
    }

    public override ValueTask<InterceptionResult<DbDataReader>> ReaderExecutingAsync(
        DbCommand command, CommandEventData eventData, InterceptionResult<DbDataReader> result,
        CancellationToken cancellationToken = default) =>
        new(ReaderExecuting(command, eventData, result));

    public override DbDataReader ReaderExecuted(DbCommand command, CommandExecutedEventData eventData, DbDataReader result)
    {
        ChecksOf(command, eventData)?.ReadPrependedAsync(CommandsOf(eventData), command, result).GetAwaiter().GetResult();
        return result;
    }

    public override async ValueTask<DbDataReader> ReaderExecutedAsync(
        DbCommand command, CommandExecutedEventData eventData, DbDataReader result,
        CancellationToken cancellationToken = default)
    {
        if (ChecksOf(command, eventData) is { } checks)
        {
            await checks.ReadPrependedAsync(CommandsOf(eventData, cancellationToken), command, result).ConfigureAwait(false);
        }

        return result;
    }

    public override InterceptionResult<int> NonQueryExecuting(
        DbCommand command, CommandEventData eventData, InterceptionResult<int> result)
    {
        BeforeChangeAsync(command, eventData, default).GetAwaiter().GetResult();
        return result;
    }

    public override async ValueTask<InterceptionResult<int>> NonQueryExecutingAsync(
        DbCommand command, CommandEventData eventData, InterceptionResult<int> result,
        CancellationToken cancellationToken = default)
    {
        await BeforeChangeAsync(command, eventData, cancellationToken).ConfigureAwait(false);
        return result;
    }

    public override int NonQueryExecuted(DbCommand command, CommandExecutedEventData eventData, int result) =>
        AfterChangeAsync(command, eventData, result, default).GetAwaiter().GetResult();

    public override ValueTask<int> NonQueryExecutedAsync(
        DbCommand command, CommandExecutedEventData eventData, int result, CancellationToken cancellationToken = default) =>
        new(AfterChangeAsync(command, eventData, result, cancellationToken));

    public override void CommandFailed(DbCommand command, CommandErrorEventData eventData) =>
        UndoAsync(command).GetAwaiter().GetResult();

    public override Task CommandFailedAsync(
        DbCommand command, CommandErrorEventData eventData, CancellationToken cancellationToken = default) =>
        UndoAsync(command);

    public override void CommandCanceled(DbCommand command, CommandEndEventData eventData) =>
        UndoAsync(command).GetAwaiter().GetResult();

    public override Task CommandCanceledAsync(
        DbCommand command, CommandEndEventData eventData, CancellationToken cancellationToken = default) =>
        UndoAsync(command);

    // A save has many parameters, and no search.
    private static CommandChecks? ChecksOf(DbCommand command, CommandEventData eventData) =>
        eventData.CommandSource == CommandSource.SaveChanges ? null : CommandChecks.Of(command);

    private static Commands CommandsOf(CommandEventData eventData, CancellationToken token = default) =>
        new(eventData.Context!, eventData.IsAsync, token);

    private async Task BeforeChangeAsync(DbCommand command, CommandEventData eventData, CancellationToken token)
    {
        if (ChecksOf(command, eventData) is { } checks)
        {
            await checks.RunAsync(CommandsOf(eventData, token)).ConfigureAwait(false);
            checks.Embed(command);
        }

        IWrittenRows[] written =
            [.. command.Parameters.Cast<DbParameter>().Select(SealedValue.CheckOf).OfType<IWrittenRows>()];
        if (written.Length > 0)
        {
            _unfinished.AddOrUpdate(
                command, await UniqueWrite.BeginAsync(CommandsOf(eventData, token), written).ConfigureAwait(false));
            command.Transaction = eventData.Context!.Database.CurrentTransaction?.GetDbTransaction();
        }
    }

    private async Task<int> AfterChangeAsync(
        DbCommand command, CommandEventData eventData, int rows, CancellationToken token)
    {
        // If no row changed, the test inside the statement may have failed. Running the checks again reports why.
        if (rows == 0 && ChecksOf(command, eventData) is { } checks)
        {
            await checks.RunAsync(CommandsOf(eventData, token)).ConfigureAwait(false);
        }

        if (_unfinished.TryGetValue(command, out UniqueWrite? write))
        {
            await write.CheckAndKeepAsync().ConfigureAwait(false);
            _unfinished.Remove(command);
        }

        return rows;
    }

    private Task UndoAsync(DbCommand command) =>
        _unfinished.Remove(command, out UniqueWrite? write) ? write.UndoAsync() : Task.CompletedTask;
}
