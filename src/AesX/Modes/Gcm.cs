using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

internal static class Gcm
{
    public const int UsualNonceSize = GcmBlocks.NonceSize;
}

[StructLayout(LayoutKind.Sequential)]
internal struct GcmWork
{
    public Vector128<byte> FirstCounter, Counter, Lengths, Hash;
}

/// <summary>
/// GCM, as NIST SP 800-38D defines it. A counter made by hashing the nonce is secret, so nothing branches on one.
/// </summary>
internal static unsafe class Gcm<TKernel, TGhash, TStitched>
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
    where TStitched : struct, IStitchedKernel
{
    private const int Block = BlockSizes.Aes;

    /// <summary>Fills the table, as far as a hash of this many blocks needs it.</summary>
    [MethodImpl(Jit.Root)]
    public static void PrepareHash(in KeySchedule keys, byte* table, int blocks)
    {
        Vector128<byte> zero = default, hashKey = default;
        Ctr<TKernel>.Transform32(keys, (byte*)&zero, (byte*)&hashKey, (byte*)&hashKey, Block);
        TGhash.Prepare<GhashOrder>((byte*)&hashKey, table, blocks);
        Bytes.ClearBlock(&hashKey);
    }

    /// <summary>
    /// Writes the output and the whole tag, for a message that has no <see cref="WholeGcmKernel"/>. Checking the tag is
    /// left to the caller.
    /// </summary>
    [MethodImpl(Jit.Inline)]
    public static void Transform(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        Debug.Assert(!message.Nonce.IsEmpty, "The nonce has been checked.");
        TransformInSteps(keys, table, message, tag);
        if (message.Nonce.Length != Gcm.UsualNonceSize)
        {
            // A counter made by hashing the nonce gives the hash key away.
            Bytes.ClearFinishedFrames();
        }
    }

    /// <summary>For a 12-byte nonce. If no stitched kernel takes the message whole, it writes nothing.</summary>
    [MethodImpl(Jit.Inline)]
    public static bool TryTransformWhole(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        WholeGcmKernel kernel = TStitched.FindWholeGcm(message.Encrypts, message.Length, message.AssociatedData.Length);
        if (kernel.Exists)
        {
            kernel.Run(keys, table, message, tag);
        }

        return kernel.Exists;
    }

    /// <summary>For a message that no stitched kernel takes whole.</summary>
    [MethodImpl(Jit.Root)]
    public static void TransformInSteps(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        GcmWork work = default;
        byte* state = (byte*)&work.Hash;
        SetFirstCounter(table, message.Nonce, &work);
        work.Lengths = GcmBlocks.Lengths((uint)message.AssociatedData.Length, (uint)message.Length);
        PaddedHash<TGhash, GhashOrder>.Update(table, state, message.AssociatedData);
        byte* source = message.Input, destination = message.Output;
        int length = message.Length;
        var run = new HashedRun(message.Encrypts, table, state, SetCounter(&work, 0), source, destination, length);
        (int done, int hashed) = TStitched.Ctr32AndHash(keys, run);
        for (; length - done > Scratch.Size; done = hashed = done + Scratch.Size)
        {
            // Piece by piece, so that the second pass finds its data in the first-level cache.
            TransformPiece(keys, run, &work, done, hashed, Scratch.Size);
        }

        if (!message.Encrypts)
        {
            PaddedHash<TGhash, GhashOrder>.Finish(table, state, source + hashed, length - hashed, &work.Lengths);
        }

        // The tag starts as its mask, which is the encryption of the first counter.
        if (TKernel.TryCtr32(keys, SetCounter(&work, done), source + done, destination + done, length - done))
        {
            // Through CTR, so that a short-lived process need not compile the ECB loop too.
            Vector128<byte>.Zero.Store(tag);
            Ctr<TKernel>.Transform32(keys, (byte*)&work.FirstCounter, tag, tag, Block);
        }
        else
        {
            TransformRestWithMask(keys, run, &work, done, mask: tag);
        }

        if (message.Encrypts)
        {
            PaddedHash<TGhash, GhashOrder>.Finish(table, state, destination + hashed, length - hashed, &work.Lengths);
        }

        (Vector128.Load(tag) ^ work.Hash).Store(tag);
        Bytes.ClearBlock(&work.Hash);
    }

    /// <summary>Does whole blocks, from the one after the work's first counter, and adds them all to its hash.</summary>
    [MethodImpl(Jit.Root)]
    public static void TransformAndHash(
        in KeySchedule keys, byte* table, GcmWork* work, bool encrypts, byte* source, byte* destination, int length)
    {
        var run = new HashedRun(encrypts, table, (byte*)&work->Hash, SetCounter(work, 0), source, destination, length);
        (int done, int hashed) = TStitched.Ctr32AndHash(keys, run);
        while (hashed < length)
        {
            int piece = Math.Min(length - done, Scratch.Size);
            TransformPiece(keys, run, work, done, hashed, piece);
            hashed = done += piece;
        }
    }

    [MethodImpl(Jit.Inline)]
    public static void SetFirstCounter(byte* table, ReadOnlySpan<byte> nonce, GcmWork* work)
    {
        if (nonce.Length == Gcm.UsualNonceSize)
        {
            work->FirstCounter = GcmBlocks.FirstCounter(nonce);
            return;
        }

        work->Lengths = GcmBlocks.Lengths(0, (uint)nonce.Length);
        fixed (byte* start = nonce)
        {
            PaddedHash<TGhash, GhashOrder>.Finish(table, (byte*)&work->FirstCounter, start, nonce.Length, &work->Lengths);
        }
    }

    /// <summary>Does the next piece in two passes, and hashes everything up to its end.</summary>
    [MethodImpl(Jit.Root)]
    private static void TransformPiece(in KeySchedule keys, in HashedRun run, GcmWork* work, int done, int hashed, int length)
    {
        int blocks = (done + length - hashed) / Block;
        if (!run.Encrypts)
        {
            TGhash.Update<GhashOrder>(run.Table, run.State, run.Source + hashed, blocks);
        }

        Ctr<TKernel>.Transform32(keys, SetCounter(work, done), run.Source + done, run.Destination + done, length);
        if (run.Encrypts)
        {
            TGhash.Update<GhashOrder>(run.Table, run.State, run.Destination + hashed, blocks);
        }
    }

    // For a kernel with no CTR of its own. One block costs it as much as several, so the mask goes with the last of the
    // data.
    [MethodImpl(Jit.Root)]
    private static void TransformRestWithMask(in KeySchedule keys, in HashedRun run, GcmWork* work, int done, byte* mask)
    {
        int length = run.Length - done, padded = BlockSizes.CountPadded(length) * Block;
        Debug.Assert(length <= Scratch.Size, "The pieces before it have been done.");
        byte* memory = stackalloc byte[Bytes.CacheLine + Scratch.Size + Block];
        byte* stream = Bytes.AlignUp(memory), counter = SetCounter(work, done);
        Ctr<TKernel>.WriteCounters(counter, Counter.ReadLow32(counter, Block), stream, padded);
        work->FirstCounter.Store(stream + padded);
        TKernel.Encrypt(keys, stream, stream, (padded / Block) + 1);
        Bytes.Xor(run.Source + done, stream, run.Destination + done, length);
        Bytes.Copy(stream + padded, mask, Block);
        Bytes.Clear(stream, padded + Block);
    }

    /// <summary>Returns the address of the counter for the data from this byte on.</summary>
    [MethodImpl(Jit.Inline)]
    private static byte* SetCounter(GcmWork* work, int done)
    {
        work->Counter = Counter.PlusInLow32(work->FirstCounter, 1 + ((uint)done / Block));
        return (byte*)&work->Counter;
    }
}
