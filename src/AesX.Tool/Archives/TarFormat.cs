using System.Text;

namespace AesX.Tool.Archives;

/// <summary>The layout of a tar, and the limits that docs/archives.md states. Whatever can be written can be extracted.</summary>
internal static class TarFormat
{
    public const int BlockSize = 512;

    /// <summary>In bytes of UTF-8. Linux allows a path 4,095, so this leaves room for the folder to extract into.</summary>
    public const int LongestName = 3072;

    /// <summary>In bytes of UTF-8, as on Linux.</summary>
    public const int LongestLinkTarget = 4095;

    /// <summary>For all the extended headers of one entry together.</summary>
    public const int LargestHeader = 1 << 20;

    // Where a header keeps its fields.
    public const int TypeAt = 156;

    public static readonly Range NameField = ..100, ModeField = 100..108, UserField = 108..116, GroupField = 116..124;
    public static readonly Range SizeField = 124..136, TimeField = 136..148, ChecksumField = 148..156;
    public static readonly Range TargetField = 157..257, MagicField = 257..265, PrefixField = 345..500;

    /// <summary>The sum of a header's bytes, in which the checksum's own field counts as spaces.</summary>
    public static int Checksum(ReadOnlySpan<byte> header)
    {
        static int Sum(ReadOnlySpan<byte> bytes)
        {
            int sum = 0;
            foreach (byte value in bytes)
            {
                sum += value;
            }

            return sum;
        }

        return Sum(header) - Sum(header[ChecksumField]) + (header[ChecksumField].Length * ' ');
    }

    /// <summary>Writes a number in octal, with the zero that ends a field.</summary>
    public static void SetNumber(Span<byte> field, int number) =>
        Encoding.ASCII.GetBytes(Convert.ToString(number, 8).PadLeft(field.Length - 1, '0') + '\0', field);

    /// <summary>The number of zeros that fill the last block of an entry's data.</summary>
    public static int PaddingAfter(long length) => (int)(-length & (BlockSize - 1));
}
