using AesX.Tests.Reference;

namespace AesX.Tests.Aead;

/// <summary>GCM's first message under a key, and every XAES message, computes only the powers of H that it needs.</summary>
public class NewKeyTests
{
    private static readonly byte[] Data = TestData.Random(1200, seed: 1);

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AFirstMessageOfAnyLengthIsRightAndSoAreLongerOnesAfterIt(string backend)
    {
        for (int length = 0; length <= 1100; length += length < 300 ? 1 : 7)
        {
            byte[] key = TestData.Random(16 + (8 * (length % 3)), seed: length);
            byte[] nonce = Data[..(length % 5 == 4 ? 1 + (length * 7 % 700) : 12)];
            byte[] associated = Data[..(length % 4 == 3 ? length * 11 % 600 : length % 20)];
            using var cipher = new GcmCipher(GcmBackends.Named(backend), key, 16);
            foreach (byte[] plaintext in (byte[][])[Data[..length], Data[..(length + 100)]])
            {
                TestData.AssertSame(
                    ReferenceAeads.Gcm(key, nonce, plaintext, associated), cipher.EncryptJoined(nonce, plaintext, associated));
            }
        }
    }

    // A 256-bit key is expanded only when its first message comes, so the caller's copy must no longer matter by then.
    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void AFirstMessageMayBeADecryptionAfterTheKeyWasCleared(string backend)
    {
        foreach (int length in (int[])[0, 16, 17, 48, 128, 129, 1200])
        {
            byte[] key = TestData.Random(32, seed: length), nonce = Data[..12];
            byte[] message = ReferenceAeads.Gcm(key, nonce, Data[..length], []);
            using var cipher = new GcmCipher(GcmBackends.Named(backend), key, 16);
            Array.Clear(key);

            TestData.AssertSame(Data.AsSpan(..length), cipher.DecryptJoined(nonce, message, []));
        }
    }

    [Theory]
    [MemberData(nameof(GcmBackends.All), MemberType = typeof(GcmBackends))]
    public void XaesIsRightPastTheShortKernels(string backend)
    {
        byte[] key = Data[..32], nonce = Data[32..56], messageKey = ReferenceAeads.DeriveXaesKey(key, nonce);
        using var cipher = new XaesGcmCipher(GcmBackends.Named(backend), key);
        for (int length = 0; length <= Data.Length; length += 5)
        {
            byte[] plaintext = Data[..length], associated = Data[..(length * 13 % 600)];
            byte[] expected = ReferenceAeads.Gcm(messageKey, nonce[12..], plaintext, associated);

            TestData.AssertSame(expected, cipher.EncryptJoined(nonce, plaintext, associated));
            TestData.AssertSame(plaintext, cipher.Open([.. nonce, .. expected], associated));
        }
    }

    [Fact]
    public async Task ThreadsMaySendTheFirstMessagesTogether()
    {
        const int Threads = 3;
        byte[] key = Data[..32], nonce = Data[..12];
        GcmCipher[] ciphers = [.. Enumerable.Range(0, 1000).Select(_ => new GcmCipher(key))];
        using var together = new Barrier(Threads);
        int wrong = 0;
        void Send(byte[] plaintext)
        {
            byte[] expected = ReferenceAeads.Gcm(key, nonce, plaintext, []);
            foreach (GcmCipher cipher in ciphers)
            {
                together.SignalAndWait(TestContext.Current.CancellationToken);
                Interlocked.Add(ref wrong, cipher.EncryptJoined(nonce, plaintext, []).SequenceEqual(expected) ? 0 : 1);
            }
        }

        await Task.WhenAll(((int[])[20, 200, 1200]).Select(length => Task.Factory.StartNew(
            () => Send(Data[..length]), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)));

        Assert.Equal(0, wrong);
        Array.ForEach(ciphers, cipher => cipher.Dispose());
    }
}
