using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>
/// Reads and writes one AES-GCM message with its 16-byte tag last, as Java, WebCrypto, Go and Python's
/// <c>cryptography</c> make it. It takes up to about 64 GiB in constant memory. Streams stay open.
/// </summary>
/// <remarks>
/// Decrypting writes plaintext before it reaches the tag. Use none of it until the call has returned, and discard it
/// if the call throws. For new data prefer <see cref="AesxFile"/>, which hands out only authentic bytes.
/// </remarks>
public sealed class GcmFormat
{
    private const int PrefixSize = 12;

    /// <inheritdoc cref="OpenSslFormat.Base64"/>
    public bool Base64 { get; init; }

    /// <inheritdoc cref="OpenSslFormat.WrapLines"/>
    public bool WrapLines { get; init; } = true;

    /// <summary>
    /// Whether a 12-byte IV stands before the ciphertext. It is then random when encrypting, and the <c>iv</c> argument
    /// must be empty.
    /// </summary>
    public bool IvPrefix { get; init; }

    /// <summary>Encrypts the rest of a stream, and appends the tag.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="iv">
    /// The nonce, usually 12 bytes and at least 8; empty with <see cref="IvPrefix"/>. Never use one twice under a key: that
    /// reveals the plaintexts' XOR, and allows forgeries.
    /// </param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. The cipher runs on one at a time. With more, the source is read
    /// while the destination is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The key or the IV has a wrong length.</exception>
    /// <exception cref="InvalidDataException">
    /// The plaintext is longer than <see cref="IncrementalGcm.MaxLength"/>. A source that can seek is refused at once.
    /// </exception>
    public void Encrypt(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(Start(encrypts: true, key, iv,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Encrypt"/>
    public Task EncryptAsync(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Start(encrypts: true, key, iv,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    /// <summary>Decrypts the rest of a stream, and then checks the tag.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <param name="iv">The message's nonce; empty with <see cref="IvPrefix"/>.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives plaintext that is authentic only if the call returns, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. The cipher runs on one at a time. With more, the source is read
    /// while the destination is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="ArgumentException">The key or the IV has a wrong length.</exception>
    /// <exception cref="AuthenticationTagMismatchException">The tag does not match. Discard the output.</exception>
    /// <exception cref="InvalidDataException">The input is too short or too long for GCM, or is not base64.</exception>
    public void Decrypt(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(Start(encrypts: false, key, iv,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt"/>
    public Task DecryptAsync(
        ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Start(encrypts: false, key, iv,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    private ValueTask Start(bool encrypts, ReadOnlySpan<byte> key, ReadOnlySpan<byte> iv, Transfer transfer)
    {
        Require.AesKey(key);
        if (IvPrefix != iv.IsEmpty)
        {
            throw new ArgumentException($"Give either an IV or {nameof(IvPrefix)}.", nameof(iv));
        }

        if (!IvPrefix)
        {
            Require.GcmNonce(iv, encrypts);
        }

        return RunAsync(encrypts, new SecretBytes(key), iv.ToArray(), transfer);
    }

    private async ValueTask RunAsync(bool encrypts, SecretBytes ownKey, byte[] iv, Transfer transfer)
    {
        using SecretBytes key = ownKey;

        // The tag shows whether the data is right, so a warning only explains a failure.
        string warning = "";
        void Warn(string text) => warning = $" {text}";
        ValueTask Run(Transfer binary) => RunBinaryAsync(encrypts, key, iv, binary);
        ValueTask RunEncoded() => Base64 ? Base64Layer.RunAsync(encrypts, WrapLines, Warn, transfer, Run) : Run(transfer);
        try
        {
            await RunEncoded().ConfigureAwait(false);
        }
        catch (AuthenticationTagMismatchException exception)
        {
            throw new AuthenticationTagMismatchException(
                $"The tag does not match: the key or the IV is wrong, or the data is damaged or cut.{warning}", exception);
        }
        catch (InvalidDataException exception) when (warning != "")
        {
            throw new InvalidDataException(exception.Message + warning, exception.InnerException);
        }
    }

    private async ValueTask RunBinaryAsync(bool encrypts, SecretBytes key, byte[] iv, Transfer transfer)
    {
        if (transfer.Source.CanSeek)
        {
            int overhead = encrypts ? 0 : GcmTransform.TagSize + (IvPrefix ? PrefixSize : 0);
            GcmTransform.RequireWithinLimit(transfer.Source.Length - transfer.Source.Position - overhead, encrypts);
        }

        iv = IvPrefix ? await Prefix.PassIvAsync(encrypts, PrefixSize, transfer).ConfigureAwait(false) : iv;
        using IncrementalGcm gcm = encrypts
            ? IncrementalGcm.CreateEncryptor(key.Span, iv)
            : IncrementalGcm.CreateDecryptor(key.Span, iv);
        await BatchPipeline.RunAsync(new GcmTransform(gcm, encrypts), transfer).ConfigureAwait(false);
    }
}
