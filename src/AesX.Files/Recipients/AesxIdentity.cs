using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// A private key, which opens the .aesx files that were encrypted to its <see cref="Recipient"/>. It is safe to share
/// among threads.
/// </summary>
public sealed class AesxIdentity : IDisposable
{
    internal AesxIdentity(ReadOnlySpan<byte> seed)
    {
        Key = XWingPrivateKey.FromSeed(seed, typeof(AesxIdentity));
        Recipient = new AesxRecipient(Key.PublicKey);
    }

    /// <summary>The public key, for those who encrypt. It stays usable after the identity is disposed.</summary>
    public AesxRecipient Recipient { get; }

    internal XWingPrivateKey Key { get; }

    /// <summary>Makes a new random identity.</summary>
    public static AesxIdentity Generate()
    {
        using var seed = new SecretBytes(XWing.SeedSize);
        SystemRandom.Fill(seed.Span);
        return new AesxIdentity(seed.Span);
    }

    /// <summary>
    /// Reads a file with one <c>AESX IDENTITY</c> block. It is UTF-8, or UTF-16 with a byte order mark. Indentation, line
    /// ends and text around the blocks do not matter.
    /// </summary>
    /// <param name="source">The file, of at most 1 MiB. It stays open.</param>
    /// <exception cref="FormatException">
    /// The file holds no identity or several, a block is damaged, or its recipient is not the identity's. The message
    /// never quotes the file.
    /// </exception>
    public static AesxIdentity Read(Stream source)
    {
        using var file = KeyPairFile.Read(source, PemKeyKind.Identity);
        return file.IdentityCount <= 1
            ? file.TakeIdentities()[0]
            : throw new FormatException($"It holds {file.IdentityCount} identities. Read it with {nameof(ReadAll)}.");
    }

    /// <summary>Like <see cref="Read"/>, for a file that may hold up to 64 identities.</summary>
    /// <param name="source">The file, of at most 1 MiB. It stays open.</param>
    /// <returns>One identity or more, in the file's order. The caller disposes each.</returns>
    /// <exception cref="FormatException">
    /// The file holds no identity, a block is damaged, or an identity's recipient is missing beside other recipients.
    /// The message never quotes the file.
    /// </exception>
    public static IReadOnlyList<AesxIdentity> ReadAll(Stream source)
    {
        using var file = KeyPairFile.Read(source, PemKeyKind.Identity);
        return file.TakeIdentities();
    }

    /// <summary>Writes the recipient's block and then the identity's, as ASCII text.</summary>
    /// <param name="destination">The file, which is flushed and stays open. Let only its owner read it.</param>
    public void WriteTo(Stream destination)
    {
        Transfer.RequireWritable(destination);
        using SecretBytes seed = Key.CopySeed();
        PemKeyKind.Recipient.Write(Recipient.Key.Bytes, destination);
        PemKeyKind.Identity.Write(seed.Span, destination);
        destination.Flush();
    }

    /// <summary>Clears the seed. Secrets that were made from it keep working.</summary>
    public void Dispose() => Key.Dispose();
}
