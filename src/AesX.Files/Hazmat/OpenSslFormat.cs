using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Reads and writes the same bytes as <c>openssl enc</c>. Streams stay open.</summary>
/// <remarks>
/// Nothing in this format detects tampering, and a wrong key can give garbage with no error. Prefer
/// <see cref="AesxFile"/>.
/// </remarks>
/// <param name="mode">The block cipher mode.</param>
public sealed class OpenSslFormat(OpenSslMode mode)
{
    /// <summary>The block cipher mode.</summary>
    public OpenSslMode Mode { get; } = Enum.IsDefined(mode) ? mode : throw new ArgumentOutOfRangeException(nameof(mode));

    /// <summary>
    /// How CBC and ECB fill the last block: <see cref="PaddingMode.PKCS7"/> (the default), <see cref="PaddingMode.None"/>,
    /// or <see cref="PaddingMode.Zeros"/> as in PHP's mcrypt. The other modes ignore it.
    /// </summary>
    /// <remarks>
    /// With zeros, decrypting drops all the zeros that end the last block. So encrypting refuses plaintext that ends in a
    /// zero byte, and decrypting refuses data that has PKCS#7 padding.
    /// </remarks>
    public PaddingMode Padding
    {
        get;
        init => field = value is PaddingMode.PKCS7 or PaddingMode.Zeros or PaddingMode.None
            ? value
            : throw new ArgumentOutOfRangeException(nameof(value), value, "The padding must be PKCS7, Zeros or None.");
    } = PaddingMode.PKCS7;

    /// <summary>Whether the ciphertext is base64. It is read in any wrapping, in either alphabet, padded or not.</summary>
    public bool Base64 { get; init; }

    /// <summary>Whether base64 is written in lines of 64 columns, as it is by default, or with no line end at all.</summary>
    public bool WrapLines { get; init; } = true;

    /// <summary>
    /// Whether the IV stands before the ciphertext. It is then random when encrypting, and the <c>iv</c> argument must
    /// be empty. This is for keys: a passphrase gives its own IV, and is refused.
    /// </summary>
    /// <exception cref="ArgumentException">The mode is ECB.</exception>
    public bool IvPrefix
    {
        get;
        init => field =
            value && Mode == OpenSslMode.Ecb ? throw new ArgumentException("ECB has no IV.", nameof(value)) : value;
    }

    /// <summary>
    /// Takes over the decision about data that almost certainly gives a wrong result. By default such data throws an
    /// <see cref="InvalidDataException"/>. A callback gets that message instead, and the work goes on unless it throws.
    /// </summary>
    /// <remarks>
    /// The cases are base64 whose plus signs became spaces, and the two refusals of zero <see cref="Padding"/>. The
    /// callback may be called on any thread.
    /// </remarks>
    public Action<string>? OnWarning { get; init; }

    /// <summary>What computes CTR, such as an <c>AesX.Gpu.GpuCtr</c>, which stays the caller's. Null is the CPU.</summary>
    /// <exception cref="ArgumentException">The mode is not CTR.</exception>
    public CtrEngine? CtrEngine
    {
        get;
        init => field = value is null || Mode == OpenSslMode.Ctr
            ? value
            : throw new ArgumentException($"An engine runs CTR, but the mode is {Mode}.", nameof(value));
    }

