using System.ComponentModel;
using System.Runtime.CompilerServices;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>Reads and writes .aesx files, with the same kinds of method as <see cref="Cobblestone"/>.</summary>
/// <remarks>
/// Streams stay open unless a stream that wraps them is returned. A passphrase is stretched on a thread of its own, and
/// may have to queue: all the stretches of a process take at most 1 GiB together. For lengths, see
/// <see cref="AesxSecret.GetCiphertextLength"/> and <see cref="AesxHeader.GetPlaintextLength"/>.
/// </remarks>
public static class AesxFile
{
    /// <summary>Encrypts bytes.</summary>
    /// <param name="secret">The key, passphrase or recipients.</param>
    /// <param name="plaintext">The input.</param>
    /// <param name="cipher">The cipher, which the file records.</param>
    /// <returns>The file's content.</returns>
    public static byte[] Encrypt(
        AesxSecret secret, ReadOnlySpan<byte> plaintext, AesxCipher cipher = AesxCipher.Aes256) =>
        ChunkedMessage.Encrypt(Io.Finish(FileKeys.CreateAsync(secret, cipher, Io.Blocking())), plaintext);

    /// <summary>Checks and decrypts bytes.</summary>
    /// <param name="secret">The key, passphrase or identity.</param>
    /// <param name="ciphertext">The whole file.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="AesxFileException">
    /// The secret is wrong, or the file is damaged, foreign, too new or too costly.
    /// </exception>
    public static byte[] Decrypt(AesxSecret secret, ReadOnlySpan<byte> ciphertext)
    {
        ArgumentNullException.ThrowIfNull(secret);
        var header = AesxHeader.Parse(ciphertext);
        byte[] start = ciphertext[..Math.Min(ciphertext.Length, header.FirstChunkOffset)].ToArray();
        return ChunkedMessage.Decrypt(Io.Finish(FileKeys.OpenAsync(secret, header, start, Io.Blocking())), ciphertext);
    }

