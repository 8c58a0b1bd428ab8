using System.Data.Common;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Migrations;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// The recipe in docs/columns.md for a column that is now plain. Each model is one release of an application.
/// </summary>
public abstract class PlainColumnTests(Engine engine) : DatabaseTest(engine)
{
    [Fact]
    public async Task TheRecipeKeepsEveryValueWhileTwoReleasesRun()
    {
        using DbContext plain = Create(Plain<string>), copying = Open(Copying<string>);
        using DbContext switched = Open(Switched<string>), done = Open(Done<string>);
        Store(plain, Boxes<string?>("a", "", null, "\u0001 looks like a prefix"));

        Migrate(plain, copying);
        Store(copying, new Box<string?> { Id = 5, Value = "by the new release" });
        Store(copying, new Box<string?> { Id = 6, Value = "stale" });
        Set(plain, 6, "by the old release");
        Assert.Equal(
            [(StoredValueState.Encrypted, 1), (StoredValueState.NotCopied, 3), (StoredValueState.NotCopied, 1)],
            await CountAsync(copying));
        Assert.Equal(4, (await copying.Database.ReencryptAsync(batchSize: 2, cancellationToken: Token)).RowsRewritten);
        Assert.Equal([(StoredValueState.Encrypted, 5)], await CountAsync(copying));

        Migrate(copying, switched);
        Set(switched, 1, "switched");
        Set(copying, 5, "copying");
        Store(switched, new Box<string?> { Id = 7, Value = "added" });
        string?[] expected =
            ["switched", "", null, "\u0001 looks like a prefix", "copying", "by the old release", "added"];
        Assert.Equal(expected, Values<string?>(copying));
        Assert.Equal(expected, Values<string?>(switched));

        Migrate(switched, done);
        Assert.Equal(expected, Values<string?>(done));
        Assert.Equal(5, done.Set<Box<string?>>().Single(box => box.Value == "copying").Id);
    }

    [Fact]
    public async Task OtherTypesAreCopiedAsTheApplicationSeesThem()
    {
        await AssertCopiedAsync<decimal?>(1.25m, null, -7m);
        await AssertCopiedAsync<DateTime?>(new DateTime(2024, 2, 29, 1, 2, 3, DateTimeKind.Utc));
        await AssertCopiedAsync<Guid?>(new Guid("00112233-4455-6677-8899-aabbccddeeff"));
        await AssertCopiedAsync<double?>(0.1 + 0.2, 1e300);
        await AssertCopiedAsync<float?>(0.1f);
        await AssertCopiedAsync<Tier?>(Tier.Gold);
        await AssertCopiedAsync<bool?>(true, false);
        await AssertCopiedAsync<byte[]?>([1, 0, 0, 0, 0, 9], []);
    }

    [Fact]
    public async Task WritesDuringTheCopyAreKept()
    {
        using DbContext plain = Create(Plain<string>), writer = Open(Copying<string>), done = Open(Done<string>);
        Store(plain, Boxes<string?>("a", "b", "c"));
        Migrate(plain, writer);
        Box<string?> loadedEarly = writer.Find<Box<string?>>(3)!;
        using DbContext copying = Open(Copying<string>, new BeforeTransaction(count =>
        {
            if (count == 1)
            {
                using DbContext other = Open(Copying<string>);
                Set(other, 1, "changed");
                Set<string?>(other, 2, null);
            }
        }));

        await copying.Database.ReencryptAsync(cancellationToken: Token);
        loadedEarly.Value = null;
        writer.SaveChanges();
        Assert.Equal(["changed", null, null], Values<string?>(done));
    }

    [Fact]
    public async Task ClearingThePlainColumnTooEarlyErasesNothing()
    {
        using DbContext copying = Create(Copying<string>), done = Open(Done<string>);
        Store(copying, Boxes<string?>("a"));
        Database.Execute("""UPDATE "T" SET "Value" = NULL""");
        Rotate();
        await copying.Database.ReencryptAsync(cancellationToken: Token);
        DisableOldKeys();

        Assert.Equal(["a"], Values<string?>(done));
        Assert.Equal([(StoredValueState.NotCopied, 1)], await CountAsync(copying));
    }

    [Fact]
    public async Task TheReleaseBeforeTheLastRevertsNothing()
    {
        using DbContext switched = Create(Switched<string>), done = Open(Done<string>);
        Store(switched, Boxes<string?>("old", "old"));
        Set(done, 1, "new");
        Set<string?>(done, 2, null);
        Rotate();
        var error = await Assert.ThrowsAsync<EncryptedColumnException>(
            () => switched.Database.ReencryptAsync(cancellationToken: Token));
        DisableOldKeys();

        Assert.Equal("2", $"{Assert.Single(error.UnfinishedRows).Key[0]}");
        Assert.Equal(["new", null], Values<string?>(done));
        Assert.Equal([(StoredValueState.NotCopied, 1), (StoredValueState.NotCopied, 1)], await CountAsync(switched));
    }

