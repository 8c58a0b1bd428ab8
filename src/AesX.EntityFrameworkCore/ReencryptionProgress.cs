namespace AesX.EntityFrameworkCore;

/// <summary>
/// How far one call of <see cref="ColumnEncryptionExtensions.ReencryptAsync"/> has come, over all its tables.
/// </summary>
public sealed class ReencryptionProgress
{
    internal ReencryptionProgress()
    {
    }

    /// <summary>The rows that it has looked at.</summary>
    public long RowsRead { get; internal init; }

    /// <summary>The rows that it has changed.</summary>
    public long RowsRewritten { get; internal init; }

    /// <summary>
    /// The rows that it left, because each try met another write under an old key. Call it again for them.
    /// </summary>
    public long RowsSkipped { get; internal init; }

    /// <summary>The first 1,000 rows that it has skipped, or could not re-encrypt.</summary>
    public IReadOnlyList<UnfinishedRow> UnfinishedRows { get; internal init; } = [];

    /// <summary>
    /// What to pass as <c>resumeAfter</c> to go on from here, or null before the first row. It holds a row's primary key.
    /// </summary>
    public string? Position { get; internal init; }
}
