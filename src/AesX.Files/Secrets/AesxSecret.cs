using System.Runtime.Versioning;
using System.Security.Cryptography;
using AesX.Keys;

namespace AesX.Files;

/// <summary>
/// A key, a passphrase, recipients or an identity, for any number of .aesx files. It is safe to share among threads.
/// </summary>
/// <remarks>
/// Keep one for as long as it is needed: a passphrase is stretched once for all the files that it encrypts, and
/// once for each salt among those that it opens. Files encrypted with one instance share a salt, which shows
/// that they belong together.
/// </remarks>
public sealed class AesxSecret : IDisposable
{
    internal const int KeySize = 32;

    private readonly object _gate = new();
    private readonly byte[] _contextHash;
    private volatile bool _disposed;

    private AesxSecret(KeySource source, byte[] contextHash) => (Source, _contextHash) = (source, contextHash);

    private AesxSecret(SecretBytes secret, Argon2Cost? cost, Argon2Cost costLimit)
        : this(new SymmetricKeySource(new Keyring(secret, typeof(AesxSecret)), cost, costLimit), [])
    {
    }

    internal KeySource Source { get; }

    /// <summary>The SHA-512 of the context, or nothing if there is none.</summary>
    internal ReadOnlySpan<byte> ContextHash => _contextHash;

