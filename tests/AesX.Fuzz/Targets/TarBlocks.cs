using System.Globalization;

namespace AesX.Fuzz;

/// <summary>Writes the parts of a tar from their description, valid or not. One character stands for each byte.</summary>
internal static class TarBlocks
{
    public const int Size = 512;

    public static byte[] End => new byte[2 * Size];

    /// <param name="type">The header's type flag.</param>
    /// <param name="name">At most 100 bytes.</param>
    /// <param name="data">What follows the header.</param>
    /// <param name="target">What a link leads to.</param>
    /// <param name="mode">In octal.</param>
    /// <param name="length">What the header states, if not the data's real length.</param>
    /// <param name="prefix">The first part of a ustar name.</param>
    public static byte[] Entry(
        char type, string name, string data = "", string target = "", string mode = "755", long? length = null, string prefix = "")
    {
        byte[] entry = new byte[Size + ((data.Length + Size - 1) / Size * Size)];
        (int At, string Text)[] fields =
        [
            (0, name), (100, mode), (108, "0"), (116, "0"), (124, Convert.ToString(length ?? data.Length, 8)),
            (136, "14000000000"), (156, $"{type}"), (157, target), (257, "ustar\000"), (345, prefix), (Size, data),
        ];
        Array.ForEach(fields, field => Encoding.Latin1.GetBytes(field.Text, entry.AsSpan(field.At)));
        RepairChecksum(entry.AsSpan(0, Size));
        return entry;
    }

    /// <summary>A PAX header of records such as "path=a".</summary>
    public static byte[] Extended(params string[] records) => Entry('x', "pax", string.Concat(records.Select(Record)));

    public static string Record(string text)
    {
        int length = Enumerable.Range(text.Length + 3, 8).First(length => $"{length} {text}\n".Length == length);
        return string.Create(CultureInfo.InvariantCulture, $"{length} {text}\n");
    }

    public static void RepairChecksum(Span<byte> header)
    {
        header[148..156].Fill((byte)' ');
        int sum = header.ToArray().Sum(value => value);
        Encoding.ASCII.GetBytes(Convert.ToString(sum, 8).PadLeft(6, '0') + '\0', header[148..]);
    }
}
