using System.Runtime.CompilerServices;
using AesX.Backends.X86;
using Intrinsics =
    AesX.Backends.AesInstructions.Aes512Kernel<AesX.Backends.X86.AesNiEncrypt, AesX.Backends.X86.AesNiDecrypt>;

namespace AesX.Backends.Vaes;

/// <summary>
/// AES-512: whole batches go to the machine code, and keys and the rest to the AES-NI kernel.
/// </summary>
internal readonly unsafe struct VaesAes512Kernel : IBlockKernel, IKernelImage
{
    /// <summary>What eight 256-bit vectors hold.</summary>
    private const int BatchBlocks = 4;

    public static int BlockSize => BlockSizes.Aes512;

    public static string? Substitute => MachineCode<VaesAes512Kernel>.IsReady ? null : AesNiEncrypt.Name;

    public static ReadOnlySpan<byte> Image =>
        OperatingSystem.IsWindows() ? KernelImages.Aes512ForWindows : KernelImages.Aes512ForSystemV;

    public static bool GivesKnownAnswers(byte* code) => KnownAnswers.AreGivenByAes512(code);

    [MethodImpl(Jit.Inline)]
    public static uint SubWord(uint word) => Intrinsics.SubWord(word);

    public static int GetPreparedSize(int rounds, KeyUse use) => Intrinsics.GetPreparedSize(rounds, use);

    public static void Prepare(in KeySchedule keys, KeyUse use) => Intrinsics.Prepare(keys, use);

    public static void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks)
    {
        int done = RunBatches(Routine.EncryptEcb, (byte*)Intrinsics.Forward(keys), keys.Rounds, source, destination, blocks);
        Intrinsics.Encrypt(keys, source + done, destination + done, blocks - (done / BlockSize));
    }

    public static void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks)
    {
        int done = RunBatches(Routine.DecryptEcb, (byte*)Intrinsics.Inverse(keys), keys.Rounds, source, destination, blocks);
        Intrinsics.Decrypt(keys, source + done, destination + done, blocks - (done / BlockSize));
    }

    // The rounds take so long that longer inputs lose little by having their counters staged.
    [MethodImpl(Jit.Inline)]
    public static bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) =>
        length < BatchBlocks * BlockSize && Intrinsics.TryCtr32(keys, counter, source, destination, length);

    /// <summary>Returns the bytes done.</summary>
    [MethodImpl(Jit.Root)]
    private static int RunBatches(Routine routine, byte* keys, int rounds, byte* source, byte* destination, int blocks)
    {
        if (blocks < BatchBlocks || !MachineCode<VaesAes512Kernel>.IsReady)
        {
            return 0;
        }

        int length = (blocks & -BatchBlocks) * BlockSize;
        RoutineCall.Describe(out RoutineCall call, keys, rounds * BlockSize, chain: null, source, destination);
        RoutineCall.Run(MachineCode<VaesAes512Kernel>.Start, routine, &call, length);
        return length;
    }
}
