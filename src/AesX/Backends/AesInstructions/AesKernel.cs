// AES on a processor's AES instructions, each of which is one round. This file only picks a loop for each call:
// BlockPipeline for eight blocks at a time, ShortCtr and ShortXts for a few, and CtrWithMac and EncryptChain for one
// chain. Each of those gives its own register budget. EncryptChain needs 5: the state, the next block and 3 round keys.
//
// Encryption uses the standard round keys. The prepared ones are those of FIPS 197's equivalent inverse cipher: in
// reverse order, and the middle ones through InvMixColumns, so that decryption has the same order of steps.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

internal readonly unsafe struct AesKernel<TEncrypt, TDecrypt> : IBlockKernel
    where TEncrypt : struct, IRoundInstructions
    where TDecrypt : struct, IInverseRoundInstructions
{
    private const int LongestShortSector = 512;

    public static int BlockSize => BlockSizes.Aes;

    [MethodImpl(Jit.Inline)]
    public static uint SubWord(uint word) => Rounds<TEncrypt>.SubWord(word);

    [MethodImpl(Jit.Inline)]
    public static bool TryExpand(ReadOnlySpan<byte> key, byte* roundKeys) =>
        VectorKeyExpansion<TEncrypt>.TryExpand(key, roundKeys);

    [MethodImpl(Jit.Inline)]
    public static int GetPreparedSize(int rounds, KeyUse use) => use == KeyUse.Encryption ? 0 : (rounds + 1) * BlockSize;

    [MethodImpl(Jit.Inline)]
    public static void Prepare(in KeySchedule keys, KeyUse use)
    {
        if (use == KeyUse.BothDirections)
        {
            PrepareInverse(keys);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void PrepareInverse(in KeySchedule keys)
    {
        Vector128<byte>* forward = Forward(keys);
        Vector128<byte>* inverse = Inverse(keys);
        int rounds = keys.Rounds;
        inverse[0] = forward[rounds];
        for (int round = 1; round < rounds; round++)
        {
            inverse[round] = TDecrypt.InverseMixColumns(forward[rounds - round]);
        }

        inverse[rounds] = forward[0];
    }

    public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        BlockPipeline<TEncrypt, EcbFlow>.Run(Forward(keys), keys.Rounds, default, source, destination, blocks);

    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        BlockPipeline<TDecrypt, EcbFlow>.Run(Inverse(keys), keys.Rounds, default, source, destination, blocks);

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        CtrRuns<TEncrypt, Ctr32Flow>.Run(keys, counter, source, destination, length);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32LittleEndian(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        CtrRuns<TEncrypt, LittleEndianCtr32Flow>.Run(keys, counter, source, destination, length);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryShortXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job)
    {
        if (job.Length != job.SectorSize || job.Length > LongestShortSector)
        {
            return false;
        }

        if (job.Encrypts)
        {
            ShortXts<TEncrypt, TEncrypt>.Run(Forward(dataKeys), tweakKeys, job);
        }
        else
        {
            ShortXts<TEncrypt, TDecrypt>.Run(Inverse(dataKeys), tweakKeys, job);
        }

        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryXts(in KeySchedule keys, bool encrypts, byte* tweaks, byte* source, byte* destination, int blocks)
    {
        if (encrypts)
        {
            BlockPipeline<TEncrypt, XtsFlow>.Run(Forward(keys), keys.Rounds, new(tweaks), source, destination, blocks);
        }
        else
        {
            BlockPipeline<TDecrypt, XtsFlow>.Run(Inverse(keys), keys.Rounds, new(tweaks), source, destination, blocks);
        }

        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryStealXts(
        in KeySchedule keys, bool encrypts, byte* tweak, byte* source, byte* destination, int tail)
    {
        if (encrypts)
        {
            ShortXts<TEncrypt, TEncrypt>.Steal(Forward(keys), keys.Rounds, encrypts, tweak, source, destination, tail);
        }
        else
        {
            ShortXts<TEncrypt, TDecrypt>.Steal(Inverse(keys), keys.Rounds, encrypts, tweak, source, destination, tail);
        }

        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryDecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks)
    {
        BlockPipeline<TDecrypt, CbcDecryptFlow>.Run(
            Inverse(keys), keys.Rounds, new(Vector128.Load(iv), source), source, destination, blocks);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryDecryptCfb(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks)
    {
        BlockPipeline<TEncrypt, CfbDecryptFlow>.Run(
            Forward(keys), keys.Rounds, new(Vector128.Load(iv), source), source, destination, blocks);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32AndMac(in KeySchedule ctrKeys, in KeySchedule macKeys, in CtrMacRun run)
    {
        if (run.Length > 0)
        {
            CtrWithMac<TEncrypt>.Run(Forward(ctrKeys), Forward(macKeys), macKeys.Rounds, run);
        }

        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryEncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks)
    {
        if (blocks > 0)
        {
            EncryptChain(Forward(keys), keys.Rounds, iv, source, destination, blocks);
        }

        return true;
    }

    // CBC encryption is one chain, so only its latency counts. The next plaintext and the first round key
    // are folded into the last round key, which leaves nothing but rounds on the chain.
    [MethodImpl(Jit.Root)]
    private static void EncryptChain(
        Vector128<byte>* keys, int rounds, byte* iv, byte* source, byte* destination, int blocks)
    {
        Vector128<byte> firstKey = keys[0];
        Vector128<byte> keyBeforeLast = keys[rounds - 1];
        Vector128<byte> lastKey = keys[rounds];
        Vector128<byte> state = Rounds<TEncrypt>.Begin(Vector128.Load(source) ^ Vector128.Load(iv), firstKey);
        for (; blocks > 1; blocks--, destination += BlockSize)
        {
            source += BlockSize;
            Vector128<byte> next = Rounds<TEncrypt>.Begin(Vector128.Load(source), firstKey);
            state = Rounds<TEncrypt>.End(Rounds<TEncrypt>.Middle(state, keys, keys + rounds), keyBeforeLast, lastKey ^ next);
            (state ^ next).Store(destination);
        }

        Rounds<TEncrypt>.End(Rounds<TEncrypt>.Middle(state, keys, keys + rounds), keyBeforeLast, lastKey).Store(destination);
    }

    private static Vector128<byte>* Forward(in KeySchedule keys) => (Vector128<byte>*)keys.RoundKeys;

    private static Vector128<byte>* Inverse(in KeySchedule keys) => (Vector128<byte>*)keys.Prepared;
}
