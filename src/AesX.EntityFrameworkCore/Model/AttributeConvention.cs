using System.Diagnostics;
using System.Reflection;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Metadata.Builders;
using Microsoft.EntityFrameworkCore.Metadata.Conventions;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Carries out <see cref="EncryptedAttribute"/>.</summary>
/// <param name="reader">EF Core's reader of that attribute's base class, which runs inside this convention.</param>
internal sealed class AttributeConvention(DatabaseGeneratedAttributeConvention reader)
    : IEntityTypeAddedConvention, IPropertyAddedConvention, IPropertyFieldChangedConvention, IModelFinalizingConvention
{
    [ThreadStatic]
    private static bool t_isReading;

    public static void AddTo(ConventionSet conventions)
    {
        var reader = conventions.PropertyAddedConventions.OfType<DatabaseGeneratedAttributeConvention>().First();
        var convention = new AttributeConvention(reader);
        conventions.PropertyAddedConventions[conventions.PropertyAddedConventions.IndexOf(reader)] = convention;
        conventions.PropertyFieldChangedConventions[conventions.PropertyFieldChangedConventions.IndexOf(reader)] =
            convention;
        conventions.EntityTypeAddedConventions.Insert(0, convention);
        conventions.ModelFinalizingConventions.Insert(0, convention);
    }

    /// <summary>
    /// Called whenever the attribute is read. Without UseColumnEncryption this is the only code of ours that runs, so
    /// only the stack can tell a model that is being built from another reader, such as a serializer.
    /// </summary>
    public static void RequireEncryptionIfBuildingModel()
    {
        if (!t_isReading && new StackTrace().GetFrames().Any(frame =>
            frame.GetMethod()?.DeclaringType?.Name == typeof(PropertyAttributeConventionBase<>).Name))
        {
            throw new InvalidOperationException(
                "A property has the attribute [Encrypted], so the context's options need UseColumnEncryption. "
                + "With the InMemory provider, an empty ColumnKeys will do.");
        }
    }

    // Otherwise EF Core would take a dictionary or an object for a navigation.
    public void ProcessEntityTypeAdded(
        IConventionEntityTypeBuilder entityTypeBuilder, IConventionContext<IConventionEntityTypeBuilder> context)
    {
        foreach (PropertyInfo member in AttributeRules.MarkedIn(entityTypeBuilder.Metadata.ClrType).Where(
            each => each.CanWrite))
        {
            entityTypeBuilder.Property(member, fromDataAnnotation: true);
        }
    }

    public void ProcessPropertyAdded(
        IConventionPropertyBuilder propertyBuilder, IConventionContext<IConventionPropertyBuilder> context) =>
        WhileReading(() => reader.ProcessPropertyAdded(propertyBuilder, context));

    public void ProcessPropertyFieldChanged(
        IConventionPropertyBuilder propertyBuilder,
        FieldInfo? newFieldInfo,
        FieldInfo? oldFieldInfo,
        IConventionContext<FieldInfo> context) =>
        WhileReading(() => reader.ProcessPropertyFieldChanged(propertyBuilder, newFieldInfo, oldFieldInfo, context));

    public void ProcessModelFinalizing(
        IConventionModelBuilder modelBuilder, IConventionContext<IConventionModelBuilder> context)
    {
        HashSet<IReadOnlyProperty> encrypted = [];
        foreach (IMutableProperty property in modelBuilder.Metadata.AllProperties().Cast<IMutableProperty>().ToList())
        {
            if (EncryptionRequest.On(property) is null && AttributeOn(property.PropertyInfo) is { } attribute)
            {
                new EncryptionRequest(
                    attribute.Searchable, attribute.Label, attribute.CopyOf, attribute.FormerLabel, attribute.FormerType)
                    .AttachTo(property);
            }

            if (EncryptionRequest.On(property) is not null)
            {
                encrypted.Add(property);
            }
        }

        // Only a relational model records the requests, and InMemory stores nothing.
        if (RecordedColumn.AreRecordedIn(modelBuilder.Metadata))
        {
            foreach (IConventionTypeBase type in modelBuilder.Metadata.AllTypes().Cast<IConventionTypeBase>())
            {
                AttributeRules.Check(type, encrypted);
            }
        }
    }

    private static EncryptedAttribute? AttributeOn(MemberInfo? member)
    {
        EncryptedAttribute? attribute = null;
        WhileReading(() => attribute = member?.GetCustomAttribute<EncryptedAttribute>());
        return attribute;
    }

    private static void WhileReading(Action read)
    {
        bool wasReading = t_isReading;
        t_isReading = true;
        try
        {
            read();
        }
        finally
        {
            t_isReading = wasReading;
        }
    }
}
