using AesX.Keysets;

namespace AesX.Hosting;

/// <summary>
/// Creates and changes a keyset's file under its configured master key. Use it in place of <c>aesx keyset</c> when the
/// master key is in Data Protection or a KMS, which the tool cannot reach. Resolving this service does not load the keyset.
/// </summary>
public sealed class KeysetStore
{
    // One byte more than a keyset may have, so that Keyset refuses a longer file.
    private const int MostBytesRead = (1 << 20) + 1;

    private readonly KeysetKind _kind;
    private readonly MasterKey _masterKey;

    internal KeysetStore(string name, KeysetKind kind, string path, MasterKey masterKey, KeysetOptions options) =>
        (Name, _kind, Path, _masterKey, Options) = (name, kind, path, masterKey, options);

    /// <summary>The full path of the keyset's file.</summary>
    public string Path { get; }

    internal string Name { get; }

    internal KeysetOptions Options { get; }

    /// <summary>Makes the file, which only its owner can read. An existing file is never replaced.</summary>
    /// <param name="keyset">A new keyset, or an existing keyset that moves to this master key.</param>
    /// <param name="cancellationToken">It is passed on to the master key's functions.</param>
    /// <exception cref="IOException">The file exists, or cannot be written.</exception>
    /// <exception cref="InvalidDataException">The keyset is not of the kind that <c>AddKeyset</c> was given.</exception>
    public async Task CreateAsync(Keyset keyset, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(keyset);
        byte[] content = await WrapAsync(keyset, predecessor: null, cancellationToken).ConfigureAwait(false);
        using IDisposable turn = SharedFile.LockForWriting(Path);
        SharedFile.Write(Path, content, replaced: null);
    }

    /// <summary>Replaces the file, whole or not at all. Each server loads the new file at its next check.</summary>
    /// <param name="change">One step of a rotation, such as <c>keyset => keyset.Promote(id)</c>.</param>
    /// <param name="cancellationToken">It is passed on to the master key's functions.</param>
    /// <exception cref="IOException">The file cannot be replaced, or someone else is changing it.</exception>
    /// <exception cref="InvalidDataException">The result is of the wrong kind, or lacks a key that was enabled.</exception>
    public async Task ChangeAsync(Func<Keyset, Keyset> change, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(change);
        string target = SharedFile.FollowLinks(Path);
        using IDisposable turn = SharedFile.LockForWriting(target);
        byte[] replaced = ReadContent();
        using Keyset before = await UnwrapAsync(replaced, predecessor: null, cancellationToken).ConfigureAwait(false);
        byte[] content = await WrapAsync(change(before), before, cancellationToken).ConfigureAwait(false);
        SharedFile.Write(target, content, replaced);
    }

    internal byte[] ReadContent() => SharedFile.Read(Path, MostBytesRead);

    /// <summary>Decrypts a file's content, and refuses a keyset that cannot safely replace the predecessor.</summary>
    internal async Task<Keyset> UnwrapAsync(byte[] content, Keyset? predecessor, CancellationToken cancellationToken)
    {
        Keyset keyset = await Keyset.ReadAsync(new MemoryStream(content), _masterKey.Unwrap, cancellationToken)
            .ConfigureAwait(false);
        if (FindFault(keyset, predecessor) is { } fault)
        {
            keyset.Dispose();
            throw new InvalidDataException(fault);
        }

        return keyset;
    }

    private string? FindFault(Keyset keyset, Keyset? predecessor)
    {
        if (keyset.Kind != _kind)
        {
            return $"The keyset is {keyset.Kind}, but AddKeyset asks for the kind {_kind}.";
        }

        // Data can be under any enabled key, and no step of a rotation removes a key. Even a destroyed key keeps its id.
        KeyInfo? dropped = predecessor?.Keys.FirstOrDefault(
            old => old.Status == KeyStatus.Enabled && !keyset.Keys.Any(key => key.Id == old.Id));
        return dropped is null ? null
            : $"The new keyset lacks key {dropped.Id}, which is enabled, so data under that key would no longer open. "
                + "It may be an older copy, or another keyset.";
    }

    // The result is decrypted again before it is stored. Otherwise KMS functions that do not match would destroy the keys.
    private async Task<byte[]> WrapAsync(Keyset keyset, Keyset? predecessor, CancellationToken cancellationToken)
    {
        using var written = new MemoryStream();
        await keyset.WriteAsync(written, _masterKey.Wrap, keyset.Format, cancellationToken).ConfigureAwait(false);
        byte[] content = written.ToArray();
        (await UnwrapAsync(content, predecessor, cancellationToken).ConfigureAwait(false)).Dispose();
        return content;
    }
}
