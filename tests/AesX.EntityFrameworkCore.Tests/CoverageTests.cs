using System.Data.Common;
using Microsoft.EntityFrameworkCore.Diagnostics;
using Linq = System.Func<AesX.EntityFrameworkCore.Tests.Shop, object?>;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A search covers every row, or throws.</summary>
public abstract class CoverageTests(Engine engine) : DatabaseTest(engine)
{
    private static Dictionary<string, Linq> Searches
    {
        get
        {
            string ann = "ann";
            string[] keep = ["ann", "bob"];
            return new()
            {
                ["equal"] = shop => shop.Customers.Any(c => c.Email == ann),
                ["not equal"] = shop => shop.Customers.Where(c => c.Email != "bob").Select(c => c.Id).ToList(),
                ["list"] = shop => shop.Customers.Count(c => keep.Contains(c.Email)),
                ["async"] = shop => shop.Customers.CountAsync(c => c.Email == ann).GetAwaiter().GetResult(),
                ["either"] = shop => shop.Customers.Count(c => c.Id == 1 || c.Email == ann),
                ["coalesced"] = shop => shop.Customers.Count(c => (c.Email ?? "") == ann),
                ["navigation"] = shop => shop.Orders.Count(o => o.Customer.Email == ann),
                ["subquery"] = shop =>
                    shop.Orders.Count(o => !shop.Customers.Any(c => c.Id == o.CustomerId && c.Email == ann)),
                ["outer column"] = shop => shop.Customers.Count(c => c.Orders.Any(o => o.Id == 9 || c.Email == ann)),
                ["after Take"] = shop => shop.Customers.OrderBy(c => c.Id).Take(9).Count(c => c.Email == ann),
                ["in a join"] = shop => shop.Orders
                    .Join(shop.Customers, o => new { Id = o.CustomerId, Email = ann }, c =>
                    new { c.Id, Email = c.Email! }, (o, c) => o.Id).Count(),
                ["in an aggregate"] = shop =>
                    shop.Customers.GroupBy(c => c.Name).Select(g => g.Count(c => c.Email == ann)).ToList(),
                ["split"] = shop =>
                    shop.Orders.Where(o => o.Customer.Email == ann).Select(o => o.Customer.Orders.Select(p => p.Id).ToList())
                        .AsSplitQuery().ToList(),
                ["update"] = shop =>
                    shop.Customers.Where(c => c.Email != ann).ExecuteUpdate(set => set.SetProperty(c => c.Name, "hit")),
                ["in a setter"] = shop =>
                    shop.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Name, c => c.Email == ann ? "hit" : "miss")),
                ["delete through a join"] = shop => shop.Orders.Where(o => o.Customer.Email != ann).ExecuteDelete(),
                ["delete"] = shop =>
                    shop.Customers.Where(c => !keep.Contains(c.Email)).ExecuteDeleteAsync().GetAwaiter().GetResult(),
            };
        }
    }

    [Theory]
    [InlineData("unknown", "is not in the Deterministic keyset")]
    [InlineData("disabled", "is disabled")]
    [InlineData("randomised", "before the column became searchable")]
    [InlineData("plain", "never encrypted")]
    [InlineData("empty", "never encrypted")]
    public void OneValueThatCannotBeComparedFailsEverySearch(string kind, string reason)
    {
        Keyset old = Keys.Deterministic!;
        Rotate();
        DisableOldKeys();
        using Shop shop = CreateShop();
        Store(shop, NewCustomer(1, "ann"), NewCustomer(2, "bob"));
        using (shop.Database.BeginTransaction())
        {
            // No earlier success may be remembered.
            Assert.All(Searches, search => search.Value(shop));
        }

        byte[] label = [1, 2, .. "Customers.Email"u8];
        Database.Execute("""UPDATE "Customers" SET "Email" = @p0 WHERE "Id" = 2""", kind switch
        {
            "unknown" => NewKeys().Deterministic!.SealDeterministically("bob"u8, label),
            "disabled" => old.SealDeterministically("bob"u8, label),
            "randomised" => Keys.Randomized!.Seal("bob"u8, label),
            "plain" => "bob"u8.ToArray(),
            _ => [],
        });

        Assert.All(Searches, search =>
            Assert.Contains(reason, Assert.Throws<EncryptedColumnException>(() => search.Value(shop)).Message));
        Assert.Equal((2, 2), (shop.Customers.Count(c => c.Name == ""), shop.Orders.Count()));
    }

    [Fact]
    public void AValueInAnyGapBetweenKeysIsFound()
    {
        Array.ForEach([1, 2, 3], _ => Rotate());
        using Shop shop = CreateShop();
        Store(shop, NewCustomer(1, "ann"));
        foreach (uint id in Keys.Deterministic!.Keys.SelectMany(key => (uint[])[key.Id - 1, key.Id + 1]).Concat(
            [0u, uint.MaxValue]))
        {
            foreach (byte fill in (byte[])[0, 255])
            {
                byte[] stored = [1, .. Convert.FromHexString($"{id:X8}"), .. Enumerable.Repeat(fill, 20)];
                Database.Execute("""UPDATE "Customers" SET "Email" = @p0""", stored);
                Assert.Equal(
                    id, Assert.Throws<EncryptedColumnException>(() => shop.Customers.Any(c => c.Email == "ann")).KeyId);
            }
        }
    }

    [Fact]
    public void ARowThatArrivesAfterTheCheckStopsADelete()
    {
        ColumnKeys stale = CopyKeys();
        using Shop ahead = CreateShop();
        Store(ahead, NewCustomer(1, "gone"));
        Rotate();
        using var behind =
            new Shop(Options(stale).AddInterceptors(new BeforeChange(() => Store(ahead, NewCustomer(2, "kept")))).Options);

        Assert.Throws<EncryptedColumnException>(() => behind.Customers.Where(c => c.Email != "kept").ExecuteDelete());
        Assert.Equal(2, ahead.Customers.Count());
    }

    [Fact]
    public void AFailedSearchLeavesItsTransactionUsable()
    {
        using Shop shop = CreateShop(), stranger = OpenShop(NewKeys());
        Store(shop, NewCustomer(1, "ann"));
        using var transaction = stranger.Database.BeginTransaction();

        Assert.Throws<EncryptedColumnException>(() => stranger.Customers.Any(c => c.Email == "ann"));
        Assert.Equal(1, stranger.Customers.Count());
    }

    [Fact]
    public void AnotherLabelOrFormatIsFoundAmongRowsThatOpen()
    {
        using DbContext written = Create(model => Value(model).IsEncrypted(searchable: true));
        Store(written, new Box<Tier> { Value = Tier.Gold });
        Assert.All<Action<ModelBuilder>>(
            [model => Value(model).IsEncrypted(true, "New.Value"), model =>
                Value(model).HasConversion<string>().IsEncrypted(true)],
            build =>
            {
                using DbContext changed = Open(build);
                Store(changed, Enumerable.Range(0, 50).Select(_ => new Box<Tier>()));
                var error = Assert.Throws<EncryptedColumnException>(
                    () => changed.Set<Box<Tier>>().Count(box => box.Value == Tier.Gold));
                Assert.Contains("rejects it", error.Message);
                changed.Set<Box<Tier>>().Where(box => box.Id > 1).ExecuteDelete();
            });

        static Microsoft.EntityFrameworkCore.Metadata.Builders.PropertyBuilder<Tier> Value(ModelBuilder model) =>
            model.Entity<Box<Tier>>().ToTable("T").Property(box => box.Value);
    }

    [Fact]
    public void OneTenantsRowsDoNotVouchForAnothers()
    {
        using DbContext old =
            Create(model => model.Entity<Box<string>>().ToTable("T").Property(box => box.Value).IsEncrypted(true, "old"));
        using DbContext renamed =
            Open(model => model.Entity<Box<string>>().ToTable("T").Property(box => box.Value).IsEncrypted(true));
        Store(renamed, new Box<string> { Id = 1, Value = "keep" });
        Store(old, new Box<string> { Id = 2, Value = "keep" });

        Assert.All([1, 2], id => Assert.Throws<EncryptedColumnException>(
            () => renamed.Set<Box<string>>().Where(box => box.Id == id && box.Value != "keep").ExecuteDelete()));
    }

    [Fact]
    public void ALongListIsNotSentTwice()
    {
        var commands = new CommandRecorder();
        using Shop shop = WithTables(new Shop(Options().AddInterceptors(commands).Options));
        Store(shop, NewCustomer(1, "ann"));
        int[] ids = [.. Enumerable.Range(1, 500)];

        Assert.Equal(1, shop.Customers.Count(c => ids.Contains(c.Id) && c.Email == "ann"));
        Assert.InRange(commands.LastParameterCount, 1, 510);
    }

    [Fact]
    public void AColumnThatIsStillTextFailsASearch()
    {
        using DbContext plain = Create(model => model.Entity<Box<string>>().ToTable("T"));
        using DbContext marked =
            Open(model => model.Entity<Box<string>>().ToTable("T").Property(box => box.Value).IsEncrypted(true));
        Store(plain, new Box<string> { Value = "a" });

        // A server may itself refuse to compare text with bytes.
        Exception error = Assert.ThrowsAny<Exception>(() => marked.Set<Box<string>>().Count(box => box.Value == "a"));
        Assert.True(error is EncryptedColumnException || (Engine != Engine.Sqlite && error is DbException), error.Message);
    }

    [Fact]
    public void RowsThatAFilterHidesDoNotCount()
    {
        using Shop shop = CreateShop(), stranger = OpenShop(NewKeys());
        Store(shop, NewCustomer(1, "ann"));
        Store(stranger, NewCustomer(2, "bob"));
        int[] own = [1];
        using DbContext filtered = Open(model => model.Entity<Order>(order =>
        {
            order.ToTable("Orders").HasQueryFilter(o => own.Contains(o.Customer.Id)).Property(o => o.Email).IsEncrypted(
                true);
            model.Entity<Customer>().ToTable("Customers").Ignore(c => c.Home).Ignore(c => c.Card).HasQueryFilter(
                c => c.Id < 2);
        }));

        Assert.Equal(1, filtered.Set<Order>().Count(o => o.Email == "ann"));
        Assert.Equal(1, shop.Customers.Count(c => c.Id == 1 && c.Orders.Any(o => o.Email == "ann")));
        Assert.Throws<EncryptedColumnException>(
            () => filtered.Set<Order>().IgnoreQueryFilters().Count(o => o.Email == "ann"));
        Assert.Equal(1, filtered.Set<Order>().Where(o => o.Email == "ann").ExecuteDelete());
    }

    // Tink's RAW keys write no prefix. This one has id 2, and bytes that count up from zero.
    [Fact]
    public void AKeyWithNoPrefixIsSearchedToo()
    {
        Keys.Use(
            Keyset.ReadUnprotected(new MemoryStream(Convert.FromHexString(FormatTests.DeterministicKeyset[..^1] + "3"))));
        using Shop shop = CreateShop(), stranger = OpenShop(NewKeys());
        Store(shop, NewCustomer(1, "ann"));
        Assert.Equal(1, shop.Customers.Count(c => c.Email == "ann"));
        Rotate();
        Store(shop, NewCustomer(2, "ann"));
        Assert.Equal(
            2, shop.Customers.Where(c => c.Email == "ann").ExecuteUpdate(set => set.SetProperty(c => c.Name, "found")));

        Store(stranger, NewCustomer(3, "ann"));
        Assert.Throws<EncryptedColumnException>(() => shop.Customers.Count(c => c.Email == "ann"));
    }

    [Fact]
    public void ValuesUnderAnImportedKeyAreFoundAndThatKeyIsNamedOnceItIsDisabled()
    {
        uint original = Keys.Deterministic!.PrimaryKeyId;
        Keys.Use(Keys.Deterministic.ImportKey(TestData.Random(64, seed: 1), KeyType.Siv, out uint imported).Promote(imported));
        using Shop shop = CreateShop();
        Store(shop, NewCustomer(1, "ann"));
        Keys.Use(Keys.Deterministic.Promote(original));
        Store(shop, NewCustomer(2, "ann"));
        Assert.Equal(2, shop.Customers.Count(c => c.Email == "ann"));

        Keys.Use(Keys.Deterministic.Disable(imported));
        Assert.Contains(
            $"key {imported}, which has no prefix",
            Assert.Throws<EncryptedColumnException>(() => shop.Customers.Count(c => c.Email == "ann")).Message);
    }

    [Fact]
    public void ATagStaysAtTheStartOfTheOnlyCommand()
    {
        var commands = new CommandRecorder();
        using Shop shop = WithTables(new Shop(Options().AddInterceptors(commands).Options));
        Assert.False(shop.Customers.TagWith("hint").Any(c => c.Email == "ann"));
        Assert.StartsWith("-- hint", Assert.Single(commands.Texts));
    }

    private static Customer NewCustomer(int id, string email) =>
        new() { Id = id, Email = email, Orders = { new Order { Id = id, Email = email } } };

    private sealed class BeforeChange(Action action) : DbCommandInterceptor
    {
        public override InterceptionResult<int> NonQueryExecuting(
            DbCommand command, CommandEventData eventData, InterceptionResult<int> result)
        {
            action();
            return result;
        }
    }

    private sealed class CommandRecorder : DbCommandInterceptor
    {
        public List<string> Texts { get; } = [];

        public int LastParameterCount { get; private set; }

        public override DbDataReader ReaderExecuted(
            DbCommand command, CommandExecutedEventData eventData, DbDataReader result)
        {
            Texts.Add(command.CommandText);
            LastParameterCount = command.Parameters.Count;
            return result;
        }
    }

    public sealed class OnSqlite() : CoverageTests(Engine.Sqlite);

    public sealed class OnPostgres() : CoverageTests(Engine.Postgres)
    {
        [Fact]
        public async Task ADeleteThatWaitsForARowTestsItsNewKey()
        {
            using Shop behind = OpenShop(CopyKeys()), ahead = CreateShop();
            Store(ahead, NewCustomer(1, "gone"));
            Rotate();
            using var transaction = ahead.Database.BeginTransaction();
            ahead.Customers.ExecuteUpdate(set => set.SetProperty(c => c.Email, "kept"));
            const string Waiting = "SELECT 1 FROM pg_stat_activity WHERE @p0 = ANY(pg_blocking_pids(pid))";
            int holder = ((Npgsql.NpgsqlConnection)ahead.Database.GetDbConnection()).ProcessID;

            Task deleting = behind.Customers.Where(c => c.Email != "kept").ExecuteDeleteAsync(Token);
            while (!deleting.IsCompleted && Database.Query(Waiting, holder).Count == 0)
            {
                await Task.Delay(10, Token);
            }

            transaction.Commit();
            await Assert.ThrowsAsync<EncryptedColumnException>(() => deleting);
            Assert.Equal(1, ahead.Customers.Count());
        }
    }

    public sealed class OnMariaDb() : CoverageTests(Engine.MariaDb);
}
