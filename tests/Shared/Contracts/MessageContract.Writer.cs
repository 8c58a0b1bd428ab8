using System.IO.Compression;
using System.Text.Json;
using CsCheck;

namespace AesX.Testing;

// What holds for EncryptingWriter, beyond what it shares with the other shapes.
public abstract partial class MessageContract
{
    public static TheoryData<string> Wrappers => ["GZipStream", "ZipArchive", "StreamWriter"];

    [Theory]
    [InlineData(false, false)]
    [InlineData(false, true)]
    [InlineData(true, false)]
    [InlineData(true, true)]
    public async Task DisposingAnIncompleteWriterThrowsWritesNothingAndClosesTheDestinationAsTold(bool isAsync, bool leaveOpen)
    {
        foreach (int length in (int[])[0, 1, Chunk, (2 * Chunk) + 1])
        {
            var destination = new ScriptedStream();
            EncryptingWriter writer = await OpenWriterAsync(isAsync, destination, leaveOpen);
            writer.Write(Long, 0, length);
            writer.Flush();

            await Assert.ThrowsAsync<InvalidOperationException>(
                () => isAsync ? writer.DisposeAsync().AsTask() : Done(writer.Dispose));
            writer.Dispose();

            Assert.Equal(length < Chunk ? 0 : HeaderSize + (length / Chunk * SealedChunk), destination.Content.Length);
            Assert.Equal((leaveOpen ? 0 : 1, 1, false), (destination.Disposals, destination.Flushes, writer.CanWrite));
            Assert.Throws<ObjectDisposedException>(() => writer.WriteByte(1));
            AssertNotAuthentic(destination);
        }
    }

    [Theory]
    [MemberData(nameof(Wrappers))]
    public async Task AWriterWorksUnderAWrapperThatLeavesItOpen(string wrapper)
    {
        ScriptedStream destination = new(), plain = new();
        await using EncryptingWriter writer = await OpenWriterAsync(isAsync: false, destination, leaveOpen: false);

        WriteThrough(wrapper, writer, leaveOpen: true);
        WriteThrough(wrapper, plain, leaveOpen: true);
        AssertNotAuthentic(destination);
        writer.Complete();

        TestData.AssertSame(plain.Content.ToArray(), Decrypt(destination.Content.ToArray()));
    }

    [Theory]
    [MemberData(nameof(Wrappers))]
    public async Task AWrapperThatDisposesTheWriterIsToldOfLeaveOpen(string wrapper)
    {
        var destination = new ScriptedStream();
        EncryptingWriter writer = await OpenWriterAsync(isAsync: false, destination, leaveOpen: true);

        Assert.Contains(
            "leaveOpen", Assert.Throws<InvalidOperationException>(() => WriteThrough(wrapper, writer, leaveOpen: false)).Message);
        Assert.Contains("leaveOpen", Assert.Throws<ObjectDisposedException>(writer.Complete).Message);
        Assert.Contains(
            "leaveOpen", (await Assert.ThrowsAsync<ObjectDisposedException>(() => writer.CompleteAsync(Token))).Message);
        AssertNotAuthentic(destination);
    }

    [Theory]
    [InlineData("using")]
    [InlineData("await using")]
    [InlineData("another thread")]
    [InlineData("cancelled task")]
    public async Task DisposingAWriterDoesNotHideTheExceptionThatLeavesItsBlock(string way)
    {
        var destination = new ScriptedStream();
        async Task WriteAsync()
        {
            // A method that is async hands nothing of its own flow back to the caller.
            EncryptingWriter writer = await Task.Run(() => OpenWriterAsync(isAsync: true, destination, leaveOpen: false));
            using StreamWriter? blocking = way == "using" ? new StreamWriter(writer) : null;
            await using StreamWriter? awaited = way == "using" ? null : new StreamWriter(writer);
            await (blocking ?? awaited)!.WriteAsync(new string('x', 10_000));
            await (way switch
            {
                "another thread" => Task.Run(() => throw new OperationCanceledException()),
                "cancelled task" => Task.Delay(-1, new CancellationToken(true)),
                _ => throw new OperationCanceledException(),
            });
        }

        await Assert.ThrowsAnyAsync<OperationCanceledException>(WriteAsync);

        Assert.Equal(1, destination.Disposals);
        AssertNotAuthentic(destination);
    }

