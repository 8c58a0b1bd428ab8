using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Hazmat;

namespace AesX.Testing;

/// <summary>
/// Every mode on every back end. A mode that is added here gets the contract tests, the constant-time gate and the
/// timing check.
/// </summary>
internal static partial class CipherList
{
    private static readonly int[] AesKeys = [16, 24, 32], AllKeys = [16, 24, 32, 64, 128];

    private delegate void StreamMode(BlockCipher cipher, ReadOnlySpan<byte> input, Span<byte> output);

    /// <summary>The source of IVs, nonces and associated data. As a counter it carries after 16 blocks.</summary>
    public static readonly byte[] Public = [.. Enumerable.Range(0, 256).Select(index => (byte)(index % 16 == 15 ? 240 : 255))];

    public static IReadOnlyList<CipherCase> All { get; } =
    [
        .. Engines.All(BlockSizes.Aes).SelectMany(engine => ForAnyBlockSize(engine).Concat(ForAes(engine))),
        .. Engines.All(BlockSizes.Aes).SelectMany(Authenticated),
        .. BackendList.Gcm.SelectMany(Authenticated),
        .. Engines.All(BlockSizes.Rijndael256).SelectMany(engine => ForAnyBlockSize(engine).Concat(ForRijndael(engine))),
        .. Engines.All(BlockSizes.Rijndael256).SelectMany(RijndaelList.For),
        .. Engines.All(BlockSizes.Aes512).SelectMany(ForAnyBlockSize),
    ];

    private static IEnumerable<CipherCase> ForAnyBlockSize(ModeEngine engine) =>
    [
        Ecb(engine, PaddingMode.None),
        Ecb(engine, PaddingMode.PKCS7),
        Cbc(engine, PaddingMode.None),
        Cbc(engine, PaddingMode.PKCS7),
        Cbc(engine, PaddingMode.ANSIX923),
        Cbc(engine, PaddingMode.ISO10126),
        Ctr("CTR", engine, offset: 0),
        Ctr("CTR from an offset", engine, offset: 3) with { IsVariation = true },
    ];

    private static IEnumerable<CipherCase> ForAes(ModeEngine engine) =>
    [
        .. ForOtherPrograms(engine),
        PaddedCfb(engine),
        CryptoTransform(engine, CipherMode.ECB),
        CryptoTransform(engine, CipherMode.CBC),
        Xts("XTS", engine, sectorSize: null),
        Xts("XTS in sectors", engine, sectorSize: 40) with { Unit = 40, Shortest = 40, IsVariation = true },
    ];

    // The same code as AES's, but for the block's size.
    private static IEnumerable<CipherCase> ForRijndael(ModeEngine engine) =>
        ForOtherPrograms(engine).Select(subject => subject with { IsVariation = true });

    private static IEnumerable<CipherCase> ForOtherPrograms(ModeEngine engine) =>
    [
        // Each byte costs a block.
        Cfb("CFB8", engine, feedbackBits: 8) with { Longest = CipherCase.EveryLoop / engine.BlockSize },
        Cfb("CFB", engine, feedbackBits: 8 * engine.BlockSize),
        AnyLength("OFB", engine, (cipher, input, output) => cipher.TransformOfb(Iv(engine), input, output)),
        Ctr(engine, CounterLayout.BigEndian32),
        Ctr(engine, CounterLayout.LittleEndian),
    ];

    private static CipherCase Ecb(ModeEngine engine, PaddingMode padding) => Padded("ECB", engine, padding, key =>
    {
        var cipher = new BlockCipher(engine, key);
        return new(cipher, cipher.Backend,
            (input, output) => cipher.EncryptEcb(input, output, padding),
            (input, output) => cipher.DecryptEcb(input, output, padding));
    });

    private static CipherCase Cbc(ModeEngine engine, PaddingMode padding) => Padded("CBC", engine, padding, key =>
    {
        var cipher = new BlockCipher(engine, key);
        return new(cipher, cipher.Backend,
            (input, output) => cipher.EncryptCbc(input, Iv(engine), output, padding),
            (input, output) => cipher.DecryptCbc(input, Iv(engine), output, padding));
    });

    private static CipherCase Ctr(string mode, ModeEngine engine, int offset) =>
        AnyLength(mode, engine, (cipher, input, output) => cipher.TransformCtr(Iv(engine), input, output, offset));

