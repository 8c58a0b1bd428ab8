using System.Buffers.Binary;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// A post-quantum public key. It encrypts .aesx files that only its <see cref="AesxIdentity"/> opens, and is no secret.
/// </summary>
public sealed class AesxRecipient : IEquatable<AesxRecipient>
{
    internal AesxRecipient(XWingPublicKey key) => Key = key;

    internal XWingPublicKey Key { get; }

    /// <summary>
    /// Reads every <c>AESX RECIPIENT</c> block of a file, which may be an identity's. The file is UTF-8, or UTF-16 with a
    /// byte order mark. Indentation, line ends and text around the blocks do not matter.
    /// </summary>
    /// <param name="source">The file, of at most 1 MiB. It stays open.</param>
    /// <returns>One recipient or more, in the file's order.</returns>
    /// <exception cref="FormatException">
    /// The file holds no recipient, or any block is damaged or not a valid key. The message never quotes the file.
    /// </exception>
    public static IReadOnlyList<AesxRecipient> Read(Stream source)
    {
        using var file = KeyPairFile.Read(source, PemKeyKind.Recipient);
        return file.Recipients;
    }

    /// <summary>Writes one <c>AESX RECIPIENT</c> block, as ASCII text.</summary>
    /// <param name="destination">The file, which is flushed and stays open.</param>
    public void WriteTo(Stream destination)
    {
        Transfer.RequireWritable(destination);
        PemKeyKind.Recipient.Write(Key.Bytes, destination);
        destination.Flush();
    }

    /// <summary>Whether the other is the same public key.</summary>
    /// <param name="other">Any recipient, or null.</param>
    public bool Equals(AesxRecipient? other) => other is not null && Key.Bytes.SequenceEqual(other.Key.Bytes);

    /// <summary>Whether the object is a recipient with the same public key.</summary>
    /// <param name="obj">Any object, or null.</param>
    public override bool Equals(object? obj) => Equals(obj as AesxRecipient);

    /// <summary>A hash of the public key.</summary>
    public override int GetHashCode() => BinaryPrimitives.ReadInt32LittleEndian(Key.Bytes);
}
