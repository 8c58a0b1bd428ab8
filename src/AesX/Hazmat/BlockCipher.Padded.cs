using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;
using AesX.Modes;

namespace AesX.Hazmat;

// What the ECB and CBC overloads share. The IV has been checked, and is empty for ECB.
public sealed partial class BlockCipher
{
    private int GetPaddedLength(int plaintextLength, PaddingMode paddingMode, string name)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(plaintextLength, name);
        Require.KnownPadding(paddingMode);
        if (paddingMode == PaddingMode.None)
        {
            Require.WholeBlocks(plaintextLength, BlockSizeInBytes, name);
        }

        int padding = Padding.GetLength(plaintextLength, BlockSizeInBytes, paddingMode);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(plaintextLength, int.MaxValue - padding, name);
        return plaintextLength + padding;
    }

    /// <summary>
    /// Whole blocks that fit, with no padding and on one thread. Such a call skips the general code, which takes as long
    /// as encrypting a few blocks does.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    private bool IsPlainCall(ReadOnlySpan<byte> input, Span<byte> destination, PaddingMode paddingMode, int threads) =>
        paddingMode == PaddingMode.None && threads == 1 && (input.Length & (BlockSizeInBytes - 1)) == 0 &&
        (uint)input.Length <= (uint)destination.Length;

    [MethodImpl(Jit.Inline)]
    private unsafe int TransformBlocks(
        Operation operation, ReadOnlySpan<byte> input, ReadOnlySpan<byte> iv, Span<byte> destination)
    {
        Require.SafeOverlap(input, iv, destination[..input.Length]);
        using ExpandedKey<BlockKey>.Lease key = _key.Acquire(this);
        fixed (byte* chain = &MemoryMarshal.GetReference(iv), source = &MemoryMarshal.GetReference(input))
        fixed (byte* output = &MemoryMarshal.GetReference(destination))
        {
            new BlockJob(operation, chain, 0, source, output, input.Length).RunHere(key.State.Engine, key.State.Schedule);
        }

        return input.Length;
    }

    private byte[] Encrypt(ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, PaddingMode paddingMode, int threads)
    {
        int length = GetPaddedLength(plaintext.Length, paddingMode, nameof(plaintext));
        byte[] ciphertext = GC.AllocateUninitializedArray<byte>(Require.FitsInArray(length, nameof(plaintext)));
        Encrypt(plaintext, iv, ciphertext, paddingMode, threads);
        return ciphertext;
    }

    [MethodImpl(Jit.Inline)]
    private int Encrypt(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode, int threads)
    {
        if (IsPlainCall(plaintext, destination, paddingMode, threads))
        {
            return TransformBlocks(iv.IsEmpty ? Operation.EncryptEcb : Operation.EncryptCbc, plaintext, iv, destination);
        }

        if (!TryEncrypt(plaintext, iv, destination, paddingMode, threads, out int written))
        {
            Require.ThrowTooShort(destination, GetPaddedLength(plaintext.Length, paddingMode, nameof(plaintext)));
        }

        return written;
    }

    private bool TryEncrypt(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode, int threads,
        out int bytesWritten)
    {
        int length = GetPaddedLength(plaintext.Length, paddingMode, nameof(plaintext));
        ArgumentOutOfRangeException.ThrowIfNegative(threads);
        Require.SafeOverlap(plaintext, iv, destination[..Math.Min(length, destination.Length)]);
        using ExpandedKey<BlockKey>.Lease key = _key.Acquire(this);
        if (destination.Length < length)
        {
            bytesWritten = 0;
            return false;
        }

        new PaddedMode(iv.IsEmpty ? Operation.EncryptEcb : Operation.EncryptCbc, BlockSizeInBytes, paddingMode, threads)
            .Encrypt(key.State, iv, plaintext, destination[..length]);
        bytesWritten = length;
        return true;
    }

    // Asking for the length first costs one block, and leaves no second copy of the plaintext on the heap.
    private byte[] Decrypt(ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, PaddingMode paddingMode, int threads)
    {
        DecryptIfItFits(ciphertext, iv, [], paddingMode, threads, out int length);
        byte[] plaintext = new byte[Require.FitsInArray(length, nameof(ciphertext))];
        Decrypt(ciphertext, iv, plaintext, paddingMode, threads);
        return plaintext;
    }

    [MethodImpl(Jit.Inline)]
    private int Decrypt(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int threads)
    {
        if (IsPlainCall(ciphertext, destination, paddingMode, threads))
        {
            return TransformBlocks(iv.IsEmpty ? Operation.DecryptEcb : Operation.DecryptCbc, ciphertext, iv, destination);
        }

        if (!DecryptIfItFits(ciphertext, iv, destination, paddingMode, threads, out int length))
        {
            Require.ThrowTooShort(destination, length);
        }

        return length;
    }

    private bool TryDecrypt(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int threads, out int bytesWritten)
    {
        bool fits = DecryptIfItFits(ciphertext, iv, destination, paddingMode, threads, out int length);
        bytesWritten = fits ? length : 0;
        return fits;
    }

    private bool DecryptIfItFits(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int threads, out int length)
    {
        Require.KnownPadding(paddingMode);
        Require.WholeCiphertext(ciphertext.Length, BlockSizeInBytes);
        ArgumentOutOfRangeException.ThrowIfNegative(threads);
        Require.SafeOverlap(ciphertext, iv, destination[..Math.Min(ciphertext.Length, destination.Length)]);
        using ExpandedKey<BlockKey>.Lease key = _key.Acquire(this);
        Operation operation = iv.IsEmpty ? Operation.DecryptEcb : Operation.DecryptCbc;
        return new PaddedMode(operation, BlockSizeInBytes, paddingMode, threads)
            .TryDecrypt(key.State, iv, ciphertext, destination, out length);
    }
}
