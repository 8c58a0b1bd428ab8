using System.Data.Common;
using System.Runtime.CompilerServices;

namespace AesX.EntityFrameworkCore.Storage;

/// <summary>A query's parameter, already sealed. The type keeps it apart from a byte array that is plaintext.</summary>
/// <param name="ciphertext">What the database gets.</param>
/// <param name="check">What must be checked if a command has this parameter, or null.</param>
internal sealed class SealedValue(byte[] ciphertext, object? check = null)
{
    // Nothing else leads from a query's execution to its command: the two are made at different times.
    private static readonly ConditionalWeakTable<DbParameter, object> Checks = [];

    public byte[] Ciphertext => ciphertext;

    public static object? CheckOf(DbParameter parameter) => Checks.TryGetValue(parameter, out object? check) ? check : null;

    public void PassCheckTo(DbParameter parameter)
    {
        if (check is not null)
        {
            Checks.Add(parameter, check);
        }
    }
}
