using AesX.Backends.Vaes;
using AesX.Dispatch;
using AesX.Tests.Vectors;

namespace AesX.Tests.Vaes;

/// <summary>What the contract suite's inputs are too short for.</summary>
[Trait("Needs", "Vaes")]
public class LongInputTests
{
    private const int TwoBatches = 1024, SeveralCalls = (3 * RoutineCall.LongestCall) + TwoBatches + 48;

    private static readonly byte[] Key = TestData.Random(32, seed: 1), Iv = TestData.Random(16, seed: 2), Input = TestData.Random(SeveralCalls, seed: 3);

    // A published case would never leave the intrinsics. Repeated, it fills every lane in ECB, and starts the output in
    // the other modes.
    [Fact]
    public void NistCasesHoldWhenRepeated()
    {
        foreach (ModeEngine engine in VaesWidths.Require())
        {
            int count = 0;
            foreach (VectorCase vector in PublishedCases("ECB"))
            {
                using var cipher = new BlockCipher(engine, vector.Key);
                TestData.AssertSame(Repeat(vector.Ciphertext), cipher.EncryptEcb(Repeat(vector.Plaintext), PaddingMode.None));
                TestData.AssertSame(Repeat(vector.Plaintext), cipher.DecryptEcb(Repeat(vector.Ciphertext), PaddingMode.None));
                count++;
            }

            foreach (VectorCase vector in PublishedCases("CBC"))
            {
                using var cipher = new BlockCipher(engine, vector.Key);
                AssertStarts(vector.Plaintext, cipher.DecryptCbc(Repeat(vector.Ciphertext), vector.Iv, PaddingMode.None));
                count++;
            }

            foreach (GcmCase vector in GcmCase.Published.Where(vector => vector.Plaintext is [_, ..] && vector.Tag.Length == 16))
            {
                byte[] data = Repeat(vector.Plaintext!);
                if (vector.Nonce.Length >= 8)
                {
                    using var cipher = new GcmCipher(engine.Gcm, vector.Key, 16);
                    data = cipher.EncryptJoined(vector.Nonce, data, vector.AssociatedData);
                }
                else
                {
                    // A shorter nonce is only for decrypting, which applies the same key stream.
                    using var gcm = new IncrementalGcm(engine.Gcm, encrypts: false, vector.Key, vector.Nonce, vector.AssociatedData);
                    gcm.Transform(data, data);
                }

                AssertStarts(vector.Ciphertext, data);
                count++;
            }

            foreach (var record in Directory.GetFiles(VectorFiles.Published("XTS"), "*.rsp", SearchOption.AllDirectories).SelectMany(Records.Read)
                .Where(record => record.ContainsKey("i") && record.Number("DataUnitLen") % 128 == 0))
            {
                using var cipher = new XtsCipher(engine, record.Bytes("Key"));
                byte[] encrypted = Repeat(record.Bytes("PT")), decrypted = Repeat(record.Bytes("CT"));
                cipher.Encrypt(record.Bytes("i"), encrypted, encrypted);
                cipher.Decrypt(record.Bytes("i"), decrypted, decrypted);
                AssertStarts(record.Bytes("CT"), encrypted);
                AssertStarts(record.Bytes("PT"), decrypted);
                count++;
            }

            Assert.InRange(count, 8000, 10_000);
        }
    }

    [Fact]
    public void EveryModeCarriesOnFromOneCallToTheNext() => Assert.All(VaesWidths.Require(), AssertSameAsTheIntrinsics);

    [Fact]
    public void Aes512CarriesOnFromOneCallToTheNext()
    {
        VaesWidths.RequireProcessor();
        AssertAes512SameAsTheIntrinsics(Named("x86-vaes-256", blockSize: 64));
    }

    [Fact]
    public async Task ManyThreadsShareAKeyWhileCollectionsMoveTheirBuffers()
    {
        using var intrinsics = new Ciphers(Named("x86-aesni", blockSize: 16));
        byte[][] expected = [.. intrinsics.RunAll()];
        foreach (ModeEngine engine in VaesWidths.Require())
        {
            using var shared = new Ciphers(engine);
            int collections = 0;
            void Work()
            {
                do
                {
                    Assert.All(expected.Zip(shared.RunAll()), pair => TestData.AssertSame(pair.First, pair.Second));
                }
                while (Volatile.Read(ref collections) < 30);
            }

            var workers = Task.WhenAll(Enumerable.Range(0, 8).Select(_ => Task.Factory.StartNew(Work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)));
            while (Interlocked.Increment(ref collections) < 30)
            {
                System.Runtime.GCSettings.LargeObjectHeapCompactionMode =
                    System.Runtime.GCLargeObjectHeapCompactionMode.CompactOnce;
                GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
                Thread.Sleep(2);
            }

            await workers;
        }
    }

