using System.Data;
using System.Data.Common;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A unique index holds while equal values can be under different keys.</summary>
public abstract class UniqueIndexTests(Engine engine) : DatabaseTest(engine)
{
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task ADuplicateUnderAnOlderKeyIsRefusedAndNothingIsSaved(bool inTransaction)
    {
        using DbContext context = Create(ByTenant);
        Store(context, new User { Id = 1, Email = "a" }, new User { Id = 2, Email = "b" },
            new User { Id = 3, Tenant = 1, Email = "a" });
        Rotate();
        Rotate();
        byte[]?[] before = Database.Stored("T", "Email");
        DbSet<User> users = context.Set<User>();
        using (var transaction = inTransaction ? context.Database.BeginTransaction() : null)
        {
            await AssertDuplicateAsync(
                () => users.AddRange(new User { Id = 4, Email = "new" }, new User { Id = 5, Email = "a" }));
            await AssertDuplicateAsync(() => users.Find(2)!.Email = "a");

            // Only the plain half of the index changes, and the entity does not know the other half.
            await AssertDuplicateAsync(() => users.Attach(new User { Id = 3, Tenant = 1 }).Entity.Tenant = 0);
            AssertViolation(Assert.ThrowsAny<DbException>(
                () => users.Where(u => u.Id == 2).ExecuteUpdate(set => set.SetProperty(u => u.Email, "a"))));
            Assert.Throws<InvalidOperationException>(() => users.ExecuteUpdate(set => set.SetProperty(u => u.Tenant, 0)));
            transaction?.Commit();
        }

        Assert.Equal(before, Database.Stored("T", "Email"));
        Assert.Null(context.Database.CurrentTransaction);

        async Task AssertDuplicateAsync(Action change)
        {
            change();
            AssertViolation(Assert.Throws<DbUpdateException>(() => context.SaveChanges()).InnerException);
            AssertViolation(
                (await Assert.ThrowsAsync<DbUpdateException>(() => context.SaveChangesAsync(Token))).InnerException);
            context.ChangeTracker.Clear();
        }
    }

    [Fact]
    public async Task OtherWritesGoOnAndStayUnderThePrimaryKey()
    {
        using DbContext context = Create(ByTenant);
        DbSet<User> users = context.Set<User>();
        Store(context, new User { Id = 1, Email = "a" }, new User { Id = 2, Email = "b" }, new User { Id = 3 },
            new User { Id = 4, Email = "c" });
        Rotate();

        Store(context, [new User { Id = 5, Tenant = 1, Email = "a" }, new User { Id = 6 },
            .. Enumerable.Range(10, 250).Select(id => new User { Id = id, Email = $"{id}" })]);
        users.Update(new User { Id = 1, Email = "a" });
        users.Remove(users.Find(2)!);
        users.Add(new User { Id = 7, Email = "b" });
        await context.SaveChangesAsync(Token);
        Assert.Equal(
            1, await users.Where(u => u.Email == "c").ExecuteUpdateAsync(set => set.SetProperty(u => u.Email, "d"), Token));

        DisableOldKeys();
        Assert.Equal(254, users.Count(u => u.Email != null && u.Email != ""));
    }

    [Fact]
    public void AnIndexOfTwoEncryptedColumnsSeesEveryMixOfKeys()
    {
        using DbContext context = Create(model =>
        {
            Users(model).HasIndex(u => new { u.Email, u.Phone }).IsUnique();
            Users(model).Property(u => u.Phone).IsEncrypted(searchable: true);
        });
        Store(context, new User { Id = 1, Email = "a", Phone = "0" });
        Rotate();
        context.Find<User>(1)!.Phone = "1";
        context.SaveChanges();
        Rotate();

        Store(context, new User { Id = 2, Email = "a", Phone = "2" });
        Assert.Throws<DbUpdateException>(() => Store(context, new User { Id = 3, Email = "a", Phone = "1" }));
    }

    [Fact]
    public void TheFilterOfAnIndexIsRespected()
    {
        // MariaDB has no filtered indexes, so there the index covers every row.
        bool isFiltered = Engine != Engine.MariaDb;
        using DbContext context =
            Create(model => Users(model).HasIndex(u => u.Email).IsUnique().HasFilter(isFiltered ? "\"Tenant\" = 0" : null));
        Store(context, new User { Id = 1, Tenant = 1, Email = "a" });
        Rotate();
        Assert.Equal(isFiltered, Record.Exception(() => Store(context, new User { Id = 2, Email = "a" })) is null);

        context.Find<User>(1)!.Tenant = 0;
        Assert.Throws<DbUpdateException>(() => context.SaveChanges());
    }

