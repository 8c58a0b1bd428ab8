using System.Formats.Tar;
using System.Security.Cryptography;
using System.Text;
using AesX.Tool.IO;

namespace AesX.Tool.Archives;

/// <summary>A stretch of a tar in memory. <see cref="TarWriter"/> writes the headers, and the caller adds the data.</summary>
internal sealed class TarBuffer : IDisposable
{
    private static readonly long EarliestTime = DateTimeOffset.MinValue.ToUnixTimeSeconds();
    private static readonly long LatestTime = DateTimeOffset.MaxValue.ToUnixTimeSeconds();

    private readonly MemoryStream _bytes = new();
    private readonly PaxRecords _records = new();
    private readonly TarWriter _writer;

    public TarBuffer() => _writer = new TarWriter(_bytes, TarEntryFormat.Ustar);

    /// <summary>Setting it drops the bytes at the end, or adds zeros.</summary>
    public int Length
    {
        get => (int)_bytes.Length;
        set
        {
            _bytes.SetLength(value);
            _bytes.Position = value;
        }
    }

    public void AddHeader(SourceEntry entry, TarEntryType type, FileStatus status, UnixFileMode mode, string? target = null)
    {
        string name = entry.Stored;
        RequireStorable(entry, name, status);
        long length = type == TarEntryType.RegularFile ? status.Length!.Value : 0;
        _records.Clear();
        var header = new UstarTarEntry(type, _records.Fit("path", name))
        {
            Mode = mode,
            Uid = (int)_records.Fit("uid", status.Owner.User, digits: 7),
            Gid = (int)_records.Fit("gid", status.Owner.Group, digits: 7),
            ModificationTime = DateTimeOffset.FromUnixTimeSeconds(_records.Fit(status.Modified)),
        };
        if (target is not null)
        {
            header.LinkName = _records.Fit("linkpath", target);
        }
        else if (length > 0)
        {
            header.DataStream = new LengthOnly(_records.Fit("size", length, digits: 11));
        }

        _records.WriteTo(_bytes);
        _writer.WriteEntry(header);
        Length -= TarFormat.PaddingAfter(header.Length);
    }

    /// <summary>Adds room for a file's data, and the padding after it.</summary>
    public Span<byte> AddData(int length)
    {
        int start = Length;
        Length += length + TarFormat.PaddingAfter(length);
        return _bytes.GetBuffer().AsSpan(start, length);
    }

    public Stream Read(int start, int end) => new MemoryStream(_bytes.GetBuffer(), start, end - start, writable: false);

    public void Dispose()
    {
        CryptographicOperations.ZeroMemory(_bytes.GetBuffer());

        // The writer now adds the blocks that end a tar, which nobody reads.
        Length = 0;
        _writer.Dispose();
    }

    private static void RequireStorable(SourceEntry entry, string name, FileStatus status)
    {
        if (Encoding.UTF8.GetByteCount(name) > TarFormat.LongestName)
        {
            throw entry.Refusal($"Its path in the archive would be longer than {TarFormat.LongestName} bytes");
        }

        if (status.Modified.Seconds <= EarliestTime || status.Modified.Seconds > LatestTime)
        {
            throw entry.Refusal("Its time is not between the years 1 and 9999");
        }
    }

    /// <summary>
    /// Tells the writer how long a file is, and gives it no data. A large file can then be read straight into the
    /// cipher's buffers, by whichever thread is free.
    /// </summary>
    private sealed class LengthOnly(long length) : BlockingStream
    {
        public override bool CanRead => true;

        public override bool CanSeek => true;

        public override long Length => length;

        public override long Position { get; set; }

        public override void CopyTo(Stream destination, int bufferSize)
        {
        }
    }
}
