using Microsoft.Extensions.Logging;

namespace AesX.EntityFrameworkCore.Tests;

public abstract class SavingTests(Engine engine) : DatabaseTest(engine)
{
    private const string Secret = "s3cret";

    [Fact]
    public void OnlySearchableColumnsShowEqualValues()
    {
        using Shop shop = CreateShop();
        Store(shop, Enumerable.Range(1, 2)
            .Select(id => new Customer { Id = id, Email = Secret, Phone = Secret, Iban = Secret }));
        byte[]?[] emails = Database.Stored("Customers", "Email"), ibans = Database.Stored("Customers", "Iban");

        Assert.Equal(emails[0], emails[1]);
        Assert.NotEqual(emails[0], Database.Stored("Customers", "Phone")[0]);
        Assert.NotEqual(ibans[0], ibans[1]);
        Assert.All([.. emails, .. ibans], stored => Assert.DoesNotContain(Secret, Encoding.Latin1.GetString(stored!)));
    }

    [Fact]
    public void NullStaysNullAndEmptyDoesNot()
    {
        using Shop shop = CreateShop();
        Store(shop, new Customer { Id = 1 }, new Customer { Id = 2, Iban = "", Photo = [], Age = 0 });

        Assert.All(
            ["Iban", "Photo", "Age"], column => Assert.True(Database.Stored("Customers", column) is [null, [_, ..]]));
        Assert.True(shop.Customers.Find(1) is { Iban: null, Photo: null, Age: null, Home: null });
        Assert.True(shop.Customers.Find(2) is { Iban: "", Photo: [], Age: 0 });
    }

    [Fact]
    public void UnchangedValuesAreNotRewritten()
    {
        using Shop shop = CreateShop();
        Store(shop, new Customer { Id = 1, Iban = "a", Photo = [1], Balance = 1 });
        byte[]?[] iban = Database.Stored("Customers", "Iban");
        Customer customer = shop.Customers.Single();
        Rotate();

        (customer.Iban, customer.Photo) = (new string('a', 1), [1]);
        Assert.Equal(0, shop.SaveChanges());
        customer.Balance = 2;
        Assert.Equal(1, shop.SaveChanges());
        Assert.Equal(iban, Database.Stored("Customers", "Iban"));
        Assert.Equal(2, shop.Customers.Select(c => c.Balance).Single());
    }

    [Fact]
    public async Task LongValuesRoundTrip()
    {
        using Shop shop = CreateShop();
        int[] lengths = [979, 980, 1003, 1004, 1024, 1025, 100_000];
        shop.AddRange(
            lengths.Select(length => new Customer { Id = length, Iban = new('i', length), Email = new('e', length) }));
        await shop.SaveChangesAsync(Token);

        Assert.Equal(
            lengths.Select(length => new string('i', length) + new string('e', length)),
            (await shop.Customers.AsNoTracking().OrderBy(c => c.Id).ToListAsync(Token)).Select(c => c.Iban + c.Email));
    }

    [Fact]
    public void ExecuteUpdateEncrypts()
    {
        using Shop shop = CreateShop();
        Store(shop, Enumerable.Range(1, 3)
            .Select(id => new Customer { Id = id, Email = "old", Photo = [1], Iban = id == 1 ? "kept" : null }));
        Rotate();
        string value = "new";

        Assert.Equal(3, shop.Customers.Where(c => c.Email == "old").ExecuteUpdate(set => set
            .SetProperty(c => c.Email, value)
            .SetProperty(c => c.Name, c => value)
            .SetProperty(c => c.Phone, c => c.Id == 1 ? value : "constant")
            .SetProperty(c => c.Iban, c => c.Iban ?? value)
            .SetProperty(c => c.Photo, (byte[]?)null)
            .SetProperty(c => c.Tier, Tier.Gold)
            .SetProperty(c => c.IsActive, c => true)
            .SetProperty(c => c.Card, new Card { Number = "7" })));

        Assert.Equal(
            ["new new new kept", "new new constant new", "new new constant new"],
            shop.Customers
                .Where(
                    c => c.Email == value && c.IsActive && c.Tier == Tier.Gold && c.Photo == null && c.Card.Number == "7")
                .OrderBy(c => c.Id).AsEnumerable().Select(c => $"{c.Email} {c.Name} {c.Phone} {c.Iban}"));
    }

    [Fact]
    public void TheApplicationsConverterComesFirst()
    {
        using DbContext context = Create(model =>
        {
            model.Entity<Box<Uri>>().ToTable("A").Property(box => box.Value).IsEncrypted(searchable: true)
                .HasConversion(uri => uri.ToString(), text => new Uri(text)).HasMaxLength(20);
            model.Entity<Box<Tier?>>().ToTable("B").Property(box => box.Value).HasConversion<string>()
                .IsEncrypted(searchable: true);
        });
        var uri = new Uri("https://example.com/");
        Store(context, new Box<Uri> { Value = uri }, new Box<Tier?> { Value = Tier.Gold });
        Rotate();

        Assert.Equal(uri, context.Set<Box<Uri>>().Single(box => box.Value == uri).Value);
        Assert.Equal(Tier.Gold, context.Set<Box<Tier?>>().Single(box => box.Value == Tier.Gold).Value);
        Assert.Equal("Gold"u8, Keys.Deterministic!.Open(Database.Stored("B", "Value")[0], [1, 2, .. "B.Value"u8]));
    }

