using Microsoft.EntityFrameworkCore.Diagnostics;
using Microsoft.EntityFrameworkCore.Infrastructure;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>Contexts share one model and its compiled queries, and never each other's keys.</summary>
public abstract class TenantTests(Engine engine) : DatabaseTest(engine)
{
    [Fact]
    public void InterleavedContextsKeepTheirKeys()
    {
        var compiled = EF.CompileQuery(
            (Shop shop, string own) => shop.Customers.Where(c => c.Name == own && c.Email == "same").Select(c => c.Iban));
        using Shop first = CreateShop(), second = OpenShop(NewKeys());
        Assert.Same(first.Model, second.Model);
        first.AddRange(NewCustomer(1, "first"), NewCustomer(3, "first"));
        second.AddRange(NewCustomer(2, "second"), NewCustomer(4, "second"));
        second.SaveChanges();
        first.SaveChanges();

        // Zip takes a row from each reader in turn.
        Assert.Equal([("first", "second"), ("first", "second")], compiled(first, "first").Zip(compiled(second, "second")));
        Assert.Throws<EncryptedColumnException>(() => first.Customers.Find(2));
        Assert.Throws<EncryptedColumnException>(() => first.Customers.Count(c => c.Email == "same"));
    }

    [Fact]
    public async Task PooledContextsTakeTheKeysOfTheirPresentTenant()
    {
        ColumnKeys[] tenants = [NewKeys(), NewKeys(), NewKeys(), NewKeys()];
        var options = new DbContextOptionsBuilder<TenantShop>();
        Database.Use(options.ConfigureWarnings(warnings => warnings.Ignore(CoreEventId.ManyServiceProvidersCreatedWarning)));
        options.UseColumnEncryption(shop => tenants[((TenantShop)shop).Tenant]);
        var pool = new PooledDbContextFactory<TenantShop>(options.Options, poolSize: 2);
        WithTables(pool.CreateDbContext()).Dispose();

        await Task.WhenAll(tenants.Select((_, tenant) => Task.Run(
            async () =>
            {
                for (int count = 1; count <= 10; count++)
                {
                    using TenantShop shop = pool.CreateDbContext();
                    shop.Tenant = tenant;
                    shop.Add(new Order { Id = (100 * tenant) + count, CustomerId = tenant, Email = "same" });
                    await Task.Yield();
                    await shop.SaveChangesAsync(Token);
                    List<Order> found =
                        await shop.Set<Order>().AsNoTracking().Where(o => o.Email == "same").ToListAsync(Token);
                    Assert.Equal(Enumerable.Repeat(tenant, count), found.Select(order => order.Id / 100));
                }
            },
            Token)));
    }

    [Fact]
    public void ANewKeysetReachesAContextThatIsAlreadyOpen()
    {
        using Shop shop = CreateShop();
        Store(shop, NewCustomer(1, "old"));
        uint old = Keys.Randomized!.PrimaryKeyId;
        Rotate();
        Store(shop, NewCustomer(2, "new"));

        Assert.Equal(
            [old, Keys.Randomized.PrimaryKeyId],
            Database.Stored("Customers", "Iban").Select(stored => Keyset.TryGetKeyId(stored, out uint id) ? id : 0));
        Assert.Equal(["old", "new"], shop.Customers.OrderBy(c => c.Id).Select(c => c.Iban));
    }

    [Fact]
    public void AMissingKeysetIsNamed()
    {
        using Shop shop = WithTables(OpenShop(new ColumnKeys(Keys.Randomized!)));
        Assert.Contains(
            "Customers.Email needs a Deterministic keyset",
            Assert.Throws<InvalidOperationException>(() => shop.Customers.Count(c => c.Email == "a")).Message);
        Assert.Throws<ArgumentException>(() => new ColumnKeys(Keys.Randomized!, Keys.Randomized!));
    }

    private static Customer NewCustomer(int id, string iban) => new() { Id = id, Name = iban, Email = "same", Iban = iban };

    private sealed class TenantShop(DbContextOptions<TenantShop> options) : DbContext(options)
    {
        public int Tenant { get; set; }

        protected override void OnModelCreating(ModelBuilder modelBuilder) =>
            modelBuilder.Ignore<Customer>().Entity<Order>().HasQueryFilter(o => o.CustomerId == Tenant).Property(
                o => o.Email).IsEncrypted(searchable: true);
    }

    public sealed class OnSqlite() : TenantTests(Engine.Sqlite);

    public sealed class OnPostgres() : TenantTests(Engine.Postgres);

    public sealed class OnMariaDb() : TenantTests(Engine.MariaDb);
}
