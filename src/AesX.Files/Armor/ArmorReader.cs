using System.Buffers;
using System.Text;

namespace AesX.Files;

/// <summary>Reads the one block of an armored file. Its base64 must be standard and padded, as it was written.</summary>
internal sealed class ArmorReader(Stream source, bool leaveOpen)
    : Base64Reader(source, leaveOpen, Alphabet, CancellationToken.None)
{
    private static readonly SearchValues<byte> Alphabet = SearchValues.Create(StandardAlphabet);

    // What remains of an armored or a binary file after the END line, in the same encoding or in another.
    private static readonly byte[][] SignsOfASecondFile =
    [
        [.. " AESX ENCRYPTED FILE-----"u8], [.. AesxHeader.Magic],
        Encoding.Convert(Encoding.Unicode, Encoding.UTF8, [.. AesxHeader.Magic]),
        Encoding.UTF8.GetBytes(TextRules.Utf16DashesInUtf8), Encoding.UTF8.GetBytes(TextRules.Utf8DashesInUtf16),
        Encoding.UTF8.GetBytes(TextRules.SwappedUtf16Dashes),
    ];

    private int _searched;
    private bool _hasEarlyEndLine, _hasBeginLine, _hasEndLine;

    public static ReadOnlySpan<byte> BeginLine => "-----BEGIN AESX ENCRYPTED FILE-----"u8;

    public static ReadOnlySpan<byte> EndLine => "-----END AESX ENCRYPTED FILE-----"u8;

    protected override int Parse(ReadOnlySpan<byte> text, bool isLast)
    {
        int used = _hasBeginLine ? 0 : SkipToBeginLine(text, isLast);
        used += _hasBeginLine && !_hasEndLine ? DecodeToEndLine(text[used..], isLast) : 0;
        return used + (_hasEndLine ? SkipTrailer(text[used..]) : 0);
    }

    /// <summary>How much text can be skipped. The rest may be the start of a line that the next read completes.</summary>
    private static int GetSkippableLength(ReadOnlySpan<byte> text) => Math.Max(0, text.Length - BeginLine.Length + 1);

    private int SkipToBeginLine(ReadOnlySpan<byte> text, bool isLast)
    {
        if (_searched == 0 && text.StartsWith(AesxHeader.Magic))
        {
            throw new NotAesxFileException("It is a binary AesX file, not an armored one.");
        }

        int begin = text.IndexOf(BeginLine), skipped = begin >= 0 ? begin : GetSkippableLength(text);
        _searched += skipped;
        if (_searched + BeginLine.Length > AesxArmor.SearchLength || (begin < 0 && isLast))
        {
            throw new NotAesxFileException(
                $"It has no line -----BEGIN AESX ENCRYPTED FILE----- in its first {AesxArmor.SearchLength / 1024} KiB.");
        }

        _hasEarlyEndLine |= text.IndexOf(EndLine) is >= 0 and int end && end < skipped;
        _hasBeginLine = begin >= 0;
        int used = _hasBeginLine ? begin + BeginLine.Length : skipped;
        CountLines(text[..used]);
        return _hasBeginLine && _hasEarlyEndLine
            ? throw Damaged($"Before line {Line}, its text has a block whose BEGIN line is missing or damaged.")
            : used;
    }

    private int DecodeToEndLine(ReadOnlySpan<byte> text, bool isLast)
    {
        int used = TakeDigits(text, mayDecode: true);
        ReadOnlySpan<byte> rest = text[used..];
        _hasEndLine = rest.StartsWith(EndLine);
        if (!_hasEndLine && !EndLine.StartsWith(rest))
        {
            throw Damaged(rest[0] == '-'
                ? $"Line {Line} of its text has a dash, but is not -----END AESX ENCRYPTED FILE-----."
                : $"Line {Line} of its text has {DescribeFirst(rest)}, which is not base64. Remove any quotes or escapes.");
        }

        if (!_hasEndLine && isLast)
        {
            throw Damaged($"Its text is cut: it stops at line {Line}, without a whole END line.");
        }

        return TryDecodeGroups() && (!_hasEndLine || Digits.IsEmpty)
            ? used + (_hasEndLine ? EndLine.Length : 0)
            : throw Damaged($"Its base64 has lost, gained or changed characters, at or before line {Line} of its text.");
    }

    // Whoever joined two files must not get the first alone, and then delete both.
    private int SkipTrailer(ReadOnlySpan<byte> text)
    {
        foreach (byte[] sign in SignsOfASecondFile)
        {
            if (text.IndexOf(sign) >= 0)
            {
                throw Damaged($"Its text holds a second file after line {Line}. Save each block in a file of its own.");
            }
        }

        return GetSkippableLength(text);
    }

    private DamagedFileException Damaged(string message) => new(Offset, message);
}
