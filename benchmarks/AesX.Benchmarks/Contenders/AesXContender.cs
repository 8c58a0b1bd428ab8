using System.Security.Cryptography;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;

namespace AesX.Benchmarks.Contenders;

internal sealed class AesXContender : IContender
{
    private readonly Work _work;
    private readonly BlockCipher _cipher;
    private readonly byte[] _iv;
    private readonly int _threads;

    public AesXContender(Work work, BlockCipher cipher, byte[] iv, int threads = 1)
    {
        ProcessorClass.Confirm(cipher.Backend);
        (_work, _cipher, _iv, _threads) = (work, cipher, iv, threads);
    }

    public string Backend => _cipher.Backend;

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        switch (_work)
        {
            case Work.Ctr:
                _cipher.TransformCtr(_iv, source, destination, threads: _threads);
                break;
            case Work.EcbEncrypt:
                _cipher.EncryptEcb(source, destination, PaddingMode.None, _threads);
                break;
            case Work.EcbDecrypt:
                _cipher.DecryptEcb(source, destination, PaddingMode.None, _threads);
                break;
            case Work.CbcEncrypt:
                _cipher.EncryptCbc(source, _iv, destination, PaddingMode.None);
                break;
            default:
                _cipher.DecryptCbc(source, _iv, destination, PaddingMode.None, _threads);
                break;
        }
    }

    public void Dispose() => _cipher.Dispose();
}
