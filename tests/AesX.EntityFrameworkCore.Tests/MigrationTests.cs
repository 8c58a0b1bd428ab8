using System.Data.Common;
using Microsoft.EntityFrameworkCore.Metadata.Builders;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>Migrations as the tools write them, applied to a database that has rows.</summary>
public abstract class MigrationTests : DatabaseTest
{
    private readonly MigrationProject _project;

    protected MigrationTests(Engine engine)
        : base(engine) => _project = new MigrationProject(() => Options());

    [Theory]
    [InlineData(0)]
    [InlineData(3)]
    [InlineData(4)]
    public async Task APlainColumnIsNotDroppedUntilItIsCopied(int writtenByOldRelease)
    {
        Action<ModelBuilder>[] releases = [Plain, Copying, Switched, Done];
        foreach ((int index, Action<ModelBuilder> release) in releases.Index())
        {
            _project.Add(release, asOldRelease: index < writtenByOldRelease);
            if (index == 0)
            {
                _project.Update(release);
                using DbContext plain = Open(release);
                Store(plain, new Box<string?> { Id = 1, Value = "a" }, new Box<string?> { Id = 2 });
            }
        }

        Assert.Contains("Call CopyPlainValuesAsync", Assert.ThrowsAny<DbException>(() => _project.Update(Done)).Message);
        Assert.Equal(["a", null], Database.Query("""SELECT "Value" FROM "T" ORDER BY "Id" """));

        using DbContext switched = Open(Switched), done = Open(Done);
        await switched.Database.CopyPlainValuesAsync(cancellationToken: Token);
        _project.Update(Done);
        Assert.Equal(["a", null], done.Set<Box<string?>>().OrderBy(box => box.Id).Select(box => box.Value));
        Assert.ThrowsAny<DbException>(() => Database.Query("""SELECT "T"."Value" FROM "T" """));
    }

