using System.ComponentModel.DataAnnotations.Schema;
using System.Reflection;
using Microsoft.EntityFrameworkCore.Metadata;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>
/// Refuses an <see cref="EncryptedAttribute"/> in a place where it has no effect, so that plaintext would be stored.
/// </summary>
internal static class AttributeRules
{
    private const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static IEnumerable<PropertyInfo> MarkedIn(Type type) =>
        type.GetProperties(Members).Where(member => Attribute.IsDefined(member, typeof(EncryptedAttribute)));

    /// <param name="type">A mapped type.</param>
    /// <param name="encrypted">The properties that encryption has been asked for.</param>
    public static void Check(IConventionTypeBase type, IReadOnlySet<IReadOnlyProperty> encrypted)
    {
        foreach (PropertyInfo member in type.ClrType.GetInterfaces().Prepend(type.ClrType).SelectMany(MarkedIn))
        {
            bool isLeftOut = member.IsDefined(typeof(NotMappedAttribute)) || IsIgnored(type, member.Name);
            if (type.FindProperty(member.Name) is { } property ? !encrypted.Contains(property) : !isLeftOut)
            {
                throw NoEffect(member,
                    "It must be on the mapped property itself, and not on a navigation, an override or an interface");
            }
        }

        foreach (IConventionProperty plain in type.GetDeclaredProperties().Where(property => !encrypted.Contains(property)))
        {
            if (MarkedInside(plain.ClrType, []).FirstOrDefault() is { } member)
            {
                throw NoEffect(member, $"It is stored as a part of {plain.FullName()}, so encrypt that property");
            }
        }
    }

    private static bool IsIgnored(IConventionTypeBase? type, string name) =>
        type is not null && (type.IsIgnored(name) || IsIgnored(type.BaseType, name));

    private static IEnumerable<PropertyInfo> MarkedInside(Type type, HashSet<Type> seen)
    {
        if (!seen.Add(type))
        {
            return [];
        }

        bool isFramework = type.Namespace?.Split('.')[0] is "System" or "Microsoft";
        IEnumerable<Type> parts = type.IsArray ? [type.GetElementType()!]
            : isFramework ? type.GenericTypeArguments
            : type.GetProperties(Members).Select(member => member.PropertyType).Concat(type.GenericTypeArguments);

        // A generic type can have a property of an ever deeper type.
        return MarkedIn(type).Concat(parts.SelectMany(part => seen.Count < 1000 ? MarkedInside(part, seen) : []));
    }

    private static InvalidOperationException NoEffect(PropertyInfo member, string advice) =>
        new($"The attribute [Encrypted] on {member.DeclaringType!.Name}.{member.Name} would have no effect. {advice}.");
}
