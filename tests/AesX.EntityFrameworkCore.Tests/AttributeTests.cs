using System.ComponentModel.DataAnnotations.Schema;
using System.Reflection;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>The attribute, and the InMemory provider.</summary>
public sealed class AttributeTests() : DatabaseTest(Engine.Sqlite)
{
    [Fact]
    public void TheAttributeHasTheOptionsOfTheMethod()
    {
        using DbContext context = Create(Patients);
        Store(context, NewPatient());

        Assert.Equal("ann"u8, Keys.Deterministic!.Open(Database.Stored("T", "Mail")[0], [1, 2, .. "T.Mail"u8]));
        Assert.Equal("""{"nuts":3}"""u8, Keys.Randomized!.Open(Database.Stored("T", "Allergies")[0], [1, 2, .. "pinned"u8]));
        Assert.Equal("7"u8, Keys.Randomized!.Open(Database.Stored("T", "Card_Pin")[0], [1, 2, .. "T.Card_Pin"u8]));
        Assert.Equal("Main", context.Set<Patient>().Single(patient => patient.Email == "ann").Home.Street);
    }

    [Fact]
    public void WithoutEncryptionTheModelFailsButOtherReadersDoNot()
    {
        using DbContext context = AdHocContext.Open(Database.Use(TestDatabase.NewOptions()), Patients);

        Assert.Contains("need UseColumnEncryption", Assert.Throws<InvalidOperationException>(() => context.Model).Message);
        Assert.True(
            typeof(Patient).GetProperty(nameof(Patient.Email))!.GetCustomAttribute<EncryptedAttribute>()!.Searchable);
    }

    [Fact]
    public void TheAttributeIsRefusedWhereItWouldHaveNoEffect() => Assert.All<Action<ModelBuilder>>(
        [
            model => model.Entity<Patient>().Ignore(patient => patient.Card).OwnsOne(patient => patient.Home),
            model => model.Entity<Patient>().Ignore(patient => patient.Card).ComplexProperty(patient => patient.Home),
            model => model.Entity<Box<List<PinCard>>>().Property(box => box.Value).HasConversion(_ => "", _ => new()),
            model => model.Entity<Overriding>().HasBaseType<Virtual>(),
            model => model.Entity<Implementing>(),
            model => model.Entity<OnlyGetter>().Property("_secret"),
        ],
        map =>
        {
            using DbContext context = Open(map);
            Assert.Contains("would have no effect", Assert.Throws<InvalidOperationException>(() => context.Model).Message);
        });

    [Fact]
    public async Task TheInMemoryProviderNeedsNoKeys()
    {
        using DbContext context = AdHocContext.Open(
            InMemory().UseColumnEncryption(new ColumnKeys()), model =>
                model.Entity<Patient>().Ignore(patient => patient.Card));
        Store(context, NewPatient());
        context.Set<Patient>().Single(patient => patient.Email == "ann").Allergies["soy"] = 1;
        context.SaveChanges();

        Assert.Equal(2, context.Set<Patient>().AsNoTracking().Single().Allergies.Count);
        Assert.Empty(await context.Database.CountRowsByKeyAsync(cancellationToken: Token));
        Assert.Equal(0, (await context.Database.ReencryptAsync(cancellationToken: Token)).RowsRead);
    }

    [Fact]
    public void TheInMemoryProviderTakesIsEncryptedWithNoSetUp()
    {
        using DbContext context = AdHocContext.Open(InMemory(), model =>
        {
            model.Entity<Box<string>>().Property(box => box.Value).IsEncrypted(searchable: true);
            model.Entity<Box<List<int>>>().Property(box => box.Value).IsEncrypted();
        });
        Store(context, new Box<string> { Value = "a" }, new Box<List<int>> { Value = [1] });

        Assert.Equal(1, context.Set<Box<string>>().Count(box => box.Value == "a"));
        Assert.Equal([1], context.Set<Box<List<int>>>().Single().Value);
    }

    private static DbContextOptionsBuilder InMemory() => TestDatabase.NewOptions().UseInMemoryDatabase($"{Guid.NewGuid()}");

    private static void Patients(ModelBuilder model) =>
        model.Entity<Patient>().ToTable("T").ComplexProperty(patient => patient.Card);

    private static Patient NewPatient() =>
        new() { Email = "ann", Allergies = { ["nuts"] = 3 }, Home = { Street = "Main" }, Card = { Pin = "7" } };

    private sealed class Patient
    {
        public int Id { get; set; }

        [Encrypted(Searchable = true)]
        [Column("Mail")]
        public string Email { get; set; } = "";

        [Encrypted(Label = "pinned")]
        public Dictionary<string, int> Allergies { get; set; } = [];

        [Encrypted]
        public Address Home { get; set; } = new();

        public PinCard Card { get; set; } = new();
    }

    private interface ISecret
    {
        [Encrypted]
        string Secret { get; set; }
    }

    private class Virtual
    {
        public int Id { get; set; }

        public virtual string Secret { get; set; } = "";
    }

    private sealed class Overriding : Virtual
    {
        [Encrypted]
        public override string Secret { get; set; } = "";
    }

    private sealed class Implementing : Virtual, ISecret;

    private sealed class OnlyGetter
    {
        private readonly string _secret = "";

        public int Id { get; set; }

        [Encrypted]
        public string Shown => _secret;
    }

    private sealed class PinCard
    {
        [Encrypted]
        public string Pin { get; set; } = "";
    }
}
