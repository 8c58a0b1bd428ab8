using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Model;
using AesX.EntityFrameworkCore.Rotation;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata.Builders;

// The overloads with optional parameters extend different types, so no call is ambiguous.
#pragma warning disable RS0026

namespace AesX.EntityFrameworkCore;

/// <summary>Turns column encryption on, marks the properties, and re-encrypts what is stored.</summary>
public static class ColumnEncryptionExtensions
{
    /// <summary>
    /// Encrypts the properties that are marked <c>IsEncrypted</c>. Call it after choosing the database.
    /// </summary>
    public static DbContextOptionsBuilder UseColumnEncryption(this DbContextOptionsBuilder options, ColumnKeys keys)
    {
        ArgumentNullException.ThrowIfNull(keys);
        return options.UseColumnEncryption(_ => keys);
    }

    /// <summary>The same, with keys that depend on the context, as a pooled one's do on its present tenant.</summary>
    /// <param name="options">The context's options.</param>
    /// <param name="keysOf">Called for each query or command that needs keys, so it must be quick.</param>
    public static DbContextOptionsBuilder UseColumnEncryption(
        this DbContextOptionsBuilder options, Func<DbContext, ColumnKeys> keysOf)
    {
        ArgumentNullException.ThrowIfNull(options);
        ArgumentNullException.ThrowIfNull(keysOf);
        ((IDbContextOptionsBuilderInfrastructure)options).AddOrUpdateExtension(new EncryptionOptions(keysOf));
        return options;
    }

    /// <inheritdoc cref="UseColumnEncryption(DbContextOptionsBuilder, ColumnKeys)"/>
    public static DbContextOptionsBuilder<TContext> UseColumnEncryption<TContext>(
        this DbContextOptionsBuilder<TContext> options, ColumnKeys keys)
        where TContext : DbContext
    {
        UseColumnEncryption((DbContextOptionsBuilder)options, keys);
        return options;
    }

    /// <inheritdoc cref="UseColumnEncryption(DbContextOptionsBuilder, Func{DbContext, ColumnKeys})"/>
    public static DbContextOptionsBuilder<TContext> UseColumnEncryption<TContext>(
        this DbContextOptionsBuilder<TContext> options, Func<DbContext, ColumnKeys> keysOf)
        where TContext : DbContext
    {
        UseColumnEncryption((DbContextOptionsBuilder)options, keysOf);
        return options;
    }

    /// <summary>Stores the property encrypted, in a binary column. Null stays null.</summary>
    /// <param name="property">The property.</param>
    /// <param name="searchable">
    /// Allows <c>==</c>, <c>!=</c> and <c>Contains</c> on a list. The database then sees which rows have equal values.
    /// </param>
    /// <param name="label">
    /// What the values are bound to. It is <c>table.column</c> unless given; give the old one when you rename either.
    /// </param>
    /// <param name="copyOf">
    /// While a plain column is being migrated, its property. Saving keeps the two equal, and
    /// <see cref="ReencryptAsync"/> fills this one in older rows.
    /// </param>
    /// <param name="formerLabel">
    /// Another label under which values are still read and found, until re-encryption has moved them.
    /// </param>
    /// <param name="formerType">
    /// The same for another type that values were stored as. It can also be a value converter from the property's type to
    /// that one.
    /// </param>
    /// <exception cref="InvalidOperationException">The context's options lack <c>UseColumnEncryption</c>.</exception>
    public static PropertyBuilder IsEncrypted(
        this PropertyBuilder property,
        bool searchable = false,
        string? label = null,
        string? copyOf = null,
        string? formerLabel = null,
        Type? formerType = null)
    {
        ArgumentNullException.ThrowIfNull(property);
        new EncryptionRequest(searchable, label, copyOf, formerLabel, formerType).AttachTo(property.Metadata);
        return property;
    }

    /// <inheritdoc cref="IsEncrypted(PropertyBuilder, bool, string, string, string, Type)"/>
    public static PropertyBuilder<TProperty> IsEncrypted<TProperty>(
        this PropertyBuilder<TProperty> property,
        bool searchable = false,
        string? label = null,
        string? copyOf = null,
        string? formerLabel = null,
        Type? formerType = null)
    {
        IsEncrypted((PropertyBuilder)property, searchable, label, copyOf, formerLabel, formerType);
        return property;
    }