    [Theory]
    [InlineData(null)]
    [InlineData(IsolationLevel.RepeatableRead)]
    public async Task OfTwoServersOneStepApartOnlyOneRegistersAnAddress(IsolationLevel? isolation)
    {
        Create(ByTenant).Dispose();
        Keyset added = Keys.Deterministic!.AddKey(out uint id);
        using var together = new Barrier(2);
        const int Tries = 25;

        await Task.WhenAll(new[] { added, added.Promote(id) }.Select((keyset, server) => Task.Factory.StartNew(
            () =>
            {
                using DbContext context = OpenWith(new ColumnKeys(keyset), ByTenant);
                for (int attempt = 0; attempt < Tries; attempt++)
                {
                    Assert.True(together.SignalAndWait(TimeSpan.FromMinutes(1)));
                    try
                    {
                        using var transaction = isolation is { } level ? context.Database.BeginTransaction(level) : null;
                        Store(context, new User { Id = 1 + (2 * attempt) + server, Email = $"{attempt}" });
                        transaction?.Commit();
                    }
                    catch (DbUpdateException error)
                    {
                        AssertViolation(error.InnerException);
                        context.ChangeTracker.Clear();
                    }
                }
            },
            Token, TaskCreationOptions.LongRunning, TaskScheduler.Default)));

        using DbContext reader = OpenWith(new ColumnKeys(added), ByTenant);
        Assert.Equal(Enumerable.Range(0, Tries).Select(each => $"{each}"), reader.Set<User>().OrderBy(u => u.Id).Select(
            u => u.Email));
    }

    [Fact]
    public void ALongTransactionCanMakeAnyNumberOfSaves()
    {
        using DbContext context = Create(ByTenant);
        Store(context, new User { Id = 1, Email = "a" });
        Rotate();
        using var transaction = context.Database.BeginTransaction();
        Array.ForEach([.. Enumerable.Range(2, 100)], id => Store(context, new User { Id = id, Email = $"{id}" }));

        Assert.Throws<DbUpdateException>(() => Store(context, new User { Id = 200, Email = "a" }));
        if (Engine == Engine.Postgres)
        {
            FormattableString locks =
                $"SELECT count(*)::int AS \"Value\" FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()";
            Assert.Equal(128, context.Database.SqlQuery<int>(locks).Single());
        }
    }

    [Fact]
    public async Task ReencryptionFinishesTheOtherRowsAndNamesTheDuplicates()
    {
        using DbContext context = Create(ByTenant), stranger = OpenWith(CopyKeys(), ByTenant);
        Store(context, Enumerable.Range(1, 25).Select(id => new User { Id = id, Email = $"{id}" }));
        Rotate();
        Store(context, new User { Id = 30, Email = "x" }, new User { Id = 31, Email = "y" });

        // A server that has missed two steps knows of no rotation.
        stranger.Set<User>().Where(u => u.Id == 3).ExecuteUpdate(set => set.SetProperty(u => u.Email, "x"));
        stranger.Set<User>().Where(u => u.Id == 17).ExecuteUpdate(set => set.SetProperty(u => u.Email, "y"));
        ReencryptionProgress? last = null;
        var error = await Assert.ThrowsAsync<EncryptedColumnException>(
            () => context.Database.ReencryptAsync(
                batchSize: 10, progress: new OnProgress(now => last = now), cancellationToken: Token));

        Assert.Equal(["3", "17"], error.UnfinishedRows.Select(row => $"{row.Key[0]}"));
        Assert.Contains("T (17): The database refuses", error.Message);
        AssertViolation(error.InnerException);
        Assert.Equal(23, last!.RowsRewritten);
        context.Set<User>().Where(u => u.Id >= 30).ExecuteDelete();
        Assert.Equal(2, (await context.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
    }

    private static void AssertViolation(Exception? error) =>
        Assert.Matches(
            "UNIQUE constraint|duplicate key|Duplicate entry", Assert.IsType<DbException>(error, exactMatch: false).Message);

    private static Microsoft.EntityFrameworkCore.Metadata.Builders.EntityTypeBuilder<User> Users(ModelBuilder model)
    {
        model.Entity<User>().ToTable("T").Property(u => u.Email).IsEncrypted(searchable: true);
        return model.Entity<User>();
    }

    private static void ByTenant(ModelBuilder model) => Users(model).HasIndex(u => new { u.Tenant, u.Email }).IsUnique();

    private sealed class User
    {
        public int Id { get; set; }

        public int Tenant { get; set; }

        public string? Email { get; set; }

        public string? Phone { get; set; }
    }

    public sealed class OnSqlite() : UniqueIndexTests(Engine.Sqlite);

    public sealed class OnPostgres() : UniqueIndexTests(Engine.Postgres);

    public sealed class OnMariaDb() : UniqueIndexTests(Engine.MariaDb);
}