    /// <summary>Encrypts the rest of a stream. If the source fails, what has been written does not authenticate.</summary>
    /// <param name="secret">The key, passphrase or recipients.</param>
    /// <param name="source">The plaintext.</param>
    /// <param name="destination">Receives the file, and is flushed.</param>
    /// <param name="cipher">The cipher, which the file records.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Receives the number of plaintext bytes that are done, in rising order.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    public static void Encrypt(
        AesxSecret secret, Stream source, Stream destination, AesxCipher cipher = AesxCipher.Aes256,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(EncryptAsync(
            secret, cipher, Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Encrypt(AesxSecret, Stream, Stream, AesxCipher, int, IProgress{long}, CancellationToken)"/>
    public static Task EncryptAsync(
        AesxSecret secret, Stream source, Stream destination, AesxCipher cipher = AesxCipher.Aes256,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        EncryptAsync(secret, cipher, Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)))
            .AsTask();

    /// <summary>
    /// Checks and decrypts the rest of a stream. Only authentic bytes are written, but they are the whole
    /// plaintext only if this succeeds.
    /// </summary>
    /// <param name="secret">The key, passphrase or identity.</param>
    /// <param name="source">The file.</param>
    /// <param name="destination">Receives the plaintext, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Receives the number of plaintext bytes that are done, in rising order.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="AesxFileException">
    /// The secret is wrong, or the file is damaged, foreign, too new or too costly.
    /// </exception>
    public static void Decrypt(
        AesxSecret secret, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(DecryptAsync(
            secret, Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt(AesxSecret, Stream, Stream, int, IProgress{long}, CancellationToken)"/>
    public static Task DecryptAsync(
        AesxSecret secret, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        DecryptAsync(secret, Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)))
            .AsTask();

    /// <summary>
    /// Encrypts what a callback writes. The file ends when the callback returns. If it throws, or any of its
    /// writes failed, what has been written does not authenticate.
    /// </summary>
    /// <remarks>
    /// Flushing the callback's stream cannot push out a partial chunk: up to 16 KiB stay behind until the
    /// chunk is full or the callback returns.
    /// </remarks>
    /// <param name="secret">The key, passphrase or recipients.</param>
    /// <param name="writePlaintext">
    /// Writes to the stream that it is handed, which it may dispose but not keep. A blocking write may block on the
    /// destination.
    /// </param>
    /// <param name="destination">Receives the file, and is flushed.</param>
    /// <param name="cipher">The cipher, which the file records.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    public static void Encrypt(
        AesxSecret secret, Action<Stream> writePlaintext, Stream destination, AesxCipher cipher = AesxCipher.Aes256,
        CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        Io io = Io.Blocking(cancellationToken);
        Io.Finish(CallbackStream.RunAsync(
            BlockingCallback.Adapt(writePlaintext), destination, FileKeys.CreateAsync(secret, cipher, io), io));
    }

    /// <inheritdoc cref="Encrypt(AesxSecret, Action{Stream}, Stream, AesxCipher, CancellationToken)"/>
    public static Task EncryptAsync(
        AesxSecret secret, Func<Stream, CancellationToken, Task> writePlaintext, Stream destination,
        AesxCipher cipher = AesxCipher.Aes256, CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        Io io = Io.Async(cancellationToken);
        return CallbackStream.RunAsync(writePlaintext, destination, FileKeys.CreateAsync(secret, cipher, io), io).AsTask();
    }

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    [OverloadResolutionPriority(1)]
    public static void Encrypt(
        AesxSecret secret, Func<Stream, Task> writePlaintext, Stream destination, AesxCipher cipher = AesxCipher.Aes256,
        CancellationToken cancellationToken = default) =>
        throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>
    /// Makes an async callback a compiler error, where it would otherwise pass for an <see cref="Action{T}"/>.
    /// </summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static void Encrypt(
        AesxSecret secret, Func<Stream, ValueTask> writePlaintext, Stream destination, AesxCipher cipher = AesxCipher.Aes256,
        CancellationToken cancellationToken = default) =>
        throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>A stream that yields a new file as it is read.</summary>
    /// <param name="secret">The key, passphrase or recipients.</param>
    /// <param name="source">The plaintext.</param>
    /// <param name="cipher">The cipher, which the file records.</param>
    /// <param name="leaveOpen">
    /// Whether <paramref name="source"/> stays open when the result is disposed or cannot be opened.
    /// </param>
    /// <param name="cancellationToken">Stops the wait for a passphrase to be stretched.</param>
    public static EncryptingStream OpenEncrypting(
        AesxSecret secret, Stream source, AesxCipher cipher = AesxCipher.Aes256, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        Io.Finish(OpenEncryptingAsync(secret, source, cipher, leaveOpen, Io.Blocking(cancellationToken)));

    /// <inheritdoc cref="OpenEncrypting"/>
    public static Task<EncryptingStream> OpenEncryptingAsync(
        AesxSecret secret, Stream source, AesxCipher cipher = AesxCipher.Aes256, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        OpenEncryptingAsync(secret, source, cipher, leaveOpen, Io.Async(cancellationToken)).AsTask();

    /// <summary>
    /// A stream that encrypts what is written to it into a new file. The file authenticates only after
    /// <see cref="EncryptingWriter.Complete"/>.
    /// </summary>
    /// <param name="secret">The key, passphrase or recipients.</param>
    /// <param name="destination">Receives the file.</param>
    /// <param name="cipher">The cipher, which the file records.</param>
    /// <param name="leaveOpen">
    /// Whether <paramref name="destination"/> stays open when the result is disposed or cannot be opened.
    /// </param>
    /// <param name="cancellationToken">Stops the wait for a passphrase to be stretched.</param>
    public static EncryptingWriter OpenWriter(
        AesxSecret secret, Stream destination, AesxCipher cipher = AesxCipher.Aes256, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        Io.Finish(OpenWriterAsync(secret, destination, cipher, leaveOpen, Io.Blocking(cancellationToken)));

    /// <inheritdoc cref="OpenWriter"/>
    public static Task<EncryptingWriter> OpenWriterAsync(
        AesxSecret secret, Stream destination, AesxCipher cipher = AesxCipher.Aes256, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        OpenWriterAsync(secret, destination, cipher, leaveOpen, Io.Async(cancellationToken)).AsTask();

    /// <summary>
    /// A stream of a file's plaintext, which seeks if the source does. Its reads throw
    /// <see cref="DamagedFileException"/> where they meet damage.
    /// </summary>
    /// <param name="secret">The key, passphrase or identity.</param>
    /// <param name="source">A file from its present position to its end.</param>
    /// <param name="leaveOpen">
    /// Whether <paramref name="source"/> stays open when the result is disposed or cannot be opened.
    /// </param>
    /// <param name="cancellationToken">Stops the opening.</param>
    /// <exception cref="AesxFileException">
    /// The secret is wrong, or the file is damaged, foreign, too new or too costly.
    /// </exception>
    public static DecryptingStream OpenDecrypting(
        AesxSecret secret, Stream source, bool leaveOpen = false, CancellationToken cancellationToken = default) =>
        Io.Finish(OpenDecryptingAsync(secret, source, leaveOpen, Io.Blocking(cancellationToken)));

    /// <inheritdoc cref="OpenDecrypting"/>
    public static Task<DecryptingStream> OpenDecryptingAsync(
        AesxSecret secret, Stream source, bool leaveOpen = false, CancellationToken cancellationToken = default) =>
        OpenDecryptingAsync(secret, source, leaveOpen, Io.Async(cancellationToken)).AsTask();

    private static ValueTask EncryptAsync(AesxSecret secret, AesxCipher cipher, Transfer transfer) =>
        ChunkedMessage.EncryptAsync(transfer, FileKeys.CreateAsync(secret, cipher, transfer.Io));

    private static ValueTask DecryptAsync(AesxSecret secret, Transfer transfer) =>
        ChunkedMessage.DecryptAsync(transfer, FileKeys.ReadAsync(secret, transfer.Source, transfer.Io));

    private static ValueTask<EncryptingStream> OpenEncryptingAsync(
        AesxSecret secret, Stream source, AesxCipher cipher, bool leaveOpen, Io io) =>
        EncryptingStream.OpenAsync(
            source,
            ChunkReader.BeginOpening(source, leaveOpen, () => FileKeys.CreateAsync(secret, cipher, io)),
            leaveOpen, io);

    private static ValueTask<EncryptingWriter> OpenWriterAsync(
        AesxSecret secret, Stream destination, AesxCipher cipher, bool leaveOpen, Io io) =>
        EncryptingWriter.OpenAsync(destination, () => FileKeys.CreateAsync(secret, cipher, io), leaveOpen, io);

    private static ValueTask<DecryptingStream> OpenDecryptingAsync(
        AesxSecret secret, Stream source, bool leaveOpen, Io io) =>
        DecryptingStream.OpenAsync(
            source,
            ChunkReader.BeginOpening(source, leaveOpen, () => FileKeys.ReadAsync(secret, source, io)),
            leaveOpen, io);
}