    // A collection that had to wait for the whole call would find its output all written.
    [Fact]
    public async Task ACollectionGetsInDuringOneLongCall()
    {
        using var cipher = new BlockCipher(VaesWidths.Require()[0], Key);
        byte[] data = GC.AllocateArray<byte>(256 << 20, pinned: true);
        bool gotIn = false;
        for (int attempt = 0; attempt < 20 && !gotIn; attempt++)
        {
            Array.Clear(data);
            bool IsWritten(Range part) => data.AsSpan(part).ContainsAnyExcept((byte)0);
            Task call = Task.Run(() => cipher.EncryptEcb(data, data, PaddingMode.None), TestContext.Current.CancellationToken);
            SpinWait.SpinUntil(() => IsWritten(..16), Child.Patience);
            GC.Collect(0);
            gotIn = !IsWritten(^16..);
            await call;
        }

        Assert.True(gotIn);
    }

    internal static void AssertSameAsTheIntrinsics(ModeEngine engine)
    {
        using Ciphers wide = new(engine), intrinsics = new(Named("x86-aesni", blockSize: 16));
        Assert.All(intrinsics.RunAll().Zip(wide.RunAll()), pair => TestData.AssertSame(pair.First, pair.Second));
    }

    internal static void AssertAes512SameAsTheIntrinsics(ModeEngine engine)
    {
        using BlockCipher wide = new(engine, Key), intrinsics = new(Named("x86-aesni", blockSize: 64), Key);
        byte[] iv = TestData.Random(64, seed: 4), input = TestData.Random((2 * RoutineCall.LongestCall) + (7 * 64), seed: 5);
        Assert.All(Transformations.All, way => TestData.AssertSame(intrinsics.Apply(way, iv, input), wide.Apply(way, iv, input)));
    }

    // The last of that name, because a VAES back end that cannot run takes the name of the intrinsics.
    private static ModeEngine Named(string name, int blockSize) => Engines.All(blockSize).Last(engine => engine.Name == name);

    private static IEnumerable<VectorCase> PublishedCases(string mode) =>
        Directory.GetFiles(VectorFiles.Published(mode), "*.rsp").Where(path => !Path.GetFileName(path).Contains("MCT", StringComparison.Ordinal)).SelectMany(VectorFiles.Read);

    private static byte[] Repeat(byte[] bytes) =>
        [.. Enumerable.Range(0, TwoBatches).Select(index => bytes[index % bytes.Length])];

    private static void AssertStarts(byte[] expected, byte[] actual) =>
        TestData.AssertSame(expected, actual.AsSpan(0, expected.Length));

    private sealed class Ciphers(ModeEngine engine) : IDisposable
    {
        private readonly BlockCipher _block = new(engine, Key);
        private readonly XtsCipher _xts = new(engine, Key);
        private readonly AeadCipher[] _aeads = [new GcmCipher(engine.Gcm, Key, 16), new GcmSivCipher(engine.Gcm, Key)];

        /// <summary>In place, where a slip between calls does most harm.</summary>
        public IEnumerable<byte[]> RunAll()
        {
            byte[] data = [.. Input], tag = new byte[16];
            foreach (Transformation transformation in Transformations.All)
            {
                _block.Apply(transformation, Iv, data, data);
                yield return [.. data];
            }

            _xts.Encrypt(1, data, data);
            yield return [.. data];
            _xts.Decrypt(2, data.AsSpan(5), data.AsSpan(5));
            yield return [.. data];
            foreach (AeadCipher aead in _aeads)
            {
                aead.Encrypt(Iv.AsSpan(0, 12), data, data, tag);
                yield return [.. data, .. tag];
                aead.Decrypt(Iv.AsSpan(0, 12), data, tag, data);
                yield return [.. data];
            }
        }

        public void Dispose() => Array.ForEach<IDisposable>([_block, _xts, .. _aeads], cipher => cipher.Dispose());
    }
}
