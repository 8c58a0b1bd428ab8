using System.Text.Json;
using Microsoft.EntityFrameworkCore.Metadata.Builders;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>A value comes back as from a plain column, or saving it throws.</summary>
public abstract class ValueTests(Engine engine) : DatabaseTest(engine)
{
    private static readonly DateTime Noon = new(2024, 2, 29, 12, 0, 0, DateTimeKind.Utc);

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void ADeclaredPrecisionRoundsAndLimits(bool searchable)
    {
        using DbContext context = Create(model => Value<decimal>(model).HasPrecision(4, 2).IsEncrypted(searchable));
        Assert.Equal(
            [3.33m, -0.13m, 1.50m, 99.99m], new[] { 10m / 3, -0.125m, 1.5m, 99.994m }.Select(
                value => RoundTrip(context, value)),
            (left, right) => left == right && left.Scale == right.Scale);
        AssertRefused(context, 99.995m, "more than 2 digits");
    }

    [Fact]
    public void ASearchIsNotRounded()
    {
        using DbContext context = Create(model => Value<decimal>(model).HasPrecision(4, 2).IsEncrypted(searchable: true));
        Store(context, new Box<decimal> { Value = 3.333m });
        decimal[] wanted = [3.33m, 3.333m, 1000m];
        Assert.Equal([1, 0, 0], wanted.Select(number => context.Set<Box<decimal>>().Count(box => box.Value == number)));
    }

    [Fact]
    public void ADeclaredLengthLimits()
    {
        using DbContext context = Create(model => Value<string>(model).HasMaxLength(5).IsEncrypted(searchable: true));
        Assert.Equal("😀😀😀😀😀", RoundTrip(context, "😀😀😀😀😀"));
        AssertRefused(context, "s3cret", "maximum length is 5");
        Assert.Equal(0, context.Set<Box<string>>().Count(box => box.Value == "too long to be stored"));
    }

    [Fact]
    public void ATimeIsRoundedAsTheDatabaseWould()
    {
        using DbContext context = Create(model => Value<DateTime>(model).HasPrecision(3).IsEncrypted());
        Assert.Equal(Noon.AddMilliseconds(Engine == Engine.MariaDb ? 1 : 2), RoundTrip(context, Noon.AddTicks(17_000)));
        Assert.Equal(DateTime.MaxValue.AddTicks(-9999), RoundTrip(context, DateTime.MaxValue));
    }

    [Fact]
    public void ASearchableTimeHasTheKindThatAPlainColumnGives()
    {
        using DbContext plain = Create(model => model.Entity<Box<DateTime>>().ToTable("Plain"));
        using DbContext context = Create(model => Value<DateTime>(model).IsEncrypted(searchable: true));
        Assert.All(Enum.GetValues<DateTimeKind>(), kind => Assert.Equal(Outcome(plain, kind), Outcome(context, kind)));

        static string Outcome(DbContext context, DateTimeKind kind)
        {
            string outcome = "refused";
            _ = Record.Exception(() => outcome = $"{RoundTrip(context, DateTime.SpecifyKind(Noon, kind)):O}");
            context.ChangeTracker.Clear();
            return outcome;
        }
    }

    [Fact]
    public void ASearchableColumnRefusesAnOffset()
    {
        using DbContext context = Create(model => Value<DateTimeOffset>(model).IsEncrypted(searchable: true));
        DateTimeOffset local = new DateTimeOffset(Noon).ToOffset(TimeSpan.FromHours(2));
        Assert.Equal(TimeSpan.Zero, RoundTrip(context, local.ToUniversalTime()).Offset);
        AssertRefused(context, local, "ToUniversalTime");
        Assert.Equal(1, context.Set<Box<DateTimeOffset>>().Count(box => box.Value == local));
    }

    [Fact]
    public void AValueThatOutgrowsItsIndexedColumnIsRefused()
    {
        using DbContext context = Create(model =>
        {
            Value<string>(model).IsEncrypted(searchable: true);
            model.Entity<Box<string>>().Property<string>("Tenant");
            model.Entity<Box<string>>().HasIndex("Tenant", "Value").IsUnique();
        });
        Assert.Equal(1020, RoundTrip(context, new string('a', 1020)).Length);
        if (Engine == Engine.MariaDb)
        {
            AssertRefused(context, new string('a', 1021), "the column holds 1041");
        }
    }

    [Fact]
    public void JsonValuesNeedNoConverterAndEditsInPlaceAreSaved()
    {
        AssertEditIsSaved<List<string>>(["nuts"], list => list.Add("soy"));
        AssertEditIsSaved<int[]>([1, 2], array => array[0] = 7);
        AssertEditIsSaved<Dictionary<string, List<int>>>(new() { ["a"] = [] }, map => map["a"].Add(1));
        AssertEditIsSaved<Holder?>(new Holder([]), holder => holder!.Value.Items.Add("soy"));
        AssertEditIsSaved(new Address { Street = "old" }, home => home.Street = "new");
        AssertEditIsSaved<List<string>>(
            ["nuts"], list => list.Add("soy"), value => value.HasConversion(
                list => string.Join(',', list), text => text.Split(',', default(StringSplitOptions)).ToList()));
    }

