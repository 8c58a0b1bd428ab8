using System.Diagnostics.CodeAnalysis;

namespace AesX.Files;

/// <summary>The cipher of an .aesx file. All of them detect tampering.</summary>
public enum AesxCipher
{
    /// <summary>Cobblestone-128.</summary>
    Aes128 = 1,

    /// <summary>Cobblestone-256, the default.</summary>
    Aes256 = 2,

    /// <summary>
    /// The research cipher AES-512 in CTR mode, inside Cobblestone-256. Count only on the strength of Cobblestone-256.
    /// </summary>
    [Experimental("AESX512")]
    Aes512 = 3,
}