    [Fact]
    public async Task ARowThatWasNeverCopiedIsNotTakenForNull()
    {
        using DbContext plain = Create(Plain<string>), copying = Open(Copying<string>), switched = Open(Switched<string>);
        Store(plain, Boxes<string?>("a", null));
        Migrate(plain, copying);
        DbSet<Box<string?>> boxes = switched.Set<Box<string?>>();
        string? nothing = null;
        Func<object?>[] queries =
        [
            () => boxes.Find(1),
            () => boxes.Select(box => box.Value ?? "none").ToList(),
            () => boxes.OrderBy(box => box.Id).Take(5).Count(box => box.Value == "a"),
            () => boxes.Count(box => box.Value == "a"),
            () => boxes.Count(box => box.Value == nothing),
            () => boxes.Count(box => box.Value != null),
            () => boxes.Where(box => box.Value == null).ExecuteDelete(),
        ];

        Assert.All(
            queries, query => Assert.Contains("never copied", Assert.Throws<EncryptedColumnException>(query).Message));
        Assert.Null(boxes.Find(2)!.Value);

        // Raw SQL is sent as it is, but what it has read cannot erase the plain value.
        string raw = Database.InDialect("""SELECT * FROM "T" ORDER BY "Id" DESC""");
        Assert.Equal(1, switched.Update(boxes.FromSqlRaw(raw).ToList()[1]).Entity.Id);
        Assert.Contains("never copied", Assert.Throws<InvalidOperationException>(() => switched.SaveChanges()).Message);
        switched.ChangeTracker.Clear();
        Assert.Equal(["a", null], Values<string?>(copying));

        await switched.Database.CopyPlainValuesAsync(cancellationToken: Token);
        Assert.Equal(["a", null], Values<string?>(switched));
        Assert.Equal(1, boxes.Where(box => box.Value == null).ExecuteDelete());
    }

    [Fact]
    public async Task AWriteThatLeavesTheCopysBytesAloneIsKept()
    {
        using DbContext writer = Create(Copying<string>), done = Open(Done<string>);
        Store(writer, Boxes<string?>("x"));
        Database.Execute("""UPDATE "T" SET "Value" = 'a'""");
        using DbContext copying = Open(Copying<string>, new BeforeTransaction(_ => Set(writer, 1, "x")));

        await copying.Database.ReencryptAsync(cancellationToken: Token);
        Assert.Equal(["x"], Values<string?>(done));
    }

    [Fact]
    public async Task APlainColumnIsComparedExactlyWhateverItsType()
    {
        string type = Engine switch { Engine.Sqlite => "TEXT COLLATE NOCASE", Engine.Postgres => "json", _ => "text" };
        Database.Execute($"""CREATE TABLE "T" ("Id" integer PRIMARY KEY, "Value" {type}, "Sealed" {Database.BinaryType})""");
        Database.Execute("""INSERT INTO "T" VALUES (1, '"a"', NULL)""");
        using DbContext done = Open(Done<string>), copying = Open(
            Copying<string>, new BeforeTransaction(_ => Database.Execute("""UPDATE "T" SET "Value" = '"A"'""")));

        await copying.Database.ReencryptAsync(cancellationToken: Token);
        Assert.Equal(["\"A\""], Values<string?>(done));
    }

    [Fact]
    public async Task AConvertedPropertyFollowsTheRecipe()
    {
        using DbContext copying = Create(Converted(Copying<Tier?>, "Value", "Sealed"));
        using DbContext switched = Open(Converted(Switched<Tier?>, "Value", "Old"));
        using DbContext done = Open(Converted(Done<Tier?>, "Value"));
        Database.Execute("""INSERT INTO "T" ("Id", "Value") VALUES (1, 'Gold')""");
        await copying.Database.ReencryptAsync(cancellationToken: Token);

        Assert.Equal([Tier.Gold], Values<Tier?>(switched));
        Assert.Equal(1, done.Set<Box<Tier?>>().Count(box => box.Value == Tier.Gold));

        static Action<ModelBuilder> Converted(Action<ModelBuilder> release, params string[] names) => model =>
        {
            release(model);
            Array.ForEach(names, name => model.Entity<Box<Tier?>>().Property(name).HasConversion<string>());
        };
    }

    [Fact]
    public void ARequiredColumnCanBeAddedOnlyToAnEmptyTable()
    {
        using DbContext before = Create(Plain<string>), after = Open(model =>
        {
            Plain<string>(model);
            model.Entity<Box<string>>().Property<int>("Added").IsEncrypted();
        });
        Store(before, Boxes("a"));
        Assert.ThrowsAny<DbException>(() => Migrate(before, after));

        before.Set<Box<string>>().ExecuteDelete();
        Migrate(before, after);
        Store(after, Boxes("b"));
        Assert.Equal("b", after.Set<Box<string>>().Single().Value);
    }

