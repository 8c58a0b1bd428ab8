using AesX.Pipelines;
using CsCheck;

namespace AesX.Tests.Streams;

/// <summary>How the workers of a stream share it, whoever is held up.</summary>
public class PipelineTests
{
    private static readonly byte[] Key = new byte[32], Long = TestData.Random(4_000_000, seed: 1);

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Fact]
    public Task WhoeverIsSlowTheBytesAndTheFirstFailureComeInOrder() => Seeded.CheckAsync(
        Gen.Select(Gen.Bool, Gen.Int[1, 9], Gen.Int[0, 60_000], Gen.Int[0, 80_000], Gen.Int[2, 9]),
        async test =>
        {
            (bool isAsync, int threads, int length, int failsAt, int slowEvery) = test;
            var destination = new MemoryStream();
            Io io = isAsync ? Io.Async(Token) : Io.Blocking(Token);
            var transfer = new Transfer(new MemoryStream(Long, 0, length), destination, threads, null, io);

            Exception? failure =
                await Record.ExceptionAsync(() => BatchPipeline.RunAsync(new Copying(failsAt, slowEvery), transfer).AsTask());

            Assert.Equal(failsAt < length ? $"{failsAt}" : null, failure?.Message);
            TestData.AssertSame(Long.AsSpan(0, Math.Min(length, failsAt)), destination.ToArray());
        });

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task TheSourceIsReadWhileAWriteIsHeldUp(bool isAsync)
    {
        int reads = 0, writes = 0;
        var source = new ScriptedStream(Long[..60_000]) { BeforeRead = () => Interlocked.Increment(ref reads) };
        var destination = new ScriptedStream
        {
            BeforeWrite = () => Assert.True(++writes != 8 || SpinWait.SpinUntil(() => Volatile.Read(ref reads) > 8, Child.Patience)),
        };

        await BatchPipeline.RunAsync(
            new Copying { OnDevice = true }, new Transfer(source, destination, 2, null, new Io(isAsync, Token)));

        TestData.AssertSame(Long.AsSpan(0, 60_000), destination.Content.ToArray());
    }

    [Fact]
    public void HelpThatNeverArrivesHoldsNothingUp() => FreshProcess.RunWithBlockedPool(() =>
    {
        using var aes = BlockCipher.CreateAes(Key);
        var destination = new MemoryStream();

        Task encrypting = Cobblestone.EncryptAsync(Key, new MemoryStream(Long), destination, threads: 4, cancellationToken: Token);

        Assert.True(encrypting.IsCompletedSuccessfully);
        TestData.AssertSame(Long, Cobblestone.Decrypt(Key, destination.ToArray()));
        TestData.AssertSame(aes.EncryptEcb(Long, PaddingMode.None), aes.EncryptEcb(Long, PaddingMode.None, threads: 0));
    });

    [Fact]
    public void AnInterruptedCallEndsOnlyAfterItsWorkers()
    {
        Thread caller = Thread.CurrentThread;
        int helperReads = 0;
        var source = new ScriptedStream(Long)
        {
            BeforeRead = () =>
            {
                if (Thread.CurrentThread != caller && Interlocked.Increment(ref helperReads) == 1)
                {
                    caller.Interrupt();
                    Thread.Sleep(200);
                    helperReads = int.MinValue;
                }
            },
        };
        void AwaitHelper()
        {
            // Sleeping here would take the interruption before the pipeline does.
            while (source.Content.Position > 10_000 && Volatile.Read(ref helperReads) == 0)
            {
                Thread.Yield();
            }
        }

        var transfer = new Transfer(source, new ScriptedStream { BeforeWrite = AwaitHelper }, 2, null, Io.Blocking(Token));

        Assert.Throws<ThreadInterruptedException>(() => Io.Finish(BatchPipeline.RunAsync(new Copying { OnDevice = true }, transfer)));

        Assert.True(helperReads < 0);
    }

    [Fact]
    public void WorkersAreHalvedWhileThreadsArePutAsideAndComeBackAfterwards()
    {
        var limit = new WorkerLimit(most: 4);
        TimeSpan now = TimeSpan.Zero;
        int After(int batches, double milliseconds)
        {
            for (int batch = 0; batch < batches; batch++)
            {
                limit.Record(bytes: 1000, now, now += TimeSpan.FromMilliseconds(milliseconds));
            }

            return limit.Workers;
        }

        // A slow first call, ordinary variation, and one delay alone change nothing.
        Assert.Equal([4, 4, 4, 4, 4], (int[])[After(1, 30), After(10, 0.1), After(10, 0.5), After(1, 3), After(1000, 0.1)]);
        Assert.Equal([2, 1, 1, 2, 4], (int[])[After(2, 3), After(5, 3), After(1000, 0.1), After(1500, 0.1), After(9000, 0.1)]);
    }

    [Fact]
    public void ABufferIsClearedAsFarAsItWasHandedOutAndNoFurther()
    {
        List<byte[]> rented = [];
        using (var buffer = new GrowingBuffer(length => new Unpooled(length, rented)))
        {
            buffer.Get(10).Span.Fill(7);
            buffer.Get(4);
            Assert.Equal([7, 7, 7, 1], buffer.Get(100, keep: 3)[..4].ToArray());
        }

        Assert.Equal([10, 100], rented.Select(array => array.AsSpan().IndexOfAnyExcept((byte)0)));
    }

    private sealed class Unpooled : System.Buffers.IMemoryOwner<byte>
    {
        public Unpooled(int length, List<byte[]> rented)
        {
            rented.Add([.. Enumerable.Repeat((byte)1, 2 * length)]);
            Memory = rented[^1];
        }

        public Memory<byte> Memory { get; }

        public void Dispose()
        {
        }
    }

    /// <summary>Every batch from the failing one on throws, so only the order decides which is reported.</summary>
    private sealed class Copying(int failsAt = int.MaxValue, int slowEvery = 1) : BatchTransform
    {
        /// <summary>It keeps every worker, however busy the machine is.</summary>
        public bool OnDevice { get; init; }

        public override bool WaitsForDevice => OnDevice;

        public override int UnitSize => 1;

        public override bool Encrypts => true;

        public override int? FixedBatchSize => 3000;

        public override int GetMaxOutputLength(int inputLength) => inputLength;

        public override void Apply(Batch batch)
        {
            if (batch.Number % slowEvery == 1)
            {
                Thread.Sleep(1);
            }

            batch.Input.CopyTo(batch.Output.Span);
            batch.OutputLength = (int)Math.Clamp(failsAt - batch.Position, 0, batch.InputLength);
            if (batch.OutputLength < batch.InputLength)
            {
                throw new FormatException($"{batch.Position + batch.OutputLength}");
            }
        }
    }
}
