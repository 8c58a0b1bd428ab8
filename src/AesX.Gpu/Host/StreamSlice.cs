using AesX.Pipelines;

namespace AesX.Gpu.Host;

/// <summary>The next bytes of a stream, which stays open.</summary>
internal sealed class StreamSlice(Stream source, int length) : ForwardStream
{
    private int _remaining = length;

    public override bool CanRead => true;

    public bool IsUsedUp => _remaining == 0;

    public override int Read(Span<byte> buffer) => IsUsedUp ? 0 : Count(source.Read(buffer[..Math.Min(buffer.Length, _remaining)]));

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        IsUsedUp ? 0 : Count(await source.ReadAsync(buffer[..Math.Min(buffer.Length, _remaining)], cancellationToken).ConfigureAwait(false));

    private int Count(int read)
    {
        _remaining -= read;
        return read;
    }
}
