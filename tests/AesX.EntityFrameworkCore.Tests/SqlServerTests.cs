using System.Data;
using System.Data.Common;
using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Rotation;
using Microsoft.EntityFrameworkCore.Diagnostics;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Migrations;
using Microsoft.EntityFrameworkCore.Storage;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>The commands and migrations that SQL Server would get. No server is contacted.</summary>
public sealed class SqlServerTests
{
    private readonly ColumnKeys _keys = new(Keyset.Create(KeysetKind.Randomized), Keyset.Create(KeysetKind.Deterministic));

    [Fact]
    public void ASaveSendsOnlyCiphertext()
    {
        SentCommand command = Capture(shop =>
        {
            shop.Database.AutoTransactionBehavior = AutoTransactionBehavior.Never;
            shop.Add(new Order { Id = 1, Email = "s3cret" });
            shop.SaveChanges();
        });

        Assert.Contains("INSERT INTO [Orders]", command.Text);
        (DbType type, object? value) = Assert.Single(command.Parameters, each => each.Value is not int);
        Assert.Equal(DbType.Binary, type);
        Assert.Equal("s3cret"u8, _keys.Deterministic!.Open((byte[])value!, [1, 2, .. "Orders.Email"u8]));
    }

    [Fact]
    public void ASearchCoversEveryKeyAndChecksTheGaps()
    {
        _keys.Use(_keys.Deterministic!.AddKey(out _));
        uint[] ids = [.. _keys.Deterministic.Keys.Select(key => key.Id).Order()];
        SentCommand command = Capture(shop => _ = shop.Orders.Count(o => o.CustomerId == 7 && o.Email != "s3cret"));

        Assert.Contains("WHERE [o].[CustomerId] = 7) AS aesx_rows", command.Text);
        Assert.Contains(
            $"WHERE aesx_value >= 0x01{ids[0] + 1:X8} AND aesx_value < 0x01{ids[1]:X8} "
                + "ORDER BY aesx_value OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY",
            command.Text);
        Assert.DoesNotContain("s3cret", command.Text);
        Assert.Equal(ids, command.Parameters.Select(each => (byte[])each.Value!).Select(KeyOf).Order());

        static uint KeyOf(byte[] stored) => Keyset.TryGetKeyId(stored, out uint id) ? id : 0;
    }

    [Fact]
    public void ReencryptionPagesWithFetch()
    {
        using DbContext context = AdHocContext.Open(Options(), model => model.Entity<Box<int>>(box =>
        {
            box.ToTable("T").HasKey(b => new { b.Id, b.Value });
            box.Property<string>("Secret").IsEncrypted();
        }));

        Assert.Equal(
            "SELECT [Id], [Value], [Secret] FROM [T] WHERE [Id] >= @k0 AND ([Id] > @k0 OR [Value] > @k1) "
                + "ORDER BY [Id], [Value] OFFSET 0 ROWS FETCH NEXT 3 ROWS ONLY",
            new TableSql(
                EncryptedTable.Select(context, "T")[0], context.GetService<ISqlGenerationHelper>(), Dialect.Of(context))
                .SelectPage(3, isFirst: false));
    }

    [Fact]
    public void AMigrationChecksTheCopyBeforeItDropsThePlainColumn()
    {
        var project = new MigrationProject(Options);
        Action<ModelBuilder> done = model => model.Entity<Box<string>>(box =>
        {
            box.ToTable("T").Property(b => b.Value).IsRequired(false).HasColumnName("Sealed").IsEncrypted(searchable: true);
            box.HasIndex(b => b.Value).IsUnique();
        });
        project.Add(
            model => model.Entity<Box<string>>().ToTable("T").Property<string>("Sealed").IsEncrypted(true, copyOf: "Value"));
        project.Add(done);
        using DbContext context = project.Open(done);

        string script = context.GetService<IMigrator>().GenerateScript(options: MigrationsSqlGenerationOptions.Idempotent);
        Assert.Matches(
            @"(?s)\[Sealed\] varbinary\(max\) NULL.*"
                + @"EXEC\(N'IF EXISTS \(SELECT 1 FROM \[T\] WHERE \[Value\] IS NOT NULL AND \[Sealed\] IS NULL\) "
                + @"THROW 50000, N''Call CopyPlainValuesAsync.*"
                + @"DROP COLUMN \[Value\].*\[Sealed\] varbinary\(900\) NULL.*CREATE UNIQUE INDEX",
            script);
    }

    private DbContextOptionsBuilder Options() => TestDatabase.NewOptions().UseSqlServer().UseColumnEncryption(_keys);

    private SentCommand Capture(Action<Shop> use)
    {
        using var shop = new Shop(
            TestDatabase.NewOptions().UseSqlServer("Database=none").UseColumnEncryption(_keys)
                .AddInterceptors(new NoConnection(), new StopCommand()).Options);
        return Assert.IsType<SentCommand>(Assert.ThrowsAny<Exception>(() => use(shop)).GetBaseException());
    }

    private sealed class SentCommand(DbCommand command) : Exception
    {
        public string Text { get; } = command.CommandText;

        public (DbType Type, object? Value)[] Parameters { get; } =
            [.. command.Parameters.Cast<DbParameter>().Select(each => (each.DbType, each.Value))];
    }

    private sealed class NoConnection : DbConnectionInterceptor
    {
        public override InterceptionResult ConnectionOpening(
            DbConnection connection, ConnectionEventData eventData, InterceptionResult result) =>
            InterceptionResult.Suppress();
    }

    private sealed class StopCommand : DbCommandInterceptor
    {
        public override InterceptionResult<DbDataReader> ReaderExecuting(
            DbCommand command, CommandEventData eventData, InterceptionResult<DbDataReader> result) =>
                throw new SentCommand(command);
    }
}
