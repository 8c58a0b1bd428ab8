using System.Buffers;
using System.Security.Cryptography;

namespace AesX.Pipelines;

/// <summary>For streams that yield plaintext: <see cref="Stream.CopyTo(Stream)"/> returns its buffer to the shared pool as it is.</summary>
internal static class ClearedCopy
{
    public static async ValueTask RunAsync(Stream source, Stream destination, int bufferSize, Io io)
    {
        byte[] buffer = ArrayPool<byte>.Shared.Rent(bufferSize);
        try
        {
            for (int count; (count = await io.ReadAtLeastAsync(source, buffer, 1).ConfigureAwait(false)) > 0;)
            {
                await io.WriteAsync(destination, buffer.AsMemory(0, count)).ConfigureAwait(false);
            }
        }
        finally
        {
            CryptographicOperations.ZeroMemory(buffer);
            ArrayPool<byte>.Shared.Return(buffer);
        }
    }
}
