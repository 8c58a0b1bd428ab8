using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Finds the encrypted parts of a model.</summary>
internal static class ModelExtensions
{
    /// <summary>The entity types and their complex types.</summary>
    public static IEnumerable<IReadOnlyTypeBase> AllTypes(this IReadOnlyModel model) =>
        model.GetEntityTypes().SelectMany(WithComplexTypes);

    /// <summary>Each property once, those of complex types included.</summary>
    public static IEnumerable<IReadOnlyProperty> AllProperties(this IReadOnlyModel model) =>
        model.AllTypes().SelectMany(type => type.GetDeclaredProperties());

    /// <summary>Null if the property is plain.</summary>
    public static EncryptedColumn? Encryption(this IReadOnlyProperty property) =>
        (property.FindTypeMapping() as EncryptedTypeMapping)?.Column;

    /// <summary>Null if the column is plain.</summary>
    public static EncryptedColumn? Encryption(this IColumnBase column) =>
        column.PropertyMappings is [{ Property: var property }, ..] ? property.Encryption() : null;

    /// <summary>The plain property of which this one is the encrypted copy, or null.</summary>
    public static IProperty? CopiedProperty(this IProperty property) =>
        property.Encryption()?.Request.CopyOf is { } name ? property.DeclaringType.FindProperty(name) : null;

    /// <summary>The plain column of which this one is the encrypted copy, or null.</summary>
    public static IColumnBase? CopiedColumn(this IColumnBase column) =>
        column.PropertyMappings is [{ Property: var property }, ..] && property.CopiedProperty() is { } source
            ? column.Table.FindColumn(source)
            : null;

    public static InvalidOperationException Refusal(this IReadOnlyProperty property, string reason) =>
        new($"{property.FullName()} cannot be encrypted: {reason}.");

    public static string FullName(this IReadOnlyProperty property) =>
        $"{property.DeclaringType.DisplayName()}.{property.Name}";

    public static Type WithoutNullable(this Type type) => Nullable.GetUnderlyingType(type) ?? type;

    private static IEnumerable<IReadOnlyTypeBase> WithComplexTypes(IReadOnlyTypeBase type) =>
        type.GetDeclaredComplexProperties().SelectMany(complex => WithComplexTypes(complex.ComplexType)).Prepend(type);
}
