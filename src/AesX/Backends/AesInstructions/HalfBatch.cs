using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

/// <summary>
/// Four blocks that go through the rounds together. A round takes about four cycles whether one block or four are in
/// flight, so for a short message these cost hardly more than one, and they leave registers for a hash.
/// </summary>
internal unsafe struct HalfBatch<TRounds>
    where TRounds : struct, IRoundInstructions
{
    public const int Width = Batches.Width / 2, Size = Width * BlockSizes.Aes;

    public Vector128<byte> B0, B1, B2, B3;

    /// <summary>Takes blocks that have had <see cref="Rounds{TRounds}.Begin"/> through the rest of the cipher.</summary>
    [MethodImpl(Jit.Inline)]
    public void Finish(Vector128<byte>* keys, Vector128<byte>* lastKey)
    {
        RunMiddleRounds(keys, lastKey);
        Vector128<byte> keyBeforeLast = Rounds<TRounds>.KeyBefore(lastKey), last = *lastKey;
        B0 = Rounds<TRounds>.End(B0, keyBeforeLast, last);
        B1 = Rounds<TRounds>.End(B1, keyBeforeLast, last);
        B2 = Rounds<TRounds>.End(B2, keyBeforeLast, last);
        B3 = Rounds<TRounds>.End(B3, keyBeforeLast, last);
    }

    [MethodImpl(Jit.Inline)]
    public void RunMiddleRounds(Vector128<byte>* keys, Vector128<byte>* lastKey)
    {
        Vector128<byte>* key = Rounds<TRounds>.MiddleKeys(keys);
        Round(key[0]);
        Round(key[1]);
        Round(key[2]);
        Round(key[3]);
        Round(key[4]);
        Round(key[5]);
        Round(key[6]);
        Round(key[7]);
        Round(key[8]);
        for (key += 9; key < Rounds<TRounds>.MiddleKeysEnd(lastKey); key += 2)
        {
            Round(key[0]);
            Round(key[1]);
        }
    }

    [MethodImpl(Jit.Inline)]
    public readonly void Store(byte* destination)
    {
        B0.Store(destination);
        B1.Store(destination + 16);
        B2.Store(destination + 32);
        B3.Store(destination + 48);
    }

    [MethodImpl(Jit.Inline)]
    private void Round(Vector128<byte> key)
    {
        B0 = TRounds.Round(B0, key);
        B1 = TRounds.Round(B1, key);
        B2 = TRounds.Round(B2, key);
        B3 = TRounds.Round(B3, key);
    }
}
