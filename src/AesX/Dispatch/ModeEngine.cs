using System.Diagnostics;
using System.Runtime.CompilerServices;
using AesX.Backends;
using AesX.Modes;

namespace AesX.Dispatch;

/// <summary>
/// Every mode over one back end, on one thread. Calling it is the only dispatch on the way to a kernel.
/// Lengths are in bytes, and whole blocks in ECB and CBC. From XTS on, the modes need the 16-byte block.
/// </summary>
[UsedByPackages]
internal abstract unsafe class ModeEngine(int blockSize)
{
    /// <summary>Reading this maps the VAES code, to learn whether it can run. So read it only when a caller asks.</summary>
    public abstract string Name { get; }

    public int BlockSize { get; } = blockSize;

    /// <summary>This cipher with the fastest GHASH.</summary>
    public GcmEngine Gcm => field ??= SupportedGcm().First();

    public abstract IEnumerable<GcmEngine> SupportedGcm();

    /// <inheritdoc cref="KeyExpansion{TKernel}.GetSize"/>
    public abstract int GetScheduleSize(int keySize, KeyUse use);

    /// <inheritdoc cref="KeyExpansion{TKernel}.Expand"/>
    public abstract KeySchedule Expand(ReadOnlySpan<byte> key, KeyUse use, byte* memory);

    public abstract void EncryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void DecryptEcb(in KeySchedule keys, byte* source, byte* destination, int length);

    public abstract void EncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void DecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void EncryptCfb(
        in KeySchedule keys, byte* iv, bool byBytes, byte* source, byte* destination, int length);

    public abstract void DecryptCfb(
        in KeySchedule keys, byte* iv, bool byBytes, byte* source, byte* destination, int length);

    public abstract void TransformOfb(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length);

    public abstract void TransformCtr(
        in KeySchedule keys, byte* counter, ulong offset, byte* source, byte* destination, int length);

    public abstract void TransformLittleEndianCtr(
        in KeySchedule keys, byte* counter, ulong offset, byte* source, byte* destination, int length);

    public abstract void TransformXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job);

    public abstract void PrepareCmac(in KeySchedule keys, CmacState* state);

    public abstract void AppendCmac(in KeySchedule keys, CmacState* state, byte* data, int length);

    public abstract void FinishCmac(in KeySchedule keys, CmacState* state, byte* mac);

    public abstract void TransformCcm(in KeySchedule keys, in AeadMessage message, int tagSize, byte* tag);

    public abstract void PrepareSiv(in KeySchedule macKeys, SivState* state);

    public abstract void AddSivAssociatedData(in KeySchedule macKeys, SivState* state, ReadOnlySpan<byte> data);

    public abstract void TransformSiv(
        in KeySchedule macKeys, in KeySchedule ctrKeys, SivState* state, in AeadMessage message, byte* tag);

    public abstract void TransformWrap(in KeySchedule keys, bool wraps, ulong* check, byte* halves, int length);
}

internal sealed unsafe class ModeEngine<TKernel, TStitcher>(string name) : ModeEngine(TKernel.BlockSize)
    where TKernel : struct, IBlockKernel
    where TStitcher : struct, IStitcher
{
    public override string Name => TKernel.Substitute ?? name;

    public override IEnumerable<GcmEngine> SupportedGcm() => Engines.WithEachHash<TKernel, TStitcher>(this);

    public override int GetScheduleSize(int keySize, KeyUse use) => KeyExpansion<TKernel>.GetSize(keySize, use);

    public override KeySchedule Expand(ReadOnlySpan<byte> key, KeyUse use, byte* memory) =>
        KeyExpansion<TKernel>.Expand(key, use, memory);

    public override void EncryptEcb(in KeySchedule keys, byte* source, byte* destination, int length) =>
        TKernel.Encrypt(keys, source, destination, CountBlocks(length));

    public override void DecryptEcb(in KeySchedule keys, byte* source, byte* destination, int length) =>
        TKernel.Decrypt(keys, source, destination, CountBlocks(length));

    public override void EncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length) =>
        Cbc<TKernel>.Encrypt(keys, iv, source, destination, CountBlocks(length));

    public override void DecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length) =>
        Cbc<TKernel>.Decrypt(keys, iv, source, destination, CountBlocks(length));

    public override void EncryptCfb(
        in KeySchedule keys, byte* iv, bool byBytes, byte* source, byte* destination, int length)
    {
        if (byBytes)
        {
            Cfb<TKernel>.EncryptBytes(keys, iv, source, destination, length);
        }
        else
        {
            Cfb<TKernel>.EncryptBlocks(keys, iv, source, destination, length);
        }
    }

    public override void DecryptCfb(
        in KeySchedule keys, byte* iv, bool byBytes, byte* source, byte* destination, int length)
    {
        if (byBytes)
        {
            Cfb<TKernel>.DecryptBytes(keys, iv, source, destination, length);
        }
        else
        {
            Cfb<TKernel>.DecryptBlocks(keys, iv, source, destination, length);
        }
    }

    public override void TransformOfb(in KeySchedule keys, byte* iv, byte* source, byte* destination, int length) =>
        Ofb<TKernel>.Transform(keys, iv, source, destination, length);

    public override void TransformCtr(
        in KeySchedule keys, byte* counter, ulong offset, byte* source, byte* destination, int length) =>
        Ctr<TKernel>.Transform(keys, counter, offset, source, destination, length);

    public override void TransformLittleEndianCtr(
        in KeySchedule keys, byte* counter, ulong offset, byte* source, byte* destination, int length) =>
        Ctr<TKernel>.TransformInRuns(keys, counter, isLittleEndian: true, offset, source, destination, length);

    public override void TransformXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job) =>
        Xts<TKernel>.Transform(dataKeys, tweakKeys, job);

    public override void PrepareCmac(in KeySchedule keys, CmacState* state) => Cmac<TKernel>.Prepare(keys, state);

    public override void AppendCmac(in KeySchedule keys, CmacState* state, byte* data, int length) =>
        Cmac<TKernel>.Append(keys, state, data, length);

    public override void FinishCmac(in KeySchedule keys, CmacState* state, byte* mac) =>
        Cmac<TKernel>.Finish(keys, state, mac);

    public override void TransformCcm(in KeySchedule keys, in AeadMessage message, int tagSize, byte* tag) =>
        Ccm<TKernel>.Transform(keys, message, tagSize, tag);

    public override void PrepareSiv(in KeySchedule macKeys, SivState* state)
    {
        Siv<TKernel>.Prepare(macKeys, state);
        Bytes.ClearDeepSpills();
    }

    public override void AddSivAssociatedData(in KeySchedule macKeys, SivState* state, ReadOnlySpan<byte> data)
    {
        Siv<TKernel>.AddAssociatedData(macKeys, state, data);
        Bytes.ClearDeepSpills();
    }

    public override void TransformSiv(
        in KeySchedule macKeys, in KeySchedule ctrKeys, SivState* state, in AeadMessage message, byte* tag)
    {
        Siv<TKernel>.Transform(macKeys, ctrKeys, state, message, tag);
        Bytes.ClearDeepSpills();
    }

    public override void TransformWrap(in KeySchedule keys, bool wraps, ulong* check, byte* halves, int length) =>
        KeyWrapping<TKernel>.Transform(keys, wraps, check, halves, length);

    [MethodImpl(Jit.Inline)]
    private static int CountBlocks(int length)
    {
        Debug.Assert(length >= 0 && length % TKernel.BlockSize == 0, "The length is whole blocks.");
        return (int)((uint)length / (uint)TKernel.BlockSize);
    }
}
