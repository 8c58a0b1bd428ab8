using System.Buffers.Binary;
using System.Globalization;
using System.Text;
using System.Text.Unicode;
using AesX.Tool.IO;

namespace AesX.Tool.Archives;

/// <summary>What the PAX records and GNU's long names before an entry put in place of its header's fields.</summary>
/// <remarks>
/// System.Formats.Tar cannot be given these. It allocates whatever size they state, rejects a line break in a name or an
/// attribute, replaces bytes that are not UTF-8, and after them ignores the first part of a ustar name.
/// </remarks>
internal sealed class ExtendedHeaders
{
    public string? Name { get; private set; }

    public string? Target { get; private set; }

    public long? Length { get; private set; }

    public uint? User { get; private set; }

    public uint? Group { get; private set; }

    public FileTime? Modified { get; private set; }

    /// <summary>Whether the next entry would be changed.</summary>
    public bool HasValues => (Name ?? Target ?? Length ?? User ?? Group ?? (object?)Modified) is not null;

    public static bool IsExtension(byte type) => type is (byte)'x' or (byte)'g' or (byte)'L' or (byte)'K';

    /// <summary>A text field ends at its first zero.</summary>
    public static ReadOnlySpan<byte> UpToZero(ReadOnlySpan<byte> field) =>
        field.IndexOf((byte)0) is >= 0 and int end ? field[..end] : field;

    public static void RequireUtf8(ReadOnlySpan<byte> name)
    {
        if (!Utf8.IsValid(name) || name.Contains((byte)0))
        {
            throw ArchiveReader.Unsupported("a name that is not valid UTF-8");
        }
    }

    public void Add(byte type, ReadOnlySpan<byte> data)
    {
        switch ((char)type)
        {
            case 'L':
                Name = ToName(UpToZero(data));
                break;
            case 'K':
                Target = ToName(UpToZero(data));
                break;
            case 'x':
                AddRecords(data);
                break;
            default:
                // A global header mostly holds a comment, as that of "git archive" does.
                var global = new ExtendedHeaders();
                global.AddRecords(data);
                if (global.HasValues)
                {
                    throw ArchiveReader.Unsupported("a global header that changes its entries");
                }

                break;
        }
    }

    /// <summary>GNU tar writes a large owner or group in binary, and the library rejects such a number from 2^31.</summary>
    public void AddBinaryOwner(ReadOnlySpan<byte> user, ReadOnlySpan<byte> group)
    {
        static uint? Parse(ReadOnlySpan<byte> field) =>
            field is [0x80, 0, 0, 0, ..] && BinaryPrimitives.ReadUInt32BigEndian(field[4..]) is < uint.MaxValue and uint number
                ? number
                : null;
        User ??= Parse(user);
        Group ??= Parse(group);
    }

    private static string ToName(ReadOnlySpan<byte> bytes)
    {
        RequireUtf8(bytes);
        return Encoding.UTF8.GetString(bytes);
    }

    private static long ToNumber(ReadOnlySpan<byte> digits, long most) =>
        long.TryParse(digits, NumberStyles.None, CultureInfo.InvariantCulture, out long number) && number <= most
            ? number
            : throw ArchiveReader.Malformed();

    private static FileTime ToTime(ReadOnlySpan<byte> text)
    {
        const NumberStyles Style = NumberStyles.AllowLeadingSign | NumberStyles.AllowDecimalPoint;
        return decimal.TryParse(text, Style, CultureInfo.InvariantCulture, out decimal time) &&
            time >= DateTimeOffset.MinValue.ToUnixTimeSeconds() && time < DateTimeOffset.MaxValue.ToUnixTimeSeconds() + 1
                ? new((long)decimal.Floor(time), (long)((time - decimal.Floor(time)) * 1_000_000_000) % 1_000_000_000)
                : throw ArchiveReader.Malformed();
    }

    // Each record is "LENGTH KEY=VALUE\n", where the length counts all of that.
    private void AddRecords(ReadOnlySpan<byte> data)
    {
        while (!data.IsEmpty)
        {
            int space = data.IndexOf((byte)' '), length = (int)ToNumber(data[..Math.Max(space, 0)], most: data.Length);
            int equals = data[..length].IndexOf((byte)'=');
            if (equals <= space || data[length - 1] != '\n')
            {
                throw ArchiveReader.Malformed();
            }

            AddRecord(Encoding.Latin1.GetString(data[(space + 1)..equals]), data[(equals + 1)..(length - 1)]);
            data = data[length..];
        }
    }

    private void AddRecord(string key, ReadOnlySpan<byte> value)
    {
        switch (key)
        {
            case "path":
                Name = ToName(value);
                break;
            case "linkpath":
                Target = ToName(value);
                break;
            case "size":
                Length = ToNumber(value, most: long.MaxValue);
                break;
            case "uid":
                User = (uint)ToNumber(value, most: uint.MaxValue - 1);
                break;
            case "gid":
                Group = (uint)ToNumber(value, most: uint.MaxValue - 1);
                break;
            case "mtime":
                Modified = ToTime(value);
                break;
            case "SUN.holesdata" or "SCHILY.realsize":
            case not null when key.StartsWith("GNU.sparse.", StringComparison.Ordinal):
                // The data of such an entry is not the file's content.
                throw ArchiveReader.Unsupported("a sparse file");
        }
    }
}
