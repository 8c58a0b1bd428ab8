using System.Runtime.Intrinsics;

namespace AesX.Backends.AesInstructions;

/// <summary>One processor family's AES round instructions, in one direction.</summary>
internal interface IRoundInstructions
{
    /// <summary>True where a round adds its key before SubBytes (Arm), false where it does so last (x86).</summary>
    static abstract bool AddsKeyFirst { get; }

    /// <summary>SubBytes, ShiftRows and MixColumns, or their inverses, and the key.</summary>
    static abstract Vector128<byte> Round(Vector128<byte> state, Vector128<byte> key);

    /// <summary><see cref="Round"/> without MixColumns.</summary>
    static abstract Vector128<byte> LastRound(Vector128<byte> state, Vector128<byte> key);
}

/// <summary>The decrypting instructions, with the one that prepares their keys.</summary>
internal interface IInverseRoundInstructions : IRoundInstructions
{
    static abstract Vector128<byte> InverseMixColumns(Vector128<byte> state);
}
