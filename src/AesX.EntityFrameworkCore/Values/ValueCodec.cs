using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>
/// One way to turn a property's values into plaintext: an optional conversion, and then an encoding. A "converted" value
/// is one between the two steps.
/// </summary>
internal sealed class ValueCodec(ValueConverter? conversion, Type convertedType, ValueFormat format)
{
    public ValueConverter? Conversion => conversion;

    public Type ConvertedType => convertedType;

    public ValueFormat Format => format;

    private Func<byte[], object> BoxingDecoder => field ??=
        new Func<ValueFormat, Func<byte[], object>>(CreateBoxingDecoder<object>).Method.GetGenericMethodDefinition()
            .MakeGenericMethod(convertedType).CreateDelegate<Func<ValueFormat, Func<byte[], object>>>()(format);

    public object Convert(object value) => conversion is null ? value : conversion.ConvertToProvider(value)!;

    public object ConvertBack(object converted) =>
        conversion is null ? converted : conversion.ConvertFromProvider(converted)!;

    /// <summary>Returns a converted value. A query uses a typed decoder instead, which boxes nothing.</summary>
    public object Decode(byte[] plaintext) => BoxingDecoder(plaintext);

    private static Func<byte[], object> CreateBoxingDecoder<T>(ValueFormat format)
        where T : notnull
    {
        ValueDecoder.Decoder<T> decoder = ValueDecoder.For<T>(format);
        return plaintext => decoder(plaintext);
    }
}
