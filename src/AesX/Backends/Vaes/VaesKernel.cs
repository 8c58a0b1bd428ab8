using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;
using AesX.Backends.X86;
using Intrinsics = AesX.Backends.AesInstructions.AesKernel<AesX.Backends.X86.AesNiEncrypt, AesX.Backends.X86.AesNiDecrypt>;

namespace AesX.Backends.Vaes;

/// <summary>
/// Gives data to the machine code, and keys and short inputs to the AES-NI kernel, which also gets
/// everything if the code cannot be mapped.
/// </summary>
/// <typeparam name="T">The vector that the code was assembled for.</typeparam>
/// <typeparam name="TWide">The multiplier of that width, whose GHASH table the code can read.</typeparam>
internal readonly unsafe struct VaesKernel<T, TWide> : IBlockKernel, IKernelImage
    where T : unmanaged
    where TWide : struct, ICarrylessOps<T>
{
    private const int Block = BlockSizes.Aes;

    /// <summary>Up to here, the call of a routine costs more than its width saves.</summary>
    private const int LongestShortInput = Batches.Width * Block;

    /// <summary>Up to here, so does setting up a batch of tweaks.</summary>
    private const int LongestShortSector = 336;

    public static int BlockSize => Block;

    public static string? Substitute => IsReady ? null : AesNiEncrypt.Name;

    public static ReadOnlySpan<byte> Image => sizeof(T) == Vector512<byte>.Count
        ? OperatingSystem.IsWindows() ? KernelImages.WideForWindows : KernelImages.WideForSystemV
        : OperatingSystem.IsWindows() ? KernelImages.NarrowForWindows : KernelImages.NarrowForSystemV;

    /// <inheritdoc cref="MachineCode{TImage}.IsReady"/>
    public static bool IsReady
    {
        [MethodImpl(Jit.Inline)]
        get => MachineCode<VaesKernel<T, TWide>>.IsReady;
    }

    /// <inheritdoc cref="MachineCode{TImage}.Start"/>
    public static byte* Code
    {
        [MethodImpl(Jit.Inline)]
        get => MachineCode<VaesKernel<T, TWide>>.Start;
    }

    public static bool GivesKnownAnswers(byte* code) => KnownAnswers.AreGivenByAes<T, TWide>(code);

    [MethodImpl(Jit.Inline)]
    public static uint SubWord(uint word) => Intrinsics.SubWord(word);

    public static int GetPreparedSize(int rounds, KeyUse use) => Intrinsics.GetPreparedSize(rounds, use);

    public static void Prepare(in KeySchedule keys, KeyUse use) => Intrinsics.Prepare(keys, use);

    [MethodImpl(Jit.Inline)]
    public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run(Routine.EncryptEcb, keys, null, source, destination, blocks * Block);

    [MethodImpl(Jit.Inline)]
    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks) =>
        Run(Routine.DecryptEcb, keys, null, source, destination, blocks * Block);

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) =>
        Run(Routine.Ctr32, keys, counter, source, destination, length);

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32LittleEndian(
        in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) =>
        Run(Routine.Ctr32LittleEndian, keys, counter, source, destination, length);

    [MethodImpl(Jit.Inline)]
    public static bool TryXts(in KeySchedule keys, bool encrypts, byte* tweaks, byte* source, byte* destination, int blocks)
    {
        if (blocks * Block <= LongestShortInput || !IsReady)
        {
            return Intrinsics.TryXts(keys, encrypts, tweaks, source, destination, blocks);
        }

        RunLongXts(keys, encrypts, tweaks, source, destination, blocks);
        return true;
    }

    [MethodImpl(Jit.Inline)]
    public static bool TryEncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) =>
        Intrinsics.TryEncryptCbc(keys, iv, source, destination, blocks);

    [MethodImpl(Jit.Inline)]
    public static bool TryDecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) =>
        Run(Routine.DecryptCbc, keys, iv, source, destination, blocks * Block);

    [MethodImpl(Jit.Inline)]
    public static bool TryDecryptCfb(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) =>
        Run(Routine.DecryptCfb, keys, iv, source, destination, blocks * Block);

    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32AndMac(in KeySchedule ctrKeys, in KeySchedule macKeys, in CtrMacRun run) =>
        Intrinsics.TryCtr32AndMac(ctrKeys, macKeys, run);

    [MethodImpl(Jit.Inline)]
    public static bool TryExpand(ReadOnlySpan<byte> key, byte* roundKeys) => Intrinsics.TryExpand(key, roundKeys);

    [MethodImpl(Jit.Inline)]
    public static bool TryShortXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job) =>
        job.Length <= LongestShortSector && Intrinsics.TryShortXts(dataKeys, tweakKeys, job);

    [MethodImpl(Jit.Inline)]
    public static bool TryStealXts(
        in KeySchedule keys, bool encrypts, byte* tweak, byte* source, byte* destination, int tail) =>
        Intrinsics.TryStealXts(keys, encrypts, tweak, source, destination, tail);

    /// <summary>The routine is a constant, so one branch of the choice is left.</summary>
    [MethodImpl(Jit.Inline)]
    private static bool Run(Routine routine, in KeySchedule keys, byte* chain, byte* source, byte* destination, int length)
    {
        if (length <= LongestShortInput || !IsReady)
        {
            RunIntrinsics(routine, keys, chain, source, destination, length);
        }
        else
        {
            RunLong(routine, keys, chain, source, destination, length);
        }

        return true;
    }

    [MethodImpl(Jit.Inline)]
    private static void RunIntrinsics(
        Routine routine, in KeySchedule keys, byte* chain, byte* source, byte* destination, int length)
    {
        int blocks = (int)((uint)length / Block);
        if (routine == Routine.EncryptEcb)
        {
            Intrinsics.Encrypt(keys, source, destination, blocks);
        }
        else if (routine == Routine.DecryptEcb)
        {
            Intrinsics.Decrypt(keys, source, destination, blocks);
        }
        else if (routine == Routine.DecryptCbc)
        {
            Intrinsics.TryDecryptCbc(keys, chain, source, destination, blocks);
        }
        else if (routine == Routine.DecryptCfb)
        {
            Intrinsics.TryDecryptCfb(keys, chain, source, destination, blocks);
        }
        else if (routine == Routine.Ctr32)
        {
            Intrinsics.TryCtr32(keys, chain, source, destination, length);
        }
        else
        {
            Intrinsics.TryCtr32LittleEndian(keys, chain, source, destination, length);
        }
    }

    [MethodImpl(Jit.Root)]
    private static void RunLong(
        Routine routine, in KeySchedule keys, byte* start, byte* source, byte* destination, int length)
    {
        Vector128<byte> chain = start is null ? default : Vector128.Load(start);
        bool encrypts = routine is not (Routine.DecryptEcb or Routine.DecryptCbc);
        Describe(out RoutineCall call, keys, encrypts, (byte*)&chain, source, destination);
        int taken = sizeof(T) == Vector512<byte>.Count ? length : length & -Block;
        RoutineCall.Run(Code, routine, &call, taken);
        if (taken < length && routine == Routine.Ctr32)
        {
            CtrRuns<AesNiEncrypt, Ctr32Flow>.RunShort(keys, start, source, destination, length, taken);
        }
        else if (taken < length)
        {
            CtrRuns<AesNiEncrypt, LittleEndianCtr32Flow>.RunShort(keys, start, source, destination, length, taken);
        }

        Bytes.ClearBlock(&chain);
    }

    [MethodImpl(Jit.Root)]
    private static void RunLongXts(
        in KeySchedule keys, bool encrypts, byte* tweaks, byte* source, byte* destination, int blocks)
    {
        byte* room = stackalloc byte[Bytes.CacheLine + RoutineCall.XtsRoom];
        Describe(out RoutineCall call, keys, encrypts, tweaks, source, destination);
        call.Table = Bytes.AlignUp(room);
        RoutineCall.Run(Code, encrypts ? Routine.EncryptXts : Routine.DecryptXts, &call, blocks * Block);
    }

    [MethodImpl(Jit.Inline)]
    private static void Describe(
        out RoutineCall call, in KeySchedule keys, bool encrypts, byte* chain, byte* source, byte* destination) =>
        RoutineCall.Describe(
            out call, encrypts ? keys.RoundKeys : keys.Prepared, keys.Rounds * Block, chain, source, destination);
}
