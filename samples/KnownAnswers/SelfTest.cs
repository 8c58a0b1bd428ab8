using System.Security.Cryptography;
using AesX;
using AesX.Hazmat;

namespace KnownAnswers;

/// <summary>Each mode on enough data to reach its bulk loop. The digests are of pyca/cryptography's output.</summary>
internal static class SelfTest
{
    private static readonly byte[] Data = [.. Enumerable.Range(0, 5003).Select(index => (byte)(index % 251))], Key = Data[..32], Iv = Data[100..116];

    /// <summary>The back end, and then "passed" or the modes that failed.</summary>
    public static string Run()
    {
        using var block = BlockCipher.CreateAes(Key);
        using var aes = new ManagedAes { Key = Key };
        using var xts = new XtsCipher(Data.AsSpan(0, 64));
        using AeadCipher gcm = new GcmCipher(Key), siv = new GcmSivCipher(Key);
        (string Name, string Digest, Func<byte[], byte[]> Encrypt, Func<byte[], byte[]> Decrypt)[] modes =
        [
            ("CTR", "7609662e4c9807f8ad28545a051c2f7c", input => InPlace(input, data => block.TransformCtr(Iv, data, data)), input => InPlace(input, data => block.TransformCtr(Iv, data, data))),
            ("CBC", "cff029a9a30710852eb445cac8d0ed58", input => aes.EncryptCbc(input, Iv), input => aes.DecryptCbc(input, Iv)),
            ("CFB8", "282233a99bb8354efe1c9657073a6a38", input => aes.EncryptCfb(input, Iv), input => aes.DecryptCfb(input, Iv)),
            ("XTS", "13f917f4d1f9fced24d2976eacd2573b", input => InPlace(input, data => xts.Encrypt(Iv, data, data)), input => InPlace(input, data => xts.Decrypt(Iv, data, data))),
            ("GCM", "6eb247baf21d62215e205113559db593", input => Encrypt(gcm, input), input => gcm.Open([.. Iv[..12], .. input], Iv)),
            ("GCM-SIV", "dafcbd2e3c814030f9448847ade1109b", input => Encrypt(siv, input), input => siv.Open([.. Iv[..12], .. input], Iv)),
            ("CMAC", "0171adbb1863b314ffce93c797956415", input => Cmac.HashData(Key, input), mac => Cmac.Verify(Key, Data, mac) ? Data : []),
        ];
        string[] failed =
        [
            .. from mode in modes
               let output = mode.Encrypt(Data)
               where Convert.ToHexStringLower(SHA256.HashData(output)[..16]) != mode.Digest || !mode.Decrypt(output).SequenceEqual(Data)
               select mode.Name,
        ];
        return $"{gcm.Backend}: {(failed.Length == 0 ? "passed" : $"FAILED {string.Join(", ", failed)}")}";
    }

    private static byte[] InPlace(byte[] input, Action<byte[]> transform)
    {
        byte[] copy = [.. input];
        transform(copy);
        return copy;
    }

    private static byte[] Encrypt(AeadCipher cipher, byte[] plaintext) =>
        InPlace(new byte[plaintext.Length + 16], output => cipher.Encrypt(Iv.AsSpan(0, 12), plaintext, output.AsSpan(..^16), output.AsSpan(^16..), Iv));
}
