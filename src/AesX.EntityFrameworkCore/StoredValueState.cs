namespace AesX.EntityFrameworkCore;

/// <summary>What an encrypted column holds in a row.</summary>
public enum StoredValueState
{
    /// <summary>A value that an enabled key opens.</summary>
    Encrypted,

    /// <summary>A value that is damaged, was made for another column, or is under a disabled or unknown key.</summary>
    Unreadable,

    /// <summary>The column is a copy of a plain one, and does not have that one's value.</summary>
    NotCopied,

    /// <summary>
    /// A value that opens, but is of the other kind, or has the former label or type. Re-encryption converts it.
    /// </summary>
    Outdated,
}
