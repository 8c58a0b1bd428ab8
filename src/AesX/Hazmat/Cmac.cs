using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>
/// AES-CMAC, as NIST SP 800-38B and RFC 4493 define it. An instance serves one thread at a time, and a call that overlaps
/// another throws <see cref="InvalidOperationException"/>.
/// </summary>
/// <remarks>
/// Do not use its key for anything else. Check a MAC with <see cref="Verify"/>. If a protocol shortens it, cut the
/// computed one to the protocol's length, never to the received one's, and compare them with
/// <see cref="CryptographicOperations.FixedTimeEquals"/>.
/// </remarks>
public sealed unsafe class Cmac : IDisposable
{
    /// <summary>The length of a MAC.</summary>
    public const int HashSizeInBytes = BlockSizes.Aes;

    private readonly ExpandedKey<CmacKey> _key;

    /// <summary>Expands a key, for any number of messages.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public Cmac(ReadOnlySpan<byte> key)
        : this(Engines.Aes, key)
    {
    }

    internal Cmac(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        Require.AesKey(key);
        _key = new(new(engine), key);
    }

    /// <inheritdoc cref="BlockCipher.Backend"/>
    public string Backend => _key.Backend;

    /// <summary>Computes one message's MAC.</summary>
    /// <param name="key">16, 24 or 32 bytes.</param>
    /// <param name="source">The message.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static byte[] HashData(ReadOnlySpan<byte> key, ReadOnlySpan<byte> source)
    {
        byte[] mac = new byte[HashSizeInBytes];
        HashData(key, source, mac);
        return mac;
    }

    /// <summary>Computes one message's MAC into the caller's memory, and returns its length.</summary>
    /// <param name="key">16, 24 or 32 bytes.</param>
    /// <param name="source">The message.</param>
    /// <param name="destination">At least <see cref="HashSizeInBytes"/> long.</param>
    /// <exception cref="ArgumentException">A length is wrong.</exception>
    public static int HashData(ReadOnlySpan<byte> key, ReadOnlySpan<byte> source, Span<byte> destination)
    {
        Require.AesKey(key);
        Require.Room(destination, HashSizeInBytes);
        var state = new CmacKey(Engines.Aes);
        int size = Bytes.CacheLine + state.GetSize(key.Length);
        byte* memory = stackalloc byte[size];
        state.Expand(key, Bytes.AlignUp(memory));
        fixed (byte* data = source, mac = destination)
        {
            state.Engine.AppendCmac(state.Schedule, state.Message, data, source.Length);
            state.Engine.FinishCmac(state.Schedule, state.Message, mac);
        }

        Bytes.Clear(memory, size);
        return HashSizeInBytes;
    }

    /// <summary>Checks one message's MAC in constant time. One of another length is wrong.</summary>
    /// <param name="key">16, 24 or 32 bytes.</param>
    /// <param name="source">The message.</param>
    /// <param name="hash">The MAC that came with it.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static bool Verify(ReadOnlySpan<byte> key, ReadOnlySpan<byte> source, ReadOnlySpan<byte> hash)
    {
        Span<byte> computed = stackalloc byte[HashSizeInBytes];
        HashData(key, source, computed);
        return CompareAndClear(computed, hash);
    }

    /// <summary>Adds the next part of the message.</summary>
    /// <exception cref="ObjectDisposedException">It has been disposed.</exception>
    public void AppendData(ReadOnlySpan<byte> data)
    {
        using ExpandedKey<CmacKey>.Lease key = _key.AcquireExclusive(this);
        fixed (byte* start = data)
        {
            key.State.Engine.AppendCmac(key.State.Schedule, key.State.Message, start, data.Length);
        }
    }

    /// <summary>Returns the message's MAC, and begins a new message.</summary>
    /// <exception cref="ObjectDisposedException">It has been disposed.</exception>
    public byte[] GetHashAndReset()
    {
        byte[] mac = new byte[HashSizeInBytes];
        GetHashAndReset(mac);
        return mac;
    }

    /// <summary>Writes the message's MAC, begins a new message, and returns the MAC's length.</summary>
    /// <exception cref="ArgumentException">The destination is too short. The message is kept.</exception>
    /// <exception cref="ObjectDisposedException">It has been disposed.</exception>
    public int GetHashAndReset(Span<byte> destination)
    {
        Require.Room(destination, HashSizeInBytes);
        using ExpandedKey<CmacKey>.Lease key = _key.AcquireExclusive(this);
        fixed (byte* mac = destination)
        {
            key.State.Engine.FinishCmac(key.State.Schedule, key.State.Message, mac);
        }

        return HashSizeInBytes;
    }

    /// <summary>
    /// Checks the message's MAC in constant time, and begins a new message. A MAC of another length is wrong.
    /// </summary>
    /// <exception cref="ObjectDisposedException">It has been disposed.</exception>
    public bool VerifyHashAndReset(ReadOnlySpan<byte> hash)
    {
        Span<byte> computed = stackalloc byte[HashSizeInBytes];
        GetHashAndReset(computed);
        return CompareAndClear(computed, hash);
    }

    /// <summary>Clears the key and the message's state.</summary>
    public void Dispose() => _key.Dispose();

    private static bool CompareAndClear(Span<byte> computed, ReadOnlySpan<byte> received)
    {
        bool areEqual = CryptographicOperations.FixedTimeEquals(computed, received);
        CryptographicOperations.ZeroMemory(computed);
        if (Verdict.Reveal(areEqual))
        {
            return true;
        }

        VectorRegisters.Clear();
        return false;
    }
}
