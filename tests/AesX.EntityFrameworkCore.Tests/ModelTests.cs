using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Metadata.Builders;
using Microsoft.EntityFrameworkCore.Metadata.Conventions;
using Microsoft.EntityFrameworkCore.Query;

namespace AesX.EntityFrameworkCore.Tests;

public abstract class ModelTests(Engine engine) : DatabaseTest(engine)
{
    [Fact]
    public void WhatTheDatabaseWouldCompareOrMakeIsRefused()
    {
        AssertRefused("key", model =>
        {
            Value(model).IsEncrypted(searchable: true);
            model.Entity<Box<string>>().HasAlternateKey(box => box.Value);
        });
        AssertRefused(
            "key", model => model.Entity<Box<string>>().Property(box => box.Id).ValueGeneratedNever().IsEncrypted());
        AssertRefused("foreign key", model =>
        {
            model.Entity<Box<int>>().HasOne<Box<string>>().WithMany().HasForeignKey(box => box.Value);
            model.Entity<Box<int>>().Property(box => box.Value).IsEncrypted(searchable: true);
        });
        AssertRefused("concurrency token", model => Value(model).IsEncrypted().IsConcurrencyToken());
        AssertRefused("default", model => Value(model).IsEncrypted().HasDefaultValue("a"));
        AssertRefused("default", model => Value(model).IsEncrypted().HasDefaultValueSql("'a'"));
        AssertRefused("makes its value", model => Value(model).IsEncrypted().HasComputedColumnSql("'a'", stored: true));
        AssertRefused("collation", model => Value(model).IsEncrypted(searchable: true).UseCollation("C"));
        AssertRefused("not binary", model => Value(model).IsEncrypted().HasColumnType("text"));
        AssertRefused(
            "as JSON", model => model.Entity<Box<int[]>>().Property(box => box.Value).IsEncrypted(searchable: true));
        AssertRefused("formerType", model => Value(model).IsEncrypted(formerType: typeof(string)));
        AssertRefused("unique index", model =>
        {
            Value(model).IsEncrypted();
            model.Entity<Box<string>>().HasIndex(box => box.Value).IsUnique();
        });
        AssertRefused("HasData", model =>
        {
            Value(model).IsEncrypted();
            model.Entity<Box<string>>().HasData(new Box<string> { Id = 1, Value = "a" });
        });
        AssertRefused("JSON", model =>
            model.Entity<Box<Address>>().OwnsOne(box => box.Value).ToJson().Property(home => home.Street).IsEncrypted());
        AssertRefused("JSON", model =>
            model.Entity<Box<Card>>().ComplexProperty(box => box.Value).ToJson().Property(card => card.Number)
                .IsEncrypted());
        AssertRefused("discriminator", model =>
        {
            model.Entity<Animal>().HasDiscriminator<string>("Kind").HasValue<Cat>("cat").HasValue<Dog>("dog");
            model.Entity<Animal>().Property("Kind").IsEncrypted(searchable: true);
        });
        AssertRefused("shares its column", model =>
        {
            model.Entity<Animal>();
            model.Entity<Cat>().Property(cat => cat.Toy).HasColumnName("Toy").IsEncrypted();
            model.Entity<Dog>().Property(dog => dog.Toy).HasColumnName("Toy").IsEncrypted(searchable: true);
        });
    }

    [Fact]
    public void ACopyNeedsAPlainPropertyOfItsType()
    {
        AssertRefused("not a property", model => Value(model).IsEncrypted(copyOf: "Missing"));
        AssertRefused("not plain", model => Value(model).IsEncrypted(copyOf: "Value"));
        AssertRefused("type differs", model => Value(model).IsEncrypted(copyOf: "Id"));
    }

    [Fact]
    public void ACopyNeedsTheSameConversion()
    {
        AssertRefused("conversion differs", model =>
        {
            model.Entity<Box<Tier>>().Property(box => box.Value).HasConversion<string>();
            model.Entity<Box<Tier>>().Property<Tier?>("Copy").IsEncrypted(copyOf: "Value");
        });
        AssertRefused("conversion differs", model =>
        {
            Value(model).HasConversion(text => text.Trim(), text => text);
            Copy(model).HasConversion(text => text.TrimEnd(), text => text);
        });
        using DbContext alike = Create(model =>
        {
            Value(model).HasConversion(text => text.Trim(), text => text);
            Copy(model).HasConversion(text => text.Trim(), text => text);
        });
        Store(alike, new Box<string> { Value = " a " });
        Assert.Equal("a", alike.Set<Box<string>>().Select(box => EF.Property<string>(box, "Copy")).Single());
    }