    [Fact]
    public async Task AnEarlierOrUnrelatedExceptionDoesNotExcuseAMissingComplete()
    {
        EncryptingWriter first = await OpenWriterAsync(isAsync: false, Stream.Null, leaveOpen: true);
        Assert.Throws<NotSupportedException>(() => first.Length);
        EncryptingWriter second = await OpenWriterAsync(isAsync: false, Stream.Null, leaveOpen: true);
        await Task.Run(() => Assert.Throws<NotSupportedException>(() => first.Length), Token);

        first.Dispose();
        Assert.Contains("before Complete", Assert.Throws<InvalidOperationException>(second.Dispose).Message);
    }

    [Fact]
    public async Task AnAbandonedWriterIsDisposedQuietlyAndCannotBeCompleted()
    {
        var destination = new ScriptedStream();
        EncryptingWriter writer = await OpenWriterAsync(isAsync: false, destination, leaveOpen: false);
        writer.Write(Long);

        writer.Abandon();
        Assert.False(writer.CanWrite);
        writer.Dispose();

        Assert.Throws<ObjectDisposedException>(writer.Complete);
        Assert.Equal(1, destination.Disposals);
        AssertNotAuthentic(destination);
    }

    [Fact]
    public async Task AnAsyncSerializerAndCompressorNeverBlockOnAWritersDestination()
    {
        var destination = new ScriptedStream { AsyncOnly = true };
        await using (EncryptingWriter writer = await OpenWriterAsync(isAsync: true, destination, leaveOpen: false))
        {
            await using (var gzip = new GZipStream(writer, CompressionLevel.Fastest, leaveOpen: true))
            {
                await JsonSerializer.SerializeAsync(gzip, Long[..(5 * Chunk)], cancellationToken: Token);
            }

            await writer.CompleteAsync(Token);
        }

        using var opened =
            new GZipStream(new MemoryStream(Decrypt(destination.Content.ToArray())), CompressionMode.Decompress);
        TestData.AssertSame(Long.AsSpan(0, 5 * Chunk), JsonSerializer.Deserialize<byte[]>(opened));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task ACompleteMessageTakesNoMoreBytes(bool isAsync)
    {
        var destination = new ScriptedStream();
        await using EncryptingWriter writer = await OpenWriterAsync(isAsync, destination, leaveOpen: false);
        JsonSerializer.Serialize(writer, Lengths);
        int flushes = destination.Flushes;

        await CompleteAsync(isAsync, writer);
        Assert.Equal((flushes + 1, 0, false), (destination.Flushes, destination.Disposals, writer.CanWrite));
        await CompleteAsync(isAsync, writer);
        writer.Flush();

        Assert.Contains("before Complete", Assert.Throws<InvalidOperationException>(() => writer.Write(Long)).Message);
        await Assert.ThrowsAsync<InvalidOperationException>(() => writer.WriteAsync(Long, Token).AsTask());
        Assert.Equal(Lengths, JsonSerializer.Deserialize<int[]>(Decrypt(destination.Content.ToArray())));
    }

    [Theory]
    [InlineData("write", typeof(TimeoutException))]
    [InlineData("async write", typeof(TimeoutException))]
    [InlineData("complete", typeof(TimeoutException))]
    [InlineData("cancelled write", typeof(OperationCanceledException))]
    [InlineData("cancelled flush", typeof(OperationCanceledException))]
    [InlineData("cancelled complete", typeof(OperationCanceledException))]
    public async Task AWriterThatFailedOnceCannotBeCompleted(string step, Type failure)
    {
        var destination = new ScriptedStream();
        var cancelled = new CancellationToken(true);
        await using EncryptingWriter writer = await OpenWriterAsync(isAsync: true, destination, leaveOpen: true);
        writer.Write(Long, 0, Chunk + 5);

        destination.Failing = failure == typeof(TimeoutException);
        await Assert.ThrowsAsync(failure, () => step switch
        {
            "write" => Done(() => writer.Write(Long)),
            "async write" => writer.WriteAsync(Long, Token).AsTask(),
            "complete" => Done(writer.Complete),
            "cancelled write" => writer.WriteAsync(new byte[1], cancelled).AsTask(),
            "cancelled flush" => writer.FlushAsync(cancelled),
            _ => writer.CompleteAsync(cancelled),
        });
        destination.Failing = false;
        long written = destination.Content.Length;

        Assert.All([() => writer.WriteByte(1), writer.Flush, writer.Complete], (Action call) => Assert.Throws(failure, call));
        await Assert.ThrowsAsync(failure, () => writer.CompleteAsync(Token));
        Assert.Equal(written, destination.Content.Length);
        AssertNotAuthentic(destination);
    }

    [Theory]
    [InlineData(false, typeof(InvalidOperationException))]
    [InlineData(true, typeof(ObjectDisposedException))]
    public async Task AWriteThatWasNotAwaitedCannotBeCompleted(bool disposes, Type failure)
    {
        var gate = new TaskCompletionSource();
        var destination = new ScriptedStream { Gate = gate.Task };
        await using EncryptingWriter writer = await OpenWriterAsync(isAsync: true, destination, leaveOpen: true);
        Task writing = writer.WriteAsync(Long, Token).AsTask();

        await Assert.ThrowsAsync<InvalidOperationException>(
            () => disposes ? writer.DisposeAsync().AsTask() : writer.CompleteAsync(Token));
        gate.SetResult();

        await Assert.ThrowsAsync(failure, () => writing);
        Assert.Throws(failure, writer.Complete);
        AssertNotAuthentic(destination);
    }

    [Fact]
    public Task AnyMixOfAWritersMethodsGivesTheSameBytes() => Seeded.CheckAsync(
        Gen.Select(Gen.OneOf(Gen.Int[0, 40], Gen.Int[Chunk - 2, Chunk + 2], Gen.Int[0, 6 * Chunk]), Gen.Int[0, 4]).Array[1, 8],
        async writes =>
        {
            var destination = new MemoryStream();
            await using EncryptingWriter writer = await OpenWriterAsync(isAsync: false, destination, leaveOpen: true);
            int at = 0;
            foreach ((int count, int method) in writes)
            {
                await (method switch
                {
                    0 => Done(() => writer.Write(Long, at, count)),
                    1 => Done(() => Array.ForEach(Long[at..(at + count)], writer.WriteByte)),
                    2 => writer.WriteAsync(Long, at, count, Token),
                    3 => Task.Factory.FromAsync(writer.BeginWrite, writer.EndWrite, Long, at, count, null),
                    _ => Done(() => writer.Write(Long.AsSpan(at, count))),
                });
                await (method % 2 == 0 ? writer.FlushAsync(Token) : Task.CompletedTask);
                at += count;
            }

            writer.Complete();

            TestData.AssertSame(Long.AsSpan(0, at), Decrypt(destination.ToArray()));
        });

    [Fact]
    public async Task ReadingAWriterNamesTheWay()
    {
        await using EncryptingWriter writer = await OpenWriterAsync(isAsync: false, Stream.Null, leaveOpen: true);

        Assert.Contains("EncryptingStream", Assert.Throws<NotSupportedException>(() => writer.ReadByte()).Message);
    }

    private static void WriteThrough(string wrapper, Stream stream, bool leaveOpen)
    {
        ReadOnlySpan<byte> content = Long.AsSpan(0, 3 * Chunk);
        if (wrapper == "GZipStream")
        {
            using var gzip = new GZipStream(stream, CompressionLevel.Fastest, leaveOpen);
            gzip.Write(content);
        }
        else if (wrapper == "ZipArchive")
        {
            using var archive = new ZipArchive(stream, ZipArchiveMode.Create, leaveOpen);
            ZipArchiveEntry entry = archive.CreateEntry("long");
            entry.LastWriteTime = new DateTime(2001, 2, 3);
            using Stream opened = entry.Open();
            opened.Write(content);
        }
        else
        {
            using var text = new StreamWriter(stream, leaveOpen: leaveOpen);
            text.Write(Convert.ToBase64String(content));
        }
    }

    private void AssertNotAuthentic(ScriptedStream destination) =>
        Assert.ThrowsAny<CryptographicException>(() => Decrypt(destination.Content.ToArray()));
}
