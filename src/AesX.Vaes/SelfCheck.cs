using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Backends.AesInstructions;
using AesX.Backends.Carryless;
using AesX.Backends.X86;

namespace AesX.Vaes;

/// <summary>Runs each routine once before any key may use it. Its key and data are public.</summary>
internal static unsafe class SelfCheck
{
    private const int Block = BlockSizes.Aes, Rounds = 14, Length = 2048, KeysSize = 256, TableSize = 1024;

    // FIPS 197, appendix C.3. The key is the bytes 0 to 31.
    private static ReadOnlySpan<byte> Plaintext => [0x00, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77, 0x88, 0x99, 0xAA, 0xBB, 0xCC, 0xDD, 0xEE, 0xFF];

    private static ReadOnlySpan<byte> Ciphertext => [0x8E, 0xA2, 0xB7, 0xCA, 0x51, 0x67, 0x45, 0xBF, 0xEA, 0xFC, 0x49, 0x90, 0x4B, 0x49, 0x60, 0x89];

    /// <summary>Every lane must give the standard's answer, and every routine the same as the intrinsics.</summary>
    public static bool Passes<T, TWide>()
        where T : unmanaged
        where TWide : struct, ICarrylessOps<T>
    {
        byte* memory = stackalloc byte[Bytes.CacheLine + (2 * KeysSize) + TableSize];
        byte* roundKeys = Bytes.AlignUp(memory), table = roundKeys + (2 * KeysSize);
        var keys = new KeySchedule(roundKeys, roundKeys + KeysSize, Rounds);
        KeyExpansion.Expand<AesKernel<AesNiEncrypt, AesNiDecrypt>>([.. Enumerable.Range(0, 32).Select(value => (byte)value)], keys);
        CarrylessGhash<T, TWide, Pclmul128>.Prepare<GhashOrder>(keys.Prepared, table);
        return GivesTheStandardsAnswer<VaesKernel<T, TWide>>(keys) &&
            RunEveryMode<VaesKernel<T, TWide>, CarrylessGhash<T, TWide, Pclmul128>>(keys, table)
                .SequenceEqual(RunEveryMode<AesKernel<AesNiEncrypt, AesNiDecrypt>, CarrylessGhash<T, TWide, Pclmul128>>(keys, table));
    }

    private static bool GivesTheStandardsAnswer<TKernel>(in KeySchedule keys)
        where TKernel : struct, IBlockKernel
    {
        Vector128<byte>* blocks = stackalloc Vector128<byte>[Length / Block];
        var all = new Span<Vector128<byte>>(blocks, Length / Block);
        all.Fill(Vector128.Create(Plaintext));
        TKernel.Encrypt(keys, (byte*)blocks, (byte*)blocks, all.Length);
        return new Span<byte>(blocks, Length).Count(Ciphertext) == all.Length;
    }

    /// <summary>Each mode works on the output of the one before, and no two neighbours undo each other.</summary>
    private static byte[] RunEveryMode<TKernel, TGhash>(in KeySchedule keys, byte* table)
        where TKernel : struct, IBlockKernel
        where TGhash : struct, IGhashKernel
    {
        const int Blocks = Length / Block;
        byte* room = stackalloc byte[Bytes.CacheLine + XtsTweaks.Size];
        byte* tweaks = Bytes.AlignUp(room), iv = keys.Prepared;
        byte[] output = new byte[Length + Block];
        fixed (byte* data = output)
        {
            XtsTweaks.Begin(iv, tweaks);
            TKernel.TryCtr32LittleEndian(keys, iv, data, data, Blocks);
            TKernel.Encrypt(keys, data, data, Blocks);
            TKernel.TryXts(keys, encrypts: true, tweaks, data, data, Blocks);
            TKernel.Decrypt(keys, data, data, Blocks);
            TKernel.TryXts(keys, encrypts: false, tweaks, data, data, Blocks);
            TKernel.TryDecryptCbc(keys, iv, data, data, Blocks);
            TKernel.Ctr32AndHash<TGhash>(keys, new HashedRun(encrypts: true, table, data + Length, iv, data, data, Blocks));
        }

        return output;
    }
}
