using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>AES-GCM-SIV, as RFC 8452 defines it. The tag is computed from the plaintext, and is then the counter.</summary>
internal static unsafe class GcmSiv<TKernel, TGhash, TStitched>
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
    where TStitched : struct, IStitchedKernel
{
    private const int Block = BlockSizes.Aes, LongestKey = 32;

    /// <summary>Smaller pieces lose more at the start and end of each loop than they gain from the cache.</summary>
    private const int PieceSize = 16 * 1024;

    /// <summary>Each block of the derivation gives only half a block of key.</summary>
    private const int DerivationSize = 2 * (Block + LongestKey);

    /// <summary>
    /// Writes the output and the tag that it should have. Checking that is left to the caller. In decryption,
    /// <paramref name="tag"/> holds the received one at first, because the key stream depends on it.
    /// </summary>
    [MethodImpl(Jit.Root)]
    public static void Transform(in KeySchedule masterKeys, in AeadMessage message, byte* tag)
    {
        Debug.Assert(message.Nonce.Length == Gcm.UsualNonceSize, "The nonce has been checked.");
        int keySize = masterKeys.Rounds == 10 ? Block : LongestKey;
        KeyUse use = TKernel.GetUseForOneMessage(message.Length);
        int scheduleSize = KeyExpansion<TKernel>.GetSize(keySize, use);
        byte* memory = stackalloc byte[Bytes.CacheLine + TGhash.TableSize + scheduleSize + DerivationSize];
        byte* table = Bytes.AlignUp(memory), schedule = table + TGhash.TableSize, derived = schedule + scheduleSize;
        DeriveKeys(masterKeys, message.Nonce, (Vector128<ulong>*)derived, (Block + keySize) / Block);
        KeySchedule keys = KeyExpansion<TKernel>.Expand(new(derived + Block, keySize), use, schedule);
        TGhash.Prepare<PolyvalOrder>(derived, table, message.HashedBlocks);
        if (TStitched.TryGcmSiv(keys, table, message, tag))
        {
            Bytes.ClearSpills();
        }
        else
        {
            TransformInSteps(keys, table, message, tag);
            Bytes.ClearFinishedFrames();
        }

        TGhash.Clear(table, message.HashedBlocks);
        Bytes.Clear(schedule, scheduleSize + DerivationSize);
    }

    /// <summary>
    /// Leaves the message's hash key, and then its cipher key, at the start of the blocks. Each eight bytes of them are
    /// the first half of the encryption of their index and the nonce.
    /// </summary>
    [MethodImpl(Jit.Root)]
    private static void DeriveKeys(
        in KeySchedule masterKeys, ReadOnlySpan<byte> nonce, Vector128<ulong>* blocks, int keyBlocks)
    {
        Vector128<ulong> block = GcmBlocks.Derivation(0, nonce).AsUInt64();
        for (int index = 0; index < 2 * keyBlocks; index++, block += Vector128.CreateScalar(1UL))
        {
            blocks[index] = block;
        }

        TKernel.Encrypt(masterKeys, (byte*)blocks, (byte*)blocks, 2 * keyBlocks);
        for (int index = 0; index < keyBlocks; index++)
        {
            blocks[index] = Vector128.Create(blocks[2 * index].ToScalar(), blocks[(2 * index) + 1].ToScalar());
        }
    }

    [MethodImpl(Jit.Root)]
    private static void TransformInSteps(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        Work work = default;
        byte* state = (byte*)&work.Hash, counter = (byte*)&work.Counter;
        PaddedHash<TGhash, PolyvalOrder>.Update(table, state, message.AssociatedData);
        if (message.Encrypts)
        {
            PaddedHash<TGhash, PolyvalOrder>.Update(table, state, new(message.Input, message.Length));
        }
        else
        {
            // Piece by piece, so that the hash finds its data in a near cache.
            work.Counter = GcmBlocks.SivCounter(Vector128.Load(tag)).AsUInt32();
            for (int done = 0, piece; done < message.Length; done += piece)
            {
                piece = Math.Min(message.Length - done, PieceSize);
                LittleEndianCtr<TKernel>.Transform32(keys, counter, message.Input + done, message.Output + done, piece);
                PaddedHash<TGhash, PolyvalOrder>.Update(table, state, new(message.Output + done, piece));
                work.Counter += Vector128.CreateScalar((uint)piece / Block);
            }
        }

        work.Lengths = GcmBlocks.SivLengths(message);
        TGhash.Update<PolyvalOrder>(table, state, (byte*)&work.Lengths, 1);
        work.Hash = GcmBlocks.SivTagInput(work.Hash, message.Nonce);
        TKernel.Encrypt(keys, state, tag, 1);
        if (message.Encrypts)
        {
            work.Counter = GcmBlocks.SivCounter(Vector128.Load(tag)).AsUInt32();
            LittleEndianCtr<TKernel>.Transform32(keys, counter, message.Input, message.Output, message.Length);
        }

        Bytes.Clear(&work, sizeof(Work));
    }

    [StructLayout(LayoutKind.Sequential)]
    private struct Work
    {
        public Vector128<byte> Hash, Lengths;
        public Vector128<uint> Counter;
    }
}