    [Fact]
    public void WhateverWritesThePlainColumnNeedsTheCopy()
    {
        AssertRefused("without this copy", Split);
        AssertRefused("without this copy", model =>
        {
            model.Entity<Animal>();
            model.Entity<Dog>();
            model.Entity<Cat>().Property<string>("Copy").IsEncrypted(copyOf: "Owner");
        });
        AssertRefused("2 copies", model =>
        {
            Copy(model);
            model.Entity<Box<string>>().Property<string>("Second").IsEncrypted(copyOf: "Value");
        });

        using DbContext both = Create(model =>
        {
            Split(model);
            model.Entity<Twin>().Property<string>("Copy").HasColumnName("Copy").IsEncrypted(copyOf: "Value");
        });
        Store(both, new Box<string> { Id = 1, Value = "a" }, new Twin { Id = 1, Value = "a" });
        both.Set<Twin>().Single().Value = "b";
        both.SaveChanges();
        Assert.Equal("b", both.Set<Box<string>>().Select(box => EF.Property<string>(box, "Copy")).Single());

        static void Split(ModelBuilder model)
        {
            Value(model).HasColumnName("Value");
            Copy(model).HasColumnName("Copy");
            model.Entity<Twin>().ToTable("T").Property(twin => twin.Value).HasColumnName("Value");
            model.Entity<Box<string>>().HasOne<Twin>().WithOne().HasForeignKey<Twin>(twin => twin.Id);
        }
    }

    [Fact]
    public void APropertyWithNoTableNeedsALabel()
    {
        AssertNeedsLabel(twin => twin.ToView("V"));
        AssertNeedsLabel(twin => twin.ToSqlQuery("SELECT * FROM T"));
        AssertNeedsLabel(twin => twin.HasNoKey().ToFunction("F"));
        AssertNeedsLabel(twin => twin.HasNoKey());

        void AssertNeedsLabel(Action<EntityTypeBuilder<Twin>> map) => AssertRefused(
            "no table", model => model.Entity(map).Entity<Twin>().Property(twin => twin.Value).IsEncrypted(true));
    }

    [Theory]
    [InlineData("\"Value\" <> ''", true)]
    [InlineData("length(value) > 3", true)]
    [InlineData("[Value] IS NOT NULL AND `Value` LIKE 'a%'", true)]
    [InlineData("\"Value\" IS NOT NULL OR \"Id\" > 0", false)]
    [InlineData("\"Values\" <> 'Value' AND value(1) = 1", false)]
    public void SqlInTheModelCanOnlyTestForNull(string sql, bool isRefused)
    {
        Assert.All<Action<EntityTypeBuilder<Box<string>>>>(
            [
                box => box.ToTable(table => table.HasCheckConstraint("Check", sql)),
                box => box.HasIndex(b => b.Id).HasFilter(sql),
                box => box.Property<bool>("Computed").HasComputedColumnSql(sql, stored: true),
            ],
            use =>
            {
                using DbContext context = Open(model =>
                {
                    Value(model).IsEncrypted(searchable: true);
                    model.Entity(use);
                });
                Assert.Equal(isRefused, Record.Exception(() => context.Model)?.Message.Contains("uses its value") ?? false);
            });
    }

    [Fact]
    public void APinnedLabelSurvivesARename()
    {
        using DbContext before = Create(model => Value(model).IsEncrypted());
        Store(before, new Box<string> { Value = "a" });
        Database.Execute("""ALTER TABLE "T" RENAME COLUMN "Value" TO "New" """);

        using DbContext unpinned = Open(model => Value(model).HasColumnName("New").IsEncrypted());
        Assert.Contains(
            "old label", Assert.Throws<EncryptedColumnException>(() => unpinned.Set<Box<string>>().Single()).Message);
        using DbContext pinned = Open(model => Value(model).HasColumnName("New").IsEncrypted(label: "T.Value"));
        Assert.Equal("a", pinned.Set<Box<string>>().Single().Value);
    }