    private static CipherCase Ctr(ModeEngine engine, CounterLayout layout) =>
        AnyLength($"CTR, {layout}", engine, (cipher, input, output) =>
            cipher.TransformCtrWith(layout, Iv(engine), input, output))
            with
        { IsVariation = true };

    private static CipherCase Cfb(string mode, ModeEngine engine, int feedbackBits) => AnyLength(
        mode, engine,
        (cipher, input, output) => cipher.EncryptCfb(input, Iv(engine), output, feedbackBits),
        (cipher, input, output) => cipher.DecryptCfb(input, Iv(engine), output, feedbackBits));

    private static CipherCase PaddedCfb(ModeEngine engine) => Padded("CFB", engine, PaddingMode.PKCS7, key =>
    {
        var aes = new ManagedAes(engine);
        aes.SetKey(key);
        return new(aes, aes.Backend,
            (input, output) => aes.EncryptCfb(input, Iv(engine), output, PaddingMode.PKCS7, 128),
            (input, output) => aes.DecryptCfb(input, Iv(engine), output, PaddingMode.PKCS7, 128));
    }) with
    { KeySizes = AesKeys };

    private static CipherCase CryptoTransform(ModeEngine engine, CipherMode mode)
    {
        return Padded($"{mode} by ICryptoTransform", engine, PaddingMode.PKCS7, key =>
        {
            var aes = new ManagedAes(engine) { Mode = mode, IV = Iv(engine).ToArray() };
            aes.SetKey(key);
            return new(aes, aes.Backend,
                (input, output) => Run(aes.CreateEncryptor(), input.ToArray(), output),
                (input, output) => Run(aes.CreateDecryptor(), input.ToArray(), output));
        }) with
        { KeySizes = AesKeys, Allocates = true };

        static int Run(ICryptoTransform transform, byte[] input, Span<byte> output)
        {
            using (transform)
            {
                int first = input.Length / 2 & -BlockSizes.Aes;
                int written = first == 0 ? 0 : transform.TransformBlock(input, 0, first, input, 0);
                byte[] rest = transform.TransformFinalBlock(input, first, input.Length - first);
                input.AsSpan(0, written).CopyTo(output);
                rest.CopyTo(output[written..]);
                return written + rest.Length;
            }
        }
    }

    private static CipherCase Xts(string mode, ModeEngine engine, int? sectorSize) => new(mode, engine.Name, [32, 64], key =>
    {
        var cipher = new XtsCipher(engine, key);
        return new(cipher, cipher.Backend, Encrypt, Decrypt);

        int Encrypt(ReadOnlySpan<byte> input, Span<byte> output)
        {
            cipher.EncryptSectors(5, sectorSize ?? input.Length, input, output[..input.Length]);
            return input.Length;
        }

        int Decrypt(ReadOnlySpan<byte> input, Span<byte> output)
        {
            cipher.DecryptSectors(5, sectorSize ?? input.Length, input, output[..input.Length]);
            return input.Length;
        }
    })
    { Shortest = BlockSizes.Aes, ChecksKey = true };

    /// <summary>With no decryption, the encryption is its own inverse.</summary>
    private static CipherCase AnyLength(string mode, ModeEngine engine, StreamMode encrypt, StreamMode? decrypt = null)
    {
        return new(mode, engine.Name, KeySizes(engine), Create) { BlockSize = engine.BlockSize };

        KeyedCipher Create(ReadOnlySpan<byte> key)
        {
            var cipher = new BlockCipher(engine, key);
            return new(cipher, cipher.Backend, Bind(encrypt), Bind(decrypt ?? encrypt));

            MessageTransform Bind(StreamMode direction) => (input, output) =>
            {
                direction(cipher, input, output);
                return input.Length;
            };
        }
    }

    private static CipherCase Padded(string mode, ModeEngine engine, PaddingMode padding, FromKey<KeyedCipher> create) =>
        padding == PaddingMode.None
            ? new(mode, engine.Name, KeySizes(engine), create) { BlockSize = engine.BlockSize, Unit = engine.BlockSize }
            : new($"{mode} with {padding}", engine.Name, KeySizes(engine), create)
            {
                BlockSize = engine.BlockSize,
                Padding = padding,
                IsVariation = true,
            };

    private static int[] KeySizes(ModeEngine engine) => engine.BlockSize == BlockSizes.Rijndael256 ? AesKeys : AllKeys;

    private static ReadOnlySpan<byte> Iv(ModeEngine engine) => Public.AsSpan(0, engine.BlockSize);
}
