using AesX.Backends;
using AesX.Modes;

namespace AesX.Gpu.Kernels;

/// <summary>A position in a key stream. Its maker holds the key's lease and pins the counter for as long as it is used.</summary>
internal readonly unsafe struct KeyStream
{
    private readonly ModeEngine _engine;
    private readonly KeySchedule _keys;
    private readonly byte* _initialCounter;

    public KeyStream(in ExpandedKey.Lease key, byte* initialCounter, ulong offset)
    {
        _engine = key.Engine;
        _keys = key.Schedule;
        _initialCounter = initialCounter;
        Offset = offset;
    }

    public ulong Offset { get; private init; }

    public KeyStream Advance(long bytes) => this with { Offset = Offset + (ulong)bytes };

    public void AddOnCpu(byte* source, byte* destination, int length) => _engine.TransformCtr(_keys, _initialCounter, Offset, source, destination, length);

    /// <summary>Lays out an <see cref="ICounterCipher"/> that starts with the block which holds this position.</summary>
    public void WriteCipher(byte* cipher)
    {
        int blockSize = _engine.BlockSize;
        Bytes.Copy(_initialCounter, cipher, blockSize);
        Counter.Add(cipher, blockSize, Offset / (uint)blockSize);
        Bytes.Copy(_keys.RoundKeys, cipher + blockSize, (_keys.Rounds + 1) * blockSize);
    }
}
