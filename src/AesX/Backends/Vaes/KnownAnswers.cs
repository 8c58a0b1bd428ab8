using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.Carryless;
using AesX.Backends.X86;
using Intrinsics = AesX.Backends.AesInstructions.AesKernel<AesX.Backends.X86.AesNiEncrypt, AesX.Backends.X86.AesNiDecrypt>;
using Intrinsics512 =
    AesX.Backends.AesInstructions.Aes512Kernel<AesX.Backends.X86.AesNiEncrypt, AesX.Backends.X86.AesNiDecrypt>;

namespace AesX.Backends.Vaes;

/// <summary>
/// Runs every routine on public data, and compares a checksum of the outputs with a stored one. It calls the routines
/// directly, so that a program does not have to compile modes that it never uses. KnownAnswersTests derives the stored
/// values from the reference cipher.
/// </summary>
internal static unsafe class KnownAnswers
{
    public const ulong UnderAes128 = 0xD0A5CD1F317E3B0F, UnderAes256 = 0x1F95FCC1BB2EB737, UnderAes512 = 0x48239E5E9A9329A2;

    /// <summary>Whole batches at either width.</summary>
    public const int Batched = 1024;

    /// <summary>The same with a tail, which ends inside a 512-bit vector.</summary>
    public const int Length = Batched + 96;

    private const int Block = BlockSizes.Aes;

    /// <summary>Every key, IV, counter and tweak is the start of this text.</summary>
    public static ReadOnlySpan<byte> Text => "AesX checks its kernels with this key."u8;

    public static bool AreGivenByAes<T, TWide>(byte* code)
        where T : unmanaged
        where TWide : struct, ICarrylessOps<T> =>
        RunAes<T, TWide>(code, keySize: 16) == UnderAes128 && RunAes<T, TWide>(code, keySize: 32) == UnderAes256;

    public static bool AreGivenByAes512(byte* code)
    {
        Room room = default;
        byte* data = Bytes.AlignUp((byte*)&room);
        KeySchedule keys = KeyExpansion<Intrinsics512>.Expand(Text[..32], KeyUse.BothDirections, data + Batched);
        FillWithInput(new(data, Batched));
        ulong checksum = 0;
        for (Routine routine = Routine.EncryptEcb; routine <= Routine.DecryptEcb; routine++)
        {
            byte* firstKey = (byte*)(routine == Routine.EncryptEcb ? Intrinsics512.Forward(keys) : Intrinsics512.Inverse(keys));
            RoutineCall.Describe(out RoutineCall call, firstKey, keys.Rounds * BlockSizes.Aes512, chain: null, data, data);
            RoutineCall.RunOnce(code, routine, &call, Batched);
            checksum = AddToChecksum(checksum, data, Batched);
        }

        return checksum == UnderAes512;
    }

    public static void FillWithInput(Span<byte> data)
    {
        for (int start = 0; start < data.Length; start += Text.Length)
        {
            Text[..Math.Min(Text.Length, data.Length - start)].CopyTo(data[start..]);
        }
    }

    /// <summary>Each step can be undone, so a change to any one word always changes the result.</summary>
    public static ulong AddToChecksum(ulong checksum, byte* data, int length)
    {
        const ulong OddMultiplier = 0x9E3779B97F4A7C15;
        for (int start = 0; start < length; start += sizeof(ulong))
        {
            checksum = BitOperations.RotateLeft((checksum ^ *(ulong*)(data + start)) * OddMultiplier, 29);
        }

        return checksum;
    }

    /// <summary>Each routine works in place on the output of the one before it.</summary>
    private static ulong RunAes<T, TWide>(byte* code, int keySize)
        where T : unmanaged
        where TWide : struct, ICarrylessOps<T>
    {
        Room room = default;
        byte* table = Bytes.AlignUp((byte*)&room), tweaks = table + CarrylessGhash<T, TWide, Pclmul128>.TableSize;
        byte* chain = tweaks + RoutineCall.XtsRoom, schedule = chain + XtsTweaks.Size;
        byte* data = schedule + KeyExpansion<Intrinsics>.GetSize(keySize, KeyUse.BothDirections), hash = data + Length;
        KeySchedule keys = KeyExpansion<Intrinsics>.Expand(Text[..keySize], KeyUse.BothDirections, schedule);

        // The hash key, and the hash that GCM's routines go on from, are also just the start of the text.
        FillWithInput(new(data, Length));
        FillWithInput(new(hash, Block));
        CarrylessGhash<T, TWide, Pclmul128>.Prepare<GhashOrder>(hash, table, int.MaxValue);

        ulong checksum = 0;
        for (Routine routine = 0; routine <= Routine.DecryptWholeGcm; routine++)
        {
            bool decrypts = routine is Routine.DecryptEcb or Routine.DecryptCbc or Routine.DecryptXts;
            FillWithInput(new(chain, Block));
            XtsTweaks.Begin(chain, chain);
            RoutineCall.Describe(
                out RoutineCall call, decrypts ? keys.Prepared : keys.RoundKeys, keys.Rounds * Block, chain, data, data);
            call.Table = routine is Routine.EncryptXts or Routine.DecryptXts ? tweaks : table;
            call.Hash = hash;
            if (routine is Routine.EncryptWholeGcm or Routine.DecryptWholeGcm)
            {
                RunWholeGcm(code, routine, &call, isStaged: sizeof(T) == sizeof(Vector256<byte>));
            }
            else
            {
                RoutineCall.RunOnce(code, routine, &call, routine == Routine.Gcm ? Batched : Length);
            }

            checksum = AddToChecksum(checksum, data, Length + Block);
        }

        return checksum;
    }

    private static void RunWholeGcm(byte* code, Routine routine, RoutineCall* call, bool isStaged)
    {
        const int StagedSize = 2 * Block;
        var last = new Span<byte>(call->Destination + Length - StagedSize, StagedSize);
        var staged = new Span<byte>(&call->Staged, StagedSize);
        Bytes.Copy(call->Chain, (byte*)&call->FirstCounter, Block);
        call->Lengths = Vector128.Create(8UL * Length, 0);
        call->StagedMask = Vector256<byte>.AllBitsSet;
        last.CopyTo(staged);
        RoutineCall.RunOnce(code, routine, call, Length);
        if (isStaged)
        {
            staged.CopyTo(last);
        }
    }

    // A method with a loop and stackalloc would have to be optimised before its first call, which takes much longer.
    [InlineArray(4096 + Bytes.CacheLine)]
    private struct Room
    {
        private byte _first;
    }
}
