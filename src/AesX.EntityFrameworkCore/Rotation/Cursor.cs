using System.Buffers.Text;
using System.Security.Cryptography;
using System.Text;
using AesX.EntityFrameworkCore.Values;

namespace AesX.EntityFrameworkCore.Rotation;

/// <summary>
/// The last row that a job has read. As text it is the job, the table's name and the key's parts, each with its format.
/// </summary>
internal sealed record Cursor(string Job, EncryptedTable Table, object[] Key)
{
    /// <summary>The ids of the primary keys when a call starts, and a digest of the columns that it covers.</summary>
    public static string JobOf(IReadOnlyList<EncryptedTable> tables, ColumnKeys keys)
    {
        string columns = string.Join(
            '\n',
            from table in tables
            from column in table.Columns
            select $"{column.Name} {column.Source?.Name} {column.Encryption.Kind} {column.Encryption.Form}");
        string digest = Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(columns)), 0, 8);
        return $"{keys.Randomized?.PrimaryKeyId} {keys.Deterministic?.PrimaryKeyId} {digest}";
    }

    public static Cursor Parse(string resumeAfter, IReadOnlyList<EncryptedTable> tables)
    {
        try
        {
            if (resumeAfter.Split('.').Select(Decode).ToArray() is [string job, string name, .. var key]
                && tables.FirstOrDefault(table => table.Name == name && table.Key.Count == key.Length) is { } table)
            {
                return new Cursor(job, table, key);
            }
        }
        catch (Exception error) when (error is FormatException or ArgumentException)
        {
            throw NotAPosition(nameof(resumeAfter));
        }

        throw NotAPosition(nameof(resumeAfter));
    }

    /// <summary>Null if a part of the key has a type with no encoding.</summary>
    public string? ToText() => Key.All(part => ValueEncoder.FormatOf(part.GetType()) is not null)
        ? string.Join('.', Key.Prepend(Table.Name).Prepend(Job).Select(Encode))
        : null;

    private static string Encode(object part)
    {
        ValueFormat format = ValueEncoder.FormatOf(part.GetType())!.Value;
        return Base64Url.EncodeToString([(byte)format, .. ValueEncoder.Encode(format, part, canonical: false)]);
    }

    private static object Decode(string part) => Base64Url.DecodeFromChars(part) is [byte format, .. var bytes]
        ? ValueDecoder.For<object>((ValueFormat)format)(bytes)
        : throw new FormatException();

    private static ArgumentException NotAPosition(string parameter) =>
        new("This is not a position in any of the tables that are to be re-encrypted.", parameter);
}
