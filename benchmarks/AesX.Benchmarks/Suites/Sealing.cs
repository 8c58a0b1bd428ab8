using System.Security.Cryptography;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>A token under a random nonce, beside .NET's encryption alone, which is handed its nonce.</summary>
public class Sealing : IDisposable
{
    private const int Nonce = 12, Tag = 16;

    private static readonly byte[] Key = Race.RandomBytes(32);

    private readonly GcmCipher _gcm = new(Key);
    private readonly XaesGcmCipher _xaes = new(Key);
    private readonly AesGcm _dotNet = new(Key, Tag);
    private byte[] _plaintext = [];
    private byte[] _message = [];

    [Params(64)]
    public int Bytes { get; set; }

    [GlobalSetup]
    public void SetUp()
    {
        (_plaintext, _message) = (Race.RandomBytes(Bytes), new byte[_xaes.GetSealedLength(Bytes)]);
        SealInto();
        byte[] sealedByAesX = _message[.._gcm.GetSealedLength(Bytes)];
        DotNet();
        bool agrees = _message.StartsWith(sealedByAesX);
        XaesSealInto();
        if (!agrees || !_xaes.Open(_message).SequenceEqual(_plaintext))
        {
            throw new InvalidOperationException("The sealed messages disagree.");
        }
    }

    [Benchmark(Baseline = true)]
    public void SealInto() => _gcm.SealInto(_plaintext, _message);

    [Benchmark]
    public void XaesSealInto() => _xaes.SealInto(_plaintext, _message);

    [Benchmark]
    public void DotNet() => _dotNet.Encrypt(_message.AsSpan(0, Nonce), _plaintext, _message.AsSpan(Nonce, Bytes), _message.AsSpan(Nonce + Bytes, Tag));

    [GlobalCleanup]
    public void Dispose()
    {
        _gcm.Dispose();
        _xaes.Dispose();
        _dotNet.Dispose();
        GC.SuppressFinalize(this);
    }
}
