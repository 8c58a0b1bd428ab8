using System.Linq.Expressions;
using Microsoft.EntityFrameworkCore.Storage;
using Linq = System.Func<System.Linq.IQueryable<AesX.EntityFrameworkCore.Tests.Customer>, System.Linq.IQueryable>;

// EF Core translates only the overloads that take no comparison.
#pragma warning disable CA1309

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// Queries in the middle of a rotation, with rows under three keys, against the same queries in memory.
/// </summary>
public abstract class SearchTests : DatabaseTest
{
    private static readonly string?[] Emails = ["ann@example.com", "bob@example.com", null, "", "ANN@example.com"];

    private readonly List<Customer> _customers = [.. Enumerable.Range(1, 30).Select(NewCustomer)];

    protected SearchTests(Engine engine)
        : base(engine)
    {
        using Shop shop = CreateShop();
        foreach (Customer[] third in _customers.Chunk(10))
        {
            Rotate();
            Store(shop, third);
        }
    }

    private static Dictionary<string, Linq> Queries
    {
        get
        {
            string? ann = Emails[0], bob = Emails[1], nobody = null;
            string?[] two = [ann, bob], withNull = [ann, bob, null], none = [], onlyNull = [null];
            string?[] padded = ["1", "2", "3", "4", "5", ann, null];
            List<string?> list = [ann, "absent"];
            HashSet<string?> set = [bob];
            short?[] ages = [21, null];
            Tier[] tiers = [Tier.Basic, Tier.Gold];
            int age = 21, tooOld = 100_000;
            Tier gold = Tier.Gold;
            byte[] photo = [1];
            var born = new DateTime(2000, 1, 2, 0, 0, 0, DateTimeKind.Utc);
            int[] ids = [1, 5, 10, 15, 25];
            return new()
            {
                ["constant"] = Where(c => c.Email == "ann@example.com"),
                ["parameter"] = Where(c => c.Email == ann),
                ["reversed"] = Where(c => ann == c.Email),
                ["Equals"] = Where(c => string.Equals(c.Email, ann)),
                ["empty string"] = Where(c => c.Email == ""),
                ["IsNullOrEmpty"] = Where(c => string.IsNullOrEmpty(c.Email)),
                ["not equal"] = Where(c => c.Email != ann),
                ["not equal, never null"] = Where(c => c.Phone != "1"),
                ["negated"] = Where(c => !(c.Email == ann || c.Id < 4)),
                ["null"] = Where(c => c.Email == null),
                ["not null, randomised"] = Where(c => c.Iban != null),
                ["null parameter"] = Where(c => c.Email == nobody),
                ["not a null parameter"] = Where(c => c.Email != nobody),
                ["either constant"] = Where(c => c.Email == "ann@example.com" || c.Email == "bob@example.com"),
                ["neither constant"] = Where(c => c.Email != "ann@example.com" && c.Email != ""),
                ["one parameter, three columns"] = Where(c => c.Email == ann || c.Name == ann || c.Phone == ann),
                ["coalesced"] = Where(c => (c.Email ?? bob) == bob),
                ["array"] = Where(c => two.Contains(c.Email)),
                ["List"] = Where(c => list.Contains(c.Email)),
                ["HashSet"] = Where(c => set.Contains(c.Email)),
                ["inline list"] = Where(c => new[] { "", ann }.Contains(c.Email)),
                ["list with null"] = Where(c => withNull.Contains(c.Email)),
                ["list that EF Core pads"] = Where(c => !padded.Contains(c.Email)),
                ["list of null"] = Where(c => onlyNull.Contains(c.Email)),
                ["not in list"] = Where(c => !two.Contains(c.Email)),
                ["not in list with null"] = Where(c => !withNull.Contains(c.Email)),
                ["not in empty list"] = Where(c => !none.Contains(c.Email)),
                ["Any of list"] = Where(c => two.Any(email => email == c.Email)),
                ["one list, two columns"] = Where(c => two.Contains(c.Email) || two.Contains(c.Name)),
                ["beside a plain list"] = Where(c => ids.Contains(c.Id) && two.Contains(c.Email)),
                ["narrow integer"] = Where(c => c.Age == age),
                ["integer out of range"] = Where(c => c.Age != tooOld),
                ["HasValue"] = Where(c => c.Age.HasValue),
                ["list of integers"] = Where(c => ages.Contains(c.Age)),
                ["enum"] = Where(c => c.Tier == Tier.Silver || c.Tier == gold),
                ["list of enums"] = Where(c => tiers.Contains(c.Tier)),
                ["true"] = Where(c => c.IsActive),
                ["false"] = Where(c => !c.IsActive),
                ["true and more"] = Where(c => c.IsActive && c.Id > 3),
                ["date"] = Where(c => c.Born == born),
                ["bytes"] = Where(c => c.Photo != null && c.Photo.SequenceEqual(photo)),
                ["owned"] = Where(c => c.Home != null && c.Home.Street == "street 1"),
                ["complex"] = Where(c => c.Card.Number == "card 1"),
                ["subquery"] = Where(c => c.Orders.Any(o => o.Email == ann)),
                ["list in a subquery"] = Where(c => c.Orders.Any(o => two.Contains(o.Email))),
                ["Contains on a subquery"] = Where(c => c.Orders.Select(o => o.Email).Contains(ann)),
                ["scalar subquery"] = Where(
                    c => c.Orders.OrderBy(o => o.Id).Select(o => o.Email).FirstOrDefault() == ann),
                ["navigation"] = all =>
                    all.SelectMany(c => c.Orders).Where(o => o.Customer.Email == ann).Select(o => o.Id),
                ["projection"] = all => all.Select(c => new { c.Id, Address = c.Email }).Where(x => x.Address == ann),
                ["after Take"] = all => all.OrderBy(c => c.Id).Select(c => new { c.Id, Address = c.Email }).Take(25)
                    .Where(x => two.Contains(x.Address)),
                ["comparison selected"] = all =>
                    all.Select(c => new { c.Id, Is = c.Email == ann, In = two.Contains(c.Email) }),
                ["comparison ordered by"] = all =>
                    all.OrderBy(c => c.Email == ann).ThenBy(c => c.Id).Take(27).Select(c => c.Id),
                ["columns selected"] = all =>
                    all.Select(c => new { c.Email, c.Iban, c.Balance, c.Tier, c.IsActive, c.Card.Number }),
                ["default selected"] = all => all.Select(c => c.Iban ?? "none"),
                ["computed on the client"] = all => all.Select(c => new
                {
                    Joined = c.Name + " " + c.Email,
                    c.Phone.Length,
                    Next = c.Age + 1,
                    Doubled = 2 * c.Balance,
                    IsOne = c.Iban == "iban 1",
                    Either = c.Email ?? c.Name,
                    Digit = c.Card.Number.Substring(5),
                    c.Born.Day,
                }),
                ["computed, and then taken"] = all => all.OrderBy(c => c.Id).Select(c => c.Phone + "!").Skip(2).Take(5),
                ["computed in a subquery"] = all =>
                    all.Select(c => c.Orders.OrderBy(o => o.Id).Select(o => o.Email + "!").FirstOrDefault()),
                ["choice selected"] = all => all.Select(c => c.Id > 5 ? c.Iban : null),
                ["subquery selected"] = all =>
                    all.Select(c => c.Orders.OrderBy(o => o.Id).Select(o => o.Customer.Balance).FirstOrDefault()),
                ["counted in groups"] = all => all.GroupBy(c => c.Name)
                    .Select(g => new { g.Key, Anns = g.Count(c => c.Email == ann), All = g.Select(c => c.Iban).Count() }),
                ["beside an aggregate"] = all =>
                    all.GroupBy(c => c.Name).Select(g => all.Count(c => c.Id == g.Min(x => x.Id) && c.Email == ann)),
                ["grouped by a comparison"] = all =>
                    all.GroupBy(c => two.Contains(c.Email)).Select(g => new { g.Key, Rows = g.Count() }),
                ["grouped with the key"] = all => all.GroupBy(c => new { c.Id, c.Iban }).Select(g => g.Key.Iban),
                ["first of each group"] = all => all.GroupBy(c => c.Name).Select(g => g.OrderBy(c => c.Id).First().Email),
                ["Concat"] = all => all.Where(c => c.Email == ann).Select(c => c.Iban).Concat(all.Select(c => c.Iban)),
                ["distinct rows"] = all =>
                    all.SelectMany(c => c.Orders).Select(o => new { o.Customer.Id, o.Customer.Iban }).Distinct(),
                ["Union of rows"] = all => all.Where(c => c.Email == ann).Select(c => new { c.Id, c.Iban })
                    .Union(all.Where(c => c.Id < 12).Select(c => new { c.Id, c.Iban })),
            };
        }
    }

