using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Pipelines;

namespace AesX;

/// <summary>
/// Encrypts or decrypts a whole message, in memory or between streams, once its keys are known. Every method that
/// is given a cipher disposes it.
/// </summary>
[UsedByPackages]
internal static class ChunkedMessage
{
    public static long GetCiphertextLength(long plaintextLength, int headerSize)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(plaintextLength);
        ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(
            plaintextLength, ChunkCipher.MaxChunks * ChunkCipher.ChunkSize);
        return headerSize + ChunkCipher.GetSealedLength(plaintextLength);
    }

    public static long GetPlaintextLength(
        long ciphertextLength, int headerSize, [CallerArgumentExpression(nameof(ciphertextLength))] string? name = null)
    {
        (long chunks, long rest) = Math.DivRem(ciphertextLength - headerSize, ChunkCipher.SealedChunkSize);
        return ciphertextLength >= headerSize && rest >= ChunkCipher.TagSize && chunks < ChunkCipher.MaxChunks
            ? (chunks * ChunkCipher.ChunkSize) + rest - ChunkCipher.TagSize
            : throw new ArgumentOutOfRangeException(name, ciphertextLength, "No whole ciphertext has this length.");
    }

    public static byte[] Encrypt(ChunkCipher cipher, ReadOnlySpan<byte> plaintext)
    {
        using (cipher)
        {
            long length = GetCiphertextLength(plaintext.Length, cipher.Header.Length);
            byte[] message = GC.AllocateUninitializedArray<byte>(Require.FitsInArray(length, nameof(plaintext)));
            cipher.Header.CopyTo(message, 0);
            cipher.Seal(0, plaintext, message.AsSpan(cipher.Header.Length), endsMessage: true);
            return message;
        }
    }

    public static byte[] Decrypt(ChunkCipher cipher, ReadOnlySpan<byte> message)
    {
        using (cipher)
        {
            Debug.Assert(message.Length >= cipher.Header.Length, "Opening the cipher has checked the header.");
            ReadOnlySpan<byte> chunks = message[cipher.Header.Length..];
            (int whole, int rest) = Math.DivRem(chunks.Length, ChunkCipher.SealedChunkSize);
            byte[] plaintext = new byte[(whole * ChunkCipher.ChunkSize) + Math.Max(0, rest - ChunkCipher.TagSize)];
            int written = 0;
            try
            {
                cipher.Open(0, chunks, plaintext, endsMessage: true, ref written);
                return plaintext;
            }
            catch
            {
                CryptographicOperations.ZeroMemory(plaintext);
                throw;
            }
        }
    }

    // A MemoryStream copies itself by writing its own array. Taking that write saves the copy into a batch, which costs a
    // quarter as much as the encryption. The source moves to its end first, so after a failure it is there too.
    public static ValueTask EncryptAsync(Transfer transfer, ValueTask<ChunkCipher> starting) =>
        transfer is { Threads: 1, Progress: null } && transfer.Source.GetType() == typeof(MemoryStream)
            ? CallbackStream.RunAsync(
                (plaintext, _) => transfer.Io.CopyAsync(transfer.Source, plaintext), transfer.Destination, starting, transfer.Io)
            : EncryptInBatchesAsync(transfer, starting);

    /// <summary>Making the cipher reads the header, so only chunks are left in the source.</summary>
    public static async ValueTask DecryptAsync(Transfer transfer, ValueTask<ChunkCipher> starting)
    {
        using ChunkCipher cipher = await starting.ConfigureAwait(false);
        await BatchPipeline.RunAsync(new Opening(cipher), transfer).ConfigureAwait(false);
    }

    private static async ValueTask EncryptInBatchesAsync(Transfer transfer, ValueTask<ChunkCipher> starting)
    {
        using ChunkCipher cipher = await starting.ConfigureAwait(false);
        await transfer.Io.WriteAsync(transfer.Destination, cipher.Header).ConfigureAwait(false);
        await BatchPipeline.RunAsync(new Sealing(cipher), transfer).ConfigureAwait(false);
    }

    private sealed class Sealing(ChunkCipher cipher) : BatchTransform
    {
        public override int UnitSize => ChunkCipher.ChunkSize;

        public override bool Encrypts => true;

        public override int GetMaxOutputLength(int inputLength) => (int)ChunkCipher.GetSealedLength(inputLength);

        public override void Apply(Batch batch) =>
            batch.OutputLength = cipher.Seal(batch.Position / UnitSize, batch.Input, batch.Output.Span, batch.IsLast);
    }

    private sealed class Opening(ChunkCipher cipher) : BatchTransform
    {
        public override int UnitSize => ChunkCipher.SealedChunkSize;

        public override bool Encrypts => false;

        public override int GetMaxOutputLength(int inputLength) => inputLength;

        public override void Apply(Batch batch) =>
            cipher.Open(batch.Position / UnitSize, batch.Input, batch.Output.Span, batch.IsLast, ref batch.OutputLength);
    }
}
