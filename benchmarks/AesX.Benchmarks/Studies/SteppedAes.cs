using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using ArmAes = System.Runtime.Intrinsics.Arm.Aes;
using X86Aes = System.Runtime.Intrinsics.X86.Aes;

namespace AesX.Benchmarks.Studies;

/// <summary>AES-128 as a small processor's firmware has it, a routine for each step, and with parts moved to hardware.</summary>
internal sealed unsafe class SteppedAes(byte[] key)
{
    public const int Rounds = 10;

    private static readonly byte[] Sbox = PlainAes.Sbox.ToArray();

    private readonly byte[] _roundKeys = new PlainAes(16, key).RoundKeys.ToArray();

    public static bool HasHardware => X86Aes.IsSupported || ArmAes.IsSupported;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SubBytes(byte* state)
    {
        for (int i = 0; i < 16; i++)
        {
            state[i] = Sbox[state[i]];
        }
    }

    /// <summary>The last round's instruction with no key, on bytes that are gathered so as to undo its ShiftRows.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SubBytesInHardware(byte* s) =>
        Substitute(Vector128.Create(
            s[0], s[13], s[10], s[7], s[4], s[1], s[14], s[11], s[8], s[5], s[2], s[15], s[12], s[9], s[6], s[3]), s);

    /// <summary>A processor cannot forward sixteen stores to one load, so this waits until they have reached the cache.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SubBytesAfterWideLoad(byte* state) =>
        Substitute(Vector128.Shuffle(
            Vector128.Load(state), Vector128.Create((byte)0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3)), state);

    /// <summary>No circuit could be faster.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SkipSubBytes(byte* _)
    {
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void ShiftRows(byte* s)
    {
        (s[1], s[5], s[9], s[13]) = (s[5], s[9], s[13], s[1]);
        (s[2], s[6], s[10], s[14]) = (s[10], s[14], s[2], s[6]);
        (s[3], s[7], s[11], s[15]) = (s[15], s[3], s[7], s[11]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void MixColumns(byte* state)
    {
        for (byte* column = state; column < state + 16; column += 4)
        {
            int a = column[0], b = column[1], c = column[2], d = column[3], sum = a ^ b ^ c ^ d;
            column[0] = (byte)(a ^ sum ^ PlainAes.Twice(a ^ b));
            column[1] = (byte)(b ^ sum ^ PlainAes.Twice(b ^ c));
            column[2] = (byte)(c ^ sum ^ PlainAes.Twice(c ^ d));
            column[3] = (byte)(d ^ sum ^ PlainAes.Twice(d ^ a));
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void AddRoundKey(byte* state, byte* roundKey)
    {
        for (int i = 0; i < 16; i++)
        {
            state[i] ^= roundKey[i];
        }
    }

    public void EncryptInSteps(ReadOnlySpan<byte> source, Span<byte> destination, delegate*<byte*, void> subBytes)
    {
        source.CopyTo(destination);
        fixed (byte* keys = _roundKeys, first = destination)
        {
            for (byte* state = first; state < first + source.Length; state += 16)
            {
                AddRoundKey(state, keys);
                for (int round = 1; round <= Rounds; round++)
                {
                    subBytes(state);
                    ShiftRows(state);
                    if (round < Rounds)
                    {
                        MixColumns(state);
                    }

                    AddRoundKey(state, keys + (16 * round));
                }
            }
        }
    }

    /// <summary>Still one block after another.</summary>
    public void EncryptInHardwareRounds(ReadOnlySpan<byte> source, Span<byte> destination)
    {
        fixed (byte* keyBytes = _roundKeys)
        {
            var keys = (Vector128<byte>*)keyBytes;
            for (int start = 0; start < source.Length; start += 16)
            {
                // x86 adds the key at the end of a round, and Arm at its start.
                Vector128<byte> state = Vector128.Create(source[start..]) ^ (X86Aes.IsSupported ? keys[0] : default);
                for (int round = 1; round < Rounds; round++)
                {
                    state = X86Aes.IsSupported
                        ? X86Aes.Encrypt(state, keys[round])
                        : ArmAes.MixColumns(ArmAes.Encrypt(state, keys[round - 1]));
                }

                (X86Aes.IsSupported ? X86Aes.EncryptLast(state, keys[Rounds])
                    : ArmAes.Encrypt(state, keys[Rounds - 1]) ^ keys[Rounds]).CopyTo(destination[start..]);
            }
        }
    }

    private static void Substitute(Vector128<byte> unshifted, byte* state) =>
        (X86Aes.IsSupported ? X86Aes.EncryptLast(unshifted, default) : ArmAes.Encrypt(unshifted, default)).Store(state);
}
