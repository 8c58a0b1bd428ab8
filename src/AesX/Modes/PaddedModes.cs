using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>ECB and CBC over whole messages, whose arguments are already valid. An empty IV means ECB.</summary>
internal static unsafe class PaddedModes
{
    /// <summary>Fills <paramref name="ciphertext"/>, which has exactly the padded length.</summary>
    public static void Encrypt(
        in ExpandedKey.Lease key, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext, PaddingMode padding, int threads)
    {
        Operation operation = iv.IsEmpty ? Operation.EncryptEcb : Operation.EncryptCbc;
        int blockSize = key.Engine.BlockSize;
        int body = plaintext.Length & -blockSize;
        fixed (byte* first = iv, source = plaintext, destination = ciphertext)
        {
            new BlockJob(operation, first, 0, source, destination, body).Run(key, threads);
            if (ciphertext.Length > body)
            {
                plaintext[body..].CopyTo(ciphertext[body..]);
                Padding.Write(ciphertext[plaintext.Length..], padding);
                byte* last = destination + body;
                new BlockJob(operation, body == 0 ? first : last - blockSize, 0, last, last, blockSize).RunHere(key.Engine, key.Schedule);
            }
        }
    }

    /// <summary>
    /// Decrypts the last block first, so nothing is written if the padding is bad or the plaintext does not fit.
    /// <paramref name="length"/> is that of the plaintext either way.
    /// </summary>
    public static bool TryDecrypt(
        in ExpandedKey.Lease key, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext, PaddingMode padding, int threads, out int length)
    {
        Operation operation = iv.IsEmpty ? Operation.DecryptEcb : Operation.DecryptCbc;
        int blockSize = key.Engine.BlockSize;
        int body = ciphertext.Length;
        length = body;
        byte* lastBlock = stackalloc byte[BlockSizes.Largest];
        fixed (byte* first = iv, source = ciphertext, destination = plaintext)
        {
            try
            {
                if (Padding.IsRemovable(padding))
                {
                    body -= blockSize;
                    if (body < 0)
                    {
                        ThrowBadPadding();
                    }

                    byte* last = source + body;
                    new BlockJob(operation, body == 0 ? first : last - blockSize, 0, last, lastBlock, blockSize).RunHere(key.Engine, key.Schedule);
                    int paddingLength = Verdict.Reveal(Padding.Measure(new ReadOnlySpan<byte>(lastBlock, blockSize), padding));
                    if (paddingLength == 0)
                    {
                        ThrowBadPadding();
                    }

                    length -= paddingLength;
                }

                if (length > plaintext.Length)
                {
                    return false;
                }

                new BlockJob(operation, first, 0, source, destination, body).Run(key, threads);
                Bytes.Copy(lastBlock, destination + body, length - body);
                return true;
            }
            finally
            {
                Bytes.Clear(lastBlock, BlockSizes.Largest);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ThrowBadPadding() => throw Padding.CreateFailure();
}
