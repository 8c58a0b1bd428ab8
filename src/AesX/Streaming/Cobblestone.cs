using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX;

/// <summary>Authenticated encryption of data of any size, in C2SP's chunked format over AES-GCM.</summary>
/// <remarks>
/// A 16-byte key selects Cobblestone-128, and a 32-byte one Cobblestone-256. There is no nonce to manage: each
/// message has a random salt. Streams stay open, and the caller may clear a key as soon as a method has returned,
/// even if its task has not ended. See also <see cref="EncryptingStream"/>, <see cref="EncryptingWriter"/> and
/// <see cref="DecryptingStream"/>.
/// </remarks>
public static class Cobblestone
{
    /// <summary>The length of the message for a plaintext of the given length.</summary>
    /// <param name="plaintextLength">In bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative, or 4 PiB or more.</exception>
    public static long GetCiphertextLength(long plaintextLength) =>
        ChunkedMessage.GetCiphertextLength(plaintextLength, ChunkCipher.HeaderSize);

    /// <summary>
    /// The length of the plaintext in a message of the given length. Only decrypting shows that it is true.
    /// </summary>
    /// <param name="ciphertextLength">In bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">No message has this length.</exception>
    public static long GetPlaintextLength(long ciphertextLength) =>
        ChunkedMessage.GetPlaintextLength(ciphertextLength, ChunkCipher.HeaderSize);

    /// <summary>Encrypts bytes.</summary>
    /// <param name="key">16 or 32 random bytes.</param>
    /// <param name="plaintext">The input.</param>
    /// <param name="context">What the message is for. It is not stored, and decryption needs the same.</param>
    /// <returns>The message.</returns>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static byte[] Encrypt(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> context = default) =>
        ChunkedMessage.Encrypt(ChunkCipher.Create(key, context, Envelope.Bare), plaintext);

    /// <summary>Checks and decrypts bytes.</summary>
    /// <param name="key">16 or 32 bytes.</param>
    /// <param name="ciphertext">The whole message.</param>
    /// <param name="context">What it was encrypted with.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The key or context is wrong, or the message is damaged or cut.
    /// </exception>
    public static byte[] Decrypt(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> context = default) =>
        ChunkedMessage.Decrypt(ChunkCipher.Open(key, context, ciphertext, Envelope.Bare), ciphertext);

    /// <summary>Encrypts the rest of a stream. If the source fails, what has been written does not authenticate.</summary>
    /// <param name="key">16 or 32 random bytes.</param>
    /// <param name="source">The plaintext.</param>
    /// <param name="destination">Receives the message, and is flushed.</param>
    /// <param name="context">What the message is for. It is not stored, and decryption needs the same.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Receives the number of plaintext bytes that are done, in rising order.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The key's length, a stream or the thread count is wrong.</exception>
    public static void Encrypt(
        ReadOnlySpan<byte> key, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(EncryptAsync(
            key, context, Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, Stream, Stream, ReadOnlySpan{byte}, int, IProgress{long}, CancellationToken)"/>
    public static Task EncryptAsync(
        ReadOnlySpan<byte> key, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        EncryptAsync(key, context, Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)))
            .AsTask();

    /// <summary>
    /// Checks and decrypts the rest of a stream. Only authentic bytes are written, but they are the whole
    /// plaintext only if this succeeds.
    /// </summary>
    /// <param name="key">16 or 32 bytes.</param>
    /// <param name="source">The message.</param>
    /// <param name="destination">Receives the plaintext, and is flushed.</param>
    /// <param name="context">What the message was encrypted with.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Receives the number of plaintext bytes that are done, in rising order.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The key's length, a stream or the thread count is wrong.</exception>
    /// <exception cref="AuthenticationTagMismatchException">
    /// The key or context is wrong, or the message is damaged or cut.
    /// </exception>
    public static void Decrypt(
        ReadOnlySpan<byte> key, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(DecryptAsync(
            key, context, Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt(ReadOnlySpan{byte}, Stream, Stream, ReadOnlySpan{byte}, int, IProgress{long}, CancellationToken)"/>
    public static Task DecryptAsync(
        ReadOnlySpan<byte> key, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        DecryptAsync(key, context, Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)))
            .AsTask();

    /// <summary>
    /// Encrypts what a callback writes, for code that pushes data, such as a serializer. The message ends when the
    /// callback returns. If it throws, or any of its writes failed, what has been written does not authenticate.
    /// </summary>
    /// <remarks>
    /// Flushing the callback's stream cannot push out a partial chunk: up to 16 KiB stay behind until the
    /// chunk is full or the callback returns.
    /// </remarks>
    /// <param name="key">16 or 32 random bytes.</param>
    /// <param name="writePlaintext">
    /// Writes to the stream that it is handed, which it may dispose but not keep. A blocking write may block on the
    /// destination.
    /// </param>
    /// <param name="destination">Receives the message, and is flushed.</param>
    /// <param name="context">What the message is for. It is not stored, and decryption needs the same.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The key has another length, or the destination cannot be written.</exception>
    public static void Encrypt(
        ReadOnlySpan<byte> key, Action<Stream> writePlaintext, Stream destination, ReadOnlySpan<byte> context = default,
        CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        Io io = Io.Blocking(cancellationToken);
        Io.Finish(CallbackStream.RunAsync(
            BlockingCallback.Adapt(writePlaintext), destination, StartNew(key, context), io));
    }

    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, Action{Stream}, Stream, ReadOnlySpan{byte}, CancellationToken)"/>
    public static Task EncryptAsync(
        ReadOnlySpan<byte> key, Func<Stream, CancellationToken, Task> writePlaintext, Stream destination,
        ReadOnlySpan<byte> context = default, CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        Io io = Io.Async(cancellationToken);
        return CallbackStream.RunAsync(writePlaintext, destination, StartNew(key, context), io).AsTask();
    }

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    [OverloadResolutionPriority(1)]
    public static void Encrypt(
        ReadOnlySpan<byte> key, Func<Stream, Task> writePlaintext, Stream destination,
        ReadOnlySpan<byte> context = default, CancellationToken cancellationToken = default) =>
        throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static void Encrypt(
        ReadOnlySpan<byte> key, Func<Stream, ValueTask> writePlaintext, Stream destination,
        ReadOnlySpan<byte> context = default, CancellationToken cancellationToken = default) =>
        throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>Copies the key and the context before the first await, so the caller may clear them at once.</summary>
    internal static ValueTask<ChunkCipher> ReadHeaderAsync(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, Stream source, Io io)
    {
        ChunkCipher.RequireKey(key);
        return ReadAsync(new SecretBytes(key), context.ToArray());

        async ValueTask<ChunkCipher> ReadAsync(SecretBytes keyCopy, byte[] contextCopy)
        {
            using (keyCopy)
            {
                byte[] header = await io.ReadUpToAsync(source, ChunkCipher.HeaderSize).ConfigureAwait(false);
                return ChunkCipher.Open(keyCopy.Span, contextCopy, header, Envelope.Bare);
            }
        }
    }

    private static ValueTask<ChunkCipher> StartNew(ReadOnlySpan<byte> key, ReadOnlySpan<byte> context) =>
        new(ChunkCipher.Create(key, context, Envelope.Bare));

    private static ValueTask EncryptAsync(ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, Transfer transfer) =>
        ChunkedMessage.EncryptAsync(transfer, StartNew(key, context));

    private static ValueTask DecryptAsync(ReadOnlySpan<byte> key, ReadOnlySpan<byte> context, Transfer transfer) =>
        ChunkedMessage.DecryptAsync(transfer, ReadHeaderAsync(key, context, transfer.Source, transfer.Io));
}
