using AesX.EntityFrameworkCore.Storage;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Refuses a model in which the database would have to compare, make or store a value by itself.</summary>
internal static class ModelRules
{
    /// <summary>
    /// On a unique index of an encrypted column, its filter. The model that saves use would not have that.
    /// </summary>
    public const string FilterAnnotation = "AesX:Filter";

    public static void Check(IModel model)
    {
        IProperty[] properties = [.. model.AllProperties().Cast<IProperty>()];
        ILookup<string, IProperty>? byColumn = null;
        foreach (IProperty property in properties)
        {
            if (property.Encryption() is not { } column)
            {
                continue;
            }

            byColumn ??= properties
                .SelectMany(Labels.ColumnsOf, (owner, name) => (owner, name))
                .ToLookup(pair => pair.name, pair => pair.owner);
            IProperty? rival = Labels.ColumnsOf(property)
                .SelectMany(name => byColumn[name])
                .FirstOrDefault(other => !column.IsInterchangeableWith(other.Encryption())
                    || other.CopiedProperty()?.Name != property.CopiedProperty()?.Name);
            if (rival is not null)
            {
                throw property.Refusal($"it shares its column with {rival.FullName()}, which is not encrypted alike");
            }

            string? reason =
                Objection(property, column) ?? ObjectionToCopy(property, column) ?? SqlTextRules.Objection(property);
            if (reason is not null)
            {
                throw property.Refusal(reason);
            }

            CopyRules.CheckWriters(property, properties, byColumn);
            foreach (IIndex index in property.GetContainingIndexes().Where(index => index.IsUnique))
            {
                index.SetRuntimeAnnotation(FilterAnnotation, index.GetFilter());
            }
        }
    }

    private static string? Objection(IProperty property, EncryptedColumn column) => property switch
    {
        _ when property.IsKey() || property.IsForeignKey() =>
            "it is part of a key or a foreign key, whose bytes must not change in a rotation",
        { IsConcurrencyToken: true } => "it is a concurrency token, which the database compares",
        _ when property.DeclaringType.FindDiscriminatorProperty() == property => "it is the discriminator",
        _ when IsMadeByDatabase(property) =>
            "the database makes its value or its default. Set that in the entity instead",
        _ when property.GetCollation() is not null => "it has a collation, and ciphertext is compared byte for byte",
        _ when !column.IsSearchable && property.GetContainingIndexes().Any(index => index.IsUnique) =>
            "a unique index on it would enforce nothing. Make it searchable",
        _ when IsSeeded(property) => "HasData would put its plaintext into migrations. Seed it with UseSeeding",
        _ => null,
    };

    private static string? ObjectionToCopy(IProperty property, EncryptedColumn column)
    {
        if (column.Request.CopyOf is not { } name)
        {
            return null;
        }

        return property.CopiedProperty() switch
        {
            null => $"it is a copy of {name}, which is not a property of the same type",
            var plain when plain.Encryption() is not null => $"it is a copy of {name}, which is not plain",
            var plain when plain.ClrType.WithoutNullable() != property.ClrType.WithoutNullable() =>
                $"it is a copy of {name}, whose type differs",
            var plain when IsMadeByDatabase(plain) =>
                $"it is a copy of {name}, whose value or default the database makes",
            var plain when !TablesOf(plain).SetEquals(TablesOf(property)) => $"it is a copy of {name}, in another table",
            _ => null,
        };
    }

    // OnUpdateSometimes only marks a column that two entities share.
    private static bool IsMadeByDatabase(IProperty property) =>
        property.FindAnnotation(RelationalAnnotationNames.DefaultValue) is not null
        || property.GetDefaultValueSql() is not null
        || property.GetComputedColumnSql() is not null
        || (property.ValueGenerated is not (ValueGenerated.Never or ValueGenerated.OnUpdateSometimes)
            && !(property.ValueGenerated is ValueGenerated.OnAdd && property.GetValueGeneratorFactory() is not null));

    private static bool IsSeeded(IProperty property) =>
        property.DeclaringType is IEntityType entity
        && entity.GetDerivedTypesInclusive()
            .SelectMany(type => type.GetSeedData())
            .Any(row => row.TryGetValue(property.Name, out object? value) && value is not null);

    private static HashSet<StoreObjectIdentifier> TablesOf(IProperty property) =>
        [.. property.GetMappedStoreObjects(StoreObjectType.Table)];
}