    [Fact]
    public void AValueThatJsonWouldChangeIsRefused()
    {
        using DbContext context = Create(model => Value<Pet>(model).IsEncrypted());
        var whole = new Pet
        {
            Pair = (1, "a"),
            Tricks = ["sit"],
            Extras = new(StringComparer.Ordinal) { ["a"] = null },
            Ignored = 7,
            Home =
                new("https://example.com"),
        };
        Assert.Equal((1, "a"), RoundTrip(context, whole).Pair);
        Pet[] changed =
        [
            new Parrot(),
            new Pet().Named("s3cret"),
            new() { Chip = new Chip("s3cret") },
            new() { Tricks = new Tricks { Teacher = "s3cret" } },
            new() { Tricks = ["s3cret\uD800"] },
            new() { Extras = new() { ["a"] = 1 } },
            new() { Extras = new(StringComparer.OrdinalIgnoreCase) },
        ];
        Assert.All(changed, pet =>
        {
            string error = Assert.ThrowsAny<Exception>(() => Store(context, new Box<Pet> { Value = pet })).ToString();
            Assert.Contains("would not come back the same", error);
            Assert.DoesNotContain("s3cret", error);
            context.ChangeTracker.Clear();
        });
    }

    [Fact]
    public void ALastSelectComparesConvertedValuesAsTheDatabaseDoes()
    {
        using DbContext context = Create(model =>
            Value<string>(model).HasConversion(text => text.ToLowerInvariant(), text => text).IsEncrypted(searchable: true));
        Store(context, new Box<string> { Value = "Ann" });
        Assert.Equal(
            "ann!", context.Set<Box<string>>().Select(box => box.Value == "ANN" ? box.Value + "!" : "").Single());
    }

    private static PropertyBuilder<T> Value<T>(ModelBuilder model) =>
        model.Entity<Box<T>>().ToTable("T").Property(box => box.Value);

    /// <summary>Both ways of writing must agree.</summary>
    private static T RoundTrip<T>(DbContext context, T value)
    {
        DbSet<Box<T>> boxes = context.Set<Box<T>>();
        boxes.ExecuteDelete();
        Store(context, new Box<T> { Value = value });
        T saved = boxes.AsNoTracking().Single().Value;
        boxes.ExecuteUpdate(set => set.SetProperty(box => box.Value, value));
        Assert.Equal(JsonSerializer.Serialize(saved), JsonSerializer.Serialize(boxes.AsNoTracking().Single().Value));
        return saved;
    }

    private static void AssertRefused<T>(DbContext context, T value, string reason)
    {
        Assert.Contains(reason, Assert.Throws<DbUpdateException>(() => Store(context, new Box<T> { Value = value }))
            .InnerException!.Message);
        context.ChangeTracker.Clear();
        string message = Assert.Throws<InvalidOperationException>(
            () => context.Set<Box<T>>().ExecuteUpdate(set => set.SetProperty(box => box.Value, value))).Message;
        Assert.Contains(reason, message);
        Assert.DoesNotContain($"{value}", message);
    }

    private void AssertEditIsSaved<T>(T value, Action<T> edit, Action<PropertyBuilder<T>>? configure = null)
    {
        using DbContext context = Create(model =>
        {
            Value<T>(model).IsEncrypted();
            configure?.Invoke(Value<T>(model));
        });
        Store(context, new Box<T> { Value = value });
        T loaded = context.Set<Box<T>>().Single().Value;
        Assert.Equal(0, context.SaveChanges());

        Array.ForEach([value, loaded], edit);
        Assert.Equal(1, context.SaveChanges());
        Assert.Equivalent(value, context.Set<Box<T>>().AsNoTracking().Single().Value, strict: true);
        Database.Execute("""DROP TABLE "T" """);
    }

    private class Pet
    {
        public (int, string) Pair { get; set; }

        public string? Name { get; private set; }

        public IReadOnlyList<string> Tricks { get; set; } = [];

        public Dictionary<string, object?>? Extras { get; set; }

        public Chip Chip { get; set; }

        public Uri? Home { get; set; }

        [System.Text.Json.Serialization.JsonIgnore]
        public int Ignored { get; set; }

        public Pet Named(string name)
        {
            Name = name;
            return this;
        }
    }

    private sealed class Parrot : Pet;

    private sealed class Tricks : List<string>
    {
        public string? Teacher { get; set; }
    }

    private readonly struct Chip(string number)
    {
        public override string ToString() => number;
    }

    private readonly record struct Holder(List<string> Items);

    public sealed class OnSqlite() : ValueTests(Engine.Sqlite);

    public sealed class OnPostgres() : ValueTests(Engine.Postgres);

    public sealed class OnMariaDb() : ValueTests(Engine.MariaDb);
}
