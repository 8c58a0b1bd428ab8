using System.Runtime.Versioning;
using AesX.Keys;
using AesX.Pipelines;

namespace AesX.Files;

/// <summary>
/// Holds a secret and the keys stretched from it. It hands out only copies, so disposing it cannot spoil one that is
/// in use. Callers that want the same key share one stretch, and hold no lock while they wait for it.
/// </summary>
/// <param name="secret">It takes this over.</param>
/// <param name="owner">The type to name once it is disposed.</param>
internal sealed class Keyring(SecretBytes secret, Type owner) : IDisposable
{
    private const int MostStretchedKeys = 1024;

    private readonly object _gate = new();

    // The key that was asked for longest ago comes first.
    private readonly List<Entry> _entries = [];
    private bool _disposed;

    public void ThrowIfDisposed() => ObjectDisposedException.ThrowIf(Volatile.Read(ref _disposed), owner);

    public SecretBytes CopySecret()
    {
        lock (_gate)
        {
            ThrowIfDisposed();
            return new SecretBytes(secret.Span);
        }
    }

    public async ValueTask<SecretBytes> StretchAsync(byte[] salt, Argon2Cost cost, Io io)
    {
        if (OperatingSystem.IsBrowser())
        {
            throw new PlatformNotSupportedException("Passphrases need libsodium, which a browser cannot load. Use a key.");
        }

        Entry entry = Join(salt, cost, io.Cancellation);
        try
        {
            StretchQueue.Shared.StartThoseThatFit();
            return new SecretBytes((await io.WaitAsync(entry.Key).ConfigureAwait(false)).Span);
        }
        finally
        {
            Leave(entry);
        }
    }

    public void Dispose()
    {
        lock (_gate)
        {
            _disposed = true;
            secret.Dispose();
            Trim();
        }
    }

    [UnsupportedOSPlatform("browser")]
    private Entry Join(byte[] salt, Argon2Cost cost, CancellationToken cancellation)
    {
        lock (_gate)
        {
            ThrowIfDisposed();
            Entry? entry = _entries.FindLast(entry => entry.Cost == cost && entry.Salt.SequenceEqual(salt) && !entry.HasFailed);
            if (entry is null)
            {
                cancellation.ThrowIfCancellationRequested();
                entry = new Entry(salt, cost, Stretch);
            }

            _entries.Remove(entry);
            _entries.Add(entry);
            entry.Users++;
            return entry;
        }
    }

    private void Leave(Entry entry)
    {
        lock (_gate)
        {
            entry.Users--;
            Trim();
        }
    }

    [UnsupportedOSPlatform("browser")]
    private SecretBytes Stretch(Entry entry)
    {
        lock (_gate)
        {
            // Requests that were cancelled while they queued must not keep the others waiting.
            if (entry.Users == 0)
            {
                _entries.Remove(entry);
                throw new OperationCanceledException();
            }

            entry.Users++;
        }

        try
        {
            using SecretBytes passphrase = CopySecret();
            return entry.Stretched = Argon2.Derive(passphrase.Span, entry.Salt, entry.Cost);
        }
        finally
        {
            Leave(entry);
        }
    }

    // Clears the oldest keys that nobody is using.
    private void Trim()
    {
        while (_entries.Count > (_disposed ? 0 : MostStretchedKeys) && _entries.Find(entry => entry.Users == 0) is { } oldest)
        {
            oldest.Stretched?.Dispose();
            _entries.Remove(oldest);
        }
    }

    private sealed class Entry
    {
        [UnsupportedOSPlatform("browser")]
        public Entry(byte[] salt, Argon2Cost cost, Func<Entry, SecretBytes> stretch)
        {
            (Salt, Cost) = (salt, cost);
            Key = StretchQueue.Shared.Enqueue(cost.MemoryKiB, () => stretch(this));
        }

        public byte[] Salt { get; }

        public Argon2Cost Cost { get; }

        public Task<SecretBytes> Key { get; }

        /// <summary>The result of <see cref="Key"/>, set before the stretch stops counting as a user.</summary>
        public SecretBytes? Stretched { get; set; }

        /// <summary>The callers that wait for the key or are copying it, and the stretch while it runs.</summary>
        public int Users { get; set; }

        public bool HasFailed => Key is { IsCompleted: true, IsCompletedSuccessfully: false };
    }
}