    /// <summary>Encrypts the rest of a stream under a key and IV.</summary>
    /// <param name="cipher">The key, which stays the caller's.</param>
    /// <param name="iv">One block, new for each message. It is empty for ECB, and with <see cref="IvPrefix"/>.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="InvalidDataException">The plaintext does not suit the padding, or the lack of it.</exception>
    public void Encrypt(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(RunAsync(encrypts: true, cipher, iv,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Encrypt(BlockCipher, ReadOnlySpan{byte}, Stream, Stream, int, IProgress{long}, CancellationToken)"/>
    public Task EncryptAsync(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        RunAsync(encrypts: true, cipher, iv,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    /// <summary>Decrypts the rest of a stream under a key and IV.</summary>
    /// <param name="cipher">The key, which stays the caller's.</param>
    /// <param name="iv">One block, new for each message. It is empty for ECB, and with <see cref="IvPrefix"/>.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="CryptographicException">The padding is not valid. All but the end has been written.</exception>
    /// <exception cref="InvalidDataException">The ciphertext is cut, or not in this layout.</exception>
    public void Decrypt(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(RunAsync(encrypts: false, cipher, iv,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt(BlockCipher, ReadOnlySpan{byte}, Stream, Stream, int, IProgress{long}, CancellationToken)"/>
    public Task DecryptAsync(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        RunAsync(encrypts: false, cipher, iv,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    /// <summary>Encrypts the rest of a stream, after <c>Salted__</c> and a random salt unless the salt is fixed.</summary>
    /// <param name="passphrase">The passphrase, and how it becomes a key.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="InvalidDataException">The plaintext does not suit the padding, or the lack of it.</exception>
    public void Encrypt(
        OpenSslPassphrase passphrase, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(RunAsync(encrypts: true, passphrase,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Encrypt(OpenSslPassphrase, Stream, Stream, int, IProgress{long}, CancellationToken)"/>
    public Task EncryptAsync(
        OpenSslPassphrase passphrase, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        RunAsync(encrypts: true, passphrase,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    /// <summary>Decrypts the rest of a stream, which starts with <c>Salted__</c> unless the salt is fixed.</summary>
    /// <param name="passphrase">The passphrase, and how it becomes a key.</param>
    /// <param name="source">The input.</param>
    /// <param name="destination">Receives the output, and is flushed.</param>
    /// <param name="threads">
    /// The most threads to use, or 0 for all cores. With more than one, the source is read while the destination
    /// is written, and a failure waits for a read that cannot be cancelled.
    /// </param>
    /// <param name="progress">Told in order how many bytes of plaintext are done.</param>
    /// <param name="cancellationToken">Stops the work, and leaves the output unfinished.</param>
    /// <exception cref="CryptographicException">The padding is not valid. All but the end has been written.</exception>
    /// <exception cref="InvalidDataException">The ciphertext is cut, or not in this layout.</exception>
    public void Decrypt(
        OpenSslPassphrase passphrase, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(RunAsync(encrypts: false, passphrase,
            Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <inheritdoc cref="Decrypt(OpenSslPassphrase, Stream, Stream, int, IProgress{long}, CancellationToken)"/>
    public Task DecryptAsync(
        OpenSslPassphrase passphrase, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        RunAsync(encrypts: false, passphrase,
            Transfer.Create(source, destination, threads, progress, Io.Async(cancellationToken))).AsTask();

    private static void Refuse(string cause) => throw new InvalidDataException(cause);

    private ValueTask RunAsync(bool encrypts, BlockCipher cipher, ReadOnlySpan<byte> iv, Transfer transfer)
    {
        ArgumentNullException.ThrowIfNull(cipher);
        Require.Length(iv, Mode == OpenSslMode.Ecb || IvPrefix ? 0 : cipher.BlockSizeInBytes);
        byte[] ownIv = iv.ToArray();
        return ThroughEncodingAsync(encrypts, transfer, async binary =>
        {
            if (IvPrefix)
            {
                ownIv = await Prefix.PassIvAsync(encrypts, cipher.BlockSizeInBytes, binary).ConfigureAwait(false);
            }

            await RunModeAsync(encrypts, cipher, ownIv, binary).ConfigureAwait(false);
        });
    }

    private ValueTask RunAsync(bool encrypts, OpenSslPassphrase passphrase, Transfer transfer)
    {
        ArgumentNullException.ThrowIfNull(passphrase);
        if (IvPrefix)
        {
            throw new ArgumentException($"A passphrase gives its own IV. Leave out {nameof(IvPrefix)}.", nameof(passphrase));
        }

        return ThroughEncodingAsync(encrypts, transfer, async binary =>
        {
            passphrase.ThrowIfDisposed();
            if (CtrEngine is not null)
            {
                await CtrEngine.PrepareAsync(OpenSslPassphrase.IvSize, passphrase.KeySize, binary).ConfigureAwait(false);
            }

            byte[] salt = passphrase.FixedSalt ??
                await Prefix.PassSaltAsync(encrypts, passphrase.HeaderSaltSize, binary).ConfigureAwait(false);
            byte[] iv = new byte[OpenSslPassphrase.IvSize];
            using BlockCipher cipher = await binary.Io.ComputeAsync(() => passphrase.Derive(salt, iv)).ConfigureAwait(false);
            await RunModeAsync(encrypts, cipher, iv, binary).ConfigureAwait(false);
        });
    }

    private async ValueTask RunModeAsync(bool encrypts, BlockCipher cipher, byte[] iv, Transfer transfer)
    {
        if (CtrEngine is not null)
        {
            await CtrEngine.RunAsync(cipher, iv, offset: 0, transfer).ConfigureAwait(false);
            return;
        }

        // The transforms keep their chaining value here, and OFB's is key stream.
        using var chain = new SecretBytes(iv);
        BatchTransform transform = Mode is OpenSslMode.Cbc or OpenSslMode.Ecb
            ? new BlockModeTransform(cipher, Mode, chain, Padding, encrypts, OnWarning ?? Refuse)
            : new StreamModeTransform(cipher, Mode, chain, encrypts);
        await BatchPipeline.RunAsync(transform, transfer).ConfigureAwait(false);
    }

    private ValueTask ThroughEncodingAsync(bool encrypts, Transfer transfer, Func<Transfer, ValueTask> run) =>
        Base64 ? Base64Layer.RunAsync(encrypts, WrapLines, OnWarning ?? Refuse, transfer, run) : run(transfer);
}
