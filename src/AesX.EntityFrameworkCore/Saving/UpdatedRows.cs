using AesX.EntityFrameworkCore.Rotation;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>
/// The rows in which one <c>ExecuteUpdate</c> sets a column of a unique index to a value, during a rotation.
/// </summary>
/// <param name="keys">The query's keys.</param>
/// <param name="indexes">The indexes that have the column.</param>
/// <param name="column">The column.</param>
/// <param name="ciphertexts">All the value's ciphertexts. The first is written, and so finds the rows again.</param>
internal sealed class UpdatedRows(ColumnKeys keys, UniqueIndex[] indexes, StoredColumn column, byte[][] ciphertexts)
    : IWrittenRows
{
    public ColumnKeys Keys => keys;

    public IEnumerable<UniqueIndex> Indexes => indexes;

    public IEnumerable<byte[]> Ciphertexts => ciphertexts;

    public IEnumerable<Task<List<StoredRow>>> ReadBack(UniqueIndex index, TableAccess access)
    {
        yield return access.ReadMatchingAsync([column.Column], [[(column.Binary, ciphertexts[0])]]);
    }
}
