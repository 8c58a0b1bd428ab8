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
    private const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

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
        foreach (MemberInfo member in MarkedMembers(entityTypeBuilder.Metadata))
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
        IReadOnlyPropertyBase[] members = [.. modelBuilder.Metadata.AllTypes().SelectMany(type => type.GetDeclaredMembers())];
        foreach (IReadOnlyPropertyBase member in members)
        {
            if ((AttributeOn(member.PropertyInfo) ?? AttributeOn(member.FieldInfo)) is not { } attribute)
            {
                continue;
            }

            if (member is not IMutableProperty property)
            {
                throw new InvalidOperationException(
                    $"{member.DeclaringType.DisplayName()}.{member.Name} cannot be encrypted: it is mapped as a navigation or "
                    + "a complex property. Mark the properties inside it, or map it with Property to store it as JSON.");
            }

            if (EncryptionRequest.On(property) is null)
            {
                new EncryptionRequest(
                    attribute.Searchable, attribute.Label, attribute.CopyOf, attribute.FormerLabel, attribute.FormerType)
                    .AttachTo(property);
            }
        }
    }

    private static IEnumerable<MemberInfo> MarkedMembers(IReadOnlyTypeBase type) =>
        type.ClrType.GetProperties(Members).Where(member => member.CanWrite && IsMarked(member));

    private static bool IsMarked(MemberInfo member) => Attribute.IsDefined(member, typeof(EncryptedAttribute));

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
