using System.Buffers.Binary;
using System.Diagnostics;
using System.Security.Cryptography;
using AesX.Keys;

namespace AesX;

/// <summary>Derives the keys of one Cobblestone message, and seals and opens its chunks. Threads may share it.</summary>
[UsedByPackages]
internal class ChunkCipher : IDisposable
{
    public const int ChunkSize = 16 * 1024;
    public const int TagSize = 16;
    public const int SealedChunkSize = ChunkSize + TagSize;
    public const int HeaderSize = SaltSize + CommitmentSize;
    public const long MaxChunks = 1L << 38;

    private const int SaltSize = 24;
    private const int NonceSize = 12;
    private const int CommitmentSize = 32;

    private readonly Envelope _envelope;
    private readonly GcmCipher _gcm;
    private readonly byte[] _baseNonce;

    /// <summary>Takes over another cipher's keys, for a file format that adds its own step to each chunk.</summary>
    protected ChunkCipher(ChunkCipher original) =>
        (_envelope, _gcm, _baseNonce, Header) = (original._envelope, original._gcm, original._baseNonce, original.Header);

    private ChunkCipher(ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, ReadOnlySpan<byte> salt, Envelope envelope)
    {
        Debug.Assert(key.Length is 16 or 32 && salt.Length == SaltSize);
        Span<byte> derived = stackalloc byte[2 * SHA512.HashSizeInBytes];
        try
        {
            ReadOnlySpan<byte> algorithm = key.Length == 16 ? "AEAD_AES_128_GCM"u8 : "AEAD_AES_256_GCM"u8;
            byte[] info = [.. "c2sp.org/chunked-encryption@v1+"u8, .. algorithm, 0, .. salt, .. context];
            ExpandTwoBlocks(key, info, derived);
            _envelope = envelope;
            _gcm = new GcmCipher(derived[..key.Length]);
            _baseNonce = derived.Slice(key.Length, NonceSize).ToArray();
            Header = [.. envelope.Prefix, .. salt, .. derived.Slice(key.Length + NonceSize, CommitmentSize)];
        }
        finally
        {
            CryptographicOperations.ZeroMemory(derived);
        }
    }

    /// <summary>Everything before the first chunk.</summary>
    public byte[] Header { get; }

    public static void RequireKey(ReadOnlySpan<byte> key) =>
        Require.KeySize(key, key.Length is 16 or 32, "Cobblestone", "16 or 32");

    /// <summary>For a new message, with a new salt.</summary>
    public static ChunkCipher Create(ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, Envelope envelope)
    {
        RequireKey(key);
        return new ChunkCipher(key, context, SystemRandom.GetBytes(SaltSize), envelope);
    }

    /// <summary>For an existing message. Throws unless the key commitment in its header matches.</summary>
    public static ChunkCipher Open(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, ReadOnlySpan<byte> start, Envelope envelope)
    {
        RequireKey(key);
        ChunkCipher? cipher = start.Length < HeaderSize
            ? null
            : new ChunkCipher(key, context, start[..SaltSize], envelope);
        if (cipher is null ||
            !CryptographicOperations.FixedTimeEquals(cipher.Header.AsSpan(^CommitmentSize), start[SaltSize..HeaderSize]))
        {
            cipher?.Dispose();
            throw envelope.Reject(envelope.Prefix.Length, start[..Math.Min(start.Length, HeaderSize)]);
        }

        return cipher;
    }

    public static long GetSealedLength(long plaintextLength) =>
        plaintextLength + (((plaintextLength / ChunkSize) + 1) * TagSize);

    /// <summary>Seals whole chunks and, if they end the message, the short one after them.</summary>
    /// <returns>The bytes written.</returns>
    public int Seal(long chunk, ReadOnlySpan<byte> plaintext, Span<byte> output, bool endsMessage)
    {
        int chunks = (plaintext.Length / ChunkSize) + (endsMessage ? 1 : 0), written = 0;
        Debug.Assert(endsMessage || plaintext.Length % ChunkSize == 0, "Only the last chunk may be short.");
        Debug.Assert(output.Length >= plaintext.Length + (chunks * TagSize));
        if (chunk + chunks > MaxChunks)
        {
            throw new IOException("A Cobblestone message must be shorter than 4 PiB.");
        }

        for (; chunks > 0; chunks--, chunk++)
        {
            ReadOnlySpan<byte> input = plaintext[..Math.Min(plaintext.Length, ChunkSize)];
            plaintext = plaintext[input.Length..];
            SealChunk(chunk, input, output[written..]);
            written += input.Length + TagSize;
        }

        return written;
    }

