using System.Data.Common;
using System.Runtime.CompilerServices;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>A query's parameter, already sealed. The type keeps it apart from a byte array that is plaintext.</summary>
/// <param name="ciphertext">What the database gets.</param>
/// <param name="duty">What must be checked if a command has this parameter, or null.</param>
internal sealed class SealedValue(byte[] ciphertext, object? duty = null)
{
    // Nothing else leads from a query's execution to its command: the two are made at different times.
    private static readonly ConditionalWeakTable<DbParameter, object> Duties = [];

    public byte[] Ciphertext => ciphertext;

    public static object? DutyOf(DbParameter parameter) => Duties.TryGetValue(parameter, out object? duty) ? duty : null;

    public void PassDutyTo(DbParameter parameter)
    {
        if (duty is not null)
        {
            Duties.Add(parameter, duty);
        }
    }
}
