namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A plain property and its copy that are both in the class, so that either may be the one in use.</summary>
public abstract class CopySavingTests(Engine engine) : DatabaseTest(engine)
{
    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void TheOneThatChangedLeads(bool usesCopy)
    {
        using DbContext context = Create(Entity<string?, string?>);
        Store(context, new Pair<string?, string?> { Plain = usesCopy ? null : "a", Copy = usesCopy ? "a" : null });
        Pair<string?, string?> pair = context.Set<Pair<string?, string?>>().Single();
        Assert.Equal(("a", "a"), (pair.Plain, pair.Copy));

        (pair.Plain, pair.Copy) = usesCopy ? ("a", "b") : ("b", "a");
        context.SaveChanges();
        Assert.Equal(("b", "b"), Read<string?, string?>(context));

        (pair.Plain, pair.Copy) = usesCopy ? ("b", "c") : ("c", "b");
        context.Update(pair);
        context.SaveChanges();
        Assert.Equal(("c", "c"), Read<string?, string?>(context));

        (pair.Plain, pair.Copy) = (null, null);
        context.SaveChanges();
        Assert.Equal((null, null), Read<string?, string?>(context));
    }

    [Fact]
    public void ZeroIsAValue()
    {
        using DbContext context = Create(Entity<int?, int>);
        Store(context, new Pair<int?, int> { Id = 1 });
        Assert.Equal((0, 0), Read<int?, int>(context));
        foreach (int value in new[] { 5, 0 })
        {
            context.Set<Pair<int?, int>>().Single().Copy = value;
            context.SaveChanges();
            Assert.Equal((value, value), Read<int?, int>(context));
        }
    }

    [Fact]
    public void AConflictThrowsAndSavesNothing()
    {
        using DbContext context = Create(Entity<string?, string?>);
        DbSet<Pair<string?, string?>> pairs = context.Set<Pair<string?, string?>>();
        Store(context, new Pair<string?, string?> { Id = 1, Copy = "a" });

        AssertConflict(() => pairs.Add(new() { Id = 2, Plain = "b", Copy = "c" }));
        AssertConflict(() => (pairs.Single().Plain, pairs.Single().Copy) = ("b", "c"));
        AssertConflict(() => pairs.Update(new() { Id = 1, Plain = "a", Copy = "b" }));
        AssertConflict(() => context.Entry(pairs.Single()).CurrentValues
            .SetValues(new Pair<string?, string?> { Id = 1, Copy = "a" }));

        void AssertConflict(Action change)
        {
            change();
            Assert.Contains("Set both", Assert.Throws<InvalidOperationException>(() => context.SaveChanges()).Message);
            context.ChangeTracker.Clear();
            Assert.Equal(("a", "a"), Read<string?, string?>(context));
        }
    }

    [Fact]
    public void AComplexTypeKeepsWhatWasWritten()
    {
        using DbContext context = Create(model =>
        {
            var pair = model.Entity<Box<Pair<string?, string?>?>>().ToTable("T").ComplexProperty(box => box.Value);
            pair.Property(p => p.Copy).IsEncrypted(copyOf: "Plain");
        });
        DbSet<Box<Pair<string?, string?>?>> boxes = context.Set<Box<Pair<string?, string?>?>>();
        Store(context, new Box<Pair<string?, string?>?> { Value = new() { Copy = "a" } });
        Assert.True(boxes.AsNoTracking().Single().Value is { Plain: "a", Copy: "a" });

        boxes.Single().Value!.Copy = "b";
        context.SaveChanges();
        Assert.True(boxes.AsNoTracking().Single().Value is { Plain: "b", Copy: "b" });

        boxes.Single().Value = null;
        context.SaveChanges();
        Assert.Null(boxes.AsNoTracking().Single().Value);
    }

    [Fact]
    public async Task OnlyCopyingFillsACopyAndNothingOverwritesOne()
    {
        using DbContext context = Create(Entity<string?, string?>);
        Database.Execute("""INSERT INTO "T" ("Id", "Plain") VALUES (1, 'a')""");

        // The last release may have cleared this value, so only a call that says otherwise brings it back.
        await Assert.ThrowsAsync<EncryptedColumnException>(() => context.Database.ReencryptAsync(cancellationToken: Token));
        Assert.Equal(("a", null), Read<string?, string?>(context));
        Assert.Throws<EncryptedColumnException>(
            () => context.Set<Pair<string?, string?>>().Select(pair => pair.Copy).ToList());
        await context.Database.CopyPlainValuesAsync(cancellationToken: Token);
        Database.Execute("""UPDATE "T" SET "Plain" = 'b'""");
        await context.Database.ReencryptAsync(cancellationToken: Token);
        Assert.Equal(("b", "a"), Read<string?, string?>(context));
    }

    private static void Entity<TPlain, TCopy>(ModelBuilder model) =>
        model.Entity<Pair<TPlain, TCopy>>().ToTable("T").Property(pair => pair.Copy).IsEncrypted(copyOf: "Plain");

    private static (TPlain, TCopy) Read<TPlain, TCopy>(DbContext context)
    {
        Pair<TPlain, TCopy> pair = context.Set<Pair<TPlain, TCopy>>().AsNoTracking().Single();
        return (pair.Plain, pair.Copy);
    }

    private sealed class Pair<TPlain, TCopy>
    {
        public int Id { get; set; }

        public TPlain Plain { get; set; } = default!;

        public TCopy Copy { get; set; } = default!;
    }

    public sealed class OnSqlite() : CopySavingTests(Engine.Sqlite);

    public sealed class OnPostgres() : CopySavingTests(Engine.Postgres);

    public sealed class OnMariaDb() : CopySavingTests(Engine.MariaDb);
}
