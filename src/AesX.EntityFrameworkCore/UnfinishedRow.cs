namespace AesX.EntityFrameworkCore;

/// <summary>A row that re-encryption has left as it was, wholly or in one column.</summary>
public sealed class UnfinishedRow
{
    internal UnfinishedRow(string table, IReadOnlyList<object> key, string reason) =>
        (Table, Key, Reason) = (table, key, reason);

    /// <summary>The table, with its schema if it has one.</summary>
    public string Table { get; }

    /// <summary>The parts of the row's primary key, as the database's driver returns them.</summary>
    public IReadOnlyList<object> Key { get; }

    /// <summary>Why the row was left, in a sentence that holds no encrypted value.</summary>
    public string Reason { get; }

    /// <summary>The table, the key and the reason.</summary>
    public override string ToString() => $"{Table} ({string.Join(", ", Key.Select(Printable))}): {Reason}";

    private static object Printable(object part) => part is byte[] bytes ? Convert.ToHexString(bytes) : part;
}
