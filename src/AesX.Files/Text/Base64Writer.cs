using System.Buffers.Text;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>Writes base64 in lines of 64 columns, or with no line end at all, as <c>openssl enc -A</c> does.</summary>
internal sealed class Base64Writer(Stream destination, bool wraps) : ForwardStream
{
    private const int BytesPerLine = 48, Columns = 64, LineLength = Columns + 1, LinesPerWrite = 4032;

    // Few enough that the digits stay in the first-level cache until they are wrapped.
    private const int LinesPerStep = 128;

    private readonly byte[] _line = new byte[BytesPerLine];
    private readonly GrowingBuffer _text = new();
    private int _lineLength;

    public override bool CanWrite => true;

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        while (!buffer.IsEmpty)
        {
            buffer = buffer[Take(buffer, out int length)..];
            destination.Write(_text.Memory.Span[..length]);
        }
    }

    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        while (!buffer.IsEmpty)
        {
            buffer = buffer[Take(buffer.Span, out int length)..];
            await destination.WriteAsync(_text.Memory[..length], cancellationToken).ConfigureAwait(false);
        }
    }

    /// <summary>Writes the last, short line.</summary>
    public async ValueTask FinishAsync(Io io)
    {
        if (_lineLength > 0)
        {
            Memory<byte> text = _text.Get(LineLength);
            await io.WriteAsync(destination, text[..EncodeLine(text.Span)]).ConfigureAwait(false);
        }

        await io.FlushAsync(destination).ConfigureAwait(false);
    }

    protected override void Dispose(bool disposing)
    {
        _text.Dispose();
        base.Dispose(disposing);
    }

    /// <summary>Returns how many of the bytes it has encoded or kept.</summary>
    private int Take(ReadOnlySpan<byte> bytes, out int textLength)
    {
        int taken = 0;
        Span<byte> text = _text.Get(Math.Min(LinesPerWrite, (bytes.Length / BytesPerLine) + 1) * LineLength).Span;
        for (textLength = 0; taken < bytes.Length && textLength + LineLength <= text.Length;)
        {
            int lines = Math.Min((bytes.Length - taken) / BytesPerLine, (text.Length - textLength) / LineLength);
            if (_lineLength == 0 && lines > 0)
            {
                ReadOnlySpan<byte> whole = bytes.Slice(taken, Math.Min(lines, LinesPerStep) * BytesPerLine);
                textLength += EncodeWholeLines(whole, text[textLength..]);
                taken += whole.Length;
                continue;
            }

            int count = Math.Min(bytes.Length - taken, BytesPerLine - _lineLength);
            bytes.Slice(taken, count).CopyTo(_line.AsSpan(_lineLength));
            taken += count;
            _lineLength += count;
            textLength += _lineLength == BytesPerLine ? EncodeLine(text[textLength..]) : 0;
        }

        return taken;
    }

    // One long call lets the encoder use its vectors. The digits land to the right, and move left to make the lines.
    private int EncodeWholeLines(ReadOnlySpan<byte> bytes, Span<byte> text)
    {
        int lineEnds = wraps ? bytes.Length / BytesPerLine : 0;
        Base64.EncodeToUtf8(bytes, text[lineEnds..], out _, out int length);
        for (int line = 0; line < lineEnds; line++)
        {
            text.Slice(lineEnds + (line * Columns), Columns).CopyTo(text.Slice(line * LineLength, Columns));
            text[(line * LineLength) + Columns] = (byte)'\n';
        }

        return length + lineEnds;
    }

    private int EncodeLine(Span<byte> text)
    {
        Base64.EncodeToUtf8(_line.AsSpan(0, _lineLength), text, out _, out int length);
        text[length] = (byte)'\n';
        _lineLength = 0;
        return wraps ? length + 1 : length;
    }
}
