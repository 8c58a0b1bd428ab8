using System.Diagnostics.CodeAnalysis;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>One expanded key, with the ECB, CBC and CTR modes. It is safe to share among threads.</summary>
/// <remarks>
/// <para>
/// None of these modes detects tampering. Use them for existing formats, or together with a MAC.
/// </para>
/// <para>
/// A destination may start exactly where its input does; any other overlap is refused. A method that
/// throws has written nothing, and one that takes a destination allocates nothing on one thread.
/// </para>
/// </remarks>
public sealed partial class BlockCipher : IDisposable
{
    private const string ResearchCipher = "AESX512";

    private readonly ExpandedKey<BlockKey> _key;

    /// <summary>For a key whose size is already known to suit the engine.</summary>
    [UsedByPackages]
    internal BlockCipher(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        _key = new(new(engine), key);
        BlockSizeInBytes = engine.BlockSize;
    }

    /// <summary>The length of a block, an IV and a counter: 16, or 32 for Rijndael-256 and 64 for AES-512.</summary>
    public int BlockSizeInBytes { get; }

    /// <summary>
    /// The back end that this key runs on, such as <c>x86-aesni</c>, <c>arm-aes</c> or <c>portable-128</c>.
    /// It is for logs and diagnostics: later versions may add names.
    /// </summary>
    public string Backend => _key.Backend;

    /// <summary>Expands a key for AES as FIPS 197 defines it.</summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static BlockCipher CreateAes(ReadOnlySpan<byte> key)
    {
        Require.AesKey(key);
        return new BlockCipher(Engines.Aes, key);
    }

    /// <summary>
    /// Expands a key for Rijndael with a 32-byte block, as .NET Framework's <c>RijndaelManaged</c> and PHP's mcrypt have
    /// it. It is not AES-256, which has a 16-byte block: that is <see cref="CreateAes"/> with a 32-byte key.
    /// </summary>
    /// <param name="key">16, 24 or 32 bytes. They are copied, so the caller may clear them.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    public static BlockCipher CreateRijndael256(ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 16 or 24 or 32, "Rijndael-256", "16, 24 or 32");
        return new BlockCipher(Engines.Rijndael256, key);
    }

    /// <summary>
    /// Expands a key for AES-512, a research cipher with a 64-byte block. It is not a standard and has known
    /// weaknesses: do not protect real data with it.
    /// </summary>
    /// <param name="key">16, 24, 32, 64 or 128 bytes.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    [Experimental(ResearchCipher)]
    public static BlockCipher CreateAes512(ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 16 or 24 or 32 or 64 or 128, "AES-512", "16, 24, 32, 64 or 128");
        return new BlockCipher(Engines.Aes512, key);
    }

    /// <summary>
    /// Expands a key for AES's 16-byte block with 22 or 38 rounds, as CryptoJS does with such keys. It is not
    /// a standard, and the longer key is no evidence of more strength.
    /// </summary>
    /// <param name="key">64 or 128 bytes.</param>
    /// <exception cref="ArgumentException">The key has another length.</exception>
    [Experimental(ResearchCipher)]
    public static BlockCipher CreateLongKeyAes(ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 64 or 128, "long-key AES", "64 or 128");
        return new BlockCipher(Engines.Aes, key);
    }

    /// <summary>
    /// Encrypts or decrypts in CTR mode. Never encrypt two messages with the same part of one key's stream:
    /// that reveals their XOR.
    /// </summary>
    /// <param name="initialCounter">One block. All of it counts, big-endian, and wraps to zero.</param>
    /// <param name="source">The input, of any length.</param>
    /// <param name="destination">Receives as many bytes as <paramref name="source"/> has.</param>
    /// <param name="offset">The byte position of <paramref name="source"/> in the key stream.</param>
    /// <param name="threads">The most threads to use, or 0 for all cores. Short inputs use one.</param>
    /// <exception cref="ArgumentException">A length is wrong, a number is negative, or buffers overlap.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public unsafe void TransformCtr(
        ReadOnlySpan<byte> initialCounter, ReadOnlySpan<byte> source, Span<byte> destination, long offset = 0,
        int threads = 1)
    {
        destination = Require.Ctr(BlockSizeInBytes, initialCounter, source, destination, offset, threads);
        using ExpandedKey<BlockKey>.Lease key = _key.Acquire(this);
        fixed (byte* counter = initialCounter, input = source, output = destination)
        {
            new BlockJob(Operation.Ctr, counter, (ulong)offset, input, output, source.Length)
                .Run(key.State.Engine, key.State.Schedule, threads);
        }
    }

    /// <summary>Clears the key. Calls that are already running finish with it first; later ones throw.</summary>
    public void Dispose() => _key.Dispose();

    [UsedByPackages]
    internal ExpandedKey<BlockKey>.Lease AcquireKey() => _key.Acquire(this);
}
