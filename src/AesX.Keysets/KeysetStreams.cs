using System.ComponentModel;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Keysets.Streams;
using AesX.Pipelines;

// These are Cobblestone's overloads. They differ in a required parameter, so no call is ambiguous.
#pragma warning disable RS0026

namespace AesX.Keysets;

/// <summary>Authenticated encryption of data of any size under a <see cref="Keyset"/>, with ranges and rotation.</summary>
/// <remarks>
/// Each stream has a random key of its own. The keyset seals that key in a header, and a <see cref="Cobblestone"/> message
/// follows. So rotating rewrites only the header: see <see cref="Rewrap"/>. The keyset is needed only until the header has
/// been made or opened. Streams stay open, unless a method has <c>leaveOpen</c>. Tink does not read this format.
/// </remarks>
public static class KeysetStreams
{
    /// <summary>The length of the header that rotating replaces. It is the same under every key.</summary>
    public const int HeaderSizeInBytes = StreamHeader.Size;

    /// <inheritdoc cref="Cobblestone.GetCiphertextLength"/>
    public static long GetCiphertextLength(long plaintextLength) =>
        ChunkedMessage.GetCiphertextLength(plaintextLength, StreamHeader.SizeBeforeChunks);

    /// <inheritdoc cref="Cobblestone.GetPlaintextLength"/>
    public static long GetPlaintextLength(long ciphertextLength) =>
        ChunkedMessage.GetPlaintextLength(ciphertextLength, StreamHeader.SizeBeforeChunks);

