// AES-512 with a block in each 512-bit register; GfniSteps has the maths.
//
// A round issues in two to five cycles but its chain takes about sixteen, so eight blocks go together.
// Registers: 8 blocks, 1 key, up to 7 constants and 3 temporaries, of AVX-512's 32.

using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace AesX.Backends.X86;

internal readonly unsafe struct GfniAes512Kernel : IBlockKernel
{
    private const int Width = 8;

    private interface IDirection
    {
        static abstract Vector512<byte> Begin(Vector512<byte> block, Vector512<byte> key);

        static abstract Vector512<byte> Round(Vector512<byte> state, Vector512<byte> halfKey);

        static abstract Vector512<byte> End(Vector512<byte> state, Vector512<byte> key);
    }

    public static bool IsSupported => Gfni.V512.IsSupported && Avx512Vbmi.IsSupported;

    public static int BlockSize => BlockSizes.Aes512;

    [MethodImpl(Jit.Inline)]
    public static uint SubWord(uint word) => GfniSteps.SubBytes(Vector512.Create(word).AsByte()).AsUInt32().ToScalar();

    public static int GetPreparedSize(int rounds, KeyUse use) => 2 * (rounds + 1) * BlockSize;

    [MethodImpl(Jit.Root)]
    public static void Prepare(in KeySchedule keys, KeyUse use)
    {
        var standard = (Vector512<byte>*)keys.RoundKeys;
        Vector512<byte>* forward = Forward(keys);
        Vector512<byte>* inverse = Inverse(keys);
        int rounds = keys.Rounds;
        forward[0] = inverse[rounds] = standard[0];
        forward[rounds] = inverse[0] = standard[rounds];
        for (int round = 1; round < rounds; round++)
        {
            forward[round] = GfniSteps.Halve(standard[round]);
            inverse[rounds - round] = GfniSteps.InverseMix(forward[round], Vector512<byte>.Zero);
        }
    }

    public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run<Encryption>(Forward(keys), keys.Rounds, source, destination, blocks);

    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run<Decryption>(Inverse(keys), keys.Rounds, source, destination, blocks);

    private static Vector512<byte>* Forward(in KeySchedule keys) => (Vector512<byte>*)keys.Prepared;

    private static Vector512<byte>* Inverse(in KeySchedule keys) => Forward(keys) + keys.Rounds + 1;

    [MethodImpl(Jit.Root)]
    private static void Run<TDirection>(Vector512<byte>* keys, int rounds, byte* source, byte* destination, int blocks)
        where TDirection : struct, IDirection
    {
        Vector512<byte>* lastKey = keys + rounds;
        for (; blocks >= Width; blocks -= Width, source += Width * BlockSize, destination += Width * BlockSize)
        {
            Vector512<byte> key = *keys;
            Vector512<byte> b0 = TDirection.Begin(Vector512.Load(source), key);
            Vector512<byte> b1 = TDirection.Begin(Vector512.Load(source + 64), key);
            Vector512<byte> b2 = TDirection.Begin(Vector512.Load(source + 128), key);
            Vector512<byte> b3 = TDirection.Begin(Vector512.Load(source + 192), key);
            Vector512<byte> b4 = TDirection.Begin(Vector512.Load(source + 256), key);
            Vector512<byte> b5 = TDirection.Begin(Vector512.Load(source + 320), key);
            Vector512<byte> b6 = TDirection.Begin(Vector512.Load(source + 384), key);
            Vector512<byte> b7 = TDirection.Begin(Vector512.Load(source + 448), key);
            for (Vector512<byte>* next = keys + 1; next < lastKey; next++)
            {
                key = *next;
                b0 = TDirection.Round(b0, key);
                b1 = TDirection.Round(b1, key);
                b2 = TDirection.Round(b2, key);
                b3 = TDirection.Round(b3, key);
                b4 = TDirection.Round(b4, key);
                b5 = TDirection.Round(b5, key);
                b6 = TDirection.Round(b6, key);
                b7 = TDirection.Round(b7, key);
            }

            key = *lastKey;
            TDirection.End(b0, key).Store(destination);
            TDirection.End(b1, key).Store(destination + 64);
            TDirection.End(b2, key).Store(destination + 128);
            TDirection.End(b3, key).Store(destination + 192);
            TDirection.End(b4, key).Store(destination + 256);
            TDirection.End(b5, key).Store(destination + 320);
            TDirection.End(b6, key).Store(destination + 384);
            TDirection.End(b7, key).Store(destination + 448);
        }

        for (; blocks > 0; blocks--, source += BlockSize, destination += BlockSize)
        {
            Vector512<byte> state = TDirection.Begin(Vector512.Load(source), *keys);
            for (Vector512<byte>* next = keys + 1; next < lastKey; next++)
            {
                state = TDirection.Round(state, *next);
            }

            TDirection.End(state, *lastKey).Store(destination);
        }
    }

    private readonly struct Encryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> Begin(Vector512<byte> block, Vector512<byte> key) => block ^ key;

        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> Round(Vector512<byte> state, Vector512<byte> halfKey) =>
            GfniSteps.Mix(GfniSteps.SubBytes(GfniSteps.ShiftAndMirror(state)), halfKey);

        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> End(Vector512<byte> state, Vector512<byte> key) =>
            GfniSteps.SubBytes(GfniSteps.ShiftRows(state)) ^ key;
    }

    private readonly struct Decryption : IDirection
    {
        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> Begin(Vector512<byte> block, Vector512<byte> key) =>
            GfniSteps.InverseShiftRows(block ^ key);

        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> Round(Vector512<byte> state, Vector512<byte> halfKey) =>
            GfniSteps.ShiftAndMirror(GfniSteps.InverseMix(GfniSteps.InverseSubBytes(state), halfKey));

        [MethodImpl(Jit.Inline)]
        public static Vector512<byte> End(Vector512<byte> state, Vector512<byte> key) =>
            GfniSteps.InverseSubBytes(state) ^ key;
    }
}
