namespace AesX.Keysets.Tests;

/// <summary>A keyset's stream takes the same tests as Cobblestone, in every shape.</summary>
public class StreamContractTests : MessageContract
{
    private static readonly Keyset Keys = Keyset.Create(KeysetKind.Randomized);
    private static readonly byte[] Context = [.. "ledger"u8];

    protected override int HeaderSize => 96 + 56;

    protected override byte[] Encrypt(byte[] plaintext) => KeysetStreams.Encrypt(Keys, plaintext, Context);

    protected override byte[] Decrypt(byte[] ciphertext) => KeysetStreams.Decrypt(Keys, ciphertext, Context);

    protected override Task EncryptAsync(
        bool isAsync, Stream source, Stream destination, int threads, IProgress<long>? progress,
        CancellationToken cancellation) => isAsync
        ? KeysetStreams.EncryptAsync(Keys, source, destination, Context, threads, progress, cancellation)
        : Done(() => KeysetStreams.Encrypt(Keys, source, destination, Context, threads, progress, cancellation));

    protected override Task DecryptAsync(
        bool isAsync, Stream source, Stream destination, int threads, IProgress<long>? progress,
        CancellationToken cancellation) => isAsync
        ? KeysetStreams.DecryptAsync(Keys, source, destination, Context, threads, progress, cancellation)
        : Done(() => KeysetStreams.Decrypt(Keys, source, destination, Context, threads, progress, cancellation));

    protected override void Encrypt(Action<Stream> write, Stream destination) =>
        KeysetStreams.Encrypt(Keys, write, destination, Context, Token);

    protected override Task EncryptAsync(
        Func<Stream, CancellationToken, Task> write, Stream destination, CancellationToken cancellation) =>
        KeysetStreams.EncryptAsync(Keys, write, destination, Context, cancellation);

    protected override Task<EncryptingStream> OpenEncryptingAsync(bool isAsync, Stream source, bool leaveOpen) =>
        Task.FromResult(KeysetStreams.OpenEncrypting(Keys, source, Context, leaveOpen));

    protected override Task<EncryptingWriter> OpenWriterAsync(bool isAsync, Stream destination, bool leaveOpen) =>
        Task.FromResult(KeysetStreams.OpenWriter(Keys, destination, Context, leaveOpen));

    protected override Task<DecryptingStream> OpenDecryptingAsync(bool isAsync, Stream source, bool leaveOpen) => isAsync
        ? KeysetStreams.OpenDecryptingAsync(Keys, source, Context, leaveOpen, Token)
        : Task.FromResult(KeysetStreams.OpenDecrypting(Keys, source, Context, leaveOpen, Token));

    protected override void AssertDamage(Exception exception, long offset) =>
        Assert.EndsWith($"offset {offset}.", Assert.IsType<AuthenticationTagMismatchException>(exception).Message);
}