    /// <inheritdoc cref="IsEncrypted(PropertyBuilder, bool, string, string, string, Type)"/>
    public static ComplexTypePropertyBuilder<TProperty> IsEncrypted<TProperty>(
        this ComplexTypePropertyBuilder<TProperty> property,
        bool searchable = false,
        string? label = null,
        string? copyOf = null,
        string? formerLabel = null,
        Type? formerType = null)
    {
        ArgumentNullException.ThrowIfNull(property);
        new EncryptionRequest(searchable, label, copyOf, formerLabel, formerType).AttachTo(property.Metadata);
        return property;
    }

    /// <summary>
    /// Puts every stored value under its keyset's primary key, in the column's kind, label and format. It also fills
    /// the encrypted copies of plain columns that the application still uses. The application may go on writing. Each
    /// batch is committed by itself, and a second call rewrites only what is left.
    /// </summary>
    /// <param name="database">The context's <see cref="DbContext.Database"/>.</param>
    /// <param name="table">
    /// A table's name, with its schema if it has one, or null for all. Query filters do not apply.
    /// </param>
    /// <param name="batchSize">The most rows that are in memory, or locked, at once.</param>
    /// <param name="resumeAfter">
    /// An earlier call's <see cref="ReencryptionProgress.Position"/>, to skip what it read. It is ignored if that
    /// call had other primary keys or covered other columns.
    /// </param>
    /// <param name="progress">Told after each batch is committed.</param>
    /// <param name="cancellationToken">Stops the call. The batches that were committed stay so.</param>
    /// <returns>The totals.</returns>
    /// <exception cref="EncryptedColumnException">
    /// Some rows could not be finished, and the exception names them. All the others were.
    /// </exception>
    public static Task<ReencryptionProgress> ReencryptAsync(
        this DatabaseFacade database,
        string? table = null,
        int batchSize = 1000,
        string? resumeAfter = null,
        IProgress<ReencryptionProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        RewriteAsync(database, table, batchSize, resumeAfter, fillsEveryCopy: false, progress, cancellationToken);

    /// <summary>
    /// Re-encrypts, and also gives every encrypted copy that is null its plain column's value. Call it only before a release
    /// without the plain column has run, because it would bring back a value which that release has cleared.
    /// </summary>
    /// <inheritdoc cref="ReencryptAsync"/>
    public static Task<ReencryptionProgress> CopyPlainValuesAsync(
        this DatabaseFacade database,
        string? table = null,
        int batchSize = 1000,
        string? resumeAfter = null,
        IProgress<ReencryptionProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        RewriteAsync(database, table, batchSize, resumeAfter, fillsEveryCopy: true, progress, cancellationToken);

    /// <summary>
    /// Opens every stored value, and counts them by column and key. A key that has none can be disabled.
    /// </summary>
    /// <param name="database">The context's <see cref="DbContext.Database"/>.</param>
    /// <param name="table">
    /// A table's name, with its schema if it has one, or null for all. Query filters do not apply.
    /// </param>
    /// <param name="cancellationToken">Stops the call.</param>
    /// <returns>The counts that are not zero. Nulls are not counted.</returns>
    public static Task<IReadOnlyList<KeyUsage>> CountRowsByKeyAsync(
        this DatabaseFacade database, string? table = null, CancellationToken cancellationToken = default)
    {
        DbContext context = ContextOf(database);
        return KeyCensus.CountAsync(
            new Commands(context, isAsync: true, cancellationToken), EncryptedTable.Select(context, table));
    }

    private static Task<ReencryptionProgress> RewriteAsync(
        DatabaseFacade database,
        string? table,
        int batchSize,
        string? resumeAfter,
        bool fillsEveryCopy,
        IProgress<ReencryptionProgress>? progress,
        CancellationToken token)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(batchSize);
        DbContext context = ContextOf(database);
        IReadOnlyList<EncryptedTable> tables = EncryptedTable.Select(context, table);
        Cursor? start = resumeAfter is null ? null : Cursor.Parse(resumeAfter, tables);
        return new Reencryption(new Commands(context, isAsync: true, token), batchSize, fillsEveryCopy, progress)
            .RunAsync(tables, start);
    }

    private static DbContext ContextOf(DatabaseFacade database)
    {
        ArgumentNullException.ThrowIfNull(database);
        return database.GetService<ICurrentDbContext>().Context;
    }
}
