using System.Buffers;
using System.Buffers.Text;
using System.Text;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Decodes base64 in any wrapping, also after a byte order mark or in UTF-16 as PowerShell saves it.</summary>
internal sealed class Base64Reader(Stream source, CancellationToken cancellation) : ForwardStream
{
    private const int Group = 4, LongestRead = 64 * 1024;

    private readonly GrowingBuffer _text = new(), _bytes = new();
    private Memory<byte> _ready;
    private long _textRead;

    // The digits at the end of the text that do not fill a group yet.
    private Memory<byte> _kept;
    private bool _hasStarted;
    private bool _isUtf16;
    private bool _hasPadding;
    private bool _hasEnded;

    public override bool CanRead => true;

    public override int Read(Span<byte> buffer)
    {
        Io.Finish(FillAsync(Io.Blocking(cancellation)));
        return Drain(buffer);
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await FillAsync(Io.Async(cancellationToken)).ConfigureAwait(false);
        return Drain(buffer.Span);
    }

    protected override void Dispose(bool disposing)
    {
        _text.Dispose();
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
            // The first read must be long enough to show a byte order mark.
            int kept = _kept.Length, least = _hasStarted ? kept + 1 : Group;
            _kept.CopyTo(_text.Memory);
            _kept = _text.Memory[..kept];
            int filled = await _text.FillAsync(source, kept, least, LongestRead, _textRead, io).ConfigureAwait(false);
            (_hasEnded, _textRead) = (filled < least, _textRead + filled - kept);
            Decode(KeepDigits(_text.Memory.Span[kept..filled]));
        }
    }

    /// <summary>Moves the digits up to those that were kept, and returns how many there are in all.</summary>
    private int KeepDigits(ReadOnlySpan<byte> text)
    {
        if (!_hasStarted)
        {
            _hasStarted = true;
            _isUtf16 = SecretText.TakeEncoding(ref text) is UnicodeEncoding;
        }

        int digits = _kept.Length;
        Span<byte> compacted = _text.Memory.Span;
        foreach (byte character in text)
        {
            if (character > ' ' || !(character is (byte)' ' or (>= (byte)'\t' and <= (byte)'\r') || (character == 0 && _isUtf16)))
            {
                compacted[digits++] = character;
            }
        }

        return digits;
    }

    private void Decode(int digits)
    {
        Span<byte> groups = _text.Memory.Span[..(digits / Group * Group)];
        _kept = _text.Memory[groups.Length..digits];
        if (Base64.DecodeFromUtf8(groups, _bytes.Get(groups.Length).Span, out _, out int length) != OperationStatus.Done ||
            (_hasPadding && digits > 0))
        {
            throw new InvalidDataException("It is not base64: it has another character, or goes on after its padding.");
        }

        if (_hasEnded && !_kept.IsEmpty)
        {
            throw new InvalidDataException("Its base64 is cut: it ends inside a group of four characters.");
        }

        _hasPadding |= groups.EndsWith((byte)'=');
        _ready = _bytes.Memory[..length];
    }
}