    /// <summary>Encrypts bytes, in the format of a stream.</summary>
    /// <param name="keyset">A randomised keyset, whose primary key seals the header.</param>
    /// <param name="plaintext">The input.</param>
    /// <param name="context">What the stream is for. It is not stored, and decryption needs the same.</param>
    /// <returns>The whole encrypted stream.</returns>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static byte[] Encrypt(
        IKeysetSource keyset, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> context = default) =>
        ChunkedMessage.Encrypt(StreamHeader.Start(keyset, context), plaintext);

    /// <summary>Checks and decrypts a whole stream that is in memory.</summary>
    /// <param name="keyset">A randomised keyset, any enabled key of which opens the header.</param>
    /// <param name="ciphertext">The whole encrypted stream.</param>
    /// <param name="context">What it was encrypted with.</param>
    /// <returns>The plaintext.</returns>
    /// <exception cref="AuthenticationTagMismatchException">
    /// Its key is disabled or unknown, the context is wrong, or it is damaged or cut. The exception's text names the key.
    /// </exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static byte[] Decrypt(
        IKeysetSource keyset, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> context = default) =>
        ChunkedMessage.Decrypt(StreamHeader.Open(keyset, ciphertext, context), ciphertext);

    /// <summary>Encrypts the rest of a stream. If the source fails, what has been written does not authenticate.</summary>
    /// <param name="keyset">A randomised keyset, whose primary key seals the header.</param>
    /// <param name="source">The plaintext.</param>
    /// <param name="destination">Receives the encrypted stream, and is flushed.</param>
    /// <param name="context">What the stream is for. It is not stored, and decryption needs the same.</param>
    /// <param name="threads">The most threads to use, or 0 for all cores, as for <see cref="Cobblestone"/>.</param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">A stream or the thread count is wrong.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static void Encrypt(
        IKeysetSource keyset, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(ChunkedMessage.EncryptAsync(
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken)), Start(keyset, context)));

    /// <inheritdoc cref="Encrypt(IKeysetSource, Stream, Stream, ReadOnlySpan{byte}, int, IProgress{long}, CancellationToken)"/>
    public static Task EncryptAsync(
        IKeysetSource keyset, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        ChunkedMessage.EncryptAsync(
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)), Start(keyset, context))
            .AsTask();

    /// <summary>
    /// Checks and decrypts the rest of a stream. Only authentic bytes are written, but they are the whole plaintext only if
    /// this succeeds.
    /// </summary>
    /// <param name="keyset">A randomised keyset, any enabled key of which opens the header.</param>
    /// <param name="source">The encrypted stream.</param>
    /// <param name="destination">Receives the plaintext, and is flushed.</param>
    /// <param name="context">What the stream was encrypted with.</param>
    /// <param name="threads">The most threads to use, or 0 for all cores, as for <see cref="Cobblestone"/>.</param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">A stream or the thread count is wrong.</exception>
    /// <inheritdoc cref="Decrypt(IKeysetSource, ReadOnlySpan{byte}, ReadOnlySpan{byte})" path="/exception"/>
    public static void Decrypt(
        IKeysetSource keyset, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(DecryptAsync(
            keyset, context, Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt(IKeysetSource, Stream, Stream, ReadOnlySpan{byte}, int, IProgress{long}, CancellationToken)"/>
    public static Task DecryptAsync(
        IKeysetSource keyset, Stream source, Stream destination, ReadOnlySpan<byte> context = default,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        DecryptAsync(keyset, context, Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken)))
            .AsTask();

    /// <summary>
    /// Encrypts what a callback writes, for code that pushes data, such as a serializer. The stream ends when the callback
    /// returns. If it throws, or any of its writes failed, what has been written does not authenticate.
    /// </summary>
    /// <param name="keyset">A randomised keyset, whose primary key seals the header.</param>
    /// <param name="writePlaintext">Writes to the stream that it is handed, which it may dispose but not keep.</param>
    /// <param name="destination">Receives the encrypted stream, and is flushed.</param>
    /// <param name="context">What the stream is for. It is not stored, and decryption needs the same.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The destination cannot be written.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static void Encrypt(
        IKeysetSource keyset, Action<Stream> writePlaintext, Stream destination, ReadOnlySpan<byte> context = default,
        CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        Io.Finish(CallbackStream.RunAsync(
            BlockingCallback.Adapt(writePlaintext), destination, Start(keyset, context), Io.Blocking(cancellationToken)));
    }

    /// <inheritdoc cref="Encrypt(IKeysetSource, Action{Stream}, Stream, ReadOnlySpan{byte}, CancellationToken)"/>
    public static Task EncryptAsync(
        IKeysetSource keyset, Func<Stream, CancellationToken, Task> writePlaintext, Stream destination,
        ReadOnlySpan<byte> context = default, CancellationToken cancellationToken = default)
    {
        CallbackStream.RequireArguments(writePlaintext, destination);
        return CallbackStream.RunAsync(writePlaintext, destination, Start(keyset, context), Io.Async(cancellationToken))
            .AsTask();
    }

    /// <summary>Makes an async callback a compiler error, since it would pass for an <see cref="Action{T}"/>.</summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    [OverloadResolutionPriority(1)]
    public static void Encrypt(
        IKeysetSource keyset, Func<Stream, Task> writePlaintext, Stream destination, ReadOnlySpan<byte> context = default,
        CancellationToken cancellationToken = default) => throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>Makes an async callback a compiler error, since it would pass for an <see cref="Action{T}"/>.</summary>
    [Obsolete(BlockingCallback.UseEncryptAsync, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static void Encrypt(
        IKeysetSource keyset, Func<Stream, ValueTask> writePlaintext, Stream destination,
        ReadOnlySpan<byte> context = default, CancellationToken cancellationToken = default) =>
        throw new NotSupportedException(BlockingCallback.UseEncryptAsync);

    /// <summary>Returns a stream that yields the encrypted stream as it is read, for code that pulls data.</summary>
    /// <param name="keyset">A randomised keyset, whose primary key seals the header.</param>
    /// <param name="source">The plaintext.</param>
    /// <param name="context">What the stream is for. It is not stored, and decryption needs the same.</param>
    /// <param name="leaveOpen">Whether the source stays open when the result is disposed or cannot be made.</param>
    /// <exception cref="ArgumentException">The source cannot be read.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static EncryptingStream OpenEncrypting(
        IKeysetSource keyset, Stream source, ReadOnlySpan<byte> context = default, bool leaveOpen = false) =>
        Io.Finish(EncryptingStream.OpenAsync(
            source, ChunkReader.BeginOpening(source, leaveOpen, context, bytes => Start(keyset, bytes)), leaveOpen,
            Io.Blocking()));

    /// <summary>
    /// Returns a stream that encrypts what is written to it, and authenticates only after
    /// <see cref="EncryptingWriter.Complete"/>. Nothing reaches the destination before the first chunk does.
    /// </summary>
    /// <param name="keyset">A randomised keyset, whose primary key seals the header.</param>
    /// <param name="destination">Receives the encrypted stream.</param>
    /// <param name="context">What the stream is for. It is not stored, and decryption needs the same.</param>
    /// <param name="leaveOpen">Whether the destination stays open when the result is disposed or cannot be made.</param>
    /// <exception cref="ArgumentException">The destination cannot be written.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static EncryptingWriter OpenWriter(
        IKeysetSource keyset, Stream destination, ReadOnlySpan<byte> context = default, bool leaveOpen = false)
    {
        byte[] copy = context.ToArray();
        return Io.Finish(EncryptingWriter.OpenAsync(destination, () => Start(keyset, copy), leaveOpen, Io.Blocking()));
    }

    /// <summary>
    /// Returns the plaintext as a stream, which seeks if the source does. It checks the header and, if the source seeks, the
    /// last chunk. A range then reads only its own chunks.
    /// </summary>
    /// <param name="keyset">A randomised keyset, any enabled key of which opens the header.</param>
    /// <param name="source">An encrypted stream, from its present position to its end.</param>
    /// <param name="context">What the stream was encrypted with.</param>
    /// <param name="leaveOpen">Whether the source stays open when the result is disposed or cannot be opened.</param>
    /// <param name="cancellationToken">Stops the opening.</param>
    /// <exception cref="ArgumentException">The source cannot be read.</exception>
    /// <inheritdoc cref="Decrypt(IKeysetSource, ReadOnlySpan{byte}, ReadOnlySpan{byte})" path="/exception"/>
    public static DecryptingStream OpenDecrypting(
        IKeysetSource keyset, Stream source, ReadOnlySpan<byte> context = default, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        Io.Finish(OpenDecryptingAsync(keyset, source, context, leaveOpen, Io.Blocking(cancellationToken)));

    /// <inheritdoc cref="OpenDecrypting"/>
    public static Task<DecryptingStream> OpenDecryptingAsync(
        IKeysetSource keyset, Stream source, ReadOnlySpan<byte> context = default, bool leaveOpen = false,
        CancellationToken cancellationToken = default) =>
        OpenDecryptingAsync(keyset, source, context, leaveOpen, Io.Async(cancellationToken)).AsTask();

    /// <summary>Moves a stored stream to the primary key, by overwriting its header. The chunks are not read.</summary>
    /// <remarks>
    /// The new header goes out in one write, within the file's first sector, and a <see cref="FileStream"/> is then flushed
    /// to the disk. So a crash leaves the old header or the new one, on any disk that writes a sector whole. The stream's
    /// own key stays the same: if that may have leaked, decrypt and encrypt again.
    /// </remarks>
    /// <param name="keyset">A randomised keyset, in which the header's key is enabled.</param>
    /// <param name="file">One encrypted stream, from position 0. It must read, write and seek. It is left at 0.</param>
    /// <param name="context">What the stream was encrypted with.</param>
    /// <returns>False if it was under the primary key already, so that nothing was written.</returns>
    /// <exception cref="ArgumentException">The file cannot read, write or seek.</exception>
    /// <exception cref="AuthenticationTagMismatchException">The header does not open. Nothing has been written.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static bool Rewrap(IKeysetSource keyset, Stream file, ReadOnlySpan<byte> context = default)
    {
        ArgumentNullException.ThrowIfNull(file);
        if (file is not { CanRead: true, CanWrite: true, CanSeek: true })
        {
            throw new ArgumentException(
                $"The stream must read, write and seek. For any other stream, use {nameof(RewrapHeader)}.", nameof(file));
        }

        file.Position = 0;
        byte[]? header = StreamHeader.Rewrap(keyset, Io.Finish(Io.Blocking().ReadUpToAsync(file, HeaderSizeInBytes)), context);
        if (header is not null)
        {
            file.Position = 0;
            file.Write(header);
        }

        // Also if nothing was written: an earlier run may have stopped before its flush, and the old key is about to go.
        file.Flush();
        (file as FileStream)?.Flush(flushToDisk: true);
        file.Position = 0;
        return header is not null;
    }

    /// <summary>
    /// <see cref="Rewrap"/> for a store that replaces objects whole. Store the result followed by the rest of the stream.
    /// </summary>
    /// <param name="keyset">A randomised keyset, in which the header's key is enabled.</param>
    /// <param name="header">The stream's first <see cref="HeaderSizeInBytes"/> bytes. Any more are ignored.</param>
    /// <param name="context">What the stream was encrypted with.</param>
    /// <returns>A header of the same length under the primary key, or null if it is under that key already.</returns>
    /// <exception cref="AuthenticationTagMismatchException">The header does not open.</exception>
    /// <exception cref="InvalidOperationException">The keyset is deterministic, or has been disposed.</exception>
    public static byte[]? RewrapHeader(
        IKeysetSource keyset, ReadOnlySpan<byte> header, ReadOnlySpan<byte> context = default) =>
        StreamHeader.Rewrap(keyset, header, context);

    private static ValueTask<ChunkCipher> Start(IKeysetSource keyset, ReadOnlySpan<byte> context) =>
        new(StreamHeader.Start(keyset, context));

    private static ValueTask DecryptAsync(IKeysetSource keyset, ReadOnlySpan<byte> context, Transfer transfer) =>
        ChunkedMessage.DecryptAsync(transfer, StreamHeader.ReadAsync(keyset, transfer.Source, context, transfer.Io));

    private static ValueTask<DecryptingStream> OpenDecryptingAsync(
        IKeysetSource keyset, Stream source, ReadOnlySpan<byte> context, bool leaveOpen, Io io) =>
        DecryptingStream.OpenAsync(
            source,
            ChunkReader.BeginOpening(source, leaveOpen, context, bytes => StreamHeader.ReadAsync(keyset, source, bytes, io)),
            leaveOpen, io);
}