    [Fact]
    public void QueriesAgreeWithMemory()
    {
        using Shop shop = OpenShop();
        Assert.All(Queries, query =>
        {
            string[] expected = Results(query.Value(_customers.AsQueryable()));
            Assert.NotEmpty(expected);
            Assert.Equal(expected, Results(query.Value(shop.Customers)));
        });
    }

    [Fact]
    public void NothingMatchesAnAbsentValueOrAnEmptyList()
    {
        using Shop shop = OpenShop();
        string[] none = [];
        Assert.Equal(0, shop.Customers.Count(c => c.Email == "absent"));
        Assert.Equal(0, shop.Customers.Count(c => none.Contains(c.Email)));
    }

    [Fact]
    public void EveryWayToNameOrPassAValueFindsIt()
    {
        using Shop shop = OpenShop();
        string ann = Emails[0]!;
        string[] anns = [ann];
        Assert.Equal(6, shop.Customers.Count(c => EF.Property<string>(c, "Email") == ann));
        Assert.Equal(6, shop.Customers.Count(c => anns.Contains(EF.Property<string>(c, "Email"))));
        Assert.Equal(6, shop.Customers.Count(c => c.Email == EF.Constant(ann)));
        Assert.Equal(6, shop.Customers.Count(c => EF.Constant(anns).Contains(c.Email)));
        Assert.Equal(6, shop.Customers.Count(c => EF.Parameter(anns).Contains(c.Email)));
        Assert.Equal(
            6, shop.Customers.FromSqlRaw(Database.InDialect("""SELECT * FROM "Customers" """)).Count(c => c.Email == ann));

        Assert.Equal(
            4, shop.Customers.FromSqlRaw(Database.InDialect("""SELECT * FROM "Customers" WHERE "Id" > {0}"""), 10).Count(
                c => c.Email == ann));

        var card = new Card { Number = "card 1" };
        Assert.Equal(10, shop.Customers.Count(c => c.Card == card));
    }

