using System.Collections;
using Microsoft.EntityFrameworkCore.ChangeTracking;
using Microsoft.EntityFrameworkCore.Storage.ValueConversion;

namespace AesX.EntityFrameworkCore.Values;

/// <summary>
/// Compares objects by what would be stored, and takes a snapshot by converting one there and back. EF Core would
/// compare references, and so miss an edit in place.
/// </summary>
internal sealed class ConvertedComparer<T>(ValueConverter conversion) : ValueComparer<T>(
    (left, right) => Comparer.Equals(conversion.ConvertToProvider(left), conversion.ConvertToProvider(right)),
    value => Comparer.GetHashCode(conversion.ConvertToProvider(value)!),
    value => (T)conversion.ConvertFromProvider(Copy(conversion.ConvertToProvider(value)))!)
{
    private static IEqualityComparer Comparer => StructuralComparisons.StructuralEqualityComparer;

    // A converter may hand out the object's own array.
    private static object? Copy(object? converted) => converted is byte[] bytes ? bytes.Clone() : converted;
}
