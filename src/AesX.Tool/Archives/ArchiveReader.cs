using System.Formats.Tar;
using System.Security.Cryptography;
using System.Text;
using AesX.Tool.IO;
using static AesX.Tool.Archives.TarFormat;

namespace AesX.Tool.Archives;

/// <summary>
/// Reads the entries of a tar that anyone may have written. It gives out no name that leads out of the tree, and
/// reports the end only when the whole stream has been read.
/// </summary>
/// <param name="tar">If it seeks, data that nobody asks for is not read.</param>
/// <param name="progress">Is told how far into the tar the reader is.</param>
internal sealed class ArchiveReader(Stream tar, IProgress<long>? progress = null) : IDisposable
{
    private readonly byte[] _block = new byte[BlockSize], _buffer = new byte[256 * 1024];
    private long _position, _dataLeft;
    private int _padding;

    public static InvalidDataException Malformed() => new("The tar in it has a malformed header.");

    public static InvalidDataException Unsupported(string what) =>
        new($"It holds {what}, which extract refuses. If you trust its writer, 'aesx decrypt -o -' piped into tar may open it.");

    /// <summary>Null at the end.</summary>
    /// <exception cref="InvalidDataException">The tar is malformed, cut, unsafe or over a limit.</exception>
    public ArchiveEntry? ReadEntry()
    {
        CopyData(Stream.Null);
        var extended = new ExtendedHeaders();
        for (long room = LargestHeader; ReadHeader();)
        {
            if (!ExtendedHeaders.IsExtension(_block[TypeAt]))
            {
                ArchiveEntry entry = Combine(ParseHeader(extended), extended);
                (_dataLeft, _padding) = (entry.Status.Length!.Value, PaddingAfter(entry.Status.Length.Value));
                return entry;
            }

            long length = ParseOctal(_block.AsSpan(SizeField)) ?? throw Malformed();
            room -= BlockSize + length;
            byte[] data = room >= 0
                ? new byte[length + PaddingAfter(length)]
                : throw Unsupported($"an entry with more than {LargestHeader >> 20} MiB of headers");
            Fill(data);
            extended.Add(_block[TypeAt], data.AsSpan(0, (int)length));
        }

        ReadEnd();
        return extended.HasValues ? throw Malformed() : null;
    }

    /// <summary>Copies the data of the entry that was read last.</summary>
    public void CopyData(Stream destination)
    {
        if (destination == Stream.Null && tar.CanSeek)
        {
            tar.Position += _dataLeft <= tar.Length - tar.Position ? _dataLeft : throw Cut();
            (_position, _dataLeft) = (_position + _dataLeft, 0);
        }

        while (_dataLeft > 0)
        {
            Span<byte> part = _buffer.AsSpan(0, (int)Math.Min(_buffer.Length, _dataLeft));
            Fill(part);
            destination.Write(part);
            _dataLeft -= part.Length;
        }

        Fill(_buffer.AsSpan(0, _padding));
        _padding = 0;
    }

    public void Dispose() => CryptographicOperations.ZeroMemory(_buffer);

    private static InvalidDataException Cut() =>
        new("The tar in it ends too early. It was cut before it was encrypted, perhaps because tar failed.");

    private static long? ParseOctal(ReadOnlySpan<byte> field)
    {
        ReadOnlySpan<byte> digits = ExtendedHeaders.UpToZero(field).Trim((byte)' ');
        return digits.IsEmpty || digits.ContainsAnyExceptInRange((byte)'0', (byte)'7')
            ? null
            : Convert.ToInt64(Encoding.ASCII.GetString(digits), 8);
    }

    private static string ToSafeName(string name) =>
        Encoding.UTF8.GetByteCount(name) > LongestName ? throw Unsupported($"a name of more than {LongestName} bytes") :
        ArchiveEntry.Normalize(name) ?? throw Unsupported($"the name {ArchiveEntry.Quote(name)} that leads out of its tree");

    private void Fill(Span<byte> bytes)
    {
        _position += tar.ReadAtLeast(bytes, bytes.Length, throwOnEndOfStream: false) == bytes.Length ? bytes.Length : throw Cut();
        progress?.Report(_position);
    }

    /// <summary>False if the block is all zeros, as the two that end a tar are.</summary>
    private bool ReadHeader()
    {
        bool isFirst = _position == 0;
        int read = tar.ReadAtLeast(_block, _block.Length, throwOnEndOfStream: false);
        _position += read;
        bool isHeader = ParseOctal(_block.AsSpan(ChecksumField)) == Checksum(_block);
        if (isFirst && !isHeader)
        {
            throw new InvalidDataException("It holds no tar, or an empty or compressed one. 'aesx decrypt' gives what it holds.");
        }

        if (read < _block.Length)
        {
            throw Cut();
        }

        return isHeader || !_block.AsSpan().ContainsAnyExcept((byte)0) ? isHeader : throw Malformed();
    }

