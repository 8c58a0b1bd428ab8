// AES-512 on a processor's AES instructions; QuarteredState has the maths.
//
// A round is 4 AES instructions, 12 shuffles and 12 XORs, in a chain twice as long as they take to
// issue, so two blocks go together. Registers: 8 for the blocks, 5 shuffle masks and 3 temporaries.

using System.Runtime.CompilerServices;

namespace AesX.Backends.AesInstructions;

internal readonly unsafe struct Aes512Kernel<TEncrypt, TDecrypt> : IBlockKernel
    where TEncrypt : struct, IRoundInstructions
    where TDecrypt : struct, IInverseRoundInstructions
{
    private interface IDirection
    {
        static abstract void Begin(ref QuarteredState state, byte* source, QuarteredState* key);

        static abstract void Round(ref QuarteredState state, QuarteredState* key);

        static abstract void End(ref QuarteredState state, byte* destination, QuarteredState* key);
    }

    public static int BlockSize => BlockSizes.Aes512;

    public static uint SubWord(uint word) => Rounds<TEncrypt>.SubWord(word);

    public static int GetPreparedSize(int rounds) => 2 * (rounds + 1) * BlockSize;

    // A middle key is added before the column sums, so it carries their inverse. For decryption that
    // cancels the sums in InvMixColumns of the key, and leaves AES's InvMixColumns on each quarter.
    public static void Prepare(in KeySchedule keys)
    {
        for (int round = 0; round <= keys.Rounds; round++)
        {
            QuarteredState* forward = Forward(keys) + round;
            QuarteredState* inverse = Inverse(keys) + keys.Rounds - round;
            forward->Load(keys.RoundKeys + (round * BlockSize));
            if (round < keys.Rounds)
            {
                forward->Mirror();
            }

            *inverse = *forward;
            if (round > 0 && round < keys.Rounds)
            {
                forward->AddColumnSums();
                inverse->InverseMixQuarters<TDecrypt>();
            }
        }
    }

    public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run<Encryption>(Forward(keys), keys.Rounds, source, destination, blocks);

    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run<Decryption>(Inverse(keys), keys.Rounds, source, destination, blocks);

    private static QuarteredState* Forward(in KeySchedule keys) => (QuarteredState*)keys.Prepared;

    private static QuarteredState* Inverse(in KeySchedule keys) => Forward(keys) + keys.Rounds + 1;

    [MethodImpl(Jit.Inline)]
    private static void Run<TDirection>(QuarteredState* keys, int rounds, byte* source, byte* destination, int blocks)
        where TDirection : struct, IDirection
    {
        if (blocks >= 2)
        {
            RunPairs<TDirection>(keys, keys + rounds, source, destination, blocks / 2);
        }

        if (blocks % 2 != 0)
        {
            int last = (blocks - 1) * BlockSize;
            RunOne<TDirection>(keys, keys + rounds, source + last, destination + last);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void RunPairs<TDirection>(QuarteredState* keys, QuarteredState* lastKey, byte* source, byte* destination, int pairs)
        where TDirection : struct, IDirection
    {
        for (; pairs > 0; pairs--, source += 2 * BlockSize, destination += 2 * BlockSize)
        {
            QuarteredState first = default, second = default;
            TDirection.Begin(ref first, source, keys);
            TDirection.Begin(ref second, source + BlockSize, keys);
            for (QuarteredState* key = keys + 1; key < lastKey; key++)
            {
                TDirection.Round(ref first, key);
                TDirection.Round(ref second, key);
            }

            TDirection.End(ref first, destination, lastKey);
            TDirection.End(ref second, destination + BlockSize, lastKey);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void RunOne<TDirection>(QuarteredState* keys, QuarteredState* lastKey, byte* source, byte* destination)
        where TDirection : struct, IDirection
    {
        QuarteredState state = default;
        TDirection.Begin(ref state, source, keys);
        for (QuarteredState* key = keys + 1; key < lastKey; key++)
        {
            TDirection.Round(ref state, key);
        }

        TDirection.End(ref state, destination, lastKey);
    }

    /// <summary>The state is mirrored between rounds.</summary>
    private readonly struct Encryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public static void Begin(ref QuarteredState state, byte* source, QuarteredState* key)
        {
            state.Load(source);
            state.Mirror();
            state.AddKey(key);
        }

        [MethodImpl(Jit.Inline)]
        public static void Round(ref QuarteredState state, QuarteredState* key)
        {
            state.AlignForEncryption();
            state.Round<TEncrypt>(key);
            state.AddColumnSums();
        }

        [MethodImpl(Jit.Inline)]
        public static void End(ref QuarteredState state, byte* destination, QuarteredState* key)
        {
            state.AlignForEncryption();
            state.LastRound<TEncrypt>(key);
            state.Store(destination);
        }
    }

    /// <summary>The state is plain between rounds, and mirrored after the last.</summary>
    private readonly struct Decryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public static void Begin(ref QuarteredState state, byte* source, QuarteredState* key)
        {
            state.Load(source);
            state.AddKey(key);
        }

        [MethodImpl(Jit.Inline)]
        public static void Round(ref QuarteredState state, QuarteredState* key)
        {
            state.AlignForDecryption();
            state.Round<TDecrypt>(key);
            state.AddColumnSums();
        }

        [MethodImpl(Jit.Inline)]
        public static void End(ref QuarteredState state, byte* destination, QuarteredState* key)
        {
            state.AlignForDecryption();
            state.LastRound<TDecrypt>(key);
            state.Mirror();
            state.Store(destination);
        }
    }
}
