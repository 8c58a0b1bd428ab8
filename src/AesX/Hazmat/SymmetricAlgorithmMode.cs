using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX.Hazmat;

/// <summary>
/// A <see cref="PaddedMode"/> under the rules of .NET's <see cref="SymmetricAlgorithm"/>, where even the IV may overlap
/// the output.
/// </summary>
/// <remarks>A chain is the block of IV or ciphertext before the next input. ECB carries one along unused.</remarks>
internal readonly struct SymmetricAlgorithmMode
{
    private const int Largest = BlockSizes.Rijndael256;

    private readonly PaddedMode _mode;
    private readonly PaddingMode _padding;
    private readonly int _blockSize;

    // What a message is padded to a multiple of: a block, or CFB's segment.
    private readonly int _unit;

    private SymmetricAlgorithmMode(CipherMode mode, PaddingMode padding, bool encrypts, int blockSize, int unit, int step)
    {
        (_padding, Encrypts, _blockSize, _unit, Step) = (padding, encrypts, blockSize, unit, step);
        IsChained = mode != CipherMode.ECB;
        (Operation encryption, Operation decryption) = (mode, unit) switch
        {
            (CipherMode.ECB, _) => (Operation.EncryptEcb, Operation.DecryptEcb),
            (CipherMode.CFB, 1) => (Operation.EncryptCfb8, Operation.DecryptCfb8),
            (CipherMode.CFB, _) => (Operation.EncryptCfbBlocks, Operation.DecryptCfbBlocks),
            _ => (Operation.EncryptCbc, Operation.DecryptCbc),
        };
        _mode = new PaddedMode(encrypts ? encryption : decryption, unit, padding, threads: 1);
    }

    public bool Encrypts { get; }

    /// <summary>Whether a block depends on the one before it.</summary>
    public bool IsChained { get; }

    /// <summary>What an <see cref="ICryptoTransform"/> calls its block. No longer padding is accepted.</summary>
    public int Step { get; }

    /// <summary>Whether the end of a message must be known before its last block can be handed out.</summary>
    public bool RemovesPadding => !Encrypts && Padding.IsRemovable(_padding);

    /// <summary>As <see cref="Aes"/> has it, whose step is a block even in CFB8.</summary>
    /// <exception cref="CryptographicException">The mode is CFB, and the feedback is not one that .NET supports.</exception>
    public static SymmetricAlgorithmMode ForAes(CipherMode mode, PaddingMode padding, bool encrypts, int feedbackBits = 0)
    {
        int unit = mode != CipherMode.CFB ? BlockSizes.Aes
            : feedbackBits is 8 or 128 ? feedbackBits / 8
            : throw new CryptographicException($"CFB takes a feedback size of 8 or 128 bits, not {feedbackBits}.");
        return new(mode, padding, encrypts, BlockSizes.Aes, unit, step: BlockSizes.Aes);
    }

    /// <summary>As .NET Framework's <c>RijndaelManaged</c> has it, whose step in CFB is a segment.</summary>
    /// <exception cref="CryptographicException">The mode is CFB, and the feedback does not divide the block.</exception>
    public static SymmetricAlgorithmMode ForRijndael(
        int blockSize, CipherMode mode, PaddingMode padding, bool encrypts, int feedbackBits)
    {
        int unit = mode != CipherMode.CFB ? blockSize
            : 8 * blockSize % feedbackBits == 0 ? feedbackBits / 8
            : throw new CryptographicException(
                $"CFB takes a feedback size that divides the block's {8 * blockSize} bits, not {feedbackBits}.");
        return new(mode, padding, encrypts, blockSize, unit, step: unit);
    }

    public int GetCiphertextLength(int plaintextLength)
    {
        if (_padding == PaddingMode.None)
        {
            RequireWholeUnits(plaintextLength);
        }

        return checked(plaintextLength + Padding.GetLength(plaintextLength, _unit, _padding));
    }

    public void RequireWholeUnits(int length)
    {
        if (length % _unit != 0)
        {
            throw new CryptographicException($"The input's {length} bytes are not a whole number of {_unit}-byte blocks.");
        }
    }

    /// <summary>Whole units, with no padding. It moves the chain on.</summary>
    public void Transform(in BlockKey key, Span<byte> chain, ReadOnlySpan<byte> input, Span<byte> output)
    {
        if (_unit == 1 || _unit == _blockSize)
        {
            TransformAtOnce(key, chain, input, output);
            return;
        }

        // The engines' CFB feeds back a byte or a block. Any other segment is a message of its own, cut short of a block.
        input.CopyTo(output);
        for (int done = 0; done < input.Length; done += _unit)
        {
            TransformAtOnce(key, chain, output.Slice(done, _unit), output[done..]);
        }
    }

    /// <summary>Pads and encrypts the end of a message into exactly <see cref="GetCiphertextLength"/> bytes.</summary>
    public void EncryptLast(in BlockKey key, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext)
    {
        Span<byte> chain = Copy(iv, stackalloc byte[Largest]);
        if (Step == _blockSize)
        {
            _mode.Encrypt(key, chain, plaintext, ciphertext);
            return;
        }

        int body = plaintext.Length & -_unit;
        plaintext.CopyTo(ciphertext);
        Transform(key, chain, ciphertext[..body], ciphertext);
        _mode.Encrypt(key, chain, ciphertext[body..plaintext.Length], ciphertext[body..]);
    }

    /// <inheritdoc cref="PaddedMode.TryDecrypt"/>
    public bool TryDecryptLast(
        in BlockKey key, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext, out int length)
    {
        Span<byte> chain = Copy(iv, stackalloc byte[Largest]);
        if (Step == _blockSize)
        {
            return _mode.TryDecrypt(key, chain, ciphertext, plaintext, out length);
        }

        // The last segment goes first, since it tells whether anything is to be written.
        int body = Math.Max(0, ciphertext.Length - _unit);
        Span<byte> lastChain = Copy(iv, stackalloc byte[Largest]), last = stackalloc byte[Largest];
        PaddedMode.Advance(lastChain, ciphertext[..body]);
        _mode.TryDecrypt(key, lastChain, ciphertext[body..], last, out int rest);
        length = body + rest;
        if (length <= plaintext.Length)
        {
            Transform(key, chain, ciphertext[..body], plaintext);
            last[..rest].CopyTo(plaintext[body..]);
        }

        CryptographicOperations.ZeroMemory(last);
        return length <= plaintext.Length;
    }

    private static Span<byte> Copy(ReadOnlySpan<byte> iv, Span<byte> room)
    {
        iv.CopyTo(room);
        return room[..iv.Length];
    }

    private void TransformAtOnce(in BlockKey key, Span<byte> chain, ReadOnlySpan<byte> input, Span<byte> output)
    {
        ReadOnlySpan<byte> iv = Copy(chain, stackalloc byte[Largest]);
        PaddedMode.Advance(chain, Encrypts ? [] : input);
        _mode.Transform(key, iv, input, output);
        PaddedMode.Advance(chain, Encrypts ? output[..input.Length] : []);
    }
}
