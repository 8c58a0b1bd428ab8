using AesX.Benchmarks.Contenders;
using AesX.Benchmarks.Harness;
using AesX.Hazmat;
using BenchmarkDotNet.Attributes;

namespace AesX.Benchmarks.Suites;

/// <summary>One sector of 4 KiB. The ratio of ECB is the fraction of its speed that XTS keeps.</summary>
[Config(typeof(ProcessorClass.WithAndWithoutGfniConfig))]
public class Xts : Suite
{
    [Params(128, 256)]
    public int KeyBits { get; set; }

    [Params(4096)]
    public int Bytes { get; set; }

    // No peer that is always there has XTS, so decryption checks it.
    [GlobalSetup(Target = nameof(AesX))]
    public void SetUpAesX()
    {
        var cipher = new XtsCipher(Key(2 * KeyBits));
        var encryption = new FunctionContender((source, destination) => cipher.Encrypt(7, source, destination), cipher);
        Enter(Bytes, encryption, new FunctionContender((source, destination) =>
        {
            byte[] decrypted = new byte[Bytes];
            encryption.Run(source, destination);
            cipher.Decrypt(7, destination, decrypted);
            if (!decrypted.AsSpan().SequenceEqual(source) || decrypted.AsSpan().SequenceEqual(destination))
            {
                throw new InvalidOperationException("XTS does not decrypt its own output.");
            }
        }));
    }

    [GlobalSetup(Target = nameof(AesXEcb))]
    public void SetUpAesXEcb() =>
        Enter(Bytes, new AesXContender(Work.EcbEncrypt, BlockCipher.CreateAes(Key(KeyBits)), Iv), new BouncyCastleContender(Work.EcbEncrypt, Key(KeyBits), Iv));

    [Benchmark(Baseline = true)]
    public void AesX() => Run();

    [Benchmark]
    public void AesXEcb() => Run();
}
