using AesX.EntityFrameworkCore.Rotation;

namespace AesX.EntityFrameworkCore.Saving;

/// <summary>The rows of one write that unique indexes must check under every key.</summary>
internal interface IWrittenRows
{
    ColumnKeys Keys { get; }

    IEnumerable<UniqueIndex> Indexes { get; }

    /// <summary>
    /// The values that are about to be written, each with all its ciphertexts. They only choose the locks.
    /// </summary>
    IEnumerable<byte[]> Ciphertexts { get; }

    /// <summary>Reads the rows as they are after the write, a page at a time.</summary>
    IEnumerable<Task<List<StoredRow>>> ReadBack(UniqueIndex index, TableAccess access);
}
