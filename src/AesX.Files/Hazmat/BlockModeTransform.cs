using System.Security.Cryptography;
using System.Text.Unicode;
using AesX.Hazmat;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files.Hazmat;

/// <summary>CBC or ECB over a stream, with its padding.</summary>
internal sealed class BlockModeTransform(
    BlockCipher cipher, OpenSslMode mode, SecretBytes iv, PaddingMode padding, bool encrypts, Action<string> warn)
    : BatchTransform
{
    public override bool Encrypts => encrypts;

    public override int UnitSize => BlockSize;

    public override int Lookahead => padding != PaddingMode.None && !encrypts ? 1 : 0;

    public override bool IsSerial => encrypts && mode == OpenSslMode.Cbc;

    private int BlockSize => cipher.BlockSizeInBytes;

    public override int GetMaxOutputLength(int inputLength) => inputLength + BlockSize;

    public override void Apply(Batch batch)
    {
        if (batch.IsLast)
        {
            RequireWholeBlocks(batch.Position + batch.InputLength);
        }

        Span<byte> input = batch.Input, output = batch.Output.Span;
        ReadOnlySpan<byte> chain = encrypts || batch.Position == 0 ? iv.Span : batch.History[^BlockSize..];
        PaddingMode ending = batch.IsLast ? padding : PaddingMode.None;
        int length = (mode, encrypts) switch
        {
            (OpenSslMode.Ecb, true) => cipher.EncryptEcb(input, output, ending),
            (OpenSslMode.Ecb, false) => cipher.DecryptEcb(input, output, ending),
            (_, true) => cipher.EncryptCbc(input, chain, output, ending),
            (_, false) => cipher.DecryptCbc(input, chain, output, ending),
        };
        if (IsSerial && !batch.IsLast)
        {
            output[..length][^BlockSize..].CopyTo(iv.Span);
        }

        if (ending == PaddingMode.Zeros && encrypts && batch.Position + input.Length > 0)
        {
            WarnOfOwnZero(input.IsEmpty ? batch.History[^1] : input[^1]);
        }

        bool dropsZeros = ending == PaddingMode.Zeros && !encrypts && length > 0;
        batch.OutputLength = dropsZeros ? length - CountZeros(output[..length][^BlockSize..]) : length;
    }

    private void WarnOfOwnZero(byte last)
    {
        if (last == 0)
        {
            warn("The plaintext ends in a zero byte, which decrypting would take for padding and drop. PKCS#7 padding keeps it.");
        }
    }

    // One binary plaintext in 256 ends in the byte 1, so that is a sign of padding only after text.
    private static bool EndsInPkcs7(ReadOnlySpan<byte> block) => block[^1] switch
    {
        0 => false,
        1 => block[..^1].IndexOfAnyInRange((byte)0, (byte)8) < 0 && Utf8.IsValid(block[..^1]),
        byte count => count <= block.Length && !block[^count..].ContainsAnyExcept(count),
    };

    // All of the block may go, because BouncyCastle pads whole blocks with another, and mcrypt pads nothing with one.
    private int CountZeros(ReadOnlySpan<byte> lastBlock)
    {
        if (EndsInPkcs7(lastBlock))
        {
            warn(
                "The data ends in PKCS#7 padding, not in zeros. Read with PKCS#7 padding, it loses those bytes. " +
                "Read with zero padding, it keeps them as plaintext.");
        }

        return BlockSize - lastBlock.TrimEnd((byte)0).Length;
    }

    private void RequireWholeBlocks(long length)
    {
        if (encrypts && padding == PaddingMode.None && length % BlockSize != 0)
        {
            throw new InvalidDataException(
                $"Without padding the plaintext must be whole {BlockSize}-byte blocks, but it has {length} bytes.");
        }

        if (!encrypts && (length % BlockSize != 0 || (padding == PaddingMode.PKCS7 && length == 0)))
        {
            throw new InvalidDataException(
                $"The ciphertext ends after {length} bytes, short of a whole {BlockSize}-byte block: " +
                "it is cut, or in another mode or encoding.");
        }
    }
}
