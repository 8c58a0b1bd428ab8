using AesX.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore;

namespace AesX.Hosting.Tests;

public class ColumnTests : HostTest
{
    private readonly Keyset _search = Keyset.Create(KeysetKind.Deterministic);

    public ColumnTests()
    {
        Save(_search, "search.keyset");
        Settings["Keysets:search:Path"] = "search.keyset";
        Settings["Keysets:search:KeyFile"] = "master.key";
        Settings["Keysets:search:ReloadInterval"] = "00:00:00.005";
    }

    [Theory]
    [InlineData("AddDbContext")]
    [InlineData("AddDbContextPool")]
    [InlineData("AddDbContextFactory")]
    [InlineData("AddPooledDbContextFactory")]
    public async Task AnOpenContextAndARunningQueryGoOnThroughARotation(string registration)
    {
        IHost host = await Start(services => Add(services, registration, "search", "orders"));
        using IServiceScope scope = host.Services.CreateScope();
        Shop shop = scope.ServiceProvider.GetRequiredService<Shop>();
        await shop.Database.EnsureCreatedAsync(Token);
        shop.AddRange(new Customer(1, "ann", "XX01"), new Customer(2, "ann", "XX02"));
        await shop.SaveChangesAsync(Token);

        (Keyset orders, Keyset search) = (Rotated(First), Rotated(_search));
        IQueryable<string> ibans = shop.Set<Customer>().Where(each => each.Email == "ann").OrderBy(each => each.Id)
            .Select(each => each.Iban);
        using (IEnumerator<string> running = ibans.GetEnumerator())
        {
            Assert.True(running.MoveNext());
            await Load(orders, search);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Assert.True(running.MoveNext());
            Assert.Equal("XX02", running.Current);
        }

        shop.Add(new Customer(3, "ann", "XX03"));
        await shop.SaveChangesAsync(Token);
        Assert.Equal(2, (await shop.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
        await Load(orders.Disable(First.PrimaryKeyId), search.Disable(_search.PrimaryKeyId));
        Assert.Equal(["XX01", "XX02", "XX03"], ibans);

        async Task Load(Keyset randomized, Keyset deterministic)
        {
            Save(randomized);
            Save(deterministic, "search.keyset");
            await Until(() => Has("orders", randomized) && Has("search", deterministic));
        }

        bool Has(string name, Keyset keyset) =>
            KeysetOf(host, name).Keys.Select(key => key.Status).SequenceEqual(keyset.Keys.Select(key => key.Status));
    }

    [Theory]
    [InlineData("orders", "Customer.Email needs a Deterministic keyset")]
    [InlineData("search", "Customer.Iban needs a Randomized keyset")]
    [InlineData("orders serch", "'serch', but no call to AddKeyset")]
    [InlineData("orders orders search", "Two keysets are Randomized")]
    public async Task KeysetsThatDoNotFitTheModelStopTheHost(string names, string cause) =>
        Assert.Contains(cause, await FailToStart(services => Add(services, "AddDbContext", names.Split(' '))));

    [Fact]
    public async Task TheWrongOrderOfCallsStopsTheHost() => Assert.Contains(
        "after choosing a database",
        await FailToStart(services => services.AddColumnEncryption<Shop>().AddDbContext<Shop>(UseSqlite)));

    [Fact]
    public async Task StartingAndCheckingHealthDoNotTouchTheDatabase()
    {
        IHost host = await Start(services => Add(services, "AddDbContextPool", "orders", "search"));
        Assert.Equal(HealthStatus.Healthy, (await HealthOf(host)).Status);
        Assert.False(File.Exists(PathOf("shop.db")));
    }

    [Fact]
    public async Task AContextMayUseAServiceThatIsDisposedOnlyAsynchronously()
    {
        var dependency = new AsyncDependency();
        await Start(services =>
        {
            Add(services, "AddDbContext", "orders", "search");
            services.AddScoped(_ => dependency);
            services.ConfigureDbContext<Shop>((provider, _) => provider.GetRequiredService<AsyncDependency>());
        });
        Assert.True(dependency.IsDisposed);
    }

    // So 'dotnet ef' needs no keys, and Data Protection can keep its key ring in the same context.
    [Fact]
    public void TheSchemaAndPlainTablesNeedNoKeyset()
    {
        File.Delete(PathOf("master.key"));
        using IServiceScope scope =
            Build(services => Add(services, "AddDbContext", "orders", "search")).Services.CreateScope();
        Shop shop = scope.ServiceProvider.GetRequiredService<Shop>();
        shop.Database.EnsureCreated();
        shop.Add(new Country(1, "NZ"));
        shop.SaveChanges();
        Assert.Equal(1, shop.Set<Country>().AsNoTracking().Single(country => country.Code == "NZ").Id);
    }

    [Fact]
    public void NeitherPackageNeedsTheOther()
    {
        Assert.DoesNotContain(typeof(ReloadingKeyset).Assembly.GetReferencedAssemblies(),
            name => name.Name!.Contains("EntityFrameworkCore", StringComparison.Ordinal));
        Assert.DoesNotContain(typeof(ColumnKeys).Assembly.GetReferencedAssemblies(),
            name => name.Name!.Contains("Hosting", StringComparison.Ordinal));
    }

    private void UseSqlite(DbContextOptionsBuilder options) =>
        options.UseSqlite($"Data Source={PathOf("shop.db")};Pooling=false");

    private void Add(IServiceCollection services, string registration, params string[] names)
    {
        services.AddKeyset("orders");
        services.AddKeyset("search", KeysetKind.Deterministic);
        _ = registration switch
        {
            "AddDbContext" => services.AddDbContext<Shop>(UseSqlite),
            "AddDbContextPool" => services.AddDbContextPool<Shop>(UseSqlite),
            "AddDbContextFactory" => services.AddDbContextFactory<Shop>(UseSqlite),
            _ => services.AddPooledDbContextFactory<Shop>(UseSqlite),
        };
        services.AddColumnEncryption<Shop>(names);
    }

    private sealed record Customer(
        int Id, [property: Encrypted(Searchable = true)] string Email, [property: Encrypted] string Iban);

    private sealed record Country(int Id, string Code);

    private sealed class AsyncDependency : IAsyncDisposable
    {
        public bool IsDisposed { get; private set; }

        public async ValueTask DisposeAsync()
        {
            await Task.Yield();
            IsDisposed = true;
        }
    }

    private sealed class Shop(DbContextOptions<Shop> options) : DbContext(options)
    {
        protected override void OnModelCreating(ModelBuilder modelBuilder)
        {
            modelBuilder.Entity<Customer>();
            modelBuilder.Entity<Country>();
        }
    }
}
