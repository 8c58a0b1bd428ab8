using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Query;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>Refuses an encrypted copy that could go stale, or stop opening when it takes the plain one's place.</summary>
internal static class CopyRules
{
    /// <summary>Must run while the encrypted properties still have their own converters.</summary>
    public static void CheckConversion(IReadOnlyProperty copy)
    {
        if (EncryptionRequest.On(copy) is { CopyOf: { } name }
            && copy.DeclaringType.FindProperty(name) is { } plain
            && !(ProviderTypeOf(plain) == ProviderTypeOf(copy)
                && AreAlike(plain.GetValueConverter(), copy.GetValueConverter())))
        {
            throw copy.Refusal(
                $"it is a copy of {name}, whose conversion differs. Pass the same type or converter to HasConversion "
                + "on both");
        }
    }

    /// <summary>Whatever writes the plain column must write this copy's column too, and no other copy.</summary>
    public static void CheckWriters(IProperty copy, IProperty[] properties, ILookup<string, IProperty> byColumn)
    {
        if (copy.CopiedProperty() is not { } plain)
        {
            return;
        }

        foreach (IProperty writer in Labels.ColumnsOf(plain).SelectMany(name => byColumn[name]).Where(Labels.HasTable))
        {
            IProperty[] copies = [.. properties.Where(each => each.CopiedProperty() == writer)];
            if (copies.Length > 1)
            {
                throw copy.Refusal($"{writer.FullName()} has {copies.Length} copies. Keep one");
            }

            if (copies is not [var its]
                || its.DeclaringType != writer.DeclaringType
                || !Labels.ColumnsOf(its).SequenceEqual(Labels.ColumnsOf(copy)))
            {
                throw copy.Refusal(
                    $"{writer.FullName()} would write the plain column without this copy. "
                    + $"Give {writer.DeclaringType.DisplayName()} the copy, in the same column");
            }
        }
    }

    private static Type? ProviderTypeOf(IReadOnlyProperty property) => property.GetProviderClrType()?.WithoutNullable();

    // HasConversion<TConverter>() makes a new converter each time, whose expressions may capture different objects.
    private static bool AreAlike(ValueConverter? left, ValueConverter? right) =>
        left is null || right is null
            ? left == right
            : (left.GetType() == right.GetType() && left.GetType().GetConstructor([]) is not null)
                || ExpressionEqualityComparer.Instance.Equals(
                    left.ConvertToProviderExpression, right.ConvertToProviderExpression);
}
