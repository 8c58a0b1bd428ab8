using AesX.EntityFrameworkCore.Storage;
using AesX.Keysets;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>Decides what the rows of one page should hold, and notes those that cannot be finished.</summary>
/// <param name="table">The table.</param>
/// <param name="keys">The keys.</param>
/// <param name="fillsEveryCopy">Whether a null copy is known to mean that its plain value was never copied.</param>
internal sealed class RowPlanner(EncryptedTable table, ColumnKeys keys, bool fillsEveryCopy)
{
    public List<(StoredRow Row, EncryptedColumnException Error)> Failures { get; } = [];

    /// <summary>
    /// Null if the row needs no change. A column that fails is left alone, and the row's others are changed.
    /// </summary>
    public RowChange? ChangeFor(StoredRow row)
    {
        byte[]?[]? ciphertexts = null;
        for (int index = 0; index < row.Values.Length; index++)
        {
            StoredColumn column = table.Columns[index];
            try
            {
                if (NewCiphertext(column, row.Values[index]) is { } ciphertext)
                {
                    (ciphertexts ??= new byte[row.Values.Length][])[index] = ciphertext;
                }
            }
            catch (EncryptedColumnException error)
            {
                Failures.Add((row, error));
            }
        }

        return ciphertexts is null ? null : new RowChange(row, ciphertexts);
    }

    private byte[]? NewCiphertext(StoredColumn stored, StoredValue value)
    {
        EncryptedColumn column = stored.Encryption;
        Keyset keyset = column.KeysetIn(keys);
        OpenedValue? opened =
            value.Ciphertext is null
                ? null
                : column.TryOpen(keys, value.Ciphertext) ?? throw column.Failure(keys, value.Ciphertext);
        if (opened is null && value.Source is not null && !stored.IsSourceInUse && !fillsEveryCopy)
        {
            // A later release may have cleared the value, and left the plain column as it was.
            throw column.Failure(keys, ValueOpener.NeverCopied, $"A value of {column.Name} is missing");
        }

        try
        {
            // Where the application may be using the copy, the copy may be the newer of the two. A null source never
            // erases a copy: someone may have cleared the source too early.
            bool isCurrent = opened is not null && column.IsCurrent(opened);
            byte[]? plaintext = value.Source is { } source && (opened is null || stored.IsSourceInUse)
                ? column.EncodeWithoutLoss(source)
                : opened is null ? null
                : isCurrent ? opened.Plaintext
                : column.EncodeWithoutLoss(column.ConvertedValueOf(opened));
            bool isDone =
                isCurrent && opened!.KeyId == keyset.PrimaryKeyId && plaintext.AsSpan().SequenceEqual(opened.Plaintext);
            return plaintext is null || isDone ? null : column.SealForSaving(keyset, plaintext);
        }
        catch (InvalidOperationException error) when (error is not ObjectDisposedException)
        {
            throw new EncryptedColumnException(error.Message, column.Name, opened?.KeyId);
        }
    }
}
