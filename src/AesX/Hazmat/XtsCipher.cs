using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>XTS-AES, the mode of disk encryption, with ciphertext stealing. It is safe to share among threads.</summary>
/// <remarks>
/// <para>
/// It does not detect tampering, and whoever sees a sector twice learns which of its blocks have changed.
/// </para>
/// <para>
/// A sector has from 16 bytes to 16 MiB, and its ciphertext is exactly as long. The output may be the input itself,
/// but must not otherwise overlap it. A method that throws has written nothing, and none allocates.
/// </para>
/// </remarks>
public sealed unsafe class XtsCipher : IDisposable
{
    private const int ShortestSector = BlockSizes.Aes, LongestSector = BlockSizes.Aes << 20;

    private readonly ExpandedKey<XtsKey> _key;

    /// <summary>Expands a key.</summary>
    /// <param name="key">
    /// 32 or 64 bytes: the data key and then the tweak key. They are copied, so the caller may clear them.
    /// </param>
    /// <exception cref="ArgumentException">The key has another length, or its halves are equal.</exception>
    public XtsCipher(ReadOnlySpan<byte> key)
        : this(Engines.Aes, key)
    {
    }

    internal XtsCipher(ModeEngine engine, ReadOnlySpan<byte> key)
    {
        Require.KeySize(key, key.Length is 32 or 64, "XTS-AES", "32 or 64");
        int half = key.Length / 2;
        if (Verdict.Reveal(CryptographicOperations.FixedTimeEquals(key[..half], key[half..])))
        {
            throw new ArgumentException("The two halves of an XTS key must differ.", nameof(key));
        }

        _key = new(new(engine), key);
    }

    /// <inheritdoc cref="BlockCipher.Backend"/>
    public string Backend => _key.Backend;

    /// <summary>Encrypts one sector.</summary>
    /// <param name="tweak">16 bytes that tell this sector from every other under the key.</param>
    /// <param name="plaintext">The whole sector.</param>
    /// <param name="ciphertext">Receives the output, and is exactly as long.</param>
    /// <exception cref="ArgumentException">A length is wrong, a number is negative, or buffers overlap.</exception>
    /// <exception cref="ObjectDisposedException">The cipher has been disposed.</exception>
    public void Encrypt(ReadOnlySpan<byte> tweak, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext) =>
        Transform(encrypts: true, ReadTweak(tweak), WholeSector(plaintext), plaintext, ciphertext);

    /// <summary>Encrypts one sector, whose tweak is its number in little-endian order.</summary>
    /// <remarks>By default dm-crypt numbers a sector by its position in 512-byte units, whatever its size.</remarks>
    /// <param name="sectorNumber">From zero.</param>
    /// <param name="plaintext">The whole sector.</param>
    /// <param name="ciphertext">Receives the output, and is exactly as long.</param>
    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/exception"/>
    public void Encrypt(long sectorNumber, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext) =>
        Transform(encrypts: true, ToTweak(sectorNumber), WholeSector(plaintext), plaintext, ciphertext);

    /// <summary>Encrypts sectors that follow each other, which is faster than one at a time.</summary>
    /// <param name="firstSectorNumber">From zero. Each later sector's is one more.</param>
    /// <param name="sectorSize">The bytes in each.</param>
    /// <param name="plaintext">Any number of whole sectors.</param>
    /// <param name="ciphertext">Receives the output, and is exactly as long.</param>
    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/exception"/>
    public void EncryptSectors(
        long firstSectorNumber, int sectorSize, ReadOnlySpan<byte> plaintext, Span<byte> ciphertext) =>
        Transform(encrypts: true, ToTweak(firstSectorNumber), RequireSector(sectorSize), plaintext, ciphertext);

    /// <summary>Decrypts one sector.</summary>
    /// <param name="tweak">The 16 bytes that it was encrypted with.</param>
    /// <param name="ciphertext">The whole sector.</param>
    /// <param name="plaintext">Receives the output, and is exactly as long.</param>
    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/exception"/>
    public void Decrypt(ReadOnlySpan<byte> tweak, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext) =>
        Transform(encrypts: false, ReadTweak(tweak), WholeSector(ciphertext), ciphertext, plaintext);

    /// <summary>Decrypts one sector by its number.</summary>
    /// <param name="sectorNumber">From zero.</param>
    /// <param name="ciphertext">The whole sector.</param>
    /// <param name="plaintext">Receives the output, and is exactly as long.</param>
    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/exception"/>
    public void Decrypt(long sectorNumber, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext) =>
        Transform(encrypts: false, ToTweak(sectorNumber), WholeSector(ciphertext), ciphertext, plaintext);

    /// <summary>Decrypts sectors that follow each other.</summary>
    /// <param name="firstSectorNumber">From zero. Each later sector's is one more.</param>
    /// <param name="sectorSize">The bytes in each.</param>
    /// <param name="ciphertext">Any number of whole sectors.</param>
    /// <param name="plaintext">Receives the output, and is exactly as long.</param>
    /// <inheritdoc cref="Encrypt(ReadOnlySpan{byte}, ReadOnlySpan{byte}, Span{byte})" path="/exception"/>
    public void DecryptSectors(
        long firstSectorNumber, int sectorSize, ReadOnlySpan<byte> ciphertext, Span<byte> plaintext) =>
        Transform(encrypts: false, ToTweak(firstSectorNumber), RequireSector(sectorSize), ciphertext, plaintext);

    /// <inheritdoc cref="BlockCipher.Dispose"/>
    public void Dispose() => _key.Dispose();

    private static UInt128 ReadTweak(ReadOnlySpan<byte> tweak)
    {
        Require.Length(tweak, BlockSizes.Aes);
        return BinaryPrimitives.ReadUInt128LittleEndian(tweak);
    }

    private static UInt128 ToTweak(long number, [CallerArgumentExpression(nameof(number))] string name = "")
    {
        ArgumentOutOfRangeException.ThrowIfNegative(number, name);
        return (ulong)number;
    }

    private static int WholeSector(ReadOnlySpan<byte> input, [CallerArgumentExpression(nameof(input))] string name = "") =>
        RequireSector(input.Length, name);

    private static int RequireSector(int size, [CallerArgumentExpression(nameof(size))] string name = "") =>
        size is >= ShortestSector and <= LongestSector
            ? size
            : throw new ArgumentException(
                $"A sector has from {ShortestSector} bytes to 2^20 blocks, but this one has {size} bytes.", name);

    private void Transform(
        bool encrypts, UInt128 tweak, int sectorSize, ReadOnlySpan<byte> input, Span<byte> output,
        [CallerArgumentExpression(nameof(input))] string inputName = "",
        [CallerArgumentExpression(nameof(output))] string outputName = "")
    {
        if (input.Length != sectorSize && input.Length % sectorSize != 0)
        {
            throw new ArgumentException(
                $"Its {input.Length} bytes are not a whole number of {sectorSize}-byte sectors.", inputName);
        }

        Require.Length(output, input.Length, outputName);
        Require.InPlaceOrApart(input, output, outputName);
        using ExpandedKey<XtsKey>.Lease key = _key.Acquire(this);
        fixed (byte* source = input, destination = output)
        {
            var job = new XtsJob(encrypts, tweak, sectorSize, source, destination, input.Length);
            key.State.Engine.TransformXts(key.State.Data, key.State.Tweak, job);
        }
    }
}
