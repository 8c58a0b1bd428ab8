using System.Security.Cryptography;
using AesX.Backends;
using AesX.Modes;

namespace AesX.Hazmat;

/// <summary>A mode, padding and direction under the rules of .NET's <see cref="Aes"/>, where buffers may overlap in any way.</summary>
/// <remarks>A chain is the 16 bytes of IV or ciphertext before the next input. ECB carries one along unused.</remarks>
internal readonly unsafe struct ClassicMode
{
    public const int Block = BlockSizes.Aes;

    private readonly CipherMode _mode;
    private readonly PaddingMode _padding;

    // What a message is padded to a multiple of.
    private readonly int _unit;

    /// <exception cref="CryptographicException">The mode is CFB, and the feedback is not one that .NET supports.</exception>
    public ClassicMode(CipherMode mode, PaddingMode padding, bool encrypts, int feedbackBits = 0)
    {
        (_mode, _padding, Encrypts) = (mode, padding, encrypts);
        _unit = mode != CipherMode.CFB ? Block
            : feedbackBits is 8 or 128 ? feedbackBits / 8
            : throw new CryptographicException($"CFB takes a feedback size of 8 or 128 bits, not {feedbackBits}.");
    }

    public bool Encrypts { get; }

    /// <summary>Whether the end of a message must be known before its last block can be handed out.</summary>
    public bool RemovesPadding => !Encrypts && Padding.IsRemovable(_padding);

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
    public void Transform(in ExpandedKey.Lease key, Span<byte> chain, ReadOnlySpan<byte> input, Span<byte> output)
    {
        output = output[..input.Length];
        if (input.Overlaps(output, out int shift) && shift != 0)
        {
            input.CopyTo(output);
            input = output;
        }

        byte* iv = stackalloc byte[Block];
        chain.CopyTo(new Span<byte>(iv, Block));
        Advance(chain, Encrypts ? [] : input);
        fixed (byte* source = input, destination = output)
        {
            if (_mode == CipherMode.CFB)
            {
                key.Engine.TransformCfb(key.Schedule, Encrypts, iv, _unit, source, destination, input.Length);
            }
            else
            {
                Operation operation = _mode == CipherMode.ECB ? (Encrypts ? Operation.EncryptEcb : Operation.DecryptEcb) : Encrypts ? Operation.EncryptCbc : Operation.DecryptCbc;
                new BlockJob(operation, iv, 0, source, destination, input.Length).RunHere(key.Engine, key.Schedule);
            }
        }

        Advance(chain, Encrypts ? output : []);
    }

    /// <summary>Pads and encrypts the end of a message into exactly <see cref="GetCiphertextLength"/> bytes.</summary>
    public void EncryptLast(in ExpandedKey.Lease key, Span<byte> chain, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext)
    {
        int body = plaintext.Length - (plaintext.Length % _unit);
        Span<byte> last = (stackalloc byte[Block])[..(ciphertext.Length - body)];
        plaintext[body..].CopyTo(last);
        Padding.Write(last[(plaintext.Length - body)..], _padding);
        Transform(key, chain, plaintext[..body], ciphertext);
        Transform(key, chain, last, ciphertext[body..]);
        CryptographicOperations.ZeroMemory(last);
    }

    /// <summary>
    /// Decrypts the end of a message, and its last block first, so nothing is written if the padding is bad or the
    /// plaintext does not fit. <paramref name="length"/> is that of the plaintext either way.
    /// </summary>
    public bool TryDecryptLast(in ExpandedKey.Lease key, ReadOnlySpan<byte> iv, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext, out int length)
    {
        int body = RemovesPadding ? Math.Max(0, ciphertext.Length - Block) : ciphertext.Length;
        Span<byte> chain = stackalloc byte[Block], chainOfLast = stackalloc byte[Block], last = (stackalloc byte[Block])[..(ciphertext.Length - body)];
        iv.CopyTo(chain);
        iv.CopyTo(chainOfLast);
        try
        {
            length = ciphertext.Length;
            if (RemovesPadding)
            {
                Advance(chainOfLast, ciphertext[..body]);
                Transform(key, chainOfLast, ciphertext[body..], last);
                int padding = last.IsEmpty ? 0 : Verdict.Reveal(Padding.Measure(last, _padding));
                length -= padding > 0 ? padding : throw Padding.CreateFailure();
            }

            if (length > plaintext.Length)
            {
                return false;
            }

            Transform(key, chain, ciphertext[..body], plaintext);
            last[..(length - body)].CopyTo(plaintext[body..]);
            return true;
        }
        finally
        {
            CryptographicOperations.ZeroMemory(last);
        }
    }

    private static void Advance(Span<byte> chain, ReadOnlySpan<byte> ciphertext)
    {
        int fresh = Math.Min(Block, ciphertext.Length);
        chain[fresh..].CopyTo(chain);
        ciphertext[^fresh..].CopyTo(chain[^fresh..]);
    }
}
