using System.Security.Cryptography;

namespace AesX.Benchmarks.Contenders;

/// <summary>The one-shot methods of .NET's own class, which has no CTR.</summary>
internal sealed class DotNetContender : IContender
{
    private readonly Aes _aes = Aes.Create();
    private readonly Work _work;
    private readonly byte[] _iv;

    public DotNetContender(Work work, byte[] key, byte[] iv) => (_work, _aes.Key, _iv) = (work, key, iv);

    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination) => _ = _work switch
    {
        Work.EcbEncrypt => _aes.EncryptEcb(source, destination, PaddingMode.None),
        Work.EcbDecrypt => _aes.DecryptEcb(source, destination, PaddingMode.None),
        Work.CbcEncrypt => _aes.EncryptCbc(source, _iv, destination, PaddingMode.None),
        Work.CbcDecrypt => _aes.DecryptCbc(source, _iv, destination, PaddingMode.None),
        _ => throw new NotSupportedException($".NET has no {_work}."),
    };

    public void Dispose() => _aes.Dispose();
}
