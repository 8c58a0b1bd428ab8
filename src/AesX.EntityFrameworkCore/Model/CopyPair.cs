using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Update;

namespace AesX.EntityFrameworkCore.Model;

/// <summary>A plain property and its encrypted copy. It decides which of them has the value to keep.</summary>
internal sealed record CopyPair(IProperty Plain, IProperty Copy)
{
    /// <summary>The one that the application uses, if the model shows it: the other is a shadow property.</summary>
    public IProperty? InUse => (Plain.IsShadowProperty(), Copy.IsShadowProperty()) switch
    {
        (false, true) => Plain,
        (true, false) => Copy,
        _ => null,
    };

    /// <summary>Null if the property is not a copy.</summary>
    public static CopyPair? Of(IProperty copy) => copy.CopiedProperty() is { } plain ? new CopyPair(plain, copy) : null;

    public IProperty Other(IProperty property) => property == Plain ? Copy : Plain;

    /// <summary>A query refuses such a row, but one that a bare <c>FromSql</c> has read gets this far.</summary>
    public bool WouldEraseUncopied(IUpdateEntry entry) => InUse == Copy
        && (entry.GetCurrentValue(Copy) ?? entry.GetOriginalValue(Copy)) is null
        && entry.GetOriginalValue(Plain) is not null;

    /// <summary>The one whose value is saved to both columns. Throws where that would be a guess.</summary>
    public IProperty LeaderIn(IUpdateEntry entry)
    {
        if (InUse is { } used)
        {
            return used;
        }

        if (AreEqual(entry.GetCurrentValue(Plain), entry.GetCurrentValue(Copy)))
        {
            return Plain;
        }

        IProperty? leader = entry.EntityState == EntityState.Added
            ? OnlyOne(property => HasValue(entry, property))
            : OnlyOne(entry.IsModified)
                ?? OnlyOne(property => !AreEqual(entry.GetOriginalValue(property), entry.GetCurrentValue(property)));

        // A property that was cleared looks just like one that was left out of a replacement object.
        return leader is not null && HasValue(entry, leader)
            ? leader
            : throw new InvalidOperationException(
                $"{Copy.FullName()} is the encrypted copy of {Plain.Name}, but they differ, and it is not clear "
                + "which is meant. Set both to the same value.");
    }

    // Zero is a value if the other property, being nullable, is the one that can be left out.
    private bool HasValue(IUpdateEntry entry, IProperty property) =>
        entry.GetCurrentValue(property) is { } value
        && (Other(property).Sentinel is null || !AreEqual(value, property.Sentinel));

    private IProperty? OnlyOne(Func<IProperty, bool> test) => (test(Plain), test(Copy)) switch
    {
        (true, false) => Plain,
        (false, true) => Copy,
        _ => null,
    };

    private bool AreEqual(object? left, object? right) =>
        left is null || right is null ? left == right : Plain.GetValueComparer().Equals(left, right);
}
