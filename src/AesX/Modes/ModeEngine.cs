using AesX.Backends;

namespace AesX.Modes;

/// <summary>
/// Every mode over one back end, on one thread. Calling it is the only dispatch on the way to a kernel.
/// Lengths are in bytes, and whole blocks except in CTR.
/// </summary>
internal abstract unsafe class ModeEngine(string name, int blockSize)
{
    public string Name { get; } = name;

    public int BlockSize { get; } = blockSize;

    public abstract int GetPreparedSize(int rounds);

    public abstract void ExpandKey(ReadOnlySpan<byte> key, in KeySchedule keys);

    public abstract void EncryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void DecryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void EncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void DecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void TransformCtr(in KeySchedule keys, byte* initialCounter, ulong offset, byte* source, byte* destination, int length);
}

internal sealed unsafe class ModeEngine<TKernel>(string name) : ModeEngine(name, TKernel.BlockSize)
    where TKernel : struct, IBlockKernel
{
    public override int GetPreparedSize(int rounds) => TKernel.GetPreparedSize(rounds);

    public override void ExpandKey(ReadOnlySpan<byte> key, in KeySchedule keys) => KeyExpansion.Expand<TKernel>(key, keys);

    public override void EncryptEcb(in KeySchedule keys, byte* source, byte* destination, int length) =>
        TKernel.Encrypt(keys, source, destination, length / TKernel.BlockSize);

    public override void DecryptEcb(in KeySchedule keys, byte* source, byte* destination, int length) =>
        TKernel.Decrypt(keys, source, destination, length / TKernel.BlockSize);

    public override void EncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length) =>
        Cbc<TKernel>.Encrypt(keys, iv, source, destination, length / TKernel.BlockSize);

    public override void DecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length) =>
        Cbc<TKernel>.Decrypt(keys, iv, source, destination, length / TKernel.BlockSize);

    public override void TransformCtr(in KeySchedule keys, byte* initialCounter, ulong offset, byte* source, byte* destination, int length) =>
        Ctr<TKernel>.Transform(keys, initialCounter, offset, source, destination, length);
}