    /// <summary>Opens one chunk, of at most <see cref="SealedChunkSize"/> bytes. A failure leaves no plaintext.</summary>
    public virtual bool TryOpen(long chunk, ReadOnlySpan<byte> sealedChunk, Span<byte> output)
    {
        Debug.Assert(sealedChunk.Length <= SealedChunkSize && output.Length >= sealedChunk.Length - TagSize);
        if (sealedChunk.Length < TagSize || chunk >= MaxChunks)
        {
            return false;
        }

        Span<byte> nonce = stackalloc byte[NonceSize], plaintext = output[..(sealedChunk.Length - TagSize)];
        SetNonce(nonce, chunk);
        return _gcm.TryDecrypt(nonce, sealedChunk[..^TagSize], sealedChunk[^TagSize..], plaintext, default);
    }

    /// <summary>
    /// The reverse of <see cref="Seal"/>. Even if it throws, the first <paramref name="written"/> bytes of the output
    /// are authentic.
    /// </summary>
    public void Open(long chunk, ReadOnlySpan<byte> chunks, Span<byte> output, bool endsMessage, ref int written)
    {
        Debug.Assert(endsMessage || chunks.Length % SealedChunkSize == 0, "Only the last chunk may be short.");
        for (int left = (chunks.Length / SealedChunkSize) + (endsMessage ? 1 : 0); left > 0; left--, chunk++)
        {
            ReadOnlySpan<byte> sealedChunk = chunks[..Math.Min(chunks.Length, SealedChunkSize)];
            if (!TryOpen(chunk, sealedChunk, output[written..]))
            {
                throw Reject(chunk, sealedChunk);
            }

            chunks = chunks[sealedChunk.Length..];
            written += sealedChunk.Length - TagSize;
        }
    }

    public Exception Reject(long chunk, ReadOnlySpan<byte> sealedChunk) =>
        _envelope.Reject(Header.Length + (chunk * SealedChunkSize), sealedChunk);

    public virtual void Dispose() => _gcm.Dispose();

    /// <summary>Writes one chunk's ciphertext and then its tag. The output may start where the plaintext does.</summary>
    protected virtual void SealChunk(long chunk, ReadOnlySpan<byte> plaintext, Span<byte> output)
    {
        Span<byte> nonce = stackalloc byte[NonceSize];
        SetNonce(nonce, chunk);
        _gcm.Encrypt(nonce, plaintext, output[..plaintext.Length], output.Slice(plaintext.Length, TagSize));
    }

    // HKDF-Expand (RFC 5869). .NET's HKDF refuses a key shorter than the hash, and on OpenSSL a context over 32 KiB.
    private static void ExpandTwoBlocks(ReadOnlySpan<byte> key, byte[] info, Span<byte> output)
    {
        Debug.Assert(output.Length == 2 * SHA512.HashSizeInBytes);
        using var hmac = IncrementalHash.CreateHMAC(HashAlgorithmName.SHA512, key);
        for (int block = 0; block < 2; block++)
        {
            hmac.AppendData(output[..(block * SHA512.HashSizeInBytes)]);
            hmac.AppendData(info);
            hmac.AppendData([(byte)(block + 1)]);
            hmac.GetHashAndReset(output[(block * SHA512.HashSizeInBytes)..]);
        }
    }

    // A chunk's nonce is the base nonce XOR the chunk's number, big-endian.
    private void SetNonce(Span<byte> nonce, long chunk)
    {
        Debug.Assert(nonce.Length == NonceSize);
        _baseNonce.CopyTo(nonce);
        Span<byte> tail = nonce[^sizeof(long)..];
        BinaryPrimitives.WriteInt64BigEndian(tail, BinaryPrimitives.ReadInt64BigEndian(tail) ^ chunk);
    }
}
