using System.Buffers.Binary;
using System.Globalization;
using System.Text;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>Turns values into plaintext. This is a permanent format, which docs/columns.md gives byte by byte.</summary>
internal static class ValueEncoder
{
    private const int CanonicalSingleNaN = 0x7FC0_0000;
    private const long CanonicalDoubleNaN = 0x7FF8_0000_0000_0000;

    /// <summary>Throws on invalid text, where the default would replace it and so make different strings equal.</summary>
    public static readonly UTF8Encoding StrictUtf8 =
        new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    private static readonly Dictionary<Type, ValueFormat> Formats = new()
    {
        [typeof(byte[])] = ValueFormat.Bytes,
        [typeof(string)] = ValueFormat.String,
        [typeof(bool)] = ValueFormat.Boolean,
        [typeof(sbyte)] = ValueFormat.Integer,
        [typeof(byte)] = ValueFormat.Integer,
        [typeof(short)] = ValueFormat.Integer,
        [typeof(ushort)] = ValueFormat.Integer,
        [typeof(char)] = ValueFormat.Integer,
        [typeof(int)] = ValueFormat.Integer,
        [typeof(uint)] = ValueFormat.Integer,
        [typeof(long)] = ValueFormat.Integer,
        [typeof(ulong)] = ValueFormat.UInt64,
        [typeof(float)] = ValueFormat.Single,
        [typeof(double)] = ValueFormat.Double,
        [typeof(decimal)] = ValueFormat.Decimal,
        [typeof(Guid)] = ValueFormat.Guid,
        [typeof(DateTime)] = ValueFormat.DateTime,
        [typeof(DateTimeOffset)] = ValueFormat.DateTimeOffset,
        [typeof(DateOnly)] = ValueFormat.DateOnly,
        [typeof(TimeOnly)] = ValueFormat.TimeOnly,
        [typeof(TimeSpan)] = ValueFormat.TimeSpan,
    };

    /// <summary>The format of a type, or null if it has none.</summary>
    public static ValueFormat? FormatOf(Type type) =>
        Formats.TryGetValue(type.IsEnum ? Enum.GetUnderlyingType(type) : type, out ValueFormat format) ? format : null;

    /// <summary>The widest type that has a format.</summary>
    public static Type TypeOf(ValueFormat format) => Formats.Last(each => each.Value == format).Key;

    /// <param name="format">The column's. A query may compare a narrow integer with a wider one, so any will do.</param>
    /// <param name="value">Not null.</param>
    /// <param name="canonical">Whether values that .NET calls equal must give the same bytes.</param>
    public static byte[] Encode(ValueFormat format, object value, bool canonical) => format switch
    {
        ValueFormat.Bytes => (byte[])value,
        ValueFormat.String => StrictUtf8.GetBytes((string)value),
        ValueFormat.Boolean => [(bool)value ? (byte)1 : (byte)0],
        ValueFormat.Integer => BigEndian(ToInteger(value).ToInt64(CultureInfo.InvariantCulture)),
        ValueFormat.UInt64 => BigEndian(unchecked((long)ToInteger(value).ToUInt64(CultureInfo.InvariantCulture))),
        ValueFormat.Single => Encode((float)value, canonical),
        ValueFormat.Double => Encode((double)value, canonical),
        ValueFormat.Decimal => Encode((decimal)value, canonical),
        ValueFormat.Guid => ((Guid)value).ToByteArray(bigEndian: true),
        ValueFormat.DateTime => Encode((DateTime)value, canonical),
        ValueFormat.DateTimeOffset => Encode((DateTimeOffset)value, canonical),
        ValueFormat.DateOnly => BigEndian(((DateOnly)value).DayNumber),
        ValueFormat.TimeOnly => BigEndian(((TimeOnly)value).Ticks),
        ValueFormat.TimeSpan => BigEndian(((TimeSpan)value).Ticks),
        _ => throw new ArgumentOutOfRangeException(nameof(format)),
    };

    // Convert would also round a fraction and parse a string.
    private static IConvertible ToInteger(object value) =>
        FormatOf(value.GetType()) is ValueFormat.Integer or ValueFormat.UInt64
            ? (IConvertible)value
            : throw new InvalidCastException();

    private static byte[] Encode(float value, bool canonical) => BigEndian(value switch
    {
        0 when canonical => 0,
        float.NaN when canonical => CanonicalSingleNaN,
        _ => BitConverter.SingleToInt32Bits(value),
    });

    private static byte[] Encode(double value, bool canonical) => BigEndian(value switch
    {
        0 when canonical => 0,
        double.NaN when canonical => CanonicalDoubleNaN,
        _ => BitConverter.DoubleToInt64Bits(value),
    });

    private static byte[] Encode(decimal value, bool canonical)
    {
        Span<int> bits = stackalloc int[4];
        decimal.GetBits(value, bits);
        var digits = new UInt128((uint)bits[2], ((ulong)(uint)bits[1] << 32) | (uint)bits[0]);
        byte scale = value.Scale;
        for (; canonical && scale > 0 && digits % 10 == 0; scale--)
        {
            digits /= 10;
        }

        byte[] bytes = new byte[16];
        BinaryPrimitives.WriteUInt128BigEndian(bytes, digits);
        bytes[0] = decimal.IsNegative(value) && !(canonical && digits == 0) ? (byte)1 : (byte)0;
        bytes[1] = scale;
        return bytes;
    }

    private static byte[] Encode(DateTime value, bool canonical) =>
        [.. BigEndian(value.Ticks), (byte)(canonical ? DateTimeKind.Unspecified : value.Kind)];

    private static byte[] Encode(DateTimeOffset value, bool canonical)
    {
        byte[] bytes = new byte[10];
        BinaryPrimitives.WriteInt64BigEndian(bytes, value.UtcTicks);
        BinaryPrimitives.WriteInt16BigEndian(bytes.AsSpan(8), (short)(canonical ? 0 : value.TotalOffsetMinutes));
        return bytes;
    }

    private static byte[] BigEndian(int value)
    {
        byte[] bytes = new byte[sizeof(int)];
        BinaryPrimitives.WriteInt32BigEndian(bytes, value);
        return bytes;
    }

    private static byte[] BigEndian(long value)
    {
        byte[] bytes = new byte[sizeof(long)];
        BinaryPrimitives.WriteInt64BigEndian(bytes, value);
        return bytes;
    }
}
