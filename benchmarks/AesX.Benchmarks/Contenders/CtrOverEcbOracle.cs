using System.Security.Cryptography;
using AesX.Hazmat;

namespace AesX.Benchmarks.Contenders;

/// <summary>No other library has AES-512, so its bulk CTR is checked against single blocks, which take another path.</summary>
internal sealed class CtrOverEcbOracle(BlockCipher cipher, byte[] initialCounter) : IContender
{
    public void Run(ArraySegment<byte> source, ArraySegment<byte> destination)
    {
        byte[] counter = [.. initialCounter];
        for (int start = 0; start < source.Count; start += counter.Length)
        {
            byte[] keyStream = cipher.EncryptEcb(counter, PaddingMode.None);
            for (int i = 0; i < Math.Min(keyStream.Length, source.Count - start); i++)
            {
                destination[start + i] = (byte)(source[start + i] ^ keyStream[i]);
            }

            for (int i = counter.Length - 1; i >= 0 && ++counter[i] == 0; i--)
            {
            }
        }
    }

    public void Dispose() => cipher.Dispose();
}
