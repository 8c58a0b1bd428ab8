using System.Diagnostics.CodeAnalysis;

namespace AesX.Files;

/// <summary>The cipher of an .aesx file. Every one is authenticated.</summary>
public enum AesxCipher
{
    /// <summary>Cobblestone-128.</summary>
    Aes128 = 1,

    /// <summary>Cobblestone-256, the default.</summary>
    Aes256 = 2,

    /// <summary>The research cipher AES-512 in CTR mode, inside Cobblestone-256. It is no weaker than that, and claims no more.</summary>
    [Experimental("AESX512")]
    Aes512 = 3,
}
