using System.Security.Cryptography;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>
/// The key of a <see cref="ManagedAes"/> or a <see cref="ManagedRijndael"/>, and the work that needs it. Its length is
/// the owner's <see cref="SymmetricAlgorithm.KeySize"/>. Until one is set, the first use draws it at random.
/// </summary>
internal sealed unsafe class SymmetricAlgorithmKey(SymmetricAlgorithm owner, ModeEngine engine)
{
    // The key itself is the start of its schedule, so no copy of it lies on the managed heap.
    private ExpandedKey<BlockKey>? _expanded;

    public ModeEngine Engine { get; private set; } = engine;

    /// <summary>Returns the key's size in bits, for the owner to record.</summary>
    /// <exception cref="CryptographicException">It does not have 16, 24 or 32 bytes.</exception>
    public int Set(ReadOnlySpan<byte> key)
    {
        Replace(Expand(key));
        return 8 * key.Length;
    }

    public void Generate()
    {
        Span<byte> key = stackalloc byte[owner.KeySize / 8];
        SystemRandom.Fill(key);
        Set(key);
        CryptographicOperations.ZeroMemory(key);
    }

    public void Clear() => Replace(null);

    public byte[] ToArray()
    {
        using ExpandedKey<BlockKey>.Lease key = Acquire();
        return GetBytes(key.State).ToArray();
    }

    /// <summary>Keeps the key, for another block size.</summary>
    public void MoveTo(ModeEngine other)
    {
        Engine = other;
        if (_expanded is not null)
        {
            Replace(Copy());
        }
    }

    /// <summary>This key in memory of its own, which the caller must dispose.</summary>
    public ExpandedKey<BlockKey> Copy()
    {
        using ExpandedKey<BlockKey>.Lease key = Acquire();
        return Expand(GetBytes(key.State));
    }

    /// <summary>Another key on the same engine, which the caller must dispose.</summary>
    /// <exception cref="CryptographicException">It does not have 16, 24 or 32 bytes.</exception>
    public ExpandedKey<BlockKey> Expand(ReadOnlySpan<byte> key) => key.Length is 16 or 24 or 32
        ? new(new(Engine), key)
        : throw new CryptographicException($"A key has 16, 24 or 32 bytes, but this one has {key.Length}.");

    /// <summary>A whole message, for the one-shot methods.</summary>
    public bool TryTransform(
        in SymmetricAlgorithmMode mode, ReadOnlySpan<byte> input, ReadOnlySpan<byte> iv, Span<byte> destination,
        out int bytesWritten) =>
        mode.Encrypts
            ? TryEncrypt(mode, input, iv, destination, out bytesWritten)
            : TryDecrypt(mode, input, iv, destination, out bytesWritten);

    private ReadOnlySpan<byte> GetBytes(in BlockKey key) => new(key.Schedule.RoundKeys, owner.KeySize / 8);

    private void Replace(ExpandedKey<BlockKey>? key) => Interlocked.Exchange(ref _expanded, key)?.Dispose();

    private ExpandedKey<BlockKey>.Lease Acquire()
    {
        if (_expanded is null)
        {
            Generate();
        }

        return (_expanded ?? throw new ObjectDisposedException(owner.GetType().Name)).Acquire(owner);
    }

    private bool TryEncrypt(
        in SymmetricAlgorithmMode mode, ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination,
        out int bytesWritten)
    {
        int length = mode.GetCiphertextLength(plaintext.Length);
        bytesWritten = 0;
        if (destination.Length < length)
        {
            return false;
        }

        using ExpandedKey<BlockKey>.Lease key = Acquire();
        mode.EncryptLast(key.State, iv, plaintext, destination[..length]);
        bytesWritten = length;
        return true;
    }

    private bool TryDecrypt(
        in SymmetricAlgorithmMode mode, ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination,
        out int bytesWritten)
    {
        mode.RequireWholeUnits(ciphertext.Length);
        bytesWritten = 0;

        using ExpandedKey<BlockKey>.Lease key = Acquire();
        try
        {
            // .NET does not look at the padding of a message that could not fit whatever it is.
            int length = 0;
            bool fits = destination.Length >= ciphertext.Length - mode.Step &&
                mode.TryDecryptLast(key.State, iv, ciphertext, destination, out length);
            bytesWritten = fits ? length : 0;
            return fits;
        }
        finally
        {
            // Nor does it leave anything where the padding, or a message whose padding is bad, would have been.
            if (destination.Length >= ciphertext.Length)
            {
                destination[bytesWritten..ciphertext.Length].Clear();
            }
        }
    }
}
