using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using AesX.Backends.Carryless;
using AesX.Backends.Vaes;
using AesX.Backends.X86;

namespace AesX.Backends.Stitched;

/// <summary>
/// Gives the machine code whole messages of up to 64 KiB, and the batches of longer ones. Short messages go to the
/// intrinsics, and so does everything if the code cannot be mapped.
/// </summary>
/// <inheritdoc cref="VaesKernel{T, TWide}" path="/typeparam"/>
internal readonly unsafe struct VaesGcm<T, TWide> : IStitchedKernel
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
{
    /// <summary>What one reduction can take.</summary>
    private const int LongestAssociatedData = PowerTable<T>.FewestPowers * BlockSizes.Aes;

    public static bool SetsUpGcm256 => true;

    /// <summary>Up to here, the call of a routine costs more than its width saves.</summary>
    private static int LongestShortMessage
    {
        [MethodImpl(Jit.Inline)]
        get => sizeof(T) == Vector512<byte>.Count ? 112 : 128;
    }

    [MethodImpl(Jit.Inline)]
    public static (int Transformed, int Hashed) Ctr32AndHash(in KeySchedule keys, in HashedRun run)
    {
        // Encryption hashes the batch that it wrote before, so that the hash never waits for the cipher.
        int length = run.Length & -PowerTable<T>.GroupSize, lead = run.Encrypts ? PowerTable<T>.GroupSize : 0;
        if (length <= lead)
        {
            return default;
        }

        if (!VaesKernel<T, TWide>.IsReady)
        {
            return StitchedGcm<AesNiEncrypt, T, TWide, Pclmul128>.Ctr32AndHash(keys, run);
        }

        Run(keys, run, length, lead);
        return (length, length - lead);
    }

    [MethodImpl(Jit.Inline)]
    public static WholeGcmKernel FindWholeGcm(bool encrypts, int length, int associatedLength) =>
        length <= LongestShortMessage || !VaesKernel<T, TWide>.IsReady
            ? StitchedGcm<AesNiEncrypt, T, TWide, Pclmul128>.FindWholeGcm(encrypts, length, associatedLength)
            : length > RoutineCall.LongestCall || associatedLength > LongestAssociatedData ? default
            : encrypts ? new(&RunWhole<Encryption>) : new(&RunWhole<Decryption>);

    [MethodImpl(Jit.Inline)]
    public static void SetUpGcm256(byte* roundKeys, byte* table, int blocks) =>
        StitchedGcm<AesNiEncrypt, T, TWide, Pclmul128>.SetUpGcm256(roundKeys, table, blocks);

    [MethodImpl(Jit.Inline)]
    public static bool TryDeriveGcmKey(in KeySchedule masterKeys, byte* roundKeys, byte* table, int blocks) =>
        StitchedGcm<AesNiEncrypt, T, TWide, Pclmul128>.TryDeriveGcmKey(masterKeys, roundKeys, table, blocks);

    [MethodImpl(Jit.Inline)]
    public static bool TryGcmSiv(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag) =>
        StitchedGcm<AesNiEncrypt, T, TWide, Pclmul128>.TryGcmSiv(keys, table, message, tag);

    [MethodImpl(Jit.Root)]
    private static void RunWhole<TDirection>(
        in KeySchedule keys, byte* table, ref byte input, ref byte output, ref byte nonce, int length, byte* tag,
        ref byte associatedData, int associatedLength)
    {
        fixed (byte* source = &input, destination = &output)
        {
            Vector128<byte>.Zero.Store(tag);
            if (associatedLength > 0)
            {
                HashAssociatedData(table, MemoryMarshal.CreateReadOnlySpan(ref associatedData, associatedLength), tag);
            }

            bool encrypts = typeof(TDirection) == typeof(Encryption);
            Routine routine = encrypts ? Routine.EncryptWholeGcm : Routine.DecryptWholeGcm;
            RoutineCall.Describe(
                out RoutineCall call, keys.RoundKeys, keys.Rounds * BlockSizes.Aes, chain: null, source, destination);
            call.FirstCounter = GcmBlocks.FirstCounter(MemoryMarshal.CreateReadOnlySpan(ref nonce, GcmBlocks.NonceSize));
            call.Chain = (byte*)&call.FirstCounter;
            call.Lengths = Vector128.Create(8UL * (uint)length, 8UL * (uint)associatedLength);
            call.Table = table;
            call.Hash = tag;
            call.Hashed = encrypts ? destination : source;
            if (sizeof(T) == Vector512<byte>.Count)
            {
                RoutineCall.RunOnce(VaesKernel<T, TWide>.Code, routine, &call, length);
            }
            else
            {
                RunStaged(routine, &call, length);
            }
        }
    }

    [MethodImpl(Jit.Root)]
    private static void HashAssociatedData(byte* table, ReadOnlySpan<byte> data, byte* state)
    {
        var hash = new ShortHash<T, Pclmul128, GhashOrder>(table);
        hash.AddPadded(data, blocksAfter: 0);
        hash.Reduce().Store(state);
    }

    /// <summary>Passes the last 1 to 32 bytes through <see cref="RoutineCall.Staged"/>.</summary>
    [MethodImpl(Jit.Inline)]
    private static void RunStaged(Routine routine, RoutineCall* call, int length)
    {
        const int Block = BlockSizes.Aes;
        int start = (length - 1) & -Vector256<byte>.Count, staged = length - start, whole = (staged - 1) & Block;
        call->Staged = Pclmul256.LoadPartial(call->Source + start, staged).AsByte();
        call->StagedMask = Vector256.GreaterThan(Vector256.Create((sbyte)staged), Vector256<sbyte>.Indices).AsByte();
        RoutineCall.RunOnce(VaesKernel<T, TWide>.Code, routine, call, length);

        var output = (Vector128<byte>*)&call->Staged;
        if (whole > 0)
        {
            output[0].Store(call->Destination + start);
        }

        PartialBlock.Store(output[whole / Block], ref call->Destination[start + whole], staged - whole);
        Bytes.ClearBlock(output);
        Bytes.ClearBlock(output + 1);
    }

    [MethodImpl(Jit.Root)]
    private static void Run(in KeySchedule keys, in HashedRun run, int length, int lead)
    {
        byte* code = VaesKernel<T, TWide>.Code;
        Vector128<byte> counter = Vector128.Load(run.Counter);
        RoutineCall.Describe(
            out RoutineCall call, keys.RoundKeys, keys.Rounds * BlockSizes.Aes, (byte*)&counter, run.Source, run.Destination);
        RoutineCall.Run(code, Routine.Ctr32, &call, lead);
        call.Table = run.Table;
        call.Hash = run.State;
        call.Hashed = run.Encrypts ? run.Destination : run.Source;
        RoutineCall.Run(code, Routine.Gcm, &call, length - lead);
        Bytes.ClearBlock(&counter);
    }
}
