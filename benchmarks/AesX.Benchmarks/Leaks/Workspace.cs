using System.Runtime.CompilerServices;
using AesX.Backends;
using AesX.Modes;

namespace AesX.Benchmarks.Leaks;

/// <summary>
/// One cipher case's memory. Every key is expanded into the same place: with a cipher object for each
/// key, the fixed one would stay in the cache and the random ones would not.
/// </summary>
internal sealed unsafe class Workspace
{
    /// <summary>Room for the two keys of XTS, or for one of AES-512.</summary>
    public const int KeyAreaSize = 64;

    private const int AesKeySize = 32;

    private readonly ModeEngine _engine;
    private readonly int _keySize;
    private readonly byte* _keyMemory, _tweakKeyMemory;
    private KeySchedule _keys, _tweakKeys;

    public Workspace(ModeEngine engine, int length, int hashTableSize = 0)
    {
        (_engine, Length) = (engine, length);
        _keySize = engine.BlockSize == BlockSizes.Aes ? AesKeySize : KeyAreaSize;
        int keyMemorySize = engine.GetKeyMemorySize(_keySize, hashTableSize);

        // Input keeps the whole array alive, and so every pointer valid.
        byte[] memory = GC.AllocateArray<byte>((4 * Bytes.CacheLine) + KeyAreaSize + (2 * length) + (2 * BlockSizes.Largest) + (2 * keyMemorySize), pinned: true);
        byte* start = (byte*)Unsafe.AsPointer(ref memory[0]), input = Bytes.AlignUp(start);
        Input = memory.AsMemory((int)(input - start), KeyAreaSize + length);
        Source = input + KeyAreaSize;
        Destination = Bytes.AlignUp(Source + length);
        Nonce = Bytes.AlignUp(Destination + length);
        Tag = Nonce + BlockSizes.Largest;
        _keyMemory = Tag + BlockSizes.Largest;
        _tweakKeyMemory = _keyMemory + keyMemorySize;
    }

    /// <summary>The key area, and then the data.</summary>
    public Memory<byte> Input { get; }

    public int Length { get; }

    public byte* Source { get; }

    public byte* Destination { get; }

    /// <summary>Zeros in both classes, since a nonce or a counter is public.</summary>
    public byte* Nonce { get; }

    public byte* Tag { get; }

    public byte* HashTable { get; private set; }

    public ref readonly KeySchedule Keys => ref _keys;

    public ref readonly KeySchedule TweakKeys => ref _tweakKeys;

    public void ExpandKey()
    {
        _keys = _engine.ExpandKey(Input.Span[.._keySize], _keyMemory, out byte* extra);
        HashTable = extra;
    }

    public void ExpandXtsKeys()
    {
        ExpandKey();
        _tweakKeys = _engine.ExpandKey(Input.Span[AesKeySize..KeyAreaSize], _tweakKeyMemory, out _);
    }
}
