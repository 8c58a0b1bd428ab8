using System.Globalization;

namespace AesX.EntityFrameworkCore.Tests;

/// <summary>
/// The stored format is permanent. The expected bytes here follow docs/columns.md, and must never change.
/// </summary>
public abstract class FormatTests(Engine engine) : DatabaseTest(engine)
{
    private const string RandomizedKeyset =
        "080112600A580A30747970652E676F6F676C65617069732E636F6D2F676F6F676C652E63727970746F2E74696E6B2E4165734763"
        + "6D4B657912221A20000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F1801100118012001";

    internal const string DeterministicKeyset =
        "08021280010A780A30747970652E676F6F676C65617069732E636F6D2F676F6F676C652E63727970746F2E74696E6B2E41657353"
        + "69764B657912421240000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A"
        + "2B2C2D2E2F303132333435363738393A3B3C3D3E3F1801100118022001";

    private static readonly DateTime Noon = new(2024, 2, 29, 12, 0, 0, DateTimeKind.Utc);

    [Fact]
    public void EachTypeHasItsBytes()
    {
        CultureInfo.CurrentCulture =
            new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "~" } };
        AssertStored<byte[]>(1, ([0, 255], "00FF"), ([], ""));
        AssertStored(2, ("aé€😀\0", "61C3A9E282ACF09F988000"), ("", ""));
        AssertStored(3, (false, "00"), (true, "01"));
        AssertStored(4, (sbyte.MinValue, "FFFFFFFFFFFFFF80"));
        AssertStored(4, (byte.MaxValue, "00000000000000FF"));
        AssertStored(4, (short.MinValue, "FFFFFFFFFFFF8000"));
        AssertStored(4, (ushort.MaxValue, "000000000000FFFF"));
        AssertStored(4, ('é', "00000000000000E9"));
        AssertStored(4, (-2, "FFFFFFFFFFFFFFFE"));
        AssertStored(4, (uint.MaxValue, "00000000FFFFFFFF"));
        AssertStored(4, (long.MinValue, "8000000000000000"));
        AssertStored(4, (Tier.Gold, "0000000000000002"));
        AssertStored(5, (ulong.MaxValue, "FFFFFFFFFFFFFFFF"));
        AssertStored(6, (1.5f, "3FC00000"), (-0f, "80000000"));
        AssertStored(7, (1.5, "3FF8000000000000"), (double.NegativeInfinity, "FFF0000000000000"));
        AssertStored(
            8, (-1.50m, "01020000000000000000000000000096"), (decimal.MaxValue, "00000000FFFFFFFFFFFFFFFFFFFFFFFF"),
            (new decimal(3, 2, 1, false, 28), "001C0000000000010000000200000003"));
        AssertStored(9, (new Guid("00112233-4455-6677-8899-aabbccddeeff"), "00112233445566778899AABBCCDDEEFF"));
        AssertStored(
            10, (Noon, "08DC391DF494E00001"), (DateTime.SpecifyKind(Noon, DateTimeKind.Local), "08DC391DF494E00002"));
        AssertStored(11, (new DateTimeOffset(Noon).ToOffset(TimeSpan.FromMinutes(-90)), "08DC391DF494E000FFA6"));
        AssertStored(12, (new DateOnly(2024, 2, 29), "000B4680"));
        AssertStored(13, (new TimeOnly(0, 0, 1), "0000000000989680"));
        AssertStored(14, (TimeSpan.FromSeconds(-1), "FFFFFFFFFF676980"));
    }

    [Fact]
    public void EqualValuesHaveOneSearchableForm()
    {
        AssertOneForm(6, "00000000", 0f, -0f);
        AssertOneForm(7, "7FF8000000000000", double.NaN, BitConverter.Int64BitsToDouble(0x7FF8_0000_0000_0001));
        AssertOneForm(7, "0000000000000000", 0.0, -0.0);
        AssertOneForm(6, "7FC00000", float.NaN, BitConverter.Int32BitsToSingle(0x7FC0_0001));
        AssertOneForm(8, "0001000000000000000000000000000F", 1.5m, 1.50m, 1.5000000000000000000000000000m);
        AssertOneForm(8, "00000000000000000000000000000064", 100m, 100.00m);
        AssertOneForm(8, "00000000000000000000000000000000", 0m, 0.00m, new decimal(0, 0, 0, true, 3));
        AssertOneForm<DateTime>(10, "08DC391DF494E00000", Engine == Engine.Postgres
            ? [Noon]
            : [Noon, DateTime.SpecifyKind(Noon, DateTimeKind.Local), new DateTime(Noon.Ticks)]);
        AssertOneForm(11, "08DC391DF494E0000000", new DateTimeOffset(Noon));
    }

    // Made from the documentation with Python's cryptography, under keys whose bytes count up from zero.
    [Fact]
    public void FixedSamplesOpenAndAreFound()
    {
        using Shop shop = WithTables(OpenShop(new ColumnKeys(Read(RandomizedKeyset), Read(DeterministicKeyset))));
        Store(shop, new Customer { Id = 1 });
        Database.Execute(
            """UPDATE "Customers" SET "Email" = @p0, "Iban" = @p1""",
            Convert.FromHexString("01000000026B6B42DB0E2B706419A659BFD15763F7557F8E3A5FED60622FF6413550D4B8"),
            Convert.FromHexString(
                "0100000001000102030405060708090A0B1F5AE62BE5D4F028B9F015B631A8A1C5E3F79C23FCC062FCEE"));
        Assert.Equal("XX00 1234", shop.Customers.Single(c => c.Email == "ann@example.com").Iban);

        static Keyset Read(string hex) => Keyset.ReadUnprotected(new MemoryStream(Convert.FromHexString(hex)));
    }

    [Fact]
    public void AnIntegerCanWidenButNotOverflow()
    {
        using DbContext wide =
            Create(model => model.Entity<Box<long>>().ToTable("T").Property(box => box.Value).IsEncrypted());
        using DbContext narrow =
            Open(model => model.Entity<Box<short>>().ToTable("T").Property(box => box.Value).IsEncrypted());
        using DbContext real =
            Open(model => model.Entity<Box<double>>().ToTable("T").Property(box => box.Value).IsEncrypted());
        Store(narrow, new Box<short> { Id = 1, Value = -7 });
        Store(wide, new Box<long> { Id = 2, Value = 987_654 });

        Assert.Equal(-7, wide.Find<Box<long>>(1)!.Value);
        Assert.DoesNotContain("987", Assert.Throws<EncryptedColumnException>(() => narrow.Find<Box<short>>(2)).Message);
        Assert.Throws<EncryptedColumnException>(() => real.Find<Box<double>>(1));
    }

    private void AssertStored<T>(byte format, params (T Value, string Hex)[] cases)
    {
        using DbContext context =
            Create(model => model.Entity<Box<T>>().ToTable("T").Property(box => box.Value).IsEncrypted());
        Store(context, cases.Select((each, index) => new Box<T> { Id = index + 1, Value = each.Value }));
        string[] expected = [.. cases.Select(each => each.Hex)];
        Assert.Equal(expected, Plaintexts(Keys.Randomized!, format));

        // Writing back what was read shows that nothing was lost, not even what Equals ignores.
        List<Box<T>> read = [.. context.Set<Box<T>>().OrderBy(box => box.Id)];
        Assert.Equal(cases.Select(each => each.Value), read.Select(box => box.Value));
        context.UpdateRange(read);
        context.SaveChanges();
        Assert.Equal(expected, Plaintexts(Keys.Randomized!, format));
        Database.Execute("""DROP TABLE "T" """);
    }

    private void AssertOneForm<T>(byte format, string hex, params T[] values)
    {
        using DbContext context =
            Create(model => model.Entity<Box<T>>().ToTable("T").Property(box => box.Value).IsEncrypted(searchable: true));
        Store(context, values.Select(value => new Box<T> { Value = value }));
        Assert.Equal(values.Select(_ => hex), Plaintexts(Keys.Deterministic!, format));
        foreach (T value in values)
        {
            List<T> one = [value];
            Assert.Equal(values, context.Set<Box<T>>().Where(box => one.Contains(box.Value)).Select(box => box.Value));
        }

        Database.Execute("""DROP TABLE "T" """);
    }

    private string[] Plaintexts(Keyset keyset, byte format) =>
        [.. Database.Stored("T", "Value")
            .Select(stored => Convert.ToHexString(keyset.Open(stored, [1, format, .. "T.Value"u8])))];

    public sealed class OnSqlite() : FormatTests(Engine.Sqlite);

    public sealed class OnPostgres() : FormatTests(Engine.Postgres);

    public sealed class OnMariaDb() : FormatTests(Engine.MariaDb);
}
