namespace AesX.Pipelines;

/// <summary>For streams that yield plaintext: <see cref="Stream.CopyTo(Stream)"/> returns its buffer to the shared pool as it is.</summary>
internal static class ClearedCopy
{
    public static async ValueTask RunAsync(Stream source, Stream destination, int bufferSize, Io io)
    {
        using var buffer = new GrowingBuffer();
        long copied = 0;
        while (await buffer.FillAsync(source, 0, 1, bufferSize, copied, io).ConfigureAwait(false) is > 0 and int count)
        {
            await io.WriteAsync(destination, buffer.Memory[..count]).ConfigureAwait(false);
            copied += count;
        }
    }
}
