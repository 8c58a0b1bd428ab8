using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Modes;
using Org.BouncyCastle.Crypto.Parameters;

namespace AesX.Benchmarks.Contenders;

/// <summary>BouncyCastle's modes over its best engine: AES-NI where it finds that, and tables otherwise.</summary>
internal sealed class BouncyCastleContender : IContender
{
    private readonly IBlockCipher _mode;

    public BouncyCastleContender(Work work, byte[] key, byte[] iv)
    {
        IBlockCipher engine = AesUtilities.CreateEngine();
        Console.WriteLine($"// BouncyCastle engine: {engine.GetType().Name}");
        _mode = work switch
        {
            Work.Ctr => new SicBlockCipher(engine),
            Work.CbcEncrypt or Work.CbcDecrypt => new CbcBlockCipher(engine),
            _ => engine,
        };
        var keyOnly = new KeyParameter(key);
        _mode.Init(work is not (Work.EcbDecrypt or Work.CbcDecrypt), _mode == engine ? keyOnly : new ParametersWithIV(keyOnly, iv));
    }

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        Span<byte> input = source, output = destination;
        for (int done = 0; done < input.Length;)
        {
            done += _mode.ProcessBlock(input[done..], output[done..]);
        }
    }

    public void Dispose()
    {
    }
}
