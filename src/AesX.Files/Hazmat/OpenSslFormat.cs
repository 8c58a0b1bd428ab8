using AesX.Hazmat;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>Reads and writes the same bytes as <c>openssl enc</c>. Nothing in this format detects tampering.</summary>
/// <param name="mode">The block cipher mode.</param>
public sealed class OpenSslFormat(OpenSslMode mode)
{
    /// <summary>The block cipher mode.</summary>
    public OpenSslMode Mode { get; } = Enum.IsDefined(mode) ? mode : throw new ArgumentOutOfRangeException(nameof(mode));

    /// <summary>Whether CBC and ECB use PKCS#7 padding, as they do by default.</summary>
    public bool Padding { get; init; } = true;

    /// <summary>Encrypts the rest of a stream under a key and IV. Both streams stay open.</summary>
    public void Encrypt(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(BatchPipeline.RunAsync(new ModeTransform(cipher, Mode, iv.ToArray(), Padding, encrypts: true), Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));

    /// <summary>Decrypts the rest of a stream under a key and IV. Both streams stay open.</summary>
    public void Decrypt(
        BlockCipher cipher, ReadOnlySpan<byte> iv, Stream source, Stream destination,
        int threads = 1, IProgress<long>? progress = null, CancellationToken cancellationToken = default) =>
        Io.Finish(BatchPipeline.RunAsync(new ModeTransform(cipher, Mode, iv.ToArray(), Padding, encrypts: false), Transfer.Create(source, destination, threads, progress, Io.Blocking(cancellationToken))));
}