    // Reading to the end authenticates the last chunk, and shows a second tar that would otherwise be dropped unnoticed.
    private void ReadEnd()
    {
        long total = 0;
        for (int read; (read = tar.Read(_buffer)) > 0; total += read)
        {
            if (_buffer.AsSpan(0, read).ContainsAnyExcept((byte)0))
            {
                throw Unsupported("more data after the end of its tar");
            }
        }

        if (total < BlockSize)
        {
            throw Cut();
        }
    }

    private TarEntry ParseHeader(ExtendedHeaders extended)
    {
        if (_block[TypeAt] is not (0 or (>= (byte)'0' and <= (byte)'7')))
        {
            throw Unsupported(_block[TypeAt] == 'S' ? "a sparse file" : $"an entry of the unknown type 0x{_block[TypeAt]:x2}");
        }

        // A field that a PAX record replaces may hold anything. bsdtar leaves a number there that the library rejects.
        void Blank(Range field, bool isReplaced)
        {
            if (isReplaced)
            {
                SetNumber(_block.AsSpan(field), 0);
                SetNumber(_block.AsSpan(ChecksumField), Checksum(_block));
            }
        }

        extended.AddBinaryOwner(_block.AsSpan(UserField), _block.AsSpan(GroupField));
        Blank(TimeField, extended.Modified is not null);
        Blank(SizeField, extended.Length is not null);
        Blank(UserField, extended.User is not null);
        Blank(GroupField, extended.Group is not null);
        try
        {
            using var reader = new TarReader(new OneBlock(_block), leaveOpen: true);
            return reader.GetNextEntry() ?? throw Malformed();
        }
        catch (Exception exception) when (exception is InvalidDataException or OverflowException or ArgumentException)
        {
            throw Malformed();
        }
    }

    private ArchiveEntry Combine(TarEntry header, ExtendedHeaders extended)
    {
        // A field that a longer value replaces may end inside a character.
        bool hasPrefix = _block.AsSpan(MagicField).StartsWith("ustar\0"u8);
        ExtendedHeaders.RequireUtf8(extended.Name is null ? ExtendedHeaders.UpToZero(_block.AsSpan(NameField)) : []);
        ExtendedHeaders.RequireUtf8(extended.Name is null && hasPrefix ? ExtendedHeaders.UpToZero(_block.AsSpan(PrefixField)) : []);
        ExtendedHeaders.RequireUtf8(extended.Target is null ? ExtendedHeaders.UpToZero(_block.AsSpan(TargetField)) : []);
        string name = extended.Name ?? header.Name, target = extended.Target ?? header.LinkName;
        long length = extended.Length ?? header.Length;

        // The oldest tars mark a folder only by the slash at the end of its name.
        bool isPlain = header.EntryType is TarEntryType.V7RegularFile or TarEntryType.RegularFile or TarEntryType.ContiguousFile;
        TarEntryType type = !isPlain ? header.EntryType : name.EndsWith('/') ? TarEntryType.Directory : TarEntryType.RegularFile;
        name = ToSafeName(name);
        target = type switch { TarEntryType.HardLink => ToSafeName(target), TarEntryType.SymbolicLink => target, _ => "" };
        if (Encoding.UTF8.GetByteCount(target) > LongestLinkTarget)
        {
            throw Unsupported($"a link to a path of more than {LongestLinkTarget} bytes");
        }

        if ((length > 0 && type != TarEntryType.RegularFile) || (name.Length == 0 && type != TarEntryType.Directory) ||
            (target.Length == 0 && type is TarEntryType.HardLink or TarEntryType.SymbolicLink))
        {
            throw Malformed();
        }

        FileKind kind = type switch
        {
            TarEntryType.Directory => FileKind.Directory,
            TarEntryType.SymbolicLink => FileKind.Link,
            _ => FileKind.Regular,
        };
        var status = new FileStatus(kind, Device: 0, Inode: 0, length)
        {
            Mode = header.Mode,
            Modified = extended.Modified ?? FileTime.FromDateTime(header.ModificationTime.UtcDateTime),
            Owner = (extended.User ?? (uint)header.Uid, extended.Group ?? (uint)header.Gid),
        };
        return new ArchiveEntry(name, type, status, target);
    }

    /// <summary>It does not seek, so that the library does not try to skip the entry's data.</summary>
    private sealed class OneBlock(byte[] block) : MemoryStream(block)
    {
        public override bool CanSeek => false;
    }
}
