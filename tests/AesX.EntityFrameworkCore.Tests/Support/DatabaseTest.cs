using Microsoft.EntityFrameworkCore.Diagnostics;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A test with a database and keys of its own. Each suite has a nested class for each engine.</summary>
public abstract class DatabaseTest(Engine engine) : IDisposable
{
    internal TestDatabase Database { get; } = new(engine);

    protected Engine Engine => engine;

    protected ColumnKeys Keys { get; } = NewKeys();

    protected static CancellationToken Token => TestContext.Current.CancellationToken;

    public void Dispose()
    {
        Database.Dispose();
        GC.SuppressFinalize(this);
    }

    protected static ColumnKeys NewKeys() =>
        new(Keyset.Create(KeysetKind.Randomized), Keyset.Create(KeysetKind.Deterministic));

    /// <summary>Adds a key to each keyset, and promotes it.</summary>
    protected void Rotate() => ChangeKeysets(keyset => keyset.AddKey(out uint id).Promote(id));

    protected void DisableOldKeys() => ChangeKeysets(keyset =>
        keyset.Keys.Where(key => key.Id != keyset.PrimaryKeyId).Aggregate(keyset, (rest, key) => rest.Disable(key.Id)));

    protected void ChangeKeysets(Func<Keyset, Keyset> change)
    {
        Keys.Use(change(Keys.Randomized!));
        Keys.Use(change(Keys.Deterministic!));
    }

    protected DbContextOptionsBuilder Options(ColumnKeys? keys = null) => Database.Use(TestDatabase.NewOptions())
        .UseColumnEncryption(keys ?? Keys);

    internal Shop OpenShop(ColumnKeys? keys = null) => new(Options(keys).Options);

    internal Shop CreateShop() => WithTables(OpenShop());

    /// <summary>A context whose model is given on the spot.</summary>
    protected DbContext Open(Action<ModelBuilder> build, params IInterceptor[] interceptors) =>
        AdHocContext.Open(Options().AddInterceptors(interceptors), build);

    /// <summary>The same model on another server, which has its own keys.</summary>
    protected DbContext OpenWith(ColumnKeys keys, Action<ModelBuilder> build) => AdHocContext.Open(Options(keys), build);

    /// <summary>The keys as they are now, for a server that will not learn of a rotation.</summary>
    protected ColumnKeys CopyKeys() => new(Keys.Randomized!, Keys.Deterministic!);

    protected DbContext Create(Action<ModelBuilder> build) => WithTables(Open(build));

    // EnsureCreated would find the tables of other tests' schemas, and do nothing.
    protected TContext WithTables<TContext>(TContext context)
        where TContext : DbContext
    {
        Database.Execute(context.Database.GenerateCreateScript());
        return context;
    }

    protected static void Store(DbContext context, params IEnumerable<object> entities)
    {
        context.AddRange(entities);
        context.SaveChanges();
        context.ChangeTracker.Clear();
    }
}
