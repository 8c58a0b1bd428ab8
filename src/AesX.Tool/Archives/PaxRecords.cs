using System.Buffers;
using System.Globalization;
using System.Text;
using AesX.Tool.IO;

namespace AesX.Tool.Archives;

/// <summary>
/// Collects the values of an entry that its plain header cannot hold, and writes them as a PAX extended header. Each
/// <c>Fit</c> method returns what goes into the plain header.
/// </summary>
/// <remarks>
/// The PAX entries of System.Formats.Tar round a time to 100 ns and store a large user number as root's. Writing
/// them also takes about as long as reading a small file does.
/// </remarks>
internal sealed class PaxRecords
{
    private const int LongestPlainName = 100, BitsInDigit = 3;

    private readonly ArrayBufferWriter<byte> _records = new();
    private readonly byte[] _header = new byte[TarFormat.BlockSize];
    private int _lengthInHeader;

    public void Clear() => _records.ResetWrittenCount();

    public string Fit(string key, string name)
    {
        if (name.Length <= LongestPlainName && Ascii.IsValid(name))
        {
            return name;
        }

        // Only a program that does not know PAX would show this stand-in.
        Add(key, name);
        return "see-the-pax-header";
    }

    /// <param name="key">The record's name.</param>
    /// <param name="number">Not negative.</param>
    /// <param name="digits">How many octal digits the plain header's field has.</param>
    public long Fit(string key, long number, int digits)
    {
        long largest = (1L << (BitsInDigit * digits)) - 1;
        if (number > largest)
        {
            Add(key, number.ToString(CultureInfo.InvariantCulture));
        }

        return Math.Min(number, largest);
    }

    /// <summary>Returns whole seconds since 1970.</summary>
    public long Fit(FileTime time)
    {
        long plain = Math.Clamp(time.Seconds, 0, (1L << (BitsInDigit * 11)) - 1);
        if (time.Seconds < 0)
        {
            Add("mtime", (time.Seconds + (time.Nanoseconds / 1e9m)).ToString(CultureInfo.InvariantCulture));
        }
        else if (time != new FileTime(plain, 0))
        {
            Add("mtime", string.Create(CultureInfo.InvariantCulture, stackalloc char[32], $"{time.Seconds}.{time.Nanoseconds:D9}"));
        }

        return plain;
    }

    /// <summary>Writes nothing if every value has fitted.</summary>
    public void WriteTo(Stream tar)
    {
        if (_records.WrittenCount == 0)
        {
            return;
        }

        // Most entries have only their time here, and so the same header.
        if (_lengthInHeader != _records.WrittenCount)
        {
            FillHeader(_lengthInHeader = _records.WrittenCount);
        }

        tar.Write(_header);
        tar.Write(_records.WrittenSpan);
        tar.Write(stackalloc byte[TarFormat.PaddingAfter(_records.WrittenCount)]);
    }

    private void FillHeader(int length)
    {
        "PaxHeader"u8.CopyTo(_header);
        ("ustar\0"u8 + "00"u8).CopyTo(_header.AsSpan(TarFormat.MagicField));
        _header[TarFormat.TypeAt] = (byte)'x';
        TarFormat.SetNumber(_header.AsSpan(TarFormat.ModeField), (int)UnixFileMode.UserRead);
        TarFormat.SetNumber(_header.AsSpan(TarFormat.SizeField), length);
        TarFormat.SetNumber(_header.AsSpan(TarFormat.ChecksumField), TarFormat.Checksum(_header));
    }

    // A record is "LENGTH KEY=VALUE\n", where the length counts its own digits too.
    private void Add(string key, string value)
    {
        int rest = key.Length + Encoding.UTF8.GetByteCount(value) + " =\n".Length, length = rest + 1;
        for (int power = 10; length >= power; power *= 10)
        {
            length++;
        }

        Span<byte> record = _records.GetSpan(length);
        length.TryFormat(record, out int at, provider: CultureInfo.InvariantCulture);
        record[at++] = (byte)' ';
        at += Encoding.UTF8.GetBytes(key, record[at..]);
        record[at++] = (byte)'=';
        at += Encoding.UTF8.GetBytes(value, record[at..]);
        record[at] = (byte)'\n';
        _records.Advance(length);
    }
}
