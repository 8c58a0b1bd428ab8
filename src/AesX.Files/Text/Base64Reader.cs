using System.Buffers;
using System.Buffers.Text;
using System.Runtime.CompilerServices;
using System.Text;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// Streams the bytes of base64 text, in any wrapping. A subclass decides what may stand around the digits, and words the
/// errors. After one read has failed, all reads fail.
/// </summary>
/// <remarks>It works on UTF-8 bytes, because going through <see cref="StreamReader"/> makes armor much slower.</remarks>
/// <param name="source">The text.</param>
/// <param name="leaveOpen">Whether the source stays open when this stream is disposed.</param>
/// <param name="alphabet">The characters that count as digits.</param>
/// <param name="cancellation">Stops blocking reads, which have no token of their own.</param>
internal abstract class Base64Reader(
    Stream source, bool leaveOpen, SearchValues<byte> alphabet, CancellationToken cancellation) : ForwardStream
{
    private const int Group = 4, ReadSize = 64 * 1024, Columns = 64, LinesPerStep = 64;

    private readonly FailureLatch _failure = new();
    private readonly byte[] _text = new byte[ReadSize];

    // Besides one read's digits, there is room for the 4,096 that a subclass may hold back.
    private readonly byte[] _digits = new byte[ReadSize + 4096], _bytes = new byte[ReadSize];

    // The source as UTF-8. It is null until the first bytes have shown the encoding.
    private Stream? _utf8;
    private int _textLength, _digitCount, _byteCount, _bytesHandedOut;
    private long _decodedGroups;
    private bool _followsCarriageReturn, _hasPadding, _hasEnded, _isDisposed;

    public sealed override bool CanRead => !_isDisposed;

    protected static ReadOnlySpan<byte> StandardAlphabet =>
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="u8;

    /// <summary>The number of the line that the reader has reached.</summary>
    protected long Line { get; private set; } = 1;

    /// <summary>The position in the decoded bytes that the reader has reached.</summary>
    protected long Offset => 3 * (_decodedGroups + (_digitCount / Group));

    /// <summary>The digits that have been taken and not yet decoded.</summary>
    protected Span<byte> Digits => _digits.AsSpan(0, _digitCount);

    public sealed override int Read(Span<byte> buffer)
    {
        Io.Finish(FillAsync(buffer.Length, Io.Blocking(cancellation)));
        return HandOut(buffer);
    }

    public sealed override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await FillAsync(buffer.Length, Io.Async(cancellationToken)).ConfigureAwait(false);
        return HandOut(buffer.Span);
    }

    public sealed override async ValueTask DisposeAsync()
    {
        if (!Interlocked.Exchange(ref _isDisposed, true) && !leaveOpen)
        {
            await source.DisposeAsync().ConfigureAwait(false);
        }

        await base.DisposeAsync().ConfigureAwait(false);
    }

    protected sealed override void Dispose(bool disposing)
    {
        if (!Interlocked.Exchange(ref _isDisposed, true) && !leaveOpen)
        {
            source.Dispose();
        }

        base.Dispose(disposing);
    }

    /// <summary>Returns how much of the text it has used. The rest, at most a line, starts the next call's text.</summary>
    protected abstract int Parse(ReadOnlySpan<byte> text, bool isLast);

    /// <summary>Collects digits and skips blanks, up to the first other character. Returns how far it got.</summary>
    /// <param name="text">The next part of the text.</param>
    /// <param name="mayDecode">Whether whole lines may be decoded at once, which is faster than collecting them.</param>
    protected int TakeDigits(ReadOnlySpan<byte> text, bool mayDecode = false)
    {
        int used = 0;
        while (used < text.Length)
        {
            ReadOnlySpan<byte> rest = text[used..];
            int taken =
                mayDecode && DecodeUsualLines(rest) is > 0 and int lines ? lines :
                alphabet.Contains(rest[0]) ? TakeRun(rest) :
                SkipBlank(rest);
            if (taken == 0)
            {
                break;
            }

            used += taken;
        }

        return used;
    }

    /// <summary>
    /// Decodes the whole groups among <see cref="Digits"/>. It fails if digits follow the padding, or if the spare bits of
    /// the last digit are not zero.
    /// </summary>
    protected bool TryDecodeGroups()
    {
        Span<byte> groups = Digits[..(_digitCount / Group * Group)], rest = Digits[groups.Length..];
        bool isPadded = groups.EndsWith((byte)'=');
        if ((_hasPadding && _digitCount > 0) || (isPadded && !rest.IsEmpty) ||
            Base64.DecodeFromUtf8(groups, _bytes.AsSpan(_byteCount), out _, out int length) != OperationStatus.Done)
        {
            return false;
        }

        rest.CopyTo(_digits);
        _digitCount = rest.Length;
        _byteCount += length;
        _decodedGroups += groups.Length / Group;
        _hasPadding |= isPadded;
        return true;
    }

    protected void CountLines(ReadOnlySpan<byte> text)
    {
        foreach (byte character in text)
        {
            Line += character == '\r' || (character == '\n' && !_followsCarriageReturn) ? 1 : 0;
            _followsCarriageReturn = character == '\r';
        }
    }

    /// <summary>Names the text's first character for a message, without printing one that a terminal would act on.</summary>
    protected static string DescribeFirst(ReadOnlySpan<byte> text) =>
        Rune.DecodeFromUtf8(text, out Rune character, out _) != OperationStatus.Done ? $"the byte 0x{text[0]:X2}" :
        character.Value is > ' ' and <= '~' ? $"the character {character}" :
        $"the character U+{character.Value:X4}";

    /// <summary>The fast path, for lines of 64 digits that end in LF or CRLF. Returns how far it got.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private int DecodeUsualLines(ReadOnlySpan<byte> text)
    {
        byte lineEnd = text.Length > Columns ? text[Columns] : default;
        if (lineEnd is not ((byte)'\r' or (byte)'\n') || _digitCount % Group != 0 || !TryDecodeGroups() || _hasPadding)
        {
            return 0;
        }

        Span<byte> digits = _digits;
        int stride = Columns + (lineEnd == '\r' ? 2 : 1), lines = 0;
        while (lines < LinesPerStep && text.Length >= stride && text[Columns] == lineEnd && text[stride - 1] == '\n')
        {
            text[..Columns].CopyTo(digits.Slice(Columns * lines++, Columns));
            text = text[stride..];
        }

        // Anything but digits, even padding or white space, shows as bytes that are missing.
        Base64.DecodeFromUtf8(digits[..(lines * Columns)], _bytes.AsSpan(_byteCount), out _, out int length);
        if (lines == 0 || length != lines * Columns / Group * 3)
        {
            return 0;
        }

        (_byteCount, _decodedGroups) = (_byteCount + length, _decodedGroups + (length / 3));
        (Line, _followsCarriageReturn) = (Line + lines, false);
        return lines * stride;
    }

    private int TakeRun(ReadOnlySpan<byte> text)
    {
        int length = text.IndexOfAnyExcept(alphabet) is >= 0 and int other ? other : text.Length;
        text[..length].CopyTo(_digits.AsSpan(_digitCount));
        (_digitCount, _followsCarriageReturn) = (_digitCount + length, false);
        return length;
    }

    private int SkipBlank(ReadOnlySpan<byte> text)
    {
        Rune.DecodeFromUtf8(text, out Rune character, out int length);
        length = character.IsBmp && TextRules.IsBlank((char)character.Value) ? length : 0;
        CountLines(text[..length]);
        return length;
    }

    private async ValueTask FillAsync(int wanted, Io io)
    {
        ObjectDisposedException.ThrowIf(_isDisposed, typeof(Stream));
        _failure.ThrowIfFailed();
        io.Cancellation.ThrowIfCancellationRequested();
        try
        {
            while (wanted > 0 && _bytesHandedOut == _byteCount && !_hasEnded)
            {
                await ReadTextAsync(io).ConfigureAwait(false);

                // A character whose last bytes have not arrived waits for the next read.
                Span<byte> text = _text.AsSpan(0, _textLength);
                bool isSplit = Rune.DecodeLastFromUtf8(text, out _, out int lastLength) == OperationStatus.NeedMoreData;
                (_byteCount, _bytesHandedOut) = (0, 0);
                int used = Parse(isSplit && !_hasEnded ? text[..^lastLength] : text, _hasEnded);
                text[used..].CopyTo(text);
                _textLength -= used;
            }
        }
        catch (Exception exception)
        {
            _failure.Record(exception);
            throw;
        }
    }

    private async ValueTask ReadTextAsync(Io io)
    {
        if (_utf8 is null)
        {
            _textLength = await io.ReadAtLeastAsync(source, _text.AsMemory(0, 2), minimum: 2).ConfigureAwait(false);
            _hasEnded = _textLength < 2;
            (_utf8, _textLength) = TextRules.EncodingOf(_text) is UnicodeEncoding utf16
                ? (Encoding.CreateTranscodingStream(source, utf16, Encoding.UTF8, leaveOpen: true), 0)
                : (source, _textLength);
            return;
        }

        int read = await io.ReadAtLeastAsync(_utf8, _text.AsMemory(_textLength), minimum: 1).ConfigureAwait(false);
        (_textLength, _hasEnded) = (_textLength + read, read == 0);
    }

    private int HandOut(Span<byte> buffer)
    {
        int count = Math.Min(buffer.Length, _byteCount - _bytesHandedOut);
        _bytes.AsSpan(_bytesHandedOut, count).CopyTo(buffer);
        _bytesHandedOut += count;
        return count;
    }
}