    [Fact]
    public void AColumnCanBecomeRequiredOnlyWhenItIsFilled()
    {
        using DbContext before = Create(Done<string>), after = Open(model =>
        {
            Done<string>(model);
            model.Entity<Box<string>>().Property(box => box.Value).IsRequired();
        });
        Store(before, Boxes("a", null));
        Assert.ThrowsAny<DbException>(() => Migrate(before, after));
        Assert.Equal(["a", null], Values<string?>(before));

        // A real migration's transaction would have undone SQLite's half-made table.
        Database.Execute("""DROP TABLE IF EXISTS "ef_temp_T" """);
        Set(before, 2, "b");
        Migrate(before, after);
        Assert.Equal(["a", "b"], Values<string>(after));
    }

    [Fact]
    public void APlainColumnKeepsItsEmptyDefault()
    {
        using DbContext before = Create(Done<string>), after = Open(model =>
        {
            Done<string>(model);
            model.Entity<Box<string>>().Property<byte[]>("Added").IsRequired();
        });
        Store(before, Boxes("a"));
        Migrate(before, after);
        Assert.Equal([[]], Database.Stored("T", "Added"));
    }

    [Fact]
    public void ExecuteUpdateMustSetBoth()
    {
        using DbContext copying = Create(Copying<string>), done = Open(Done<string>);
        Store(copying, Boxes<string?>("a"));
        DbSet<Box<string?>> boxes = copying.Set<Box<string?>>();

        var error = Assert.Throws<InvalidOperationException>(
            () => boxes.ExecuteUpdate(set => set.SetProperty(box => box.Value, "b")));
        Assert.Contains("sets T.Value but not T.Sealed", error.Message);
        boxes.ExecuteUpdate(
            set => set.SetProperty(box => box.Value, "b").SetProperty(box => EF.Property<string>(box, "Sealed"), "b"));
        Assert.Equal(["b"], Values<string?>(done));
    }

    private static void Plain<T>(ModelBuilder model) =>
        model.Entity<Box<T>>().ToTable("T").Property(box => box.Value).IsRequired(false);

    private static void Copying<T>(ModelBuilder model)
    {
        Plain<T>(model);
        model.Entity<Box<T>>().Property<T>("Sealed").IsEncrypted(searchable: true, copyOf: "Value");
    }

    private static void Switched<T>(ModelBuilder model)
    {
        Done<T>(model);
        model.Entity<Box<T>>().Property<T>("Old").HasColumnName("Value");
        model.Entity<Box<T>>().Property(box => box.Value).IsEncrypted(searchable: true, copyOf: "Old");
    }

    private static void Done<T>(ModelBuilder model) =>
        model.Entity<Box<T>>().ToTable("T").Property(box => box.Value).IsRequired(false).HasColumnName("Sealed")
            .IsEncrypted(searchable: true);

    private static IEnumerable<Box<T>> Boxes<T>(params T[] values) =>
        values.Select((value, index) => new Box<T> { Id = index + 1, Value = value });

    private static T[] Values<T>(DbContext context) =>
        [.. context.Set<Box<T>>().OrderBy(box => box.Id).Select(box => box.Value)];

    private static void Set<T>(DbContext context, int id, T value)
    {
        context.Find<Box<T>>(id)!.Value = value;
        context.SaveChanges();
        context.ChangeTracker.Clear();
    }

    private static async Task<IEnumerable<(StoredValueState, long)>> CountAsync(DbContext context) =>
        (await context.Database.CountRowsByKeyAsync(cancellationToken: Token)).Select(usage => (usage.State, usage.Rows));

    /// <summary>Runs the migration that EF Core's tools would write.</summary>
    private void Migrate(DbContext from, DbContext to)
    {
        IModel before = from.GetService<IDesignTimeModel>().Model, after = to.GetService<IDesignTimeModel>().Model;
        var operations = to.GetService<IMigrationsModelDiffer>()
            .GetDifferences(before.GetRelationalModel(), after.GetRelationalModel());
        foreach (MigrationCommand command in to.GetService<IMigrationsSqlGenerator>().Generate(operations, after))
        {
            Database.Execute(command.CommandText);
        }
    }

    private async Task AssertCopiedAsync<T>(params T[] values)
    {
        using DbContext plain = Create(Plain<T>), copying = Open(Copying<T>), done = Open(Done<T>);
        Store(plain, Boxes(values));
        Migrate(plain, copying);
        await copying.Database.ReencryptAsync(cancellationToken: Token);

        Assert.Equal(values, Values<T>(done));
        Assert.Equal(StoredValueState.Encrypted, Assert.Single(await CountAsync(copying)).Item1);
        Database.Execute("""DROP TABLE "T" """);
    }

    public sealed class OnSqlite() : PlainColumnTests(Engine.Sqlite);

    public sealed class OnPostgres() : PlainColumnTests(Engine.Postgres);

    public sealed class OnMariaDb() : PlainColumnTests(Engine.MariaDb);
}
