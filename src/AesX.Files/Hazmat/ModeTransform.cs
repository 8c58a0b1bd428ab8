using System.Security.Cryptography;
using AesX.Hazmat;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>CTR, CBC or ECB over a stream.</summary>
internal sealed class ModeTransform(BlockCipher cipher, OpenSslMode mode, byte[] iv, bool pads, bool encrypts) : BatchTransform
{
    public override bool Encrypts => encrypts;

    public override int UnitSize => mode == OpenSslMode.Ctr ? 1 : BlockSize;

    public override int Lookahead => pads && !encrypts && mode != OpenSslMode.Ctr ? 1 : 0;

    public override bool IsSerial => encrypts && mode == OpenSslMode.Cbc;

    private int BlockSize => cipher.BlockSizeInBytes;

    public override int GetMaxOutputLength(int inputLength) => inputLength + BlockSize;

    public override void Apply(Batch batch)
    {
        Span<byte> input = batch.Input, output = batch.Output.Span;
        if (mode == OpenSslMode.Ctr)
        {
            cipher.TransformCtr(iv, input, output, batch.Position);
            batch.OutputLength = input.Length;
            return;
        }

        if (batch.IsLast)
        {
            RequireWholeBlocks(batch.Position + input.Length);
        }

        PaddingMode padding = pads && batch.IsLast ? PaddingMode.PKCS7 : PaddingMode.None;
        batch.OutputLength = (mode, encrypts) switch
        {
            (OpenSslMode.Ecb, true) => cipher.EncryptEcb(input, output, padding),
            (OpenSslMode.Ecb, false) => cipher.DecryptEcb(input, output, padding),
            (_, true) => cipher.EncryptCbc(input, iv, output, padding),
            (_, false) => cipher.DecryptCbc(input, batch.Position == 0 ? iv : batch.History[^BlockSize..], output, padding),
        };
        if (IsSerial && !batch.IsLast)
        {
            output[..batch.OutputLength][^BlockSize..].CopyTo(iv);
        }
    }

    private void RequireWholeBlocks(long length)
    {
        if (encrypts && !pads && length % BlockSize != 0)
        {
            throw new InvalidDataException($"Without padding the plaintext must be whole {BlockSize}-byte blocks, but it has {length} bytes.");
        }

        if (!encrypts && (length % BlockSize != 0 || (pads && length == 0)))
        {
            throw new InvalidDataException(
                $"The ciphertext ends after {length} bytes, short of a whole {BlockSize}-byte block: it is cut, or in another mode or encoding.");
        }
    }
}
