using AesX.EntityFrameworkCore.Values;
using Microsoft.EntityFrameworkCore.ChangeTracking;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Chooses how a property's values become one of the types that have an encoding.</summary>
internal sealed class Conversions(IValueConverterSelector converters)
{
    /// <summary>The InMemory provider stores what a property's converter gives, and needs no encoding.</summary>
    public static void PrepareForInMemory(IMutableProperty property)
    {
        if (property.GetValueConverter() is null && property.GetProviderClrType() is null && NeedsJson(property.ClrType))
        {
            property.SetElementType(null);
            property.SetValueConverter(Json(property));
        }

        DetectEditsInPlace(property, property.GetValueConverter());
    }

    public static void DetectEditsInPlace(IMutableProperty property, ValueConverter? conversion)
    {
        Type type = property.ClrType;
        bool hasOwnComparer = ((IConventionProperty)property).GetValueComparerConfigurationSource() is not null;
        if (conversion is not null && !hasOwnComparer && NeedsJson(type))
        {
            property.SetValueComparer(
                (ValueComparer)Activator.CreateInstance(typeof(ConvertedComparer<>).MakeGenericType(type), conversion)!);
        }
    }

    /// <summary>How the property's values are written.</summary>
    public ValueCodec CodecOf(IMutableProperty property, EncryptionRequest request)
    {
        ValueConverter? conversion = property.GetValueConverter()
            ?? (property.GetProviderClrType() is { } wanted ? Find(property, wanted) : null);
        if (conversion is null && NeedsJson(property.ClrType))
        {
            conversion = request.IsSearchable
                ? throw property.Refusal(
                    $"{property.ClrType.Name} would be stored as JSON, where equal values can have different text. "
                    + "Leave searchable out, or convert it with HasConversion")
                : Json(property);
        }

        return CodecFor(property, conversion);
    }

    /// <summary>How they were written before, or null.</summary>
    public ValueCodec? FormerCodecOf(IMutableProperty property, EncryptionRequest request, ValueCodec current)
    {
        if (request.FormerType is not { } type)
        {
            return null;
        }

        ValueConverter? conversion = type.IsAssignableTo(typeof(ValueConverter))
            ? (ValueConverter)Activator.CreateInstance(type)!
            : Find(property, type);
        ValueCodec former = CodecFor(property, conversion);
        return former.Format != current.Format || request.FormerLabel is not null
            ? former
            : throw property.Refusal(
                $"its formerType has the format {former.Format}, as it has now, so nothing would tell old values from new "
                + "ones. Give it a new label too, and the old one as formerLabel");
    }

    private static ValueCodec CodecFor(IMutableProperty property, ValueConverter? conversion)
    {
        if (conversion is { ConvertsNulls: true })
        {
            throw property.Refusal("its converter changes nulls");
        }

        Type type = (conversion?.ProviderClrType ?? property.ClrType).WithoutNullable();
        return new ValueCodec(conversion, type, ValueEncoder.FormatOf(type)
            ?? throw property.Refusal($"{type.Name} has no encoding. Convert it to a string or bytes"));
    }

    private static bool NeedsJson(Type type) => ValueEncoder.FormatOf(type.WithoutNullable()) is null;

    private static ValueConverter Json(IMutableProperty property) => (ValueConverter)Activator.CreateInstance(
        typeof(JsonConverter<>).MakeGenericType(property.ClrType.WithoutNullable()), property.FullName())!;

    /// <summary>Null if the property has that type already.</summary>
    private ValueConverter? Find(IMutableProperty property, Type wanted)
    {
        (Type from, Type to) = (property.ClrType.WithoutNullable(), wanted.WithoutNullable());
        return from == to ? null : converters.Select(from, to).Select(info => info.Create()).FirstOrDefault()
            ?? throw property.Refusal($"nothing converts it to {to.Name}. Give it a value converter");
    }
}
