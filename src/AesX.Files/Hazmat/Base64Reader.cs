using System.Buffers;
using System.Buffers.Text;
using System.Text;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>
/// Decodes base64 in any wrapping, in either alphabet, and with or without padding. The text may start with a byte
/// order mark, as when PowerShell saves it in UTF-16.
/// </summary>
internal sealed class Base64Reader : ForwardStream
{
    private const int Group = 4, LongestRead = 16 * 1024;

    private static readonly SearchValues<char> Digits =
        SearchValues.Create("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_=");

    private readonly WholeMarkStream _source;
    private readonly StreamReader _reader;
    private readonly CancellationToken _cancellation;
    private readonly char[] _text = new char[LongestRead];
    private readonly GrowingBuffer _digits = new(), _bytes = new();
    private readonly Base64Layout _layout = new();
    private Memory<byte> _ready;

    // It is null once it has been called.
    private Action<string>? _warn;

    // The digits at the start of their buffer that do not fill a group yet, or that wait for a verdict on the spaces.
    private int _kept;
    private bool _hasStandardDigit;
    private bool _hasUrlDigit;
    private bool _hasPadding;
    private bool _hasEnded;

    /// <param name="source">The text, which stays open.</param>
    /// <param name="warn">Told once if digits have been lost, before those that follow are decoded.</param>
    /// <param name="cancellation">For blocking reads.</param>
    public Base64Reader(Stream source, Action<string> warn, CancellationToken cancellation)
    {
        (_source, _warn, _cancellation) = (new WholeMarkStream(source), warn, cancellation);
        _reader = new StreamReader(_source, Encoding.UTF8, detectEncodingFromByteOrderMarks: true, LongestRead);
    }

    public override bool CanRead => true;

    public override int Read(Span<byte> buffer)
    {
        Io.Finish(FillAsync(Io.Blocking(_cancellation)));
        return Drain(buffer);
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await FillAsync(Io.Async(cancellationToken)).ConfigureAwait(false);
        return Drain(buffer.Span);
    }

    protected override void Dispose(bool disposing)
    {
        _reader.Dispose();
        _source.Dispose();
        _digits.Dispose();
        _bytes.Dispose();
        base.Dispose(disposing);
    }

    private int Drain(Span<byte> buffer)
    {
        int count = Math.Min(buffer.Length, _ready.Length);
        _ready.Span[..count].CopyTo(buffer);
        _ready = _ready[count..];
        return count;
    }

    private async ValueTask FillAsync(Io io)
    {
        while (_ready.IsEmpty && !_hasEnded)
        {
            int read = io.IsAsync
                ? await _reader.ReadAsync(_text, io.Cancellation).ConfigureAwait(false)
                : _reader.Read(_text);

            // A cancelled source may return 0 instead of throwing. That must not be taken for a cut.
            io.Cancellation.ThrowIfCancellationRequested();
            Decode(_text.AsSpan(0, read));
        }
    }

    /// <param name="text">The next characters. There are none at the end.</param>
    private void Decode(ReadOnlySpan<char> text)
    {
        Span<byte> digits = KeepDigits(text);
        if (text.IsEmpty ? _layout.EndsWithLostPluses : _layout.HasLostPluses)
        {
            Interlocked.Exchange(ref _warn, null)?.Invoke(Base64Layout.LostPluses);
        }

        if (text.IsEmpty && digits.Length < Group)
        {
            _hasEnded = true;
            DecodeEnd();
        }
        else if (text.IsEmpty || !_layout.IsUndecided)
        {
            DecodeGroups(digits);
        }
        else
        {
            _kept = digits.Length;
        }
    }

    /// <summary>Appends the text's digits to those that were kept, and returns them all.</summary>
    private Span<byte> KeepDigits(ReadOnlySpan<char> text)
    {
        Span<byte> digits = _digits.Get(_kept + text.Length, keep: _kept).Span;
        int count = _kept;
        while (!text.IsEmpty)
        {
            int run = text.IndexOfAnyExcept(Digits) is >= 0 and int other ? other : text.Length;
            if (run > 0)
            {
                count += Encoding.ASCII.GetBytes(text[..run], digits[count..]);
                _layout.AddDigits(text[..run]);
            }
            else
            {
                SkipFirst(text);
            }

            text = text[Math.Max(run, 1)..];
        }

        return digits[..count];
    }

    private void SkipFirst(ReadOnlySpan<char> text)
    {
        char character = text[0];

        // Besides white space: what web pages hide in long words, a second mark, and the end of a DOS file.
        bool isFiller = char.IsWhiteSpace(character) || character is '\u200B' or '\uFEFF' or '\u001A';

        // UTF-16 may end in a zero, or in the ASCII line end that echo appends: CRLF is one character, and LF half of one.
        isFiller |= _reader.CurrentEncoding is not UTF8Encoding &&
            (character is '\0' or '\u0A0D' or '\u0D0A' || (_source.HasEndedInLineFeed && !text.ContainsAnyExcept('\uFFFD')));
        if (!isFiller)
        {
            throw Invalid(char.IsControl(character) || char.IsSurrogate(character) || character == '\uFFFD'
                ? "It is not base64: it is binary, or text that is neither UTF-8 nor UTF-16 with a byte order mark."
                : $"It is not base64: line {_layout.Line} has the character {character} (U+{(int)character:X4}). " +
                  "Remove any quotes or labels, and undo any URL or JSON escapes.");
        }

        _layout.AddFiller(character);
    }

    private void DecodeGroups(Span<byte> digits)
    {
        _hasStandardDigit |= digits.ContainsAny((byte)'+', (byte)'/');
        _hasUrlDigit |= digits.ContainsAny((byte)'-', (byte)'_');
        if (_hasStandardDigit && _hasUrlDigit)
        {
            throw Invalid("It is not base64: it mixes + or / with - or _. Remove any header lines.");
        }

        Span<byte> groups = digits[..(digits.Length / Group * Group)];
        bool passesPadding = _hasPadding ? !digits.IsEmpty : groups.EndsWith((byte)'=') && digits.Length > groups.Length;
        if (passesPadding || !TryDecode(groups))
        {
            throw Invalid("It is not base64: it has lost or gained digits, or goes on after its padding.");
        }

        _hasPadding |= groups.EndsWith((byte)'=');
        _kept = digits.Length - groups.Length;
        digits[groups.Length..].CopyTo(digits);
    }

    // The spare bits of a true last digit are zero, and the decoder checks that. So most cuts still show.
    private void DecodeEnd()
    {
        Span<byte> group = [.. "===="u8];
        Span<byte> kept = _digits.Memory.Span[.._kept];
        kept.CopyTo(group);
        if (_kept > 0 && (_hasPadding || kept.Contains((byte)'=') || !TryDecode(group)))
        {
            throw Invalid("Its base64 is cut: it ends inside a group of four characters.");
        }
    }

    private bool TryDecode(Span<byte> groups)
    {
        groups.Replace((byte)'-', (byte)'+');
        groups.Replace((byte)'_', (byte)'/');
        Memory<byte> bytes = _bytes.Get(groups.Length);
        bool isValid = Base64.DecodeFromUtf8(groups, bytes.Span, out _, out int length) == OperationStatus.Done;
        _ready = isValid ? bytes[..length] : default;
        return isValid;
    }

    // The inner exception tells bad text from bad ciphertext.
    private static InvalidDataException Invalid(string cause) => new(cause, new FormatException(cause));
}
