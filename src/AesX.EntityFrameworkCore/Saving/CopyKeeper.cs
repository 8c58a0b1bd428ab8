using AesX.EntityFrameworkCore.Model;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Metadata;
using Microsoft.EntityFrameworkCore.Update;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>Saves a plain column and its encrypted copy together.</summary>
internal static class CopyKeeper
{
    public static void Align(IList<IUpdateEntry> entries)
    {
        foreach (IUpdateEntry entry in entries)
        {
            foreach (CopyPair pair in PairsOf(entry.EntityType))
            {
                bool isChanged = entry.EntityState == EntityState.Modified
                    && (entry.IsModified(pair.Plain) || entry.IsModified(pair.Copy));
                if (isChanged || entry.EntityState == EntityState.Added)
                {
                    IProperty leader = pair.LeaderIn(entry), follower = pair.Other(leader);
                    if (isChanged && pair.WouldEraseUncopied(entry))
                    {
                        throw new InvalidOperationException(
                            $"{pair.Copy.FullName()} was never copied in this row, so saving it would erase the plain value. "
                            + "Call CopyPlainValuesAsync first.");
                    }

                    // Two nulls may be those of a complex property that is null itself, and so cannot be set.
                    if ((entry.GetCurrentValue(leader) ?? entry.GetCurrentValue(follower)) is not null)
                    {
                        entry.ToEntityEntry().CurrentValues[follower] = entry.GetCurrentValue(leader);
                    }
                }

                // Both are written even if one looks unchanged, since re-encryption may have filled it meanwhile.
                if (isChanged)
                {
                    entry.SetPropertyModified(pair.Plain);
                    entry.SetPropertyModified(pair.Copy);
                }
            }
        }
    }

    private static CopyPair[] PairsOf(IEntityType type) => type.GetOrAddRuntimeAnnotationValue(
        "AesX:Copies",
        static type => type!.GetFlattenedProperties().Select(CopyPair.Of).OfType<CopyPair>().ToArray(),
        type);
}
