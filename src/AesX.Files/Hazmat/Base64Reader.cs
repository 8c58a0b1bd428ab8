using System.Buffers;
using System.Buffers.Text;
using System.Text;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Decodes base64 in any wrapping, also after a byte order mark or in UTF-16 as PowerShell saves it.</summary>
internal sealed class Base64Reader(Stream source) : ForwardStream
{
    private const int Group = 4;

    private readonly byte[] _text = new byte[64 * 1024];
    private readonly byte[] _bytes = new byte[48 * 1024];
    private Memory<byte> _ready;

    // The digits at the start of the text that do not fill a group yet.
    private int _kept;
    private bool _hasStarted;
    private bool _isUtf16;
    private bool _hasPadding;
    private bool _hasEnded;

    public override bool CanRead => true;

    public override int Read(Span<byte> buffer)
    {
        Io.Finish(FillAsync(Io.Blocking()));
        return Drain(buffer);
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await FillAsync(Io.Async(cancellationToken)).ConfigureAwait(false);
        return Drain(buffer.Span);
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
            int minimum = _hasStarted ? 1 : Group;
            int read = await io.ReadAtLeastAsync(source, _text.AsMemory(_kept), minimum).ConfigureAwait(false);
            _hasEnded = read < minimum;
            Decode(KeepDigits(_text.AsSpan(_kept, read)));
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

        int digits = _kept;
        foreach (byte character in text)
        {
            if (character > ' ' || !(character is (byte)' ' or (>= (byte)'\t' and <= (byte)'\r') || (character == 0 && _isUtf16)))
            {
                _text[digits++] = character;
            }
        }

        return digits;
    }

    private void Decode(int digits)
    {
        _kept = digits % Group;
        ReadOnlySpan<byte> groups = _text.AsSpan(0, digits - _kept);
        if (Base64.DecodeFromUtf8(groups, _bytes, out _, out int length) != OperationStatus.Done || (_hasPadding && digits > 0))
        {
            throw new InvalidDataException("It is not base64: it has another character, or goes on after its padding.");
        }

        if (_hasEnded && _kept > 0)
        {
            throw new InvalidDataException("Its base64 is cut: it ends inside a group of four characters.");
        }

        _hasPadding |= groups.EndsWith((byte)'=');
        _text.AsSpan(groups.Length, _kept).CopyTo(_text);
        _ready = _bytes.AsMemory(0, length);
    }
}