    [Fact]
    public void ACopyCannotEndWhileItsPlainColumnStays()
    {
        Action<ModelBuilder> apart = model =>
        {
            Plain(model);
            model.Entity<Box<string?>>().Property<string?>("Sealed").IsEncrypted(searchable: true);
        };
        _project.Add(Copying);
        _project.Update(Copying);
        Database.Execute("""INSERT INTO "T" ("Id", "Value") VALUES (1, 'a')""");
        _project.Add(apart);

        Assert.Contains("Call CopyPlainValuesAsync", Assert.ThrowsAny<DbException>(() => _project.Update(apart)).Message);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void ARenameNeedsTheOldLabel(bool fromOldRelease)
    {
        const string Line = """.IsEncrypted(searchable: true, label: "T.Value");""";
        Action<ModelBuilder> before = model => Value<string>(model).IsEncrypted(searchable: true);
        Action<ModelBuilder> after = model =>
            Value<string>(model, "New").HasColumnName("Other").IsEncrypted(true, "T.Value");
        _project.Add(before, fromOldRelease);
        _project.Update(before);
        using DbContext old = Open(before), renamed = Open(after);
        Store(old, new Box<string> { Value = "a" });

        AssertRefused(Line, model => Value<string>(model, "New").IsEncrypted(searchable: true));
        AssertRefused(Line, model => Value<string>(model).HasColumnName("Other").IsEncrypted(searchable: true));
        if (Engine == Engine.Postgres)
        {
            AssertRefused(Line, model => before(model.HasDefaultSchema("public")));
        }

        _project.Add(after);
        _project.Update(after);
        Assert.Equal(1, renamed.Set<Box<string>>().Count(box => box.Value == "a"));
    }

    [Fact]
    public void AChangeThatWouldStrandValuesGivesTheLineThatFixesIt()
    {
        Action<ModelBuilder> asText = model =>
            Value<Tier>(model).HasConversion<string>().IsEncrypted(formerType: typeof(long));
        _project.Add(model => Value<Tier>(model).IsEncrypted());

        AssertRefused(
            ".IsEncrypted(formerType: typeof(long));", model => Value<Tier>(model).HasConversion<string>().IsEncrypted());
        AssertRefused(""".IsEncrypted(label: "x\\y", formerLabel: "T.Value");""", model =>
            Value<Tier>(model).IsEncrypted(label: @"x\y"));
        AssertRefused("would be read as plain", model => Value<Tier>(model));

        // The tables stay as they are, but the snapshot is out of date.
        using DbContext pending = _project.Open(asText);
        Assert.True(pending.Database.HasPendingModelChanges());
        _project.Add(asText);
        _project.Update(asText);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void APlainColumnCannotBeMarkedInPlace(bool fromOldRelease)
    {
        _project.Add(Plain, fromOldRelease);
        AssertRefused(""".Property<string?>("ValueSealed").IsEncrypted(copyOf: "Value");""", model =>
            Value<string?>(model).IsEncrypted());
    }

    [Fact]
    public void ARemovedColumnIsNotTakenForAnAddedOneOfAnotherType()
    {
        Action<ModelBuilder> before = With<string?>("Iban"), after = With<DateOnly?>("Born");
        _project.Add(before);
        _project.Update(before);
        using DbContext old = Open(before), changed = Open(after);
        old.Add(new Box<int> { Id = 1 }).Property("Iban").CurrentValue = "XX00";
        old.SaveChanges();

        AssertRefused("If it is a new property", With<string?>("Phone"));
        string code = _project.Add(after);
        _project.Update(after);

        Assert.DoesNotContain("Rename", code);
        Assert.Null(changed.Set<Box<int>>().Select(box => EF.Property<DateOnly?>(box, "Born")).Single());

        static Action<ModelBuilder> With<T>(string name) => model => model.Entity<Box<int>>(box =>
        {
            box.ToTable("T").Property<T>(name).IsEncrypted(searchable: true);
            box.HasIndex(name);
        });
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void RenamedPropertiesAreMatchedByTheirLabels(bool fromOldRelease)
    {
        Action<ModelBuilder> before = model => Columns(model, ("Iban", null), ("Phone", null));
        Action<ModelBuilder> after = model =>
        {
            Columns(model, ("Call", "T.Phone"), ("Pay", "T.Iban"));
            model.Entity<Box<int>>().Property<DateOnly?>("Born").IsEncrypted();
        };
        _project.Add(before, fromOldRelease);
        _project.Update(before);
        using DbContext old = Open(before), renamed = Open(after);
        old.Add(new Box<int> { Id = 1 }).CurrentValues.SetValues(new { Iban = "XX00", Phone = "555" });
        old.SaveChanges();

        _project.Add(after);
        _project.Update(after);
        Assert.Equal("XX00 555", Read(renamed, "Pay", "Call"));
        _project.RollBack(after, steps: 1);
        Assert.Equal("XX00 555", Read(old, "Iban", "Phone"));

        static void Columns(ModelBuilder model, params (string Name, string? Label)[] columns) =>
            Array.ForEach(columns, column =>
        {
            model.Entity<Box<int>>().ToTable("T").Property<string?>(column.Name).IsEncrypted(true, column.Label);
            model.Entity<Box<int>>().HasIndex(column.Name);
        });

        static string Read(DbContext context, string first, string second) =>
            context.Set<Box<int>>().Select(box => EF.Property<string>(box, first) + " " + EF.Property<string>(box, second))
                .Single();
    }

    [Fact]
    public void RollingBackDoesNotDropTheOnlyCopy()
    {
        Array.ForEach<Action<ModelBuilder>>([Plain, Copying, Switched, Done], release => _project.Add(release));
        _project.Update(Done);
        using DbContext done = Open(Done);
        Store(done, new Box<string?> { Value = "a" });

        Assert.Contains("Copy the encrypted values back",
            Assert.ThrowsAny<DbException>(() => _project.RollBack(Done, steps: 3)).Message);
        Assert.Equal("a", done.Set<Box<string?>>().Single().Value);
    }

    [Fact]
    public void OldMigrationsAreCheckedThoughTheCopyIsRenamedLater()
    {
        Action<ModelBuilder> renamed = model => Value<string?>(model).IsRequired(false).IsEncrypted(true, "T.Sealed");
        _project.Add(Plain, asOldRelease: true);
        _project.Update(Plain);
        Database.Execute("""INSERT INTO "T" VALUES (1, 'a')""");
        Array.ForEach([Copying, Switched, Done, renamed], release => _project.Add(release, asOldRelease: true));

        Assert.Contains("Call CopyPlainValuesAsync", Assert.ThrowsAny<DbException>(() => _project.Update(renamed)).Message);
    }

    [Fact]
    public void AnOldSnapshotHasNoPendingChangesAndIsBroughtUpToDate()
    {
        _project.Add(Done, asOldRelease: true);
        _project.Update(Done);

        Assert.DoesNotContain("migrationBuilder.", _project.Add(Done));
        AssertRefused("formerType: typeof(string)", model =>
            Value<string?>(model).HasColumnName("Sealed").HasConversion<byte[]>().IsEncrypted());
    }

    private static PropertyBuilder<T> Value<T>(ModelBuilder model, string table = "T") =>
        model.Entity<Box<T>>().ToTable(table).Property(box => box.Value);

    private static void Plain(ModelBuilder model) => Value<string?>(model).IsRequired(false);

    private static void Copying(ModelBuilder model)
    {
        Plain(model);
        model.Entity<Box<string?>>().Property<string?>("Sealed").IsEncrypted(searchable: true, copyOf: "Value");
    }

    private static void Switched(ModelBuilder model)
    {
        model.Entity<Box<string?>>().Property<string?>("Old").HasColumnName("Value");
        Value<string?>(model).IsRequired(false).HasColumnName("Sealed").IsEncrypted(searchable: true, copyOf: "Old");
    }

    private static void Done(ModelBuilder model) =>
        Value<string?>(model).IsRequired(false).HasColumnName("Sealed").IsEncrypted(searchable: true);

    private void AssertRefused(string text, Action<ModelBuilder> build) =>
        Assert.Contains(text, Assert.Throws<InvalidOperationException>(() => _project.Add(build)).Message);

    public sealed class OnSqlite() : MigrationTests(Engine.Sqlite);

    public sealed class OnPostgres() : MigrationTests(Engine.Postgres);

    public sealed class OnMariaDb() : MigrationTests(Engine.MariaDb);
}
