using System.Linq.Expressions;
using static System.Buffers.Binary.BinaryPrimitives;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>The reverse of <see cref="ValueEncoder"/>, typed, so that reading a row boxes nothing.</summary>
internal static class ValueDecoder
{
    public delegate T Decoder<T>(ReadOnlySpan<byte> plaintext);

    /// <summary>A decoder that throws if the plaintext has the wrong form, or does not fit in the type.</summary>
    public static Decoder<T> For<T>(ValueFormat format)
    {
        Delegate widest = For(format);
        if (widest is Decoder<T> exact)
        {
            return exact;
        }

        // An enum, or an integer of fewer than 64 bits.
        ParameterExpression plaintext = Expression.Parameter(typeof(ReadOnlySpan<byte>));
        Expression value = Expression.Invoke(Expression.Constant(widest), plaintext);
        return Expression.Lambda<Decoder<T>>(Expression.ConvertChecked(value, typeof(T)), plaintext).Compile();
    }

    private static Delegate For(ValueFormat format) => format switch
    {
        ValueFormat.Bytes => Of(bytes => bytes.ToArray()),
        ValueFormat.String => Of(bytes => ValueEncoder.StrictUtf8.GetString(bytes)),
        ValueFormat.Boolean => Of(bytes => bytes switch { [0] => false, [1] => true, _ => throw new FormatException() }),
        ValueFormat.Integer => Of(bytes => ReadInt64BigEndian(Exactly(8, bytes))),
        ValueFormat.UInt64 => Of(bytes => ReadUInt64BigEndian(Exactly(8, bytes))),
        ValueFormat.Single => Of(bytes => ReadSingleBigEndian(Exactly(4, bytes))),
        ValueFormat.Double => Of(bytes => ReadDoubleBigEndian(Exactly(8, bytes))),
        ValueFormat.Decimal => Of(ToDecimal),
        ValueFormat.Guid => Of(bytes => new Guid(bytes, bigEndian: true)),
        ValueFormat.DateTime => Of(bytes => new DateTime(ReadInt64BigEndian(Exactly(9, bytes)), (DateTimeKind)bytes[8])),
        ValueFormat.DateTimeOffset => Of(ToDateTimeOffset),
        ValueFormat.DateOnly => Of(bytes => DateOnly.FromDayNumber(ReadInt32BigEndian(Exactly(4, bytes)))),
        ValueFormat.TimeOnly => Of(bytes => new TimeOnly(ReadInt64BigEndian(Exactly(8, bytes)))),
        ValueFormat.TimeSpan => Of(bytes => new TimeSpan(ReadInt64BigEndian(Exactly(8, bytes)))),
        _ => throw new ArgumentOutOfRangeException(nameof(format)),
    };

    private static Decoder<T> Of<T>(Decoder<T> decoder) => decoder;

    private static ReadOnlySpan<byte> Exactly(int length, ReadOnlySpan<byte> bytes) =>
        bytes.Length == length ? bytes : throw new FormatException();

    private static decimal ToDecimal(ReadOnlySpan<byte> bytes) =>
        Exactly(16, bytes) is [0 or 1, byte scale, 0, 0, .. var digits]
            ? new decimal(
                ReadInt32BigEndian(digits[8..]),
                ReadInt32BigEndian(digits[4..]),
                ReadInt32BigEndian(digits),
                bytes[0] == 1,
                scale)
            : throw new FormatException();

    private static DateTimeOffset ToDateTimeOffset(ReadOnlySpan<byte> bytes) =>
        new DateTimeOffset(ReadInt64BigEndian(Exactly(10, bytes)), TimeSpan.Zero)
            .ToOffset(TimeSpan.FromMinutes(ReadInt16BigEndian(bytes[8..])));
}
