// AES-512 on a processor's AES instructions; QuarteredState has the maths.
//
// A round is 4 AES instructions, 12 shuffles and 12 XORs, in a chain twice as long as they take to
// issue, so two blocks go together. Registers: 8 for the blocks, 5 shuffle masks and 3 temporaries.

using System.Buffers.Binary;
using System.Runtime.CompilerServices;

namespace AesX.Backends.AesInstructions;

internal readonly unsafe struct Aes512Kernel<TEncrypt, TDecrypt> : IBlockKernel
    where TEncrypt : struct, IRoundInstructions
    where TDecrypt : struct, IInverseRoundInstructions
{
    private interface IDirection
    {
        void Begin(ref QuarteredState state, byte* source, int index, QuarteredState* key);

        static abstract void Round(ref QuarteredState state, QuarteredState* key);

        void End(ref QuarteredState state, byte* source, byte* destination, QuarteredState* key);
    }

    public static int BlockSize => BlockSizes.Aes512;

    [MethodImpl(Jit.Inline)]
    public static uint SubWord(uint word) => Rounds<TEncrypt>.SubWord(word);

    public static int GetPreparedSize(int rounds, KeyUse use) => 2 * (rounds + 1) * BlockSize;

    // A middle key is added before the column sums, so it carries their inverse. For decryption that
    // cancels the sums in InvMixColumns of the key, and leaves AES's InvMixColumns on each quarter.
    [MethodImpl(Jit.Root)]
    public static void Prepare(in KeySchedule keys, KeyUse use)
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
        Run(default(Encryption), Forward(keys), keys.Rounds, source, destination, blocks);

    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run(default(Decryption), Inverse(keys), keys.Rounds, source, destination, blocks);

    [MethodImpl(Jit.Root)]
    public static void EncryptOneByOne(in KeySchedule keys, byte* source, byte* destination, int blocks)
    {
        for (int index = 0; index < blocks; index++)
        {
            RunOne(default(Encryption), Forward(keys), Forward(keys) + keys.Rounds, source, destination, index);
        }
    }

    [MethodImpl(Jit.Root)]
    public static void DecryptOneByOne(in KeySchedule keys, byte* source, byte* destination, int blocks)
    {
        for (int index = 0; index < blocks; index++)
        {
            RunOne(default(Decryption), Inverse(keys), Inverse(keys) + keys.Rounds, source, destination, index);
        }
    }

    [MethodImpl(Jit.Root)]
    public static bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length)
    {
        if (length % BlockSize != 0)
        {
            return false;
        }

        byte* memory = stackalloc byte[Bytes.CacheLine + BlockSizes.Aes512];
        byte* upper = Bytes.AlignUp(memory);
        Bytes.Copy(counter, upper, BlockSize);
        uint* low = (uint*)(upper + BlockSize) - 1;
        var direction = new Counting((QuarteredState*)upper, BinaryPrimitives.ReverseEndianness(*low));
        *low = 0;
        default(Encryption).Begin(ref *(QuarteredState*)upper, upper, 0, Forward(keys));
        Run(direction, Forward(keys), keys.Rounds, source, destination, length / BlockSize);
        Bytes.Clear(upper, BlockSize);
        return true;
    }

    public static QuarteredState* Forward(in KeySchedule keys) => (QuarteredState*)keys.Prepared;

    public static QuarteredState* Inverse(in KeySchedule keys) => Forward(keys) + keys.Rounds + 1;

    [MethodImpl(Jit.Inline)]
    private static void Run<TDirection>(
        TDirection direction, QuarteredState* keys, int rounds, byte* source, byte* destination, int blocks)
        where TDirection : struct, IDirection
    {
        if (blocks >= 2)
        {
            RunPairs(direction, keys, keys + rounds, source, destination, blocks & ~1);
        }

        if (blocks % 2 != 0)
        {
            RunOne(direction, keys, keys + rounds, source, destination, blocks - 1);
        }

        Bytes.ClearSpills();
        OldJit.ClearStructs();
    }

    [MethodImpl(Jit.Root)]
    private static void RunPairs<TDirection>(
        TDirection direction, QuarteredState* keys, QuarteredState* lastKey, byte* source, byte* destination, int blocks)
        where TDirection : struct, IDirection
    {
        for (int index = 0; index < blocks; index += 2, source += 2 * BlockSize, destination += 2 * BlockSize)
        {
            QuarteredState first = default, second = default;
            direction.Begin(ref first, source, index, keys);
            direction.Begin(ref second, source + BlockSize, index + 1, keys);
            for (QuarteredState* key = keys + 1; key < lastKey; key++)
            {
                TDirection.Round(ref first, key);
                TDirection.Round(ref second, key);
            }

            direction.End(ref first, source, destination, lastKey);
            direction.End(ref second, source + BlockSize, destination + BlockSize, lastKey);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void RunOne<TDirection>(
        TDirection direction, QuarteredState* keys, QuarteredState* lastKey, byte* source, byte* destination, int index)
        where TDirection : struct, IDirection
    {
        source += index * BlockSize;
        destination += index * BlockSize;
        QuarteredState state = default;
        direction.Begin(ref state, source, index, keys);
        for (QuarteredState* key = keys + 1; key < lastKey; key++)
        {
            TDirection.Round(ref state, key);
        }

        direction.End(ref state, source, destination, lastKey);
    }

    /// <summary>The state is mirrored between rounds.</summary>
    private readonly struct Encryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public void Begin(ref QuarteredState state, byte* source, int index, QuarteredState* key)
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
        public void End(ref QuarteredState state, byte* source, byte* destination, QuarteredState* key)
        {
            state.AlignForEncryption();
            state.LastRound<TEncrypt>(key);
            state.Store(destination);
        }
    }

    /// <summary>Encryption of counters, whose upper bytes have been through the first step once for all.</summary>
    private readonly struct Counting(QuarteredState* upper, uint low) : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public void Begin(ref QuarteredState state, byte* source, int index, QuarteredState* key) =>
            state.LoadCounter(upper, low + (uint)index);

        [MethodImpl(Jit.Inline)]
        public static void Round(ref QuarteredState state, QuarteredState* key) => Encryption.Round(ref state, key);

        [MethodImpl(Jit.Inline)]
        public void End(ref QuarteredState state, byte* source, byte* destination, QuarteredState* key)
        {
            state.AlignForEncryption();
            state.LastRound<TEncrypt>(key);
            state.StoreSum(source, destination);
        }
    }

    /// <summary>The state is plain between rounds, and mirrored after the last.</summary>
    private readonly struct Decryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public void Begin(ref QuarteredState state, byte* source, int index, QuarteredState* key)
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
        public void End(ref QuarteredState state, byte* source, byte* destination, QuarteredState* key)
        {
            state.AlignForDecryption();
            state.LastRound<TDecrypt>(key);
            state.Mirror();
            state.Store(destination);
        }
    }
}
