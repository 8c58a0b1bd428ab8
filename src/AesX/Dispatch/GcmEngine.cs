using AesX.Backends;
using AesX.Modes;

namespace AesX.Dispatch;

/// <summary>
/// GCM and its relatives over one cipher back end and one for GHASH. Calling it is the only dispatch on the way to both.
/// Each mode writes the output and the whole tag that the message should have, and leaves checking that to the caller.
/// </summary>
internal abstract unsafe class GcmEngine(ModeEngine cipher, string hashName, int tableSize)
{
    public ModeEngine Cipher { get; } = cipher;

    public string Name => $"{Cipher.Name}+{hashName}";

    /// <inheritdoc cref="IGhashKernel.TableSize"/>
    public int TableSize { get; } = tableSize;

    /// <summary>
    /// Stores a key in memory of the size that <see cref="Cipher"/> asks for. The schedule may be incomplete until
    /// <see cref="Prepare"/> has run, because some kernels expand the key and compute H in one pass.
    /// </summary>
    public abstract void Store(ReadOnlySpan<byte> key, byte* memory, out KeySchedule keys);

    /// <summary>Completes the schedule, and fills the table as far as a hash of this many blocks needs it.</summary>
    public abstract void Prepare(in KeySchedule keys, byte* table, int blocks);

    /// <inheritdoc cref="IStitchedKernel.FindWholeGcm"/>
    public abstract WholeGcmKernel FindWholeKernel(bool encrypts, int length, int associatedLength);

    public abstract void Transform(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag);

    public abstract void TransformXaes(in KeySchedule masterKeys, CmacState* cmac, in AeadMessage message, byte* tag);

    public abstract void TransformGcmSiv(in KeySchedule masterKeys, in AeadMessage message, byte* tag);

    public abstract void StartPieces(
        in KeySchedule keys, byte* table, GcmProgress* progress, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData);

    public abstract void TransformPiece(
        in KeySchedule keys, byte* table, GcmProgress* progress, long position, in AeadMessage piece);

    public abstract void FinishPieces(byte* table, GcmProgress* progress, long length, byte* tag);
}

internal sealed unsafe class GcmEngine<TKernel, TGhash, TStitched>(ModeEngine cipher, string hashName)
    : GcmEngine(cipher, hashName, TGhash.TableSize)
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
    where TStitched : struct, IStitchedKernel
{
    private const int Aes256KeySize = 32, Aes256Rounds = 14;

    public override void Store(ReadOnlySpan<byte> key, byte* memory, out KeySchedule keys)
    {
        if (TStitched.SetsUpGcm256 && key.Length == Aes256KeySize)
        {
            key[..Aes256KeySize].CopyTo(new Span<byte>(memory, Aes256KeySize));
            keys = KeyExpansion<TKernel>.LayOut(Aes256KeySize, memory);
        }
        else
        {
            keys = KeyExpansion<TKernel>.Expand(key, KeyUse.Encryption, memory);
        }
    }

    public override void Prepare(in KeySchedule keys, byte* table, int blocks)
    {
        if (TStitched.SetsUpGcm256 && keys.Rounds == Aes256Rounds)
        {
            TStitched.SetUpGcm256(keys.RoundKeys, table, blocks);
        }
        else
        {
            Gcm<TKernel, TGhash, TStitched>.PrepareHash(keys, table, blocks);
            Bytes.ClearFinishedFrames();
        }
    }

    public override WholeGcmKernel FindWholeKernel(bool encrypts, int length, int associatedLength) =>
        TStitched.FindWholeGcm(encrypts, length, associatedLength);

    public override void Transform(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag) =>
        Gcm<TKernel, TGhash, TStitched>.Transform(keys, table, message, tag);

    public override void TransformXaes(in KeySchedule masterKeys, CmacState* cmac, in AeadMessage message, byte* tag) =>
        XaesGcm<TKernel, TGhash, TStitched>.Transform(masterKeys, cmac, message, tag);

    public override void TransformGcmSiv(in KeySchedule masterKeys, in AeadMessage message, byte* tag) =>
        GcmSiv<TKernel, TGhash, TStitched>.Transform(masterKeys, message, tag);

    public override void StartPieces(
        in KeySchedule keys, byte* table, GcmProgress* progress, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData)
    {
        GcmInPieces<TKernel, TGhash, TStitched>.Start(keys, table, progress, nonce, associatedData);
        Bytes.ClearFinishedFrames();
    }

    public override void TransformPiece(
        in KeySchedule keys, byte* table, GcmProgress* progress, long position, in AeadMessage piece)
    {
        GcmInPieces<TKernel, TGhash, TStitched>.Continue(keys, table, progress, position, piece);

        // The JIT may have spilled the counter. One that was made by hashing the nonce gives the hash key away.
        Bytes.ClearFinishedFrames();
    }

    public override void FinishPieces(byte* table, GcmProgress* progress, long length, byte* tag) =>
        GcmInPieces<TKernel, TGhash, TStitched>.Finish(table, progress, length, tag);
}
