using System.Diagnostics;

namespace AesX.Tests.Streams;

public class CobblestoneTests : MessageContract
{
    private static readonly byte[] Key = TestData.Random(32, seed: 1), Context = [.. "ledger"u8];

    protected override int HeaderSize => 56;

    [Theory]
    [Trait("Subset", "KnownAnswers")]
    [MemberData(nameof(Sample.Messages), MemberType = typeof(Sample))]
    public void TheStoredSamplesOpen(string name)
    {
        var sample = Sample.Named(name);

        Assert.Equal(sample.Plaintext, Cobblestone.Decrypt(sample.KeyBytes, sample.Ciphertext, sample.ContextBytes));
        Assert.Equal(sample.Ciphertext.Length, Cobblestone.GetCiphertextLength(sample.Length));
        Assert.Equal(sample.Length, Cobblestone.GetPlaintextLength(sample.Ciphertext.Length));
    }

    [Theory]
    [InlineData(16, 0, 0)]
    [InlineData(16, 100_000, 1)]
    [InlineData(32, 16_384, 100)]
    [InlineData(32, 5_000_001, 40_000)]
    public void AgreesWithPycaBothWays(int keySize, int length, int contextLength)
    {
        byte[] key = Key[..keySize], context = new byte[contextLength], plaintext = TestData.Random(length, seed: 2);
        byte[] Pyca(string direction, byte[] input)
        {
            using var child = new Child(new ProcessStartInfo(Prerequisite.Python(), ["-c", $"""
                import sys
                from cryptography.cobblestone import Cobblestone{8 * keySize}{direction} as Cipher
                cipher = Cipher(bytes.fromhex('{Convert.ToHexString(key)}'), bytes({contextLength}))
                sys.stdout.buffer.write(cipher.update(sys.stdin.buffer.read()) + cipher.finalize())
                """]));
            return child.Finish(input).AssertDone().Output;
        }

        TestData.AssertSame(plaintext, Pyca("Decryptor", Cobblestone.Encrypt(key, plaintext, context)));
        TestData.AssertSame(plaintext, Cobblestone.Decrypt(key, Pyca("Encryptor", plaintext), context));
    }

    // On one thread a MemoryStream hands over its own array, which is a way that no other source takes.
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task AMemoryStreamIsEncryptedFromItsPositionToItsEnd(bool isAsync)
    {
        byte[] array = TestData.Random(200_000, seed: 3), before = [.. array];
        foreach (int length in (int[])[0, 1, 16_384, 65_536, 65_537, 150_000])
        {
            MemoryStream source = new(array, index: 5, count: 7 + length) { Position = 7 }, destination = new();

            await EncryptAsync(isAsync, source, destination, threads: 1, progress: null, TestContext.Current.CancellationToken);

            TestData.AssertSame(before.AsSpan(12, length), Decrypt(destination.ToArray()));
            Assert.Equal(source.Length, source.Position);
        }

        Assert.Equal(before, array);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task CancellingStopsAMemoryStreamPartWayAndLeavesNothingThatOpens(bool isAsync)
    {
        using var cancellation = new CancellationTokenSource();
        var destination = new CancellingStream(cancellation, afterBytes: 1000);

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => EncryptAsync(
            isAsync, new MemoryStream(new byte[1 << 20]), destination, threads: 1, progress: null, cancellation.Token));

        Assert.InRange(destination.Length, 1000, 1 << 19);
        Assert.Throws<AuthenticationTagMismatchException>(() => Decrypt(destination.ToArray()));
    }

    [Fact]
    public void AnyChangeToASmallMessageOrItsKeyOrContextFails()
    {
        byte[] message = Encrypt(new byte[20]);
        for (int at = 0; at < message.Length; at++)
        {
            Assert.Throws<AuthenticationTagMismatchException>(() => Decrypt(message[..at]));
            Assert.Throws<AuthenticationTagMismatchException>(
                () => Decrypt([.. message[..at], (byte)(message[at] ^ 1), .. message[(at + 1)..]]));
        }

        Assert.Throws<AuthenticationTagMismatchException>(() => Cobblestone.Decrypt(Key, message));
        Assert.Throws<AuthenticationTagMismatchException>(() => Cobblestone.Decrypt(Key.AsSpan(0, 16), message, Context));
    }

    [Fact]
    public async Task TheKeyMayBeClearedWhileATaskRuns()
    {
        byte[] key = [.. Key];
        var gate = new TaskCompletionSource();
        var plaintext = new MemoryStream();
        Task decrypting = Cobblestone.DecryptAsync(
            key, new ScriptedStream(Encrypt([7])) { Gate = gate.Task }, plaintext, Context, cancellationToken: Token);

        Array.Clear(key);
        gate.SetResult();
        await decrypting;

        Assert.Equal([7], plaintext.ToArray());
    }

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    public void ALongStreamAllocatesOnlyToSetUpItsBatches(int threads)
    {
        int batches = 0, allocating = 0;
        using var lastSeen = new ThreadLocal<long>();
        var afterEachBatch = new Reporter(_ =>
        {
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            batches++;
            allocating += allocated > lastSeen.Value ? 1 : 0;
            lastSeen.Value = allocated;
        });

        Cobblestone.Encrypt(Key, new MemoryStream(new byte[64 << 20]), Stream.Null, Context, threads, afterEachBatch, Token);

        // A limit on bytes would fail by chance: spare batches take arrays from a pool that other tests may have emptied.
        Assert.InRange(batches, 200, 300);
        Assert.InRange(allocating, 1, 40);
    }

