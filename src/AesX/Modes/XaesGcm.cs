using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

internal static class XaesGcm
{
    public const int KeySize = 32, NonceSize = 2 * Gcm.UsualNonceSize;
}

/// <summary>
/// C2SP's XAES-256-GCM: the first half of the nonce derives a key, and the second is GCM's nonce under it.
/// </summary>
internal static unsafe class XaesGcm<TKernel, TGhash, TStitched>
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
    where TStitched : struct, IStitchedKernel
{
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule masterKeys, CmacState* cmac, in AeadMessage message, byte* tag)
    {
        Debug.Assert(message.Nonce.Length == XaesGcm.NonceSize, "The nonce has been checked.");
        KeyUse use = TKernel.GetUseForOneMessage(message.Length);
        int scheduleSize = KeyExpansion<TKernel>.GetSize(XaesGcm.KeySize, use);
        int blocks = message.HashedBlocks;
        byte* memory = stackalloc byte[Bytes.CacheLine + TGhash.TableSize + scheduleSize];
        byte* table = Bytes.AlignUp(memory), schedule = table + TGhash.TableSize;

        // Half i of the key is the CMAC of one block: the bytes 0, i, 'X' and 0, and then half of the nonce.
        Vector128<byte> block = GcmBlocks.Derivation('X' << 16, message.Nonce) ^ cmac->WholeSubkey;
        (block ^ Vector128.CreateScalar(1u << 8).AsByte()).Store(schedule);
        (block ^ Vector128.CreateScalar(2u << 8).AsByte()).Store(schedule + BlockSizes.Aes);
        KeySchedule keys = KeyExpansion<TKernel>.LayOut(XaesGcm.KeySize, schedule);
        if (!TStitched.TryDeriveGcmKey(masterKeys, schedule, table, blocks))
        {
            DeriveKeyInSteps(masterKeys, keys, use, table, blocks);
        }

        AeadMessage inner = message.SkipInNonce(Gcm.UsualNonceSize);
        if (Gcm<TKernel, TGhash, TStitched>.TryTransformWhole(keys, table, inner, tag))
        {
            Bytes.ClearSpills();
        }
        else
        {
            Gcm<TKernel, TGhash, TStitched>.TransformInSteps(keys, table, inner, tag);
            Bytes.ClearFinishedFrames();
        }

        TGhash.Clear(table, blocks);
        Bytes.ClearLines(schedule, scheduleSize);
    }

    [MethodImpl(Jit.Root)]
    private static void DeriveKeyInSteps(in KeySchedule masterKeys, in KeySchedule keys, KeyUse use, byte* table, int blocks)
    {
        byte* key = stackalloc byte[XaesGcm.KeySize];
        TKernel.Encrypt(masterKeys, keys.RoundKeys, key, XaesGcm.KeySize / BlockSizes.Aes);
        KeyExpansion<TKernel>.Expand(new(key, XaesGcm.KeySize), use, keys.RoundKeys);
        Gcm<TKernel, TGhash, TStitched>.PrepareHash(keys, table, blocks);
        Bytes.Clear(key, XaesGcm.KeySize);
        Bytes.ClearFinishedFrames();
    }
}
