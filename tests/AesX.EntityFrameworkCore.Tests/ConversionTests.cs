using Microsoft.EntityFrameworkCore.Metadata.Builders;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A column's kind, label and format can change while it has rows.</summary>
public abstract class ConversionTests(Engine engine) : DatabaseTest(engine)
{
    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task AColumnReadsBothKindsUntilItIsConverted(bool becomesSearchable)
    {
        using DbContext before = Create(model => Value<decimal>(model).IsEncrypted(!becomesSearchable));
        using DbContext after = Open(model => Value<decimal>(model).IsEncrypted(becomesSearchable));
        Store(before, new Box<decimal> { Value = 1.50m });
        Store(after, new Box<decimal> { Value = 1.5m });
        DbContext searchable = becomesSearchable ? after : before;

        Assert.Equal([1.5m, 1.5m], Values<decimal>(before));
        Assert.Equal([1.5m, 1.5m], Values<decimal>(after));
        Assert.Throws<EncryptedColumnException>(() => searchable.Set<Box<decimal>>().Count(box => box.Value == 1.5m));
        Assert.Equal(
            becomesSearchable ? KeysetKind.Randomized : KeysetKind.Deterministic,
            Assert.Single(await after.Database.CountRowsByKeyAsync(cancellationToken: Token), usage =>
                usage.State == StoredValueState.Outdated).Kind);

        Assert.Equal(1, (await after.Database.ReencryptAsync(cancellationToken: Token)).RowsRewritten);
        Assert.True(await after.Database.CountRowsByKeyAsync(
            cancellationToken: Token) is [{ State: StoredValueState.Encrypted, Rows: 2 }]);
        Assert.Equal(2, becomesSearchable ? after.Set<Box<decimal>>().Count(box => box.Value == 1.5m) : Values<decimal>(
            after).Count(1.5m.Equals));
    }

    [Fact]
    public async Task RowsUnderTwoLabelsAndTwoFormatsAreFoundAndRepaired()
    {
        using DbContext first = Create(model => Value<Tier>(model).IsEncrypted(true, "old"));
        using DbContext second = Open(model => Value<Tier>(model).IsEncrypted(true));
        using DbContext both = Open(model =>
            Value<Tier>(model).HasConversion<string>().IsEncrypted(true, formerLabel: "old", formerType: typeof(long)));
        using DbContext last = Open(model => Value<Tier>(model).HasConversion<string>().IsEncrypted(true));
        Array.ForEach(
            [first, second, both], context => Store(context, new Box<Tier> { Value = Tier.Gold }, new Box<Tier>()));
        Rotate();
        Tier[] gold = [Tier.Gold];

        Assert.Equal(3, Values<Tier>(both).Count(tier => tier == Tier.Gold));
        Assert.Equal(3, both.Set<Box<Tier>>().Count(box => box.Value == Tier.Gold));
        Assert.Equal(3, both.Set<Box<Tier>>().Count(box => !gold.Contains(box.Value)));
        Assert.Throws<EncryptedColumnException>(() => last.Set<Box<Tier>>().Count(box => box.Value == Tier.Gold));

        await both.Database.ReencryptAsync(cancellationToken: Token);
        DisableOldKeys();
        Assert.Equal(3, last.Set<Box<Tier>>().Count(box => box.Value == Tier.Gold));
    }

    [Fact]
    public async Task AnotherConversionToTheSameFormatTakesANewLabel()
    {
        using DbContext joined = Create(model => Value<string[]>(model).HasConversion<Commas>().IsEncrypted());
        using DbContext both = Open(
            model => Value<string[]>(model).IsEncrypted(label: "json", formerLabel: "T.Value", formerType: typeof(Commas)));
        using DbContext json = Open(model => Value<string[]>(model).IsEncrypted(label: "json"));
        Store(joined, new Box<string[]> { Value = ["a", "b"] });

        await both.Database.ReencryptAsync(cancellationToken: Token);
        Assert.Equal([["a", "b"]], Values<string[]>(json));
    }

    [Fact]
    public void AValueThatTheFormerTypeCannotHoldMatchesNoOldRow()
    {
        using DbContext whole = Create(model => Value<int>(model).IsEncrypted(true));
        using DbContext real = Open(model => Value<double>(model).IsEncrypted(true, formerType: typeof(int)));
        Store(whole, new Box<int> { Value = 1 });

        double[] wanted = [1, 1.25, 1e300];
        Assert.Equal([1, 0, 0], wanted.Select(number => real.Set<Box<double>>().Count(box => box.Value == number)));
    }

    [Fact]
    public async Task RowsThatCannotBeConvertedAreNamedWithoutTheirValues()
    {
        using DbContext text = Create(model => Value<string>(model).IsEncrypted());
        using DbContext dates = Open(
            model => Value<DateTimeOffset>(model).IsEncrypted(true, formerType: typeof(DateTimeOffsetToStringConverter)));
        string[] texts = ["2024-02-29 12:00:00+00:00", "s3cret", "2024-02-29 12:00:00+02:00"];
        Store(text, texts.Select((value, index) => new Box<string> { Id = index + 1, Value = value }));

        var error = await Assert.ThrowsAsync<EncryptedColumnException>(
            () => dates.Database.ReencryptAsync(cancellationToken: Token));

        Assert.Equal(["2", "3"], error.UnfinishedRows.Select(row => $"{row.Key[0]}"));
        Assert.DoesNotContain("s3cret", error.ToString());
        Assert.Equal(TimeSpan.FromHours(2), dates.Find<Box<DateTimeOffset>>(3)!.Value.Offset);
        Assert.Contains(await dates.Database.CountRowsByKeyAsync(cancellationToken: Token), usage =>
            usage is { State: StoredValueState.Encrypted, Rows: 1 });
    }

    private static PropertyBuilder<T> Value<T>(ModelBuilder model) =>
        model.Entity<Box<T>>().ToTable("T").Property(box => box.Value);

    private static T[] Values<T>(DbContext context) =>
        [.. context.Set<Box<T>>().OrderBy(box => box.Id).Select(box => box.Value)];

    private sealed class Commas() : ValueConverter<string[], string>(
        items => string.Join(',', items), text => text.Split(',', StringSplitOptions.None));

    public sealed class OnSqlite() : ConversionTests(Engine.Sqlite);

    public sealed class OnPostgres() : ConversionTests(Engine.Postgres);

    public sealed class OnMariaDb() : ConversionTests(Engine.MariaDb);
}
