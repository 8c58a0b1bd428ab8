using System.Runtime.Intrinsics;
using AesX.Backends;
using AesX.Backends.Arm;
using AesX.Backends.Carryless;
using AesX.Backends.Portable;
using AesX.Backends.X86;

namespace AesX.Modes;

/// <summary>GCM and GCM-SIV over one cipher back end and one for GHASH. Calling it is the only dispatch on the way to both.</summary>
internal abstract unsafe class GcmEngine(ModeEngine cipher, string hashName)
{
    public const int UsualNonceSize = 12;

    public ModeEngine Cipher { get; } = cipher;

    public string Name => $"{Cipher.Name}+{hashName}";

    public abstract int TableSize { get; }

    /// <summary>The kernel with each GHASH that this processor can run: fastest first, and lazy.</summary>
    public static IEnumerable<GcmEngine> Supported<TKernel>(ModeEngine cipher)
        where TKernel : struct, IBlockKernel
    {
        if (Pclmul512.IsSupported)
        {
            yield return new GcmEngine<TKernel, CarrylessGhash<Vector512<ulong>, Pclmul512, Pclmul128>>(cipher, "pclmul-512");
        }

        if (Pclmul256.IsSupported)
        {
            yield return new GcmEngine<TKernel, CarrylessGhash<Vector256<ulong>, Pclmul256, Pclmul128>>(cipher, "pclmul-256");
        }

        if (Pclmul128.IsSupported)
        {
            yield return new GcmEngine<TKernel, CarrylessGhash<Vector128<ulong>, Pclmul128, Pclmul128>>(cipher, "pclmul-128");
        }

        if (Pmull.IsSupported)
        {
            yield return new GcmEngine<TKernel, CarrylessGhash<Vector128<ulong>, Pmull, Pmull>>(cipher, "pmull");
        }

        yield return new GcmEngine<TKernel, PortableGhash>(cipher, "portable");
    }

    public abstract void PrepareHash(in KeySchedule keys, byte* table);

    public abstract void Transform(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag);

    public abstract void TransformSiv(in KeySchedule masterKeys, in AeadMessage message, byte* tag);
}

internal sealed unsafe class GcmEngine<TKernel, TGhash>(ModeEngine cipher, string hashName) : GcmEngine(cipher, hashName)
    where TKernel : struct, IBlockKernel
    where TGhash : struct, IGhashKernel
{
    public override int TableSize => TGhash.TableSize;

    public override void PrepareHash(in KeySchedule keys, byte* table) => Gcm<TKernel, TGhash>.PrepareHash(keys, table);

    public override void Transform(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag)
    {
        Gcm<TKernel, TGhash>.Transform(keys, table, message, tag);

        // A counter made by hashing the nonce gives the hash key away.
        if (message.Nonce.Length != UsualNonceSize)
        {
            Bytes.ClearFinishedFrames();
        }
    }

    public override void TransformSiv(in KeySchedule masterKeys, in AeadMessage message, byte* tag) => GcmSiv<TKernel, TGhash>.Transform(Cipher, masterKeys, message, tag);
}
