using AesX.Keysets;

namespace AesX.EntityFrameworkCore;

/// <summary>How many rows of one column are under one key.</summary>
public sealed class KeyUsage
{
    internal KeyUsage(string column, KeysetKind kind, StoredValueState state, uint? keyId, long rows) =>
        (Column, Kind, State, KeyId, Rows) = (column, kind, state, keyId, rows);

    /// <summary>The column, as <c>table.column</c>.</summary>
    public string Column { get; }

    /// <summary>The keyset that opens these values, or else the one that the column uses.</summary>
    public KeysetKind Kind { get; }

    /// <summary>Whether these values open.</summary>
    public StoredValueState State { get; }

    /// <summary>The key that opens these values, or that unreadable ones name. Null if there is none.</summary>
    public uint? KeyId { get; }

    /// <summary>The number of rows.</summary>
    public long Rows { get; }
}
