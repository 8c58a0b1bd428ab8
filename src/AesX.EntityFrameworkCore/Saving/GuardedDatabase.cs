using System.Data.Common;
using System.Diagnostics.CodeAnalysis;
using System.Linq.Expressions;
using AesX.EntityFrameworkCore.Databases;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Update;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>
/// Keeps copies equal and unique indexes true in each save. It is a service and not an interceptor, so that it sees what
/// the application's interceptors changed, and runs inside the retry policy.
/// </summary>
internal sealed class GuardedDatabase(IDatabase inner, ICurrentDbContext current) : IDatabase
{
    public int SaveChanges(IList<IUpdateEntry> entries) => Prepare(entries) is { } rows
        ? SaveAsync(rows, new Commands(current.Context, isAsync: false), () => Task.FromResult(inner.SaveChanges(entries)))
            .GetAwaiter().GetResult()
        : inner.SaveChanges(entries);

    public Task<int> SaveChangesAsync(IList<IUpdateEntry> entries, CancellationToken cancellationToken = default) =>
        Prepare(entries) is { } rows
            ? SaveAsync(
                rows, new Commands(current.Context, isAsync: true, cancellationToken),
                () => inner.SaveChangesAsync(entries, cancellationToken))
            : inner.SaveChangesAsync(entries, cancellationToken);

    public Func<QueryContext, TResult> CompileQuery<TResult>(Expression query, bool async) =>
        inner.CompileQuery<TResult>(query, async);

    [Experimental("EF9100")]
    public Expression<Func<QueryContext, TResult>> CompileQueryExpression<TResult>(Expression query, bool async) =>
        inner.CompileQueryExpression<TResult>(query, async);

    private static async Task<int> SaveAsync(SavedRows rows, Commands commands, Func<Task<int>> save)
    {
        try
        {
            return await commands.OnOpenConnectionAsync(() => UniqueWrite.RunAsync(commands, rows, save))
                .ConfigureAwait(false);
        }
        catch (DbException error)
        {
            throw new DbUpdateException(
                "An error occurred while saving the entity changes. See the inner exception for details.", error,
                rows.Entries);
        }
    }

    /// <summary>Returns the rows that unique indexes must check under every key, or null.</summary>
    private SavedRows? Prepare(IList<IUpdateEntry> entries)
    {
        CopyKeeper.Align(entries);
        return SavedRows.In(current.Context, entries);
    }
}
