using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>Runs one contender, chosen and checked by a setup method for each benchmark.</summary>
public abstract class Suite : IDisposable
{
    private Race? _race;
    private IContender? _contender;

    private protected static byte[] Iv => Race.RandomBytes(16);

    [GlobalCleanup]
    public void Dispose()
    {
        _race?.Dispose();
        GC.SuppressFinalize(this);
    }

    private protected static byte[] Key(int bits) => Race.RandomBytes(bits / 8);

    private protected void Enter(int bytes, IContender contender, IContender oracle)
    {
        _race = new Race(bytes);
        _contender = _race.Enter(contender, oracle);
    }

    private protected void Enter(PeerMode mode, string library, int keyBits, int bytes)
    {
        _race = new Race(bytes);
        _contender = mode.Enter(_race, library, keyBits, bytes);
    }

    private protected void Run() => _race!.Run(_contender!);
}