    [Fact]
    public void AWrongKeyLengthClosesTheSourceAsTold()
    {
        ScriptedStream kept = new(), closed = new();

        Assert.Throws<ArgumentException>(
            "key", () => DecryptingStream.Open([], kept, leaveOpen: true, cancellationToken: Token));
        Assert.Throws<ArgumentException>("key", () => DecryptingStream.Open([], closed, cancellationToken: Token));
        Assert.Throws<ArgumentException>(
            "key", () => { _ = DecryptingStream.OpenAsync([], closed, cancellationToken: Token); });

        Assert.Equal((0, 2), (kept.Disposals, closed.Disposals));
    }

    [Theory]
    [InlineData(-1)]
    [InlineData(71)]
    [InlineData(56 + 16_400)]
    [InlineData(56 + 16_415)]
    [InlineData(long.MinValue)]
    [InlineData(long.MaxValue)]
    public void ImpossibleLengthsAreRefused(long length) =>
        Assert.Throws<ArgumentOutOfRangeException>("ciphertextLength", () => Cobblestone.GetPlaintextLength(length));

    [Fact]
    public void BadArgumentsAreNamedBeforeAnythingIsWritten()
    {
        MemoryStream source = new([1]), destination = new(), closed = new();
        closed.Dispose();

        Assert.Throws<ArgumentException>(
            "key", () => Cobblestone.Encrypt(new byte[24], source, destination, cancellationToken: Token));
        Assert.Throws<ArgumentException>(
            "key", () => DecryptingStream.Open([], source, leaveOpen: true, cancellationToken: Token));
        Assert.Throws<ArgumentException>("source", () => new EncryptingStream(Key, closed));
        Assert.Throws<ArgumentException>("destination", () => new EncryptingWriter(Key, closed));
        Assert.Throws<ArgumentException>("key", () => new EncryptingWriter(new byte[24], destination));
        Assert.Throws<ArgumentException>(
            "destination", () => Cobblestone.Decrypt(Key, source, closed, cancellationToken: Token));
        Assert.Throws<ArgumentException>(
            "destination", () => Cobblestone.Encrypt(Key, source, source, cancellationToken: Token));
        Assert.Throws<ArgumentOutOfRangeException>(
            "threads", () => Cobblestone.Encrypt(Key, source, destination, threads: -1, cancellationToken: Token));
        Assert.Throws<ArgumentOutOfRangeException>("plaintextLength", () => Cobblestone.GetCiphertextLength(1L << 52));
        Assert.Equal((0, 0), (source.Position, destination.Length));
    }

    protected override byte[] Encrypt(byte[] plaintext) => Cobblestone.Encrypt(Key, plaintext, Context);

    protected override byte[] Decrypt(byte[] ciphertext) => Cobblestone.Decrypt(Key, ciphertext, Context);

    protected override Task EncryptAsync(
        bool isAsync, Stream source, Stream destination, int threads, IProgress<long>? progress,
        CancellationToken cancellation) => isAsync
        ? Cobblestone.EncryptAsync(Key, source, destination, Context, threads, progress, cancellation)
        : Done(() => Cobblestone.Encrypt(Key, source, destination, Context, threads, progress, cancellation));

    protected override Task DecryptAsync(
        bool isAsync, Stream source, Stream destination, int threads, IProgress<long>? progress,
        CancellationToken cancellation) => isAsync
        ? Cobblestone.DecryptAsync(Key, source, destination, Context, threads, progress, cancellation)
        : Done(() => Cobblestone.Decrypt(Key, source, destination, Context, threads, progress, cancellation));

    protected override void Encrypt(Action<Stream> write, Stream destination) =>
        Cobblestone.Encrypt(Key, write, destination, Context, Token);

    protected override Task EncryptAsync(
        Func<Stream, CancellationToken, Task> write, Stream destination, CancellationToken cancellation) =>
        Cobblestone.EncryptAsync(Key, write, destination, Context, cancellation);

    protected override Task<EncryptingStream> OpenEncryptingAsync(bool isAsync, Stream source, bool leaveOpen) =>
        Task.FromResult(new EncryptingStream(Key, source, Context, leaveOpen));

    protected override Task<EncryptingWriter> OpenWriterAsync(bool isAsync, Stream destination, bool leaveOpen) =>
        Task.FromResult(new EncryptingWriter(Key, destination, Context, leaveOpen));

    protected override Task<DecryptingStream> OpenDecryptingAsync(bool isAsync, Stream source, bool leaveOpen) =>
        isAsync
            ? DecryptingStream.OpenAsync(Key, source, Context, leaveOpen, Token)
            : Task.FromResult(DecryptingStream.Open(Key, source, Context, leaveOpen, Token));

    protected override void AssertDamage(Exception exception, long offset) =>
        Assert.EndsWith($"offset {offset}.", Assert.IsType<AuthenticationTagMismatchException>(exception).Message);

    // Every write to a subclass of MemoryStream comes through this overload.
    private sealed class CancellingStream(CancellationTokenSource cancellation, int afterBytes) : MemoryStream
    {
        public override void Write(byte[] buffer, int offset, int count)
        {
            base.Write(buffer, offset, count);
            if (Length > afterBytes)
            {
                cancellation.Cancel();
            }
        }
    }
}
