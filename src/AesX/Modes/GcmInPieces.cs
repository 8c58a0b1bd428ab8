using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends;

namespace AesX.Modes;

/// <summary>What a GCM message keeps from one piece to the next. All of it is secret.</summary>
[StructLayout(LayoutKind.Sequential)]
internal struct GcmProgress
{
    /// <summary>Its FirstCounter moves along with the message: it is always one before the next block's.</summary>
    public GcmWork Work;
    public Vector128<byte> TagMask;

    /// <summary>A block that a piece ended in: its ciphertext so far, and then the rest of its key stream.</summary>
    public Vector128<byte> Partial;
    public int AssociatedLength;
}

/// <summary>GCM over a message that comes in pieces of any size. The caller keeps the position, in bytes.</summary>
internal static unsafe class GcmInPieces<TKernel, TGhash, TStitched>
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
    where TStitched : struct, IStitchedKernel
{
    private const int Block = BlockSizes.Aes;

    [MethodImpl(Jit.Root)]
    public static void Start(
        in KeySchedule keys, byte* table, GcmProgress* progress, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> associatedData)
    {
        *progress = default;
        progress->AssociatedLength = associatedData.Length;
        Gcm<TKernel, TGhash, TStitched>.SetFirstCounter(table, nonce, &progress->Work);
        TKernel.Encrypt(keys, (byte*)&progress->Work.FirstCounter, (byte*)&progress->TagMask, 1);
        PaddedHash<TGhash, GhashOrder>.Update(table, (byte*)&progress->Work.Hash, associatedData);
    }

    [MethodImpl(Jit.Root)]
    public static void Continue(in KeySchedule keys, byte* table, GcmProgress* progress, long position, in AeadMessage piece)
    {
        byte* hash = (byte*)&progress->Work.Hash, counter = (byte*)&progress->Work.FirstCounter;
        byte* partial = (byte*)&progress->Partial;
        int used = (int)(position & (Block - 1)), head = Math.Min(piece.Length, -used & (Block - 1));
        int whole = (piece.Length - head) & -Block, tail = piece.Length - head - whole;
        byte* source = piece.Input, destination = piece.Output;
        TransformBytes(piece.Encrypts, partial + used, source, destination, head);
        if (used + head == Block)
        {
            TGhash.Update<GhashOrder>(table, hash, partial, 1);
        }

        if (whole > 0)
        {
            Gcm<TKernel, TGhash, TStitched>.TransformAndHash(
                keys, table, &progress->Work, piece.Encrypts, source + head, destination + head, whole);
            Counter.AddToLow32(counter, whole / Block);
        }

        if (tail > 0)
        {
            Counter.AddToLow32(counter, 1);
            TKernel.Encrypt(keys, counter, partial, 1);
            TransformBytes(piece.Encrypts, partial, source + head + whole, destination + head + whole, tail);
        }
    }

    [MethodImpl(Jit.Root)]
    public static void Finish(byte* table, GcmProgress* progress, long length, byte* tag)
    {
        GcmWork* work = &progress->Work;
        work->Lengths = GcmBlocks.Lengths((uint)progress->AssociatedLength, (ulong)length);
        PaddedHash<TGhash, GhashOrder>.Finish(
            table, (byte*)&work->Hash, (byte*)&progress->Partial, (int)(length & (Block - 1)), &work->Lengths);
        (work->Hash ^ progress->TagMask).Store(tag);
    }

    /// <summary>Uses up key stream, and leaves the ciphertext in its place.</summary>
    [MethodImpl(Jit.Inline)]
    private static void TransformBytes(bool encrypts, byte* keyStream, byte* source, byte* destination, int length)
    {
        for (int i = 0; i < length; i++)
        {
            byte input = source[i], output = destination[i] = (byte)(input ^ keyStream[i]);
            keyStream[i] = encrypts ? output : input;
        }
    }
}
