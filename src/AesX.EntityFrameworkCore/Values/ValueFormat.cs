namespace AesX.EntityFrameworkCore.Values;

/// <summary>
/// How a value is encoded. The numbers are authenticated with every stored value, so they never change.
/// </summary>
internal enum ValueFormat : byte
{
    Bytes = 1,
    String = 2,
    Boolean = 3,
    Integer = 4,
    UInt64 = 5,
    Single = 6,
    Double = 7,
    Decimal = 8,
    Guid = 9,
    DateTime = 10,
    DateTimeOffset = 11,
    DateOnly = 12,
    TimeOnly = 13,
    TimeSpan = 14,
}
