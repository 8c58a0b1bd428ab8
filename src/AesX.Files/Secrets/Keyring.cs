using System.Security.Cryptography;
using AesX.Pipelines;
using NSec.Cryptography;

namespace AesX.Files;

/// <summary>Holds a secret and the keys stretched from it. It hands out only copies, so disposing it cannot spoil one that is in use.</summary>
internal sealed class Keyring(SecretBytes secret) : IDisposable
{
    private const int MostStretchedKeys = 1024;

    private readonly Lock _gate = new();

    // One stretch at a time bounds memory, and lets callers with the same salt share a result.
    private readonly SemaphoreSlim _stretching = new(1);

    // The key that was used longest ago comes first.
    private readonly List<Stretched> _stretched = [];
    private bool _disposed;

    public SecretBytes CopySecret()
    {
        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_disposed, typeof(AesxSecret));
            return new SecretBytes(secret.Span);
        }
    }

    public async ValueTask<SecretBytes> StretchAsync(byte[] salt, Argon2Cost cost, Io io)
    {
        if (Find(salt, cost) is { } known)
        {
            return known;
        }

        if (io.IsAsync)
        {
            await _stretching.WaitAsync(io.Cancellation).ConfigureAwait(false);
        }
        else
        {
            _stretching.Wait(io.Cancellation);
        }

        try
        {
            return Find(salt, cost) ?? await io.ComputeAsync(() => Stretch(salt, cost)).ConfigureAwait(false);
        }
        finally
        {
            _stretching.Release();
        }
    }

    public void Dispose()
    {
        lock (_gate)
        {
            _disposed = true;
            secret.Dispose();
            foreach (Stretched entry in _stretched)
            {
                entry.Key.Dispose();
            }
        }
    }

    private SecretBytes? Find(byte[] salt, Argon2Cost cost)
    {
        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_disposed, typeof(AesxSecret));
            if (_stretched.FindLastIndex(entry => entry.Cost == cost && entry.Salt.SequenceEqual(salt)) is not (>= 0 and int index))
            {
                return null;
            }

            _stretched.Add(_stretched[index]);
            _stretched.RemoveAt(index);
            return new SecretBytes(_stretched[^1].Key.Span);
        }
    }

    private SecretBytes Stretch(byte[] salt, Argon2Cost cost)
    {
        using SecretBytes passphrase = CopySecret();
        var key = new SecretBytes(AesxSecret.KeySize);
        var parameters = new Argon2Parameters { DegreeOfParallelism = 1, MemorySize = cost.MemoryKiB, NumberOfPasses = cost.Passes };
        try
        {
            PasswordBasedKeyDerivationAlgorithm.Argon2id(parameters).DeriveBytes(passphrase.Span, salt, key.Span);
        }
        catch (CryptographicException exception)
        {
            throw new InsufficientMemoryException($"Argon2id could not get its {cost.MemoryKiB} KiB of memory.", exception);
        }

        lock (_gate)
        {
            if (_stretched.Count == MostStretchedKeys)
            {
                _stretched[0].Key.Dispose();
                _stretched.RemoveAt(0);
            }

            if (!_disposed)
            {
                _stretched.Add(new Stretched(salt, cost, new SecretBytes(key.Span)));
            }
        }

        return key;
    }

    private sealed record Stretched(byte[] Salt, Argon2Cost Cost, SecretBytes Key);
}
