using System.Buffers.Text;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Writes base64 in lines of 64 columns.</summary>
internal sealed class Base64Writer(Stream destination) : ForwardStream
{
    private const int BytesPerLine = 48, LineLength = 65, LinesPerWrite = 1024;

    private readonly byte[] _line = new byte[BytesPerLine];
    private readonly byte[] _text = new byte[LinesPerWrite * LineLength];
    private int _lineLength;

    public override bool CanWrite => true;

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        while (!buffer.IsEmpty)
        {
            buffer = buffer[Take(buffer, out int length)..];
            destination.Write(_text, 0, length);
        }
    }

    public override async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        while (!buffer.IsEmpty)
        {
            buffer = buffer[Take(buffer.Span, out int length)..];
            await destination.WriteAsync(_text.AsMemory(0, length), cancellationToken).ConfigureAwait(false);
        }
    }

    /// <summary>Writes the last, short line.</summary>
    public async ValueTask FinishAsync(Io io)
    {
        if (_lineLength > 0)
        {
            await io.WriteAsync(destination, _text.AsMemory(0, EncodeLine(0))).ConfigureAwait(false);
        }

        await io.FlushAsync(destination).ConfigureAwait(false);
    }

    /// <summary>Returns how many of the bytes it has encoded or kept.</summary>
    private int Take(ReadOnlySpan<byte> bytes, out int textLength)
    {
        int taken = 0;
        for (textLength = 0; taken < bytes.Length && textLength < _text.Length;)
        {
            int count = Math.Min(bytes.Length - taken, BytesPerLine - _lineLength);
            bytes.Slice(taken, count).CopyTo(_line.AsSpan(_lineLength));
            taken += count;
            _lineLength += count;
            textLength += _lineLength == BytesPerLine ? EncodeLine(textLength) : 0;
        }

        return taken;
    }

    private int EncodeLine(int at)
    {
        Base64.EncodeToUtf8(_line.AsSpan(0, _lineLength), _text.AsSpan(at), out _, out int length);
        _text[at + length] = (byte)'\n';
        _lineLength = 0;
        return length + 1;
    }
}
