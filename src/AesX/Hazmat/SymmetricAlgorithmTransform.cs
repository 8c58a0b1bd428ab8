using System.Security.Cryptography;
using AesX.Backends;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>
/// The encryptor or decryptor of a <see cref="ManagedAes"/> or a <see cref="ManagedRijndael"/>. It has a key of its own,
/// so it outlives its maker.
/// </summary>
internal sealed class SymmetricAlgorithmTransform(SymmetricAlgorithmMode mode, ExpandedKey<BlockKey> key, byte[] iv)
    : ICryptoTransform
{
    private readonly byte[] _chain = [.. iv];

    // The last block of ciphertext so far, which may turn out to hold the padding.
    private readonly byte[] _held = new byte[mode.Step];
    private int _heldLength;

    public bool CanReuseTransform => true;

    public bool CanTransformMultipleBlocks => true;

    public int InputBlockSize => Block;

    public int OutputBlockSize => Block;

    private int Block => mode.Step;

    public int TransformBlock(byte[] inputBuffer, int inputOffset, int inputCount, byte[] outputBuffer, int outputOffset)
    {
        ReadOnlySpan<byte> input = Slice(inputBuffer, inputOffset, inputCount);
        if (inputCount == 0 || inputCount % Block != 0)
        {
            throw new ArgumentOutOfRangeException(nameof(inputCount), inputCount, "It must be one or more whole blocks.");
        }

        ArgumentNullException.ThrowIfNull(outputBuffer);
        ArgumentOutOfRangeException.ThrowIfNegative(outputOffset);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(outputOffset, outputBuffer.Length - inputCount);
        Span<byte> output = outputBuffer.AsSpan(outputOffset);
        using ExpandedKey<BlockKey>.Lease lease = Acquire(keepsState: mode.IsChained || mode.RemovesPadding);
        if (!mode.RemovesPadding)
        {
            mode.Transform(lease.State, _chain, input, output);
            return inputCount;
        }

        // The output runs a block behind, so in place it must not be written before the input has been read.
        Span<byte> released = (stackalloc byte[BlockSizes.Largest])[.._heldLength];
        mode.Transform(lease.State, _chain, _held.AsSpan(0, released.Length), released);
        input[^Block..].CopyTo(_held);
        _heldLength = Block;
        mode.Transform(lease.State, _chain, input[..^Block], output[released.Length..]);
        released.CopyTo(output);
        CryptographicOperations.ZeroMemory(released);
        return released.Length + inputCount - Block;
    }

    public byte[] TransformFinalBlock(byte[] inputBuffer, int inputOffset, int inputCount)
    {
        ReadOnlySpan<byte> input = Slice(inputBuffer, inputOffset, inputCount);
        if (!mode.Encrypts)
        {
            mode.RequireWholeUnits(inputCount);
        }

        using ExpandedKey<BlockKey>.Lease lease = Acquire(keepsState: mode.IsChained || _heldLength > 0);
        long length = mode.Encrypts ? mode.GetCiphertextLength(inputCount) : (long)_heldLength + inputCount;
        Require.FitsInArray(length, nameof(inputCount));
        byte[] ciphertext = mode.Encrypts ? new byte[length] : [.. _held.AsSpan(0, _heldLength), .. input];
        try
        {
            if (mode.Encrypts)
            {
                mode.EncryptLast(lease.State, _chain, input, ciphertext);
            }

            // .NET's streams, unlike its one-shot methods, take no ciphertext at all for an empty message.
            return mode.Encrypts || ciphertext.Length == 0 ? ciphertext : Decrypt(lease.State, ciphertext);
        }
        finally
        {
            iv.CopyTo(_chain, 0);
            _heldLength = 0;
        }
    }

    public void Dispose() => key.Dispose();

    private static ReadOnlySpan<byte> Slice(byte[] inputBuffer, int inputOffset, int inputCount)
    {
        ArgumentNullException.ThrowIfNull(inputBuffer);
        ArgumentOutOfRangeException.ThrowIfNegative(inputOffset);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(inputOffset, inputBuffer.Length);
        ArgumentOutOfRangeException.ThrowIfNegative(inputCount);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(inputCount, inputBuffer.Length - inputOffset);
        return inputBuffer.AsSpan(inputOffset, inputCount);
    }

    // Threads can share an ECB transform for as long as no call leaves anything behind for the next.
    private ExpandedKey<BlockKey>.Lease Acquire(bool keepsState) =>
        keepsState ? key.AcquireExclusive(this) : key.Acquire(this);

    // Asking for the length first costs one block, and leaves no second copy of the plaintext on the heap.
    private byte[] Decrypt(in BlockKey leased, byte[] ciphertext)
    {
        mode.TryDecryptLast(leased, _chain, ciphertext, [], out int length);
        byte[] plaintext = new byte[length];
        mode.TryDecryptLast(leased, _chain, ciphertext, plaintext, out _);
        return plaintext;
    }
}
