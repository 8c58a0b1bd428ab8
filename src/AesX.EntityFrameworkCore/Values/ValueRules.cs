namespace AesX.EntityFrameworkCore.Values;

/// <summary>
/// Does to a converted value what a plain column's type would do, since the database sees only ciphertext.
/// </summary>
internal sealed record ValueRules
{
    private const int MostDecimalPlaces = 28, DigitsOfTicks = 7;

    public int? MaxLength { get; init; }

    public bool IsFixedLength { get; init; }

    public int? Precision { get; init; }

    public int? Scale { get; init; }

    public bool TruncatesTimes { get; init; }

    /// <summary>Whether a plain column takes and returns only UTC times, as PostgreSQL's does.</summary>
    public bool HoldsOnlyUtc { get; init; }

    private int DecimalPlaces => Math.Clamp(Scale ?? 0, 0, MostDecimalPlaces);

    /// <summary>Rounds as the declared precision says. A value that is searched for is not rounded.</summary>
    public object Round(object value) => Precision is null ? value : value switch
    {
        decimal number => Math.Round(number, DecimalPlaces, MidpointRounding.AwayFromZero),
        DateTime time => time.AddTicks(Rounding(time.Ticks, DateTime.MaxValue.Ticks)),
        DateTimeOffset time => time.AddTicks(Rounding(Math.Max(time.Ticks, time.UtcTicks), DateTime.MaxValue.Ticks)),
        TimeOnly time => time.Add(new TimeSpan(Rounding(time.Ticks, TimeOnly.MaxValue.Ticks))),
        TimeSpan { Ticks: > long.MinValue } time =>
            time.Add(new TimeSpan(Math.Sign(time.Ticks) * Rounding(Math.Abs(time.Ticks), long.MaxValue))),
        _ => value,
    };

    /// <summary>Why a plain column would refuse a rounded value, or null.</summary>
    public string? ObjectionToSize(object value) => value switch
    {
        string text when MaxLength > 0 && (IsFixedLength || text.Length > MaxLength) =>
            ObjectionToLength(text.EnumerateRunes().Count(), "characters"),
        byte[] bytes when MaxLength > 0 => ObjectionToLength(bytes.Length, "bytes"),
        decimal number when Precision - DecimalPlaces is int digits and <= MostDecimalPlaces
            && Math.Abs(number) >= PowerOfTen(digits) => $"it has more than {digits} digits before the point",
        _ => null,
    };

    /// <summary>Why a value would come back changed from a searchable column, which stores no kind or offset.</summary>
    public string? ObjectionToSearching(object value) => value switch
    {
        DateTime { Kind: not DateTimeKind.Utc } when HoldsOnlyUtc =>
            "its Kind is not Utc, and on this database a searchable DateTime comes back as UTC",
        DateTimeOffset { Offset.Ticks: not 0 } =>
            "it has an offset, which a searchable column does not keep. Save its ToUniversalTime()",
        _ => null,
    };

    /// <summary>Whether <see cref="Restore"/> can change a value of this type.</summary>
    public bool Restores(Type type) =>
        (type == typeof(DateTime) && HoldsOnlyUtc) || (type == typeof(decimal) && Precision is not null);

    /// <summary>Gives a value from a searchable column the kind or the decimal places that a plain column would.</summary>
    public object Restore(object value) => value switch
    {
        DateTime { Kind: DateTimeKind.Unspecified } time when HoldsOnlyUtc => DateTime.SpecifyKind(time, DateTimeKind.Utc),
        _ => Pad(value),
    };

    /// <summary>Gives a decimal its declared places. A sum has as many as the term with the most.</summary>
    public object Pad(object value) => value is decimal number && Precision is not null
        ? number + new decimal(0, 0, 0, isNegative: false, (byte)DecimalPlaces)
        : value;

    private static decimal PowerOfTen(int exponent) =>
        Enumerable.Range(0, Math.Max(exponent, 0)).Aggregate(1m, (power, _) => 10 * power);

    private string? ObjectionToLength(int length, string unit) =>
        length > MaxLength ? $"it has {length} {unit}, and the maximum length is {MaxLength}"
        : IsFixedLength && length < MaxLength ? $"it has {length} {unit}, and the fixed length is {MaxLength}"
        : null;

    /// <summary>The ticks to add. The last moment of a type's range is rounded down, so that it stays in range.</summary>
    private long Rounding(long ticks, long mostTicks)
    {
        long step = (long)PowerOfTen(DigitsOfTicks - Precision!.Value), rest = ticks % step;
        return TruncatesTimes || 2 * rest < step || step - rest > mostTicks - ticks ? -rest : step - rest;
    }
}
