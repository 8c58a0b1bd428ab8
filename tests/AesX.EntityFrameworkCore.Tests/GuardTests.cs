using Linq = System.Func<AesX.EntityFrameworkCore.Tests.Shop, object?>;

// EF Core translates only the overloads that take no culture or comparison.
#pragma warning disable CA1304, CA1305, CA1309, CA1310, CA1311, CA1862

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>Queries that would be wrong on ciphertext throw, name the column, and quote no value.</summary>
public abstract class GuardTests(Engine engine) : DatabaseTest(engine)
{
    private const string Secret = "s3cret";

    [Fact]
    public void RandomisedColumnsCannotBeFiltered()
    {
        string iban = Secret;
        string[] ibans = [Secret];
        AssertRefused("Customers.Iban", new()
        {
            ["constant"] = shop => shop.Customers.Count(c => c.Iban == Secret),
            ["parameter"] = shop => shop.Customers.Count(c => c.Iban != iban),
            ["list"] = shop => shop.Customers.Count(c => ibans.Contains(c.Iban)),
            ["inline list"] = shop => shop.Customers.Count(c => new[] { Secret, iban }.Contains(c.Iban)),
            ["EF.Property"] = shop => shop.Customers.Count(c => EF.Property<string>(c, "Iban") == iban),
            ["navigation"] = shop => shop.Orders.Count(o => o.Customer.Iban == iban),
            ["subquery"] = shop => shop.Customers.Select(c => c.Iban).Contains(iban),
            ["after Take"] = shop =>
                shop.Customers.OrderBy(c => c.Id).Select(c => new { X = c.Iban }).Take(5).Count(x => x.X == iban),
            ["selected"] = shop => shop.Customers.Select(c => c.Iban == iban).Distinct().ToList(),
            ["in an aggregate"] = shop =>
                shop.Customers.GroupBy(c => c.Name).Select(g => g.Count(c => c.Iban == iban)).ToList(),
            ["split include"] = shop =>
                shop.Customers.Include(c => c.Orders.Where(o => o.Customer.Iban == iban)).AsSplitQuery().ToList(),
            ["delete"] = shop => shop.Customers.Where(c => c.Iban == iban).ExecuteDelete(),
            ["update"] = shop =>
                shop.Customers.Where(c => c.Iban == iban).ExecuteUpdate(set => set.SetProperty(c => c.Name, "")),
            ["join"] = shop => shop.Customers.Join(shop.Customers, a => a.Iban, b => b.Iban, (a, b) => a.Id).ToList(),
            ["group"] = shop => shop.Customers.GroupBy(c => c.Iban).Select(g => g.Count()).ToList(),
        });
    }

