using LinqToDB.Data;
using LinqToDB.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Infrastructure;
using Microsoft.Extensions.DependencyInjection;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A library or a provider that goes around the sealing fails.</summary>
public abstract class OtherLibraryTests(Engine engine) : DatabaseTest(engine)
{
    [Fact]
    public void ABulkLibraryWritesNothing()
    {
        using DbContext context = Create(Searchable);
        Assert.All(
            [BulkCopyType.Default, BulkCopyType.RowByRow, BulkCopyType.MultipleRows, BulkCopyType.ProviderSpecific], way =>
            AssertFailsWithTheCause(() =>
                context.BulkCopy(new BulkCopyOptions(BulkCopyType: way), [new Box<string> { Id = 1, Value = "s3cret" }])));
        Assert.Empty(Database.Stored("T", "Value"));
    }

    [Fact]
    public void AnotherLibrarysQueriesFail()
    {
        using DbContext context = Create(Searchable);
        Store(context, new Box<string> { Value = "s3cret" });
        string wanted = "s3cret";

        AssertFailsWithTheCause(() => context.Set<Box<string>>().ToLinqToDB().ToList());
        AssertFailsWithTheCause(() => context.Set<Box<string>>().ToLinqToDB().Count(box => box.Value == wanted));
        AssertFailsWithTheCause(() => context.Set<Box<string>>().ToLinqToDB().Count(box => box.Value == "s3cret"));
    }

    [Fact]
    public void AnUnknownProviderIsRefusedAtStartUp()
    {
        var options = TestDatabase.NewOptions();
        ((IDbContextOptionsBuilderInfrastructure)options).AddOrUpdateExtension(new UnknownProvider());
        Assert.Contains(
            "not known to work with AesX.EntityFrameworkCore.Tests",
            Assert.Throws<InvalidOperationException>(() => new Shop(options.UseColumnEncryption(Keys).Options).Model)
                .Message);
    }

    private static void Searchable(ModelBuilder model) =>
        model.Entity<Box<string>>().ToTable("T").Property(box => box.Value).IsEncrypted(searchable: true);

    private static void AssertFailsWithTheCause(Func<object> use)
    {
        string error = Assert.ThrowsAny<Exception>(use).ToString();
        Assert.Matches("PlaintextForEFCoreOnly|Only EF Core's own", error);
    }

    private sealed class UnknownProvider : IDbContextOptionsExtension
    {
        public DbContextOptionsExtensionInfo Info => new ProviderInfo(this);

        public void ApplyServices(IServiceCollection services) => throw new NotSupportedException();

        public void Validate(IDbContextOptions options)
        {
        }

        private sealed class ProviderInfo(UnknownProvider provider) : DbContextOptionsExtensionInfo(provider)
        {
            public override bool IsDatabaseProvider => true;

            public override string LogFragment => "";

            public override int GetServiceProviderHashCode() => 0;

            public override bool ShouldUseSameServiceProvider(DbContextOptionsExtensionInfo other) => other is ProviderInfo;

            public override void PopulateDebugInfo(IDictionary<string, string> debugInfo)
            {
            }
        }
    }

    public sealed class OnSqlite() : OtherLibraryTests(Engine.Sqlite);

    public sealed class OnPostgres() : OtherLibraryTests(Engine.Postgres);
}
