using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Suites;

/// <summary>AES-256-GCM-SIV. The ratio of GCM is the fraction of its speed that GCM-SIV keeps.</summary>
public class GcmSiv : IDisposable
{
    private const int Tag = 16;

    private static readonly byte[] Key = Race.RandomBytes(32), Nonce = Race.RandomBytes(12);

    private readonly GcmSivCipher _siv = new(Key);
    private readonly GcmCipher _gcm = new(Key);
    private readonly GcmSivBlockCipher _peer = new();
    private byte[] _plaintext = [], _underSiv = [], _underGcm = [], _output = [];

    [Params(true, false)]
    public bool Encrypts { get; set; }

    [Params(16 * 1024)]
    public int Bytes { get; set; }

    [GlobalSetup]
    public void SetUp()
    {
        (_plaintext, _underSiv, _underGcm, _output) = (Race.RandomBytes(Bytes), new byte[Bytes + Tag], new byte[Bytes + Tag], new byte[Bytes + Tag]);
        _siv.Encrypt(Nonce, _plaintext, _underSiv.AsSpan(0, Bytes), _underSiv.AsSpan(Bytes));
        _gcm.Encrypt(Nonce, _plaintext, _underGcm.AsSpan(0, Bytes), _underGcm.AsSpan(Bytes));
        BouncyCastle();
        if (!_output.StartsWith(Encrypts ? _underSiv : _plaintext))
        {
            throw new InvalidOperationException("The messages disagree.");
        }
    }

    [Benchmark(Baseline = true)]
    public void AesX() => Run(_siv, _underSiv);

    [Benchmark]
    public void AesXGcm() => Run(_gcm, _underGcm);

    [Benchmark]
    public void BouncyCastle()
    {
        byte[] input = Encrypts ? _plaintext : _underSiv;
        _peer.Init(Encrypts, new AeadParameters(new KeyParameter(Key), 8 * Tag, Nonce));
        _peer.DoFinal(_output, _peer.ProcessBytes(input, 0, input.Length, _output, 0));
    }

    [GlobalCleanup]
    public void Dispose()
    {
        _siv.Dispose();
        _gcm.Dispose();
        GC.SuppressFinalize(this);
    }

    private void Run(AeadCipher cipher, byte[] message)
    {
        if (Encrypts)
        {
            cipher.Encrypt(Nonce, _plaintext, _output.AsSpan(0, Bytes), _output.AsSpan(Bytes));
        }
        else
        {
            cipher.Decrypt(Nonce, message.AsSpan(0, Bytes), message.AsSpan(Bytes), _output.AsSpan(0, Bytes));
        }
    }
}
