using System.Security.Cryptography;

namespace AesX;

/// <summary>What a file format puts around a Cobblestone message. This base class is the bare message.</summary>
[UsedByPackages]
internal class Envelope
{
    public static Envelope Bare { get; } = new();

    /// <summary>The format's own header, before the message. Offsets in errors include it.</summary>
    public virtual ReadOnlySpan<byte> Prefix => [];

    /// <summary>The exception for bytes that are not authentic.</summary>
    /// <param name="offset">Where they start.</param>
    /// <param name="bytes">The header or chunk that failed. It is short if the message was cut.</param>
    public virtual Exception Reject(long offset, ReadOnlySpan<byte> bytes) =>
        new AuthenticationTagMismatchException(offset == 0
            ? "The key or the context is wrong, or the start of the message is damaged or missing."
            : $"The message is damaged or cut in the chunk at offset {offset}.");
}
