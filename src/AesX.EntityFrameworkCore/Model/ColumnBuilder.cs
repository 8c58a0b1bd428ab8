using AesX.EntityFrameworkCore.Databases;
using AesX.EntityFrameworkCore.Storage;
using AesX.EntityFrameworkCore.Values;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Turns a marked property into a binary column with an <see cref="EncryptedTypeMapping"/>.</summary>
internal sealed class ColumnBuilder(
    IRelationalTypeMappingSource mappings, IValueConverterSelector converters, Dialect dialect)
{
    private readonly Conversions _conversions = new(converters);
    private readonly Labels _labels = new();

    public void Encrypt(IMutableProperty property, EncryptionRequest request)
    {
        (string name, string label) = _labels.Assign(property, request);
        ValueCodec codec = _conversions.CodecOf(property, request);
        ValueCodec? former = _conversions.FormerCodecOf(property, request, codec);

        // Two conversions to one format can be told apart only by their labels.
        StoredForm[] forms = former?.Format == codec.Format
            ? [new(label, codec), new(request.FormerLabel!, former)]
            :
            [
                .. from eachCodec in new[] { codec, former }.OfType<ValueCodec>()
                   from eachLabel in new[] { label, request.FormerLabel }.OfType<string>()
                   select new StoredForm(eachLabel, eachCodec),
            ];
        if (request.FormerLabel == label)
        {
            throw property.Refusal("its formerLabel is its label");
        }

        var column = new EncryptedColumn(request, name, forms, RulesOf(property, request), BinaryMappingOf(property));
        Conversions.DetectEditsInPlace(property, codec.Conversion);

        // The mapping takes over the conversion. The other facets describe the plaintext, and would cut the ciphertext.
        property.SetElementType(null);
        property.SetValueConverter((ValueConverter?)null);
        property.SetProviderClrType(null);
        property.SetMaxLength(null);
        property.SetPrecision(null);
        property.SetScale(null);
        property.SetIsUnicode(null);
        property.SetIsFixedLength(null);
        property.SetTypeMapping(EncryptedTypeMapping.ForMigrations(column));
        property.RemoveAnnotation(EncryptionRequest.Annotation);
        RecordedColumn.Write(property, column);
    }

    private ValueRules RulesOf(IMutableProperty property, EncryptionRequest request)
    {
        // A copy must be rounded as its plain column is, or the two would differ.
        IReadOnlyProperty? plain = request.CopyOf is null ? null : property.DeclaringType.FindProperty(request.CopyOf);
        return new ValueRules
        {
            MaxLength = property.GetMaxLength(),
            IsFixedLength = property[RelationalAnnotationNames.IsFixedLength] is true,
            Precision = property.GetPrecision() ?? plain?.GetPrecision(),
            Scale = property.GetScale() ?? plain?.GetScale(),
            TruncatesTimes = dialect.TruncatesTimes,
            HoldsOnlyUtc = mappings.FindMapping(typeof(DateTime))?.StoreType == "timestamp with time zone",
        };
    }

    private RelationalTypeMapping BinaryMappingOf(IMutableProperty property)
    {
        string? storeType = (string?)property[RelationalAnnotationNames.ColumnType];
        bool sharesIndex = property.GetContainingIndexes().Any(index => index.Properties.Count > 1);
        int? size = sharesIndex && storeType is null ? dialect.SizeInCompositeIndex : null;
        RelationalTypeMapping? binary = mappings.FindMapping(typeof(byte[]), storeType, property.IsIndex(), size: size);
        return binary is { Converter: null, ElementTypeMapping: null, IsFixedLength: false }
            && binary.ClrType == typeof(byte[])
            && (storeType is null || mappings.FindMapping(storeType)?.ClrType == typeof(byte[]))
            ? binary
            : throw property.Refusal(
                $"its column type, {storeType}, is not binary with a varying length. Leave the type out");
    }
}
