using AesX.Backends;

namespace AesX.Modes;

/// <summary>
/// Every mode over one back end, on one thread. Calling it is the only dispatch on the way to a kernel.
/// Lengths are in bytes, and whole blocks except in CTR, CFB and XTS.
/// </summary>
internal abstract unsafe class ModeEngine(string name, int blockSize)
{
    public string Name { get; } = name;

    public int BlockSize { get; } = blockSize;

    /// <summary>This cipher with the fastest GHASH.</summary>
    public GcmEngine Gcm => field ??= SupportedGcm().First();

    public abstract IEnumerable<GcmEngine> SupportedGcm();

    /// <summary>The memory that <see cref="ExpandKey"/> needs, with room for a mode's own key material.</summary>
    public int GetKeyMemorySize(int keySize, int extraSize)
    {
        int rounds = KeyExpansion.GetRounds(BlockSize, keySize);
        return (3 * Bytes.CacheLine) + ((rounds + 1) * BlockSize) + GetPreparedSize(rounds) + extraSize;
    }

    /// <summary>The memory needs no alignment, and each part of it gets that of a cache line.</summary>
    public KeySchedule ExpandKey(ReadOnlySpan<byte> key, byte* memory, out byte* extra)
    {
        int rounds = KeyExpansion.GetRounds(BlockSize, key.Length);
        byte* roundKeys = Bytes.AlignUp(memory), prepared = Bytes.AlignUp(roundKeys + ((rounds + 1) * BlockSize));
        extra = Bytes.AlignUp(prepared + GetPreparedSize(rounds));
        var keys = new KeySchedule(roundKeys, prepared, rounds);
        Fill(key, keys);
        return keys;
    }

    public abstract void EncryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void DecryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void EncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void DecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void TransformCtr(in KeySchedule keys, byte* initialCounter, ulong offset, byte* source, byte* destination, int length);

    /// <summary>Only for the 16-byte block, as is XTS.</summary>
    public abstract void TransformCfb(in KeySchedule keys, bool encrypts, byte* iv, int segment, byte* source, byte* destination, int length);

    public abstract void TransformXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job);

    protected abstract int GetPreparedSize(int rounds);

    protected abstract void Fill(ReadOnlySpan<byte> key, in KeySchedule keys);
}

internal sealed unsafe class ModeEngine<TKernel>(string name) : ModeEngine(name, TKernel.BlockSize)
    where TKernel : struct, IBlockKernel
{
    public override IEnumerable<GcmEngine> SupportedGcm() => GcmEngine.Supported<TKernel>(this);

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

    public override void TransformCfb(in KeySchedule keys, bool encrypts, byte* iv, int segment, byte* source, byte* destination, int length)
    {
        if (encrypts)
        {
            Cfb<TKernel>.Encrypt(keys, iv, segment, source, destination, length);
        }
        else
        {
            Cfb<TKernel>.Decrypt(keys, iv, segment, source, destination, length);
        }
    }

    public override void TransformXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job) => Xts<TKernel>.Transform(dataKeys, tweakKeys, job);

    protected override int GetPreparedSize(int rounds) => TKernel.GetPreparedSize(rounds);

    protected override void Fill(ReadOnlySpan<byte> key, in KeySchedule keys) => KeyExpansion.Expand<TKernel>(key, keys);
}