    /// <summary>Takes a key.</summary>
    /// <param name="key">32 random bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static AesxSecret FromKey(ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length == KeySize, ".aesx files", "32");
        return new AesxSecret(new SecretBytes(key), cost: null, Argon2Cost.Maximum);
    }

    /// <summary>Takes a passphrase. Composed and decomposed accents count as the same.</summary>
    /// <param name="passphrase">It is copied, so the caller may clear it.</param>
    /// <param name="cost">The cost for files that are written, or null for <see cref="Argon2Cost.Default"/>.</param>
    /// <param name="costLimit">
    /// The most that any file being read may ask for, this secret's own included, or null for
    /// <see cref="Argon2Cost.Maximum"/>.
    /// </param>
    /// <exception cref="ArgumentException">The passphrase is empty or is not valid Unicode.</exception>
    /// <exception cref="PlatformNotSupportedException">It might need normalising, and this runtime cannot do that.</exception>
    /// <remarks>
    /// It is stretched on first use, by libsodium. If that does not load, the use throws
    /// <see cref="PlatformNotSupportedException"/>.
    /// </remarks>
    [UnsupportedOSPlatform("browser")]
    public static AesxSecret FromPassphrase(
        ReadOnlySpan<char> passphrase, Argon2Cost? cost = null, Argon2Cost? costLimit = null) =>
        new(PassphraseBytes.Normalized(passphrase), cost ?? Argon2Cost.Default, costLimit ?? Argon2Cost.Maximum);

    /// <summary>Takes public keys. The secret encrypts files that the identity of any of them opens.</summary>
    /// <param name="recipients">From 1 to 64 different ones. Repeats count once.</param>
    /// <exception cref="ArgumentException">There are none or too many, or one is null.</exception>
    /// <remarks>
    /// It cannot decrypt: trying throws <see cref="WrongSecretException"/>. Anyone who has a public key can write a file
    /// for it, so such a file does not show who made it.
    /// </remarks>
    public static AesxSecret FromRecipients(params IEnumerable<AesxRecipient> recipients) =>
        new(new RecipientKeySource(TakeDistinct(recipients, recipient => recipient, nameof(recipients)), identities: []), []);

    /// <summary>Takes a private key. The secret opens files for its recipient, and encrypts to that one alone.</summary>
    /// <param name="identity">It is copied, so the caller may dispose it.</param>
    public static AesxSecret FromIdentity(AesxIdentity identity)
    {
        ArgumentNullException.ThrowIfNull(identity);
        return FromIdentities(identity);
    }

    /// <summary>Takes several private keys. The secret opens a file for any of them, and encrypts to them all.</summary>
    /// <param name="identities">From 1 to 64 different ones. They are copied, so the caller may dispose them.</param>
    /// <exception cref="ArgumentException">There are none or too many, or one is null.</exception>
    public static AesxSecret FromIdentities(params IEnumerable<AesxIdentity> identities)
    {
        AesxIdentity[] distinct = TakeDistinct(identities, identity => identity.Recipient, nameof(identities));
        var source = new RecipientKeySource(
            Array.ConvertAll(distinct, identity => identity.Recipient),
            Array.ConvertAll(distinct, identity => identity.Key.Copy(typeof(AesxSecret))));
        return new AesxSecret(source, []);
    }

    /// <summary>
    /// The same secret for files that open only under this context, so that one cannot be swapped for another.
    /// </summary>
    /// <param name="context">
    /// What the file is for, such as its name or its row's id. It is not stored, and a wrong or missing one gives
    /// <see cref="WrongSecretException"/>. It replaces any context that this secret has; an empty one means none.
    /// </param>
    /// <returns>
    /// A new secret, which shares this one's salt and stretched keys, so one for each file is cheap. Dispose both, in
    /// either order: each works until it is disposed itself, and the last clears what they share.
    /// </returns>
    public AesxSecret WithContext(ReadOnlySpan<byte> context)
    {
        byte[] hash = context.IsEmpty ? [] : SHA512.HashData(context);
        lock (_gate)
        {
            ThrowIfDisposed();
            Source.AddOwner();
        }

        return new AesxSecret(Source, hash);
    }

    /// <summary>Whether a file with this header was encrypted under this key or passphrase, and this context.</summary>
    /// <param name="header">The file's header. The rest of the file is not checked, and may be damaged.</param>
    /// <exception cref="InvalidOperationException">
    /// Both the secret and the file are for key pairs. A header alone does not show a file's recipients.
    /// </exception>
    /// <exception cref="CostLimitException">The header asks for more than this secret's limit.</exception>
    public bool Matches(AesxHeader header)
    {
        ArgumentNullException.ThrowIfNull(header);
        ThrowIfDisposed();
        return header.SecretKind == Source.Kind && (Source.Kind != AesxSecretKind.Recipients
            ? FileKeys.PassesKeyCheck(this, header)
            : throw new InvalidOperationException("A header does not show its recipients. Try opening the file."));
    }

    /// <summary>The length of the file that this secret writes for a plaintext of the given length.</summary>
    /// <param name="plaintextLength">In bytes.</param>
    /// <exception cref="ArgumentOutOfRangeException">The length is negative, or 4 PiB or more.</exception>
    public long GetCiphertextLength(long plaintextLength) =>
        ChunkedMessage.GetCiphertextLength(plaintextLength, AesxHeader.GetFirstChunkOffset(Source.RecipientCount));

    /// <summary>
    /// Clears the secret and all that was stretched from it, unless another still shares them through
    /// <see cref="WithContext"/>. Streams that are open keep working.
    /// </summary>
    public void Dispose()
    {
        lock (_gate)
        {
            if (!_disposed)
            {
                _disposed = true;
                Source.RemoveOwner();
            }
        }
    }

    internal void ThrowIfDisposed() => ObjectDisposedException.ThrowIf(_disposed, this);

    /// <summary>Drops the repeats among recipients or identities, and checks that one file can have those left.</summary>
    private static T[] TakeDistinct<T>(IEnumerable<T> keys, Func<T, AesxRecipient> publicKeyOf, string parameter)
        where T : class
    {
        ArgumentNullException.ThrowIfNull(keys, parameter);
        T[] distinct =
        [
            .. keys.DistinctBy(key => publicKeyOf(key ?? throw new ArgumentException("A key is null.", parameter)))
                .Take(AesxHeader.MostRecipients + 1),
        ];
        return distinct.Length is > 0 and <= AesxHeader.MostRecipients
            ? distinct
            : throw new ArgumentException($"A secret has from 1 to {AesxHeader.MostRecipients} {parameter}.", parameter);
    }
}