    [Theory]
    [InlineData(null, "a.b", "c", @"a\.b.c")]
    [InlineData(null, "a", "b.c", @"a.b\.c")]
    [InlineData(null, @"a\", "b", @"a\\.b")]
    [InlineData("a", "b", "c", "a.b.c")]
    public void NamesAreEscapedInALabel(string? schema, string table, string column, string label)
    {
        // Two columns clash only if their labels are equal.
        AssertRefused($"the same label, \"{label}\"", model =>
        {
            model.Entity<Box<string>>().ToTable(table, schema).Property(box => box.Value).HasColumnName(column)
                .IsEncrypted();
            model.Entity<Box<int>>().Property(box => box.Value).IsEncrypted(label: label);
        });
    }

    [Fact]
    public void ALabelUsesTheNameThatTheApplicationsConventionGives()
    {
        using var context = WithTables(new RenamingContext(Options().Options));
        Store(context, new Box<string> { Value = "a" });
        Assert.Equal("a"u8, Keys.Randomized!.Open(Database.Stored("renamed", "Value")[0], [1, 2, .. "renamed.Value"u8]));
    }

    [Theory]
    [InlineData("TPH")]
    [InlineData("TPT")]
    [InlineData("TPC")]
    public async Task InheritedColumnsAreSearchedAndRotated(string strategy)
    {
        using DbContext context = Create(model =>
        {
            model.Entity<Animal>().Metadata[RelationalAnnotationNames.MappingStrategy] = strategy;
            model.Entity<Animal>().Property(animal => animal.Id).ValueGeneratedNever();
            model.Entity<Animal>().Property(animal => animal.Owner).IsEncrypted(searchable: true, label: "owner");
            model.Entity<Cat>().Property(cat => cat.Toy).HasColumnName("Toy").IsEncrypted();
            model.Entity<Dog>().Property(dog => dog.Toy).HasColumnName("Toy").IsEncrypted();
            model.Entity<Fish>();
        });
        Store(context, new Cat { Id = 1, Owner = "ann", Toy = "wool" }, new Dog { Id = 2, Owner = "ann", Toy = "ball" });
        Rotate();
        await context.Database.ReencryptAsync(cancellationToken: Token);
        DisableOldKeys();

        Assert.True(context.Set<Animal>().Where(animal => animal.Owner == "ann").OrderBy(animal => animal.Id).ToList()
            is [Cat { Toy: "wool" }, Dog { Toy: "ball" }]);
        Assert.Equal(2, context.Set<Animal>().SelectMany(animal => context.Set<Animal>(), (animal, _) => animal).Distinct()
            .ToList().Count);
        Assert.Equal(2, context.Set<Animal>().Union(context.Set<Animal>().Where(animal => animal.Id == 1)).ToList().Count);
        Assert.Throws<InvalidOperationException>(
            () => context.Set<Animal>().Select(animal => animal.Owner).Distinct().ToList());
    }

    [Fact]
    public void APropertyInSeveralTablesNeedsALabel() => AssertRefused("stored in 2 tables", model =>
    {
        model.Entity<Animal>().UseTpcMappingStrategy().Property(animal => animal.Owner).IsEncrypted();
        model.Entity<Cat>();
        model.Entity<Dog>();
    });

    [Fact]
    public void AViewOpensValuesUnderItsTablesLabel()
    {
        using DbContext table = Create(model => Value(model).IsEncrypted(searchable: true));
        Store(table, new Box<string> { Value = "a" });
        Database.Execute("""CREATE VIEW "V" AS SELECT "Value" AS "Street" FROM "T" """);
        using DbContext view = Open(model =>
        {
            Value(model).IsEncrypted(searchable: true);
            model.Entity<Address>().HasNoKey().ToView("V")
                .Property(home => home.Street).IsEncrypted(searchable: true, label: "T.Value");
        });
        Assert.Equal("a", view.Set<Address>().Single(home => home.Street == "a").Street);
    }

    [Fact]
    public void OptionsThatWouldLeaveDataPlainOrQueriesUncheckedAreRefused()
    {
        AssertOptionsRefused("need UseColumnEncryption", Database.Use(TestDatabase.NewOptions()));
        AssertOptionsRefused("after choosing", Database.Use(TestDatabase.NewOptions().UseColumnEncryption(Keys)));
        AssertOptionsRefused(
            "ReplaceService", Options().ReplaceService<IQueryTranslationPostprocessorFactory, OtherFactory>());

        static void AssertOptionsRefused(string reason, DbContextOptionsBuilder options) =>
            Assert.Contains(
                reason, Assert.Throws<InvalidOperationException>(() => new Shop(options.Options).Model).Message);
    }

    [Fact]
    public void AModelThatWasBuiltWithoutEncryptionIsRefused()
    {
        var stale = new ModelBuilder();
        stale.Entity<Address>().HasKey(home => home.Street);
        using var context = new DbContext(Options().UseModel(stale.FinalizeModel()).Options);

        Assert.Contains(
            "UseModel", Assert.Throws<InvalidOperationException>(() => context.Set<Address>().Count()).Message);
        Assert.Contains("UseModel", Assert.ThrowsAny<Exception>(() => Store(context, new Address())).ToString());
    }

    [Fact]
    public void TheDesignTimeModelHasBinaryColumnsAndRecordsTheirForm()
    {
        using Shop shop = OpenShop();
        IModel model = shop.GetService<IDesignTimeModel>().Model;
        IProperty balance = model.FindEntityType(typeof(Customer))!.GetProperty(nameof(Customer.Balance));

        Assert.Equal(Database.BinaryType, balance.GetColumnType());
        Assert.Equal(typeof(byte[]), balance.GetTableColumnMappings().Single().Column.ProviderClrType);
        Assert.Equal(
            ["AesX:Format Decimal", "AesX:Kind Randomized", "AesX:Label Customers.Balance"],
            balance.GetAnnotations().Select(each => $"{each.Name} {each.Value}").Where(each => each.Contains("AesX")));
    }

    private static PropertyBuilder<string> Value(ModelBuilder model) =>
        model.Entity<Box<string>>().ToTable("T").Property(box => box.Value);

    private static PropertyBuilder<string> Copy(ModelBuilder model) =>
        model.Entity<Box<string>>().Property<string>("Copy").IsEncrypted(copyOf: "Value");

    private void AssertRefused(string reason, Action<ModelBuilder> build)
    {
        using DbContext context = Open(build);
        string message = Assert.Throws<InvalidOperationException>(() => context.Model).Message;
        Assert.Contains("cannot be encrypted", message);
        Assert.Contains(reason, message);
    }

    private sealed class Twin
    {
        public int Id { get; set; }

        public string Value { get; set; } = "";
    }

    private abstract class Animal
    {
        public int Id { get; set; }

        public string Owner { get; set; } = "";
    }

    private sealed class Cat : Animal
    {
        public string? Toy { get; set; }
    }

    private sealed class Dog : Animal
    {
        public string? Toy { get; set; }
    }

    private sealed class Fish : Animal;

    private sealed class OtherFactory : IQueryTranslationPostprocessorFactory
    {
        public QueryTranslationPostprocessor Create(QueryCompilationContext queryCompilationContext) =>
            throw new NotSupportedException();
    }

    private sealed class RenamingContext(DbContextOptions options) : DbContext(options), IModelFinalizingConvention
    {
        public void ProcessModelFinalizing(
            IConventionModelBuilder modelBuilder, IConventionContext<IConventionModelBuilder> context) =>
            modelBuilder.Metadata.GetEntityTypes().Single().SetTableName("renamed");

        protected override void ConfigureConventions(ModelConfigurationBuilder configurationBuilder) =>
            configurationBuilder.Conventions.Add(_ => this);

        protected override void OnModelCreating(ModelBuilder modelBuilder) => Value(modelBuilder).IsEncrypted();
    }

    public sealed class OnSqlite() : ModelTests(Engine.Sqlite);

    public sealed class OnPostgres() : ModelTests(Engine.Postgres);

    public sealed class OnMariaDb() : ModelTests(Engine.MariaDb);
}
