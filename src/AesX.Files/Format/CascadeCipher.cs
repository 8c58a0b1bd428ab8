using AesX.Hazmat;

namespace AesX.Files;

/// <summary>
/// Encrypts a file twice: first with an inner cipher in CTR mode from a zero counter, and then with Cobblestone. The
/// result is no weaker than Cobblestone alone, even if the inner cipher is broken.
/// </summary>
/// <remarks>It takes over both ciphers, and disposes them.</remarks>
internal sealed class CascadeCipher(ChunkCipher outer, BlockCipher inner) : ChunkCipher(outer)
{
    public override bool TryOpen(long chunk, ReadOnlySpan<byte> sealedChunk, Span<byte> output)
    {
        if (!base.TryOpen(chunk, sealedChunk, output))
        {
            return false;
        }

        Span<byte> plaintext = output[..(sealedChunk.Length - TagSize)];
        AddKeyStream(chunk, plaintext, plaintext);
        return true;
    }

    public override void Dispose()
    {
        base.Dispose();
        inner.Dispose();
    }

    protected override void SealChunk(long chunk, ReadOnlySpan<byte> plaintext, Span<byte> output)
    {
        AddKeyStream(chunk, plaintext, output);
        base.SealChunk(chunk, output[..plaintext.Length], output);
    }

    private void AddKeyStream(long chunk, ReadOnlySpan<byte> source, Span<byte> destination)
    {
        Span<byte> counter = stackalloc byte[inner.BlockSizeInBytes];
        counter.Clear();
        inner.TransformCtr(counter, source, destination, offset: chunk * ChunkSize);
    }
}
