// This struct holds pointers and not spans, for speed. The JIT zeroes a struct of spans at the start of a method, with the
// widest stores that the processor has. The stack is aligned to only 16 bytes, so such a store can straddle two pages,
// and that takes nearly as long as encrypting 64 bytes. A program's hot loop stays at one place on the stack, which the
// system picks at random, so some processes would be slow for their whole life.

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace AesX.Backends;

/// <summary>One call's buffers, already valid and pinned. The output is as long as the input.</summary>
internal readonly unsafe ref struct AeadMessage(
    bool encrypts, byte* nonce, int nonceLength, byte* associatedData, int associatedLength, byte* input, byte* output,
    int length)
{
    public const int FullTagSize = 16;

    public readonly byte* Input = input, Output = output;
    public readonly int Length = length;
    public readonly bool Encrypts = encrypts;

    private readonly byte* _nonce = nonce, _associatedData = associatedData;
    private readonly int _nonceLength = nonceLength, _associatedLength = associatedLength;

    public ReadOnlySpan<byte> Nonce
    {
        [MethodImpl(Jit.Inline)]
        get => View(_nonce, _nonceLength);
    }

    public ReadOnlySpan<byte> AssociatedData
    {
        [MethodImpl(Jit.Inline)]
        get => View(_associatedData, _associatedLength);
    }

    /// <summary>Those of the associated data and of the data, each padded, and one for their lengths.</summary>
    public int HashedBlocks
    {
        [MethodImpl(Jit.Inline)]
        get => BlockSizes.CountPadded(_associatedLength) + BlockSizes.CountPadded(Length) + 1;
    }

    /// <summary>The same message without the first bytes of its nonce.</summary>
    [MethodImpl(Jit.Inline)]
    public AeadMessage SkipInNonce(int count) =>
        new(Encrypts, _nonce + count, _nonceLength - count, _associatedData, _associatedLength, Input, Output, Length);

    // A span's own constructor would check the length again.
    [MethodImpl(Jit.Inline)]
    private static ReadOnlySpan<byte> View(byte* start, int length) => MemoryMarshal.CreateReadOnlySpan(ref *start, length);
}
