namespace AesX.EntityFrameworkCore.Tests;

public abstract class RotationTests(Engine engine) : DatabaseTest(engine)
{
    [Fact]
    public async Task AfterReencryptionTheOldKeysCanGo()
    {
        using Shop shop = CreateCustomers(25);
        Store(shop, new Order { Id = 1, CustomerId = 1, Email = "order" });
        uint old = Keys.Randomized!.PrimaryKeyId;
        Rotate();
        Store(shop, new Customer { Id = 26, Iban = "iban 26" }, new Customer { Id = 27 });
        uint primary = Keys.Randomized.PrimaryKeyId;
        Assert.Equal(new() { [old] = 25, [primary] = 1 }, await CountIbansAsync(shop));

        List<long> reports = [];
        ReencryptionProgress totals = await shop.Database.ReencryptAsync(
            batchSize: 10, progress: new OnProgress(now => reports.Add(now.RowsRead)), cancellationToken: Token);

        Assert.Equal([10, 20, 27, 28], reports);
        Assert.Equal((28, 26, 0), (totals.RowsRead, totals.RowsRewritten, totals.RowsSkipped));
        Assert.Equal(new() { [primary] = 26 }, await CountIbansAsync(shop));
        Assert.All(await shop.Database.CountRowsByKeyAsync(cancellationToken: Token), usage =>
            Assert.Equal(
                (usage.Kind == KeysetKind.Randomized ? Keys.Randomized : Keys.Deterministic!).PrimaryKeyId, usage.KeyId));

        DisableOldKeys();
        Assert.Equal([.. Enumerable.Range(1, 26).Select(id => $"iban {id}"), null], Ibans(shop));
        Assert.Equal("email 1", shop.Orders.Include(o => o.Customer).Single(o => o.Email == "order").Customer.Email);
        Assert.Equal(0, (await shop.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
    }

    [Fact]
    public async Task ACancelledCallResumesWhereItStopped()
    {
        using Shop shop = CreateCustomers(25);
        Store(shop, new Order { Id = 1, CustomerId = 1, Email = "order" });
        Rotate();
        using var stop = new CancellationTokenSource();
        string? position = null;
        var progress = new OnProgress(now =>
        {
            position = now.Position;
            stop.Cancel();
        });
        await Assert.ThrowsAnyAsync<OperationCanceledException>(
            () => shop.Database.ReencryptAsync(batchSize: 10, progress: progress, cancellationToken: stop.Token));

        ReencryptionProgress rest = await shop.Database.ReencryptAsync(resumeAfter: position, cancellationToken: Token);
        Assert.Equal((16, 16), (rest.RowsRead, rest.RowsRewritten));
        Assert.Equal(
            0, (await shop.Database.ReencryptAsync(resumeAfter: rest.Position, cancellationToken: Token)).RowsRead);
        Assert.Equal(0, (await shop.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
        await Assert.ThrowsAsync<ArgumentException>(
            () => shop.Database.ReencryptAsync("Orders", resumeAfter: position, cancellationToken: Token));
    }

    [Fact]
    public async Task APositionFromAnotherJobStartsOver()
    {
        using Shop shop = CreateCustomers(3);
        Store(shop, new Order { Id = 1, CustomerId = 1, Email = "order" });
        Rotate();
        ReencryptionProgress last = await shop.Database.ReencryptAsync("Orders", cancellationToken: Token);
        Assert.Equal(3, await ResumeAsync());

        Keys.Use(Keys.Randomized!.AddKey(out uint id).Promote(id));
        Assert.Equal(3, await ResumeAsync());
        Keys.Use(Keys.Deterministic!.AddKey(out id).Promote(id));
        Assert.Equal(4, await ResumeAsync());

        async Task<long> ResumeAsync() =>
            (last = await shop.Database.ReencryptAsync(resumeAfter: last.Position, cancellationToken: Token))
                .RowsRewritten;
    }

    [Theory]
    [InlineData("Nothing", null)]
    [InlineData(null, "")]
    [InlineData(null, "not base64!")]
    [InlineData(null, "AkN1c3RvbWVycw")]
    [InlineData(null, "AkN1c3RvbWVycw.BAA")]
    [InlineData(null, "AkN1c3RvbWVycw._w")]
    public async Task AnUnknownTableOrPositionIsRefused(string? table, string? position)
    {
        using Shop shop = OpenShop();
        var error = await Assert.ThrowsAsync<ArgumentException>(
            () => shop.Database.ReencryptAsync(table, resumeAfter: position, cancellationToken: Token));
        Assert.Equal(table is null ? "resumeAfter" : "table", error.ParamName);
    }

    [Fact]
    public async Task WritesBetweenReadingAndRewritingAreKept()
    {
        using Shop current = CreateCustomers(5), behind = OpenShop(new ColumnKeys(Keys.Randomized!, Keys.Deterministic!));
        Rotate();
        using var rotating = new Shop(Options().AddInterceptors(new BeforeTransaction(count =>
        {
            if (count == 1)
            {
                SetIban(current, 1, "new key");
                SetIban(behind, 2, "old key");
                SetIban(current, 3, null);
                current.Customers.Where(c => c.Id == 4).ExecuteDelete();
            }
        })).Options);

        Assert.Equal(0, (await rotating.Database.ReencryptAsync(cancellationToken: Token)).RowsSkipped);
        DisableOldKeys();
        Assert.Equal(["new key", "old key", null, "iban 5"], Ibans(current));
    }

    [Fact]
    public async Task ARowThatAlwaysChangesIsCountedAndLeft()
    {
        CreateCustomers(3).Dispose();
        using Shop behind = OpenShop(new ColumnKeys(Keys.Randomized!, Keys.Deterministic!));
        Rotate();
        using var rotating = new Shop(
            Options().AddInterceptors(new BeforeTransaction(count => SetIban(behind, 2, $"write {count}"))).Options);

        ReencryptionProgress totals = await rotating.Database.ReencryptAsync(cancellationToken: Token);
        Assert.Equal((3, 2, 1), (totals.RowsRead, totals.RowsRewritten, totals.RowsSkipped));
        Assert.Equal("2", $"{Assert.Single(totals.UnfinishedRows).Key[0]}");
        Assert.Equal(["iban 1", "write 5", "iban 3"], Ibans(rotating));
    }

    [Fact]
    public async Task AWriterOnAnotherThreadLosesNothing()
    {
        using Shop shop = CreateCustomers(20), writer = OpenShop();
        Task writing = Task.Run(
            () =>
            {
                for (int step = 0; step < 200; step++)
                {
                    writer.Customers.Find(1 + (step * 7 % 20))!.Balance++;
                    writer.SaveChanges();
                    writer.ChangeTracker.Clear();
                }
            },
            Token);
        for (int round = 0; round < 20; round++)
        {
            Rotate();
            await shop.Database.ReencryptAsync(batchSize: 5, cancellationToken: Token);
        }

        await writing;
        Assert.Equal(Enumerable.Repeat(10m, 20), shop.Customers.Select(c => c.Balance));
    }

    [Fact]
    public async Task ValuesThatDoNotOpenAreLeftAndReportedLast()
    {
        using Shop shop = CreateCustomers(1);
        uint disabled = Keys.Randomized!.PrimaryKeyId;
        Rotate();
        Keys.Use(Keys.Randomized.Disable(disabled));
        Store(shop, Enumerable.Range(2, 3).Select(id => new Customer { Id = id, Iban = "iban" }));
        Database.Execute("""UPDATE "Customers" SET "Iban" = @p0 WHERE "Id" = 2""", "looks plain"u8.ToArray());
        byte[]?[] before = Database.Stored("Customers", "Iban");
        Rotate();

        var error = await Assert.ThrowsAsync<EncryptedColumnException>(
            () => shop.Database.ReencryptAsync(batchSize: 1, cancellationToken: Token));
        Assert.Equal(disabled, error.KeyId);
        Assert.Equal(["Customers 1", "Customers 2"], error.UnfinishedRows.Select(row => $"{row.Table} {row.Key[0]}"));
        Assert.Contains("Customers (2): A value of Customers.Iban does not open", error.Message);
        Assert.Equal(before[..2], Database.Stored("Customers", "Iban")[..2]);
        Assert.Equal(
            [
                (StoredValueState.Encrypted, Keys.Randomized.PrimaryKeyId, 2),
                (StoredValueState.Unreadable, null, 1),
                (StoredValueState.Unreadable, disabled, 1)
            ],
            (await shop.Database.CountRowsByKeyAsync("Customers", Token))
                .Where(usage => usage.Column == "Customers.Iban")
                .Select(usage => (usage.State, usage.KeyId, usage.Rows)));
    }

    [Fact]
    public async Task CompositeKeysOddNamesAndFilteredRowsAreHandled()
    {
        const string Table = "a \"b\"; --";
        using DbContext context = Create(model => model.Entity<Part>(part =>
        {
            part.ToTable(Table).HasQueryFilter(p => p.Day.Day == 1).HasKey(p => new { p.Region, p.Day, p.Serial });
            part.Property(p => p.Region).HasColumnName("x'@k0");
            part.Property(p => p.Note).HasColumnName("@n0 \"").IsEncrypted();
        }));
        var random = new Random(16);
        string[] regions = ["a", "B", "c'", ""];
        Store(context, Enumerable.Range(0, 40).Select(index => new Part
        {
            Region = regions[random.Next(4)],
            Day = new DateTime(2020, 1, random.Next(1, 3), 0, 0, 0, DateTimeKind.Utc),
            Serial = new Guid(random.GetItems<byte>([0x0A, 0xF1, 0x77], 16)),
        }));
        Rotate();

        // One call for each batch, so that every part of the key passes through a position.
        string? position = null;
        long rewritten = 0;
        for (int call = 0; call < 14; call++)
        {
            using var stop = new CancellationTokenSource();
            var progress = new OnProgress(now =>
            {
                (position, rewritten) = (now.Position, rewritten + now.RowsRewritten);
                Assert.Equal(now.RowsRead, now.RowsRewritten);
                stop.Cancel();
            });
            await Assert.ThrowsAnyAsync<OperationCanceledException>(
                () => context.Database.ReencryptAsync(Table, 3, position, progress, stop.Token));
        }

        DisableOldKeys();
        Assert.Equal(40, rewritten);
        Assert.Equal(40, context.Set<Part>().IgnoreQueryFilters().AsEnumerable().Count(part => part.Note == "note"));
    }

    [Fact]
    public async Task TheCallersTransactionIsUsedAndNotCommitted()
    {
        using Shop shop = CreateCustomers(3);
        byte[]?[] before = Database.Stored("Customers", "Iban");
        Rotate();
        using (shop.Database.BeginTransaction())
        {
            Assert.Equal(3, (await shop.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
        }

        Assert.Equal(before, Database.Stored("Customers", "Iban"));
    }

    [Fact]
    public async Task ATableWithNoKeyIsCountedButNotRewritten()
    {
        using DbContext context =
            Create(model => model.Entity<Address>().HasNoKey().ToTable("T").Property(home => home.Street).IsEncrypted());
        Database.Execute("""INSERT INTO "T" VALUES (@p0)""", Keys.Randomized!.Seal("a"u8, [1, 2, .. "T.Street"u8]));

        Assert.True(await context.Database.CountRowsByKeyAsync(cancellationToken: Token)
            is [{ State: StoredValueState.Encrypted, Rows: 1 }]);
        var error = await Assert.ThrowsAsync<InvalidOperationException>(
            () => context.Database.ReencryptAsync(cancellationToken: Token));
        Assert.Contains("T has no primary key", error.Message);
    }

    private static IEnumerable<string?> Ibans(Shop shop) =>
        shop.Customers.AsNoTracking().OrderBy(c => c.Id).AsEnumerable().Select(c => c.Iban);

    private static void SetIban(Shop shop, int id, string? iban) =>
        shop.Customers.Where(c => c.Id == id).ExecuteUpdate(set => set.SetProperty(c => c.Iban, iban));

    private static async Task<Dictionary<uint, long>> CountIbansAsync(Shop shop) =>
        (await shop.Database.CountRowsByKeyAsync("Customers", Token))
            .Where(usage => usage.Column == "Customers.Iban")
            .ToDictionary(usage => usage.KeyId!.Value, usage => usage.Rows);

    private Shop CreateCustomers(int count)
    {
        Shop shop = CreateShop();
        Store(shop, Enumerable.Range(1, count)
            .Select(id => new Customer { Id = id, Email = $"email {id}", Iban = $"iban {id}", Home = new() }));
        return shop;
    }

    private sealed class Part
    {
        public string Region { get; set; } = "";

        public DateTime Day { get; set; }

        public Guid Serial { get; set; }

        public string Note { get; set; } = "note";
    }

    public sealed class OnSqlite() : RotationTests(Engine.Sqlite);

    public sealed class OnPostgres() : RotationTests(Engine.Postgres);

    public sealed class OnMariaDb() : RotationTests(Engine.MariaDb);
}