    [Fact]
    public void OneCachedQueryTakesNullsAndListsOfAnyLength()
    {
        using Shop shop = OpenShop();
        Assert.All([.. Emails, .. Emails], email => Assert.Equal(6, shop.Customers.Count(c => c.Email == email)));
        for (int length = 0; length <= Emails.Length; length++)
        {
            string?[] some = Emails[..length];
            Assert.Equal(6 * length, shop.Customers.Count(c => some.Contains(c.Email)));
        }
    }

    [Fact]
    public async Task CompiledQueriesFollowARotation()
    {
        var find = EF.CompileQuery((Shop shop, string email) => shop.Customers.Count(c => c.Email == email));
        var findAll =
            EF.CompileAsyncQuery((Shop shop, string[] emails) => shop.Customers.Where(c => emails.Contains(c.Email)));
        using Shop shop = OpenShop();
        for (int added = 0; added < 3; added++)
        {
            Assert.Equal(6 + added, find(shop, Emails[0]!));
            Assert.Equal(6 + added, await findAll(shop, [Emails[0]!]).CountAsync(Token));
            Rotate();
            Store(shop, new Customer { Id = 100 + added, Email = Emails[0] });
        }
    }

    [Fact]
    public void AKeyIsSearchedBeforeItIsPromoted()
    {
        Keyset added = Keys.Deterministic!.AddKey(out uint id);
        Keys.Use(added);
        using Shop ahead = OpenShop(new ColumnKeys(Keys.Randomized!, added.Promote(id))), behind = OpenShop();
        Store(ahead, new Customer { Id = 100, Email = "new" });
        Assert.Equal(100, behind.Customers.Single(c => c.Email == "new").Id);
    }

    [Theory]
    [InlineData(QuerySplittingBehavior.SingleQuery)]
    [InlineData(QuerySplittingBehavior.SplitQuery)]
    public void IncludesAreFilteredAndOpened(QuerySplittingBehavior splitting)
    {
        using Shop shop = OpenShop();
        string? ann = Emails[0], bob = Emails[1];
        IQueryable<Customer> query =
            shop.Customers.Where(c => c.Email != bob).Include(c => c.Orders.Where(o => o.Email == ann));
        List<Customer> found = [.. splitting == QuerySplittingBehavior.SplitQuery ? query.AsSplitQuery() : query];
        Assert.Equal(
            _customers.Where(c => c.Email != bob).SelectMany(c => c.Orders).Where(o => o.Email == ann)
                .Select(o => (o.Id, o.Email)),
            found.SelectMany(c => c.Orders).Select(o => (o.Id, o.Email)).Order());
    }