    [Fact]
    public void SearchableColumnsAllowOnlyEquality()
    {
        string email = Secret;
        string[] emails = [Secret];
        AssertRefused("Customers.Email", new()
        {
            ["OrderBy"] = shop => shop.Customers.OrderBy(c => c.Email).ToList(),
            ["ThenBy"] = shop => shop.Customers.OrderBy(c => c.Id).ThenByDescending(c => c.Email).First(),
            ["order by a subquery"] = shop =>
                shop.Orders.OrderBy(o => shop.Customers.OrderBy(c => c.Id).First().Email).ToList(),
            ["order in a window"] = shop =>
                shop.Customers.GroupBy(c => c.Name).Select(g => g.OrderBy(c => c.Email).First()).ToList(),
            ["range"] = shop => shop.Customers.Count(c => string.Compare(c.Email, Secret) > 0),
            ["LIKE"] = shop => shop.Customers.Count(c => EF.Functions.Like(c.Email, Secret)),
            ["as a pattern"] = shop => shop.Customers.Count(c => EF.Functions.Like(c.Name, c.Email)),
            ["StartsWith"] = shop => shop.Customers.Count(c => c.Email!.StartsWith(email)),
            ["EndsWith"] = shop => shop.Customers.Count(c => c.Email!.EndsWith(Secret)),
            ["substring"] = shop => shop.Customers.Count(c => c.Email!.Contains(email)),
            ["ToLower"] = shop => shop.Customers.Count(c => c.Email!.ToLower() == email),
            ["collation"] = shop => shop.Customers.Count(c => EF.Functions.Collate(c.Email, "C") == email),
            ["Length"] = shop => shop.Customers.Count(c => c.Email!.Length > 1),
            ["concatenation"] = shop => shop.Customers.Select(c => c.Name + c.Email).Distinct().ToList(),
            ["Max"] = shop => shop.Customers.Max(c => c.Email),
            ["Distinct"] = shop => shop.Customers.Select(c => c.Email).Distinct().ToList(),
            ["Distinct by another's key"] = shop =>
                shop.Orders.Select(o => new { o.Id, o.Customer.Email }).Distinct().ToList(),
            ["count of distinct"] = shop =>
                shop.Customers.GroupBy(c => c.Name).Select(g => g.Select(c => c.Email).Distinct().Count()).ToList(),
            ["GroupBy"] = shop =>
                shop.Customers.GroupBy(c => c.Email).Select(g => new { g.Key, Rows = g.Count() }).ToList(),
            ["GroupBy, last"] = shop => shop.Customers.GroupBy(c => c.Email).ToList(),
            ["Union"] = shop => shop.Customers.Select(c => c.Email).Union(shop.Customers.Select(c => c.Email)).ToList(),
            ["Intersect"] = shop =>
                shop.Customers.Select(c => c.Email).Intersect(shop.Customers.Select(c => c.Email)).ToList(),
            ["Except"] = shop => shop.Customers.Select(c => c.Email).Except(shop.Customers.Select(c => c.Email)).ToList(),
            ["Concat with another label"] = shop =>
                shop.Customers.Select(c => c.Email).Concat(shop.Orders.Select(o => o.Email)).ToList(),
            ["Concat after plain"] = shop =>
                shop.Customers.Select(c => c.Name).Concat(shop.Customers.Select(c => c.Email)).ToList(),
            ["join"] = shop => shop.Customers.Join(shop.Orders, c => c.Email, o => o.Email, (c, o) => o.Id).ToList(),
            ["join to itself"] = shop =>
                shop.Customers.Join(shop.Customers, a => a.Email, b => b.Email, (a, b) => b.Id).ToList(),
            ["join to a list"] = shop =>
                shop.Customers.Join(emails, c => c.Email, each => each, (c, each) => c.Id).ToList(),
            ["filtered list"] = shop => shop.Customers.Count(c => emails.Where(e => e != c.Name).Contains(c.Email)),
            ["filtered list, with Any"] = shop => shop.Customers.Count(c => emails.Any(e => e != c.Name && e == c.Email)),
            ["two columns"] = shop => shop.Customers.Count(c => c.Email == c.Phone),
            ["with a plain column"] = shop => shop.Customers.Count(c => c.Name == c.Email),
            ["in a list of columns"] = shop => shop.Customers.Count(c => new[] { c.Name, c.Email }.Contains(email)),
            ["plain column in it"] = shop =>
                shop.Customers.Count(a => shop.Customers.Select(c => c.Email).Contains(a.Name)),
            ["in a plain column"] = shop =>
                shop.Customers.Count(a => shop.Customers.Select(c => c.Name).Contains(a.Email)),
            ["limited subquery"] = shop => shop.Customers.OrderBy(c => c.Id).Select(c => c.Email).Take(2).Contains(email),
            ["or a plain column"] = shop => shop.Customers.Select(c => c.Email ?? c.Name).Count(text => text != null),
            ["or another label"] = shop =>
                shop.Customers.Select(c => c.Id > 1 ? c.Email : c.Phone).Count(text => text != null),
            ["in place of a plain column"] = shop =>
                shop.Customers.Select(c => c.Id > 1 ? c.Name : c.Email).Count(text => text != null),
        });
    }

