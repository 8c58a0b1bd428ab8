using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

/// <summary>What enters the cipher and what is added to its output, in a mode whose blocks are independent.</summary>
internal unsafe interface IBlockFlow
{
    /// <summary>The block that enters the cipher, plus a key.</summary>
    Vector128<byte> Input(Vector128<byte> key, byte* source, int index);

    /// <summary>Adds the mode's data to the last round key, which keeps that XOR off the chain of rounds.</summary>
    Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index);

    /// <summary>Called before any of these blocks is stored, so the source is whole even in place.</summary>
    void Advance(byte* source, int blocks);
}

/// <summary>A flow whose inputs are counters, and so do not come from the source.</summary>
internal interface ICounterFlow : IBlockFlow
{
    void Start(Vector128<byte> counter);
}

internal readonly unsafe struct EcbFlow : IBlockFlow
{
    [MethodImpl(Jit.Inline)]
    public Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.Load(source + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    public Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) => key;

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks)
    {
    }
}

internal unsafe struct CbcDecryptFlow(Vector128<byte> iv, byte* start) : IBlockFlow
{
    private Vector128<byte> _previous = iv;

    // The source again. Seeing one address, the JIT would hold each block in a register from the first round to the last.
    private byte* _ciphertext = start;

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.Load(source + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) =>
        key ^ (index == 0 ? _previous : Vector128.Load(_ciphertext + ((index - 1) * BlockSizes.Aes)));

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks)
    {
        _ciphertext += blocks * BlockSizes.Aes;
        _previous = Vector128.Load(_ciphertext - BlockSizes.Aes);
    }
}

/// <summary>CBC decryption with the two blocks swapped: the one before enters the cipher, and this one is added.</summary>
internal unsafe struct CfbDecryptFlow(Vector128<byte> iv, byte* start) : IBlockFlow
{
    private CbcDecryptFlow _blocks = new(iv, start);

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        _blocks.LastKey(key, source, index);

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) =>
        _blocks.Input(key, source, index);

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks) => _blocks.Advance(source, blocks);
}

internal unsafe struct Ctr32Flow : ICounterFlow
{
    // The last lane is in native byte order, so that one vector addition counts.
    private Vector128<uint> _counter;

    [MethodImpl(Jit.Inline)]
    public Ctr32Flow(Vector128<byte> counter) => Start(counter);

    [MethodImpl(Jit.Inline)]
    public void Start(Vector128<byte> counter) => _counter = SwapLastLane(counter).AsUInt32();

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        key ^ SwapLastLane(Plus(index).AsByte());

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.Load(source + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks) => _counter = Plus(blocks);

    [MethodImpl(Jit.Inline)]
    private readonly Vector128<uint> Plus(int blocks) => _counter + Vector128<uint>.Zero.WithElement(3, (uint)blocks);

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> SwapLastLane(Vector128<byte> block) =>
        Vector128.Shuffle(block, Vector128.Create((byte)0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 15, 14, 13, 12));
}

internal unsafe struct LittleEndianCtr32Flow(Vector128<byte> counter) : ICounterFlow
{
    private Vector128<byte> _counter = counter;

    [MethodImpl(Jit.Inline)]
    public void Start(Vector128<byte> first) => _counter = first;

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        key ^ (_counter.AsUInt32() + Vector128.Create((uint)index, 0, 0, 0)).AsByte();

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.Load(source + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks) => _counter = Input(Vector128<byte>.Zero, source, blocks);
}

internal unsafe struct XtsFlow(byte* tweaks) : IBlockFlow
{
    private byte* _tweaks = tweaks;

    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> Input(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.Load(source + (index * BlockSizes.Aes)) ^ Vector128.Load(_tweaks + (index * BlockSizes.Aes));

    // The JIT would keep an ordinary load from Input until here, and spill some tweaks to the stack.
    [MethodImpl(Jit.Inline)]
    public readonly Vector128<byte> LastKey(Vector128<byte> key, byte* source, int index) =>
        key ^ Vector128.LoadAligned(_tweaks + (index * BlockSizes.Aes));

    [MethodImpl(Jit.Inline)]
    public void Advance(byte* source, int blocks)
    {
        // Fewer blocks than a group come only at the end.
        if (blocks == XtsTweaks.Count)
        {
            XtsTweaks.Advance(_tweaks, _tweaks);
        }
        else
        {
            _tweaks += blocks * BlockSizes.Aes;
        }
    }
}