    [Fact]
    public void WholeEntitiesCanBeDistinctOrUnited()
    {
        using Shop shop = OpenShop();
        string? ann = Emails[0];
        Assert.Equal(20, shop.Orders.Select(o => o.Customer).Distinct().AsNoTracking().ToList().Count);
        Assert.Equal(
            _customers.SelectMany(c => c.Orders).Count(o => o.Email == ann || o.Id < 100),
            shop.Orders.Where(o => o.Email == ann).Union(shop.Orders.Where(o => o.Id < 100)).ToList().Count);
    }

    [Fact]
    public void AContextThatBuffersItsReadersOpensValues()
    {
        using var shop =
            new Shop(Options().ReplaceService<IExecutionStrategyFactory, Retrying>().EnableDetailedErrors().Options);
        Assert.Equal(
            _customers.Select(c => c.Iban), shop.Customers.OrderBy(c => c.Id).AsEnumerable().Select(c => c.Iban));
    }

    [Fact]
    public void FindAndReloadOpenValues()
    {
        using Shop shop = OpenShop();
        Customer customer = shop.Customers.Find(1)!;
        customer.Iban = "changed";
        shop.Entry(customer).Reload();
        Assert.Equal("iban 1", customer.Iban);
    }

    [Fact]
    public void GlobalFiltersSearchEveryKey()
    {
        string?[] visible = [Emails[0], Emails[1]];
        using DbContext context = Open(model =>
        {
            model.Ignore<Customer>();
            model.Entity<Order>().ToTable("Orders").HasQueryFilter(o => o.Email == "" || visible.Contains(o.Email))
                .Property(o => o.Email).IsEncrypted(searchable: true);
        });
        Assert.Equal(
            _customers.SelectMany(c => c.Orders).Count(o => o.Email == "" || visible.Contains(o.Email)),
            context.Set<Order>().Count());
    }

    [Fact]
    public void ExecuteDeleteSearchesEveryKey()
    {
        using Shop shop = OpenShop();
        Assert.Equal(6, shop.Customers.Where(c => c.Email == "ann@example.com").ExecuteDelete());
    }

    private static Linq Where(Expression<Func<Customer, bool>> predicate) =>
        all => all.Where(predicate).Select(c => c.Id);

    private static string[] Results(IQueryable query) =>
        [.. Enumerable.Cast<object?>(query).Select(row => $"{row ?? "null"}").Order(StringComparer.Ordinal)];

    private static Customer NewCustomer(int id)
    {
        var customer = new Customer
        {
            Id = id,
            Name = id % 7 == 0 ? Emails[0]! : $"name {id % 2}",
            Email = Emails[id % 5],
            Phone = $"{id % 3}",
            Iban = id % 4 == 0 ? null : $"iban {id}",
            Age = id % 4 == 0 ? null : (short)(20 + (id % 3)),
            Tier = (Tier)(id % 3),
            IsActive = id % 2 == 0,
            Born = new DateTime(2000, 1, 1 + (id % 3), 0, 0, 0, DateTimeKind.Utc),
            Photo = id % 3 == 0 ? null : [(byte)(id % 3)],
            Balance = id * 1.50m,
            Home = id % 3 == 0 ? null : new Address { Street = $"street {id % 3}" },
            Card = new Card { Number = $"card {id % 3}" },
        };
        customer.Orders.AddRange(Enumerable.Range(0, id % 3).Select(index =>
            new Order { Id = (id * 10) + index, Email = Emails[(id + index + 1) % 5], Customer = customer }));
        return customer;
    }

    private sealed class Retrying(ExecutionStrategyDependencies dependencies)
        : ExecutionStrategy(dependencies, 1, TimeSpan.Zero), IExecutionStrategyFactory
    {
        public IExecutionStrategy Create() => new Retrying(Dependencies);

        protected override bool ShouldRetryOn(Exception exception) => false;
    }

    public sealed class OnSqlite() : SearchTests(Engine.Sqlite);

    public sealed class OnPostgres() : SearchTests(Engine.Postgres);

    public sealed class OnMariaDb() : SearchTests(Engine.MariaDb);
}