    [Fact]
    public void RowsCanBeSwappedButColumnsCannot()
    {
        using Shop shop = CreateShop();
        Store(shop, new Customer { Id = 1, Email = "a" }, new Customer { Id = 2, Email = "b" });
        Database.Execute(
            """UPDATE "Customers" SET "Email" = @p0, "Phone" = @p0""", Database.Stored("Customers", "Email")[0]!);

        Assert.Equal(["a", "a"], shop.Customers.Select(c => c.Email));
        Assert.Equal("Customers.Phone", Assert.Throws<EncryptedColumnException>(() => shop.Customers.ToList()).Column);
    }

    [Fact]
    public void AValueThatDoesNotOpenNamesItsColumnAndKey()
    {
        using Shop shop = CreateShop(), stranger = OpenShop(NewKeys());
        Store(shop, new Customer { Id = 1, Iban = Secret });
        uint id = Keys.Randomized!.PrimaryKeyId;
        byte[] stored = Database.Stored("Customers", "Iban")[0]!;

        AssertFails(stranger, stored, id, $"key {id} is not in the Randomized keyset");
        AssertFails(shop, [.. stored[..^1], (byte)~stored[^1]], id, $"key {id} rejects it");
        AssertFails(shop, stored[..7], id, $"key {id} rejects it");
        AssertFails(shop, Encoding.UTF8.GetBytes(Secret), null, "names no key");
        AssertFails(shop, [], null, "add the column as nullable, fill it");
        Rotate();
        DisableOldKeys();
        AssertFails(shop, stored, id, $"key {id} is disabled");

        void AssertFails(Shop reader, byte[] value, uint? keyId, string reason)
        {
            Database.Execute("""UPDATE "Customers" SET "Iban" = @p0""", value);
            var error = Assert.Throws<EncryptedColumnException>(() => reader.Customers.Select(c => c.Iban).ToList());
            Assert.Equal(("Customers.Iban", keyId), (error.Column, error.KeyId));
            Assert.Contains("Customers.Iban", error.Message);
            Assert.Contains(reason, error.Message);
            Assert.DoesNotContain(Secret, error.ToString());
        }
    }

    [Fact]
    public async Task AColumnThatIsStillTextIsNotTakenForItsValue()
    {
        using DbContext plain = Create(model => model.Entity<Box<string>>().ToTable("T"));
        using DbContext marked =
            Open(model => model.Entity<Box<string>>().ToTable("T").Property(box => box.Value).IsEncrypted());
        Store(plain, new Box<string> { Value = Secret });

        var error = Assert.Throws<EncryptedColumnException>(() => marked.Set<Box<string>>().Single());
        Assert.Contains("never encrypted", error.Message);
        await Assert.ThrowsAsync<EncryptedColumnException>(
            () => marked.Database.ReencryptAsync(cancellationToken: Token));
    }

    [Fact]
    public void AnInvalidStringIsRefusedUnquoted()
    {
        using Shop shop = CreateShop();
        string error =
            Assert.Throws<DbUpdateException>(() => Store(shop, new Customer { Iban = Secret + "\uD800" })).ToString();
        Assert.Contains("Customers.Iban is not valid Unicode", error);
        Assert.DoesNotContain(Secret, error);
        Assert.DoesNotContain("D800", error);
    }

    [Fact]
    public void EvenSensitiveLogsOfCommandsHoldOnlyCiphertext()
    {
        List<string> log = [];
        using Shop shop = WithTables(new Shop(
            Options().EnableSensitiveDataLogging().LogTo(log.Add, [DbLoggerCategory.Database.Name], LogLevel.Trace)
                .Options));
        string[] secrets = [Secret];
        Store(shop, new Customer { Id = 1, Email = Secret, Iban = Secret });
        Assert.Equal(1, shop.Customers.Where(c => c.Email == Secret && secrets.Contains(c.Email))
            .ExecuteUpdate(set => set.SetProperty(c => c.Iban, Secret)));
        log.Add(shop.Customers.Where(c => c.Email == Secret).ToQueryString());

        string all = string.Concat(log);
        Assert.Contains(Convert.ToHexString(Database.Stored("Customers", "Email")[0]!, 0, 16), all);
        Assert.DoesNotContain(Secret, all);
        Assert.DoesNotContain(Convert.ToHexString(Encoding.UTF8.GetBytes(Secret)), all);
    }

    public sealed class OnSqlite() : SavingTests(Engine.Sqlite);

    public sealed class OnPostgres() : SavingTests(Engine.Postgres);

    public sealed class OnMariaDb() : SavingTests(Engine.MariaDb);
}
