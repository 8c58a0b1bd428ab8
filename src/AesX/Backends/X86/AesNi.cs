using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using AesX.Backends.AesInstructions;

namespace AesX.Backends.X86;

internal readonly struct AesNiEncrypt : IRoundInstructions
{
    /// <summary>That of every back end on these instructions.</summary>
    public const string Name = "x86-aesni";

    public static bool IsSupported => Aes.IsSupported && Ssse3.IsSupported && !Evex.BreaksAesHere;

    public static bool AddsKeyFirst => false;

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Round(Vector128<byte> state, Vector128<byte> key) => Aes.Encrypt(state, key);

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> LastRound(Vector128<byte> state, Vector128<byte> key) => Aes.EncryptLast(state, key);
}

internal readonly struct AesNiDecrypt : IInverseRoundInstructions
{
    public static bool AddsKeyFirst => false;

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> Round(Vector128<byte> state, Vector128<byte> key) => Aes.Decrypt(state, key);

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> LastRound(Vector128<byte> state, Vector128<byte> key) => Aes.DecryptLast(state, key);

    [MethodImpl(Jit.Inline)]
    public static Vector128<byte> InverseMixColumns(Vector128<byte> state) => Aes.InverseMixColumns(state);
}
