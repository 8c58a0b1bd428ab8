using System.Security.Cryptography;

namespace AesX.EntityFrameworkCore;

/// <summary>
/// A stored value does not open, or cannot be searched or re-encrypted. The message holds neither the value nor its
/// ciphertext.
/// </summary>
public sealed class EncryptedColumnException : CryptographicException
{
    internal EncryptedColumnException(string message, string column, uint? keyId, Exception? cause = null)
        : base(message, cause)
    {
        Column = column;
        KeyId = keyId;
    }

    /// <summary>The column, as <c>table.column</c>.</summary>
    public string Column { get; }

    /// <summary>The key that the value names, if it names one. Nothing authenticates that name.</summary>
    public uint? KeyId { get; }

    /// <summary>If re-encryption threw this, the first 1,000 rows that it left.</summary>
    public IReadOnlyList<UnfinishedRow> UnfinishedRows { get; internal init; } = [];
}
