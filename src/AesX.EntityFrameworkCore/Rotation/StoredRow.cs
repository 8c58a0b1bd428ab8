namespace AesX.EntityFrameworkCore.Rotation;

/// <param name="Key">The primary key, exactly as the driver returned it.</param>
/// <param name="Values">One for each of <see cref="EncryptedTable.Columns"/>.</param>
internal sealed record StoredRow(object[] Key, StoredValue[] Values);

/// <param name="Ciphertext">What the column holds.</param>
/// <param name="Source">The converted value of the plain column, if this is a copy and that is not null.</param>
/// <param name="RawSource">That value as the driver returned it, to tell whether it has changed.</param>
internal readonly record struct StoredValue(byte[]? Ciphertext, object? Source, object? RawSource);

/// <summary>New ciphertext for some of a row's columns. Null leaves a column alone.</summary>
internal sealed record RowChange(StoredRow Row, byte[]?[] Ciphertexts);