    [Fact]
    public void NumbersDatesAndBytesCannotBeComputedWith()
    {
        AssertRefused("Customers.Age", new()
        {
            ["range"] = shop => shop.Customers.Count(c => c.Age > 18),
            ["sum"] = shop => shop.Customers.Sum(c => c.Age),
            ["average"] = shop => shop.Customers.Average(c => c.Age),
            ["arithmetic"] = shop => shop.Customers.Count(c => c.Age + 1 == 19),
            ["negation"] = shop => shop.Customers.Count(c => -c.Age == 19),
            ["cast"] = shop => shop.Customers.Count(c => (double?)c.Age == 1.5),
            ["text"] = shop => shop.Customers.Count(c => c.Age.ToString() == "1"),
            ["as a limit"] = shop => shop.Customers.Count(c => c.Id < c.Age),
        });
        AssertRefused("Customers.Balance", new()
        {
            ["range"] = shop => shop.Customers.Count(c => c.Balance >= 1m),
            ["sum"] = shop => shop.Customers.Sum(c => c.Balance),
            ["order"] = shop => shop.Customers.OrderBy(c => c.Balance).ToList(),
        });
        AssertRefused("Customers.Born", new()
        {
            ["range"] = shop => shop.Customers.Count(c => c.Born < DateTime.UtcNow),
            ["the database's clock"] = shop => shop.Customers.Count(c => c.Born == DateTime.UtcNow),
        });
        AssertRefused(
            "Customers.Tier", new() { ["flag"] = shop => shop.Customers.Count(c => c.Tier.HasFlag(Tier.Gold)) });
        AssertRefused(
            "Customers.IsActive", new() { ["order"] = shop => shop.Customers.OrderBy(c => c.IsActive).ToList() });

        // Npgsql declines these itself, before there is any SQL, and names the property.
        using Shop other = OpenShop();
        var year = Assert.Throws<InvalidOperationException>(() => other.Customers.Count(c => c.Born.Year == 1));
        var length = Assert.Throws<InvalidOperationException>(() => other.Customers.Count(c => c.Photo!.Length == 1));
        Assert.Contains("Born", year.Message);
        Assert.Contains("Photo", length.Message);
    }

    [Fact]
    public void ExecuteUpdateRefusesWhatItCannotEncrypt() => AssertRefused("Customers.Iban", new()
    {
        ["from a plain column"] = shop => shop.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Iban, c => c.Name)),
        ["from another label"] = shop => shop.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Iban, c => c.Email)),
        ["computed"] = shop => shop.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Iban, c => c.Iban + Secret)),
        ["to a plain column"] = shop => shop.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Name, c => c.Iban!)),
    });

    [Fact]
    public void QueriesOnPlainColumnsKeepTheirSql()
    {
        using Shop shop = OpenShop();
        using var plain = new PlainShop(Database.Use(TestDatabase.NewOptions()).Options);
        int[] ids = [1, 2];
        Assert.Equal(Sql(plain.Set<Order>()), Sql(shop.Orders));

        string Sql(IQueryable<Order> orders) =>
            orders.Where(o => ids.Contains(o.Id)).OrderBy(o => o.CustomerId).Select(o => new { o.Id, o.Email })
                .ToQueryString();
    }

    private void AssertRefused(string column, Dictionary<string, Linq> queries)
    {
        using Shop shop = OpenShop();
        Assert.All(queries, query =>
        {
            var error = Assert.Throws<InvalidOperationException>(() => query.Value(shop));
            Assert.StartsWith($"{column} is encrypted", error.Message);
            Assert.DoesNotContain(Secret, error.ToString());
        });
    }

    // MariaDB's provider translates neither.
    private void AssertNotJoinedIntoTextOrSearchedForInAList()
    {
        AssertRefused("Customers.Email", new()
        {
            ["string.Join"] = shop =>
                shop.Customers.GroupBy(c => c.Name).Select(g => string.Join(",", g.Select(c => c.Email))).ToList(),
        });
        using DbContext context = Open(model =>
            model.Entity<Box<List<string>>>().ToTable("T").Property<string>("Email").IsEncrypted(searchable: true));
        var error = Assert.Throws<InvalidOperationException>(
            () => context.Set<Box<List<string>>>().Count(box => box.Value.Contains(EF.Property<string>(box, "Email"))));
        Assert.StartsWith("T.Email is encrypted", error.Message);
    }

    private sealed class PlainShop(DbContextOptions options) : DbContext(options)
    {
        protected override void OnModelCreating(ModelBuilder modelBuilder) =>
            modelBuilder.Ignore<Customer>().Entity<Order>().ToTable("Orders");
    }

    public sealed class OnSqlite() : GuardTests(Engine.Sqlite)
    {
        [Fact]
        public void ItCannotBeJoinedIntoTextOrSearchedForInAList() => AssertNotJoinedIntoTextOrSearchedForInAList();
    }

    public sealed class OnPostgres() : GuardTests(Engine.Postgres)
    {
        [Fact]
        public void ItCannotBeJoinedIntoTextOrSearchedForInAList() => AssertNotJoinedIntoTextOrSearchedForInAList();
    }

    public sealed class OnMariaDb() : GuardTests(Engine.MariaDb);
}
