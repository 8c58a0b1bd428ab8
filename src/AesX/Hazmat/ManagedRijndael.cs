using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>
/// .NET Framework's <c>RijndaelManaged</c> on AesX's back ends, with the 256-bit block that today's .NET refuses: replace
/// <c>new RijndaelManaged()</c> with <c>new ManagedRijndael()</c>. With a 128-bit block it is AES.
/// </summary>
/// <remarks>
/// None of its modes detects tampering. For new data prefer <see cref="XaesGcmCipher"/> or <see cref="Cobblestone"/>.
/// </remarks>
public sealed partial class ManagedRijndael : SymmetricAlgorithm
{
    private readonly SymmetricAlgorithmKey _key;

    /// <summary>
    /// Starts with <c>RijndaelManaged</c>'s defaults: a 128-bit block and feedback, CBC, PKCS#7, and a random 256-bit key
    /// and IV.
    /// </summary>
    public ManagedRijndael()
        : this(Engines.Aes)
    {
    }

    /// <summary>Starts with the engine's block size.</summary>
    internal ManagedRijndael(ModeEngine engine)
    {
        _key = new(this, engine);
        LegalBlockSizesValue = [new(minSize: 128, maxSize: 256, skipSize: 128)];
        LegalKeySizesValue = [new(minSize: 128, maxSize: 256, skipSize: 64)];
        (BlockSizeValue, FeedbackSizeValue, KeySizeValue) = (8 * engine.BlockSize, 128, 256);
    }

    /// <inheritdoc cref="BlockCipher.Backend"/>
    public string Backend => _key.Engine.Name;

    /// <summary>
    /// 128 or 256 bits. Changing it discards the IV, and keeps the key and <see cref="SymmetricAlgorithm.FeedbackSize"/>.
    /// </summary>
    /// <exception cref="CryptographicException">It is set to another size, which includes Rijndael's 192.</exception>
    public override int BlockSize
    {
        get => base.BlockSize;
        set
        {
            base.BlockSize = value is 128 or 256
                ? value
                : throw new CryptographicException($"AesX has Rijndael with a block of 128 or 256 bits, but not {value}.");
            if (value != 8 * Block)
            {
                _key.MoveTo(value == 8 * BlockSizes.Aes ? Engines.Aes : Engines.Rijndael256);
            }
        }
    }

    /// <inheritdoc/>
    public override byte[] Key
    {
        get => _key.ToArray();
        set => UseKey(value ?? throw new ArgumentNullException(nameof(value)));
    }

    /// <inheritdoc/>
    public override int KeySize
    {
        get => base.KeySize;
        set
        {
            base.KeySize = value;
            _key.Clear();
        }
    }

    private int Block => _key.Engine.BlockSize;

    /// <inheritdoc/>
    public override void GenerateIV() => IV = SystemRandom.GetBytes(Block);

    /// <inheritdoc/>
    public override void GenerateKey() => _key.Generate();

    /// <inheritdoc/>
    public override ICryptoTransform CreateEncryptor() => CreateTransform(encrypts: true, key: null, IV);

    /// <inheritdoc/>
    public override ICryptoTransform CreateDecryptor() => CreateTransform(encrypts: false, key: null, IV);

    /// <summary>Creates an encryptor with this object's block size, mode, padding and feedback size.</summary>
    /// <param name="rgbKey">16, 24 or 32 bytes.</param>
    /// <param name="rgbIV">One block. As in .NET Framework, up to three bytes more are ignored, and ECB ignores all.</param>
    /// <exception cref="CryptographicException">The key, the IV or the feedback size does not suit.</exception>
    public override ICryptoTransform CreateEncryptor(byte[] rgbKey, byte[]? rgbIV) =>
        CreateTransform(encrypts: true, rgbKey ?? throw new ArgumentNullException(nameof(rgbKey)), rgbIV);

    /// <summary>Creates a decryptor with this object's block size, mode, padding and feedback size.</summary>
    /// <inheritdoc cref="CreateEncryptor(byte[], byte[])"/>
    public override ICryptoTransform CreateDecryptor(byte[] rgbKey, byte[]? rgbIV) =>
        CreateTransform(encrypts: false, rgbKey ?? throw new ArgumentNullException(nameof(rgbKey)), rgbIV);

    internal void UseKey(ReadOnlySpan<byte> key) => KeySizeValue = _key.Set(key);

    /// <inheritdoc/>
    protected override bool TryEncryptEcbCore(
        ReadOnlySpan<byte> plaintext, Span<byte> destination, PaddingMode paddingMode, out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.ECB, paddingMode, encrypts: true), plaintext, iv: [], destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptEcbCore(
        ReadOnlySpan<byte> ciphertext, Span<byte> destination, PaddingMode paddingMode, out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.ECB, paddingMode, encrypts: false), ciphertext, iv: [], destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryEncryptCbcCore(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.CBC, paddingMode, encrypts: true), plaintext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptCbcCore(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.CBC, paddingMode, encrypts: false), ciphertext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryEncryptCfbCore(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int feedbackSizeInBits, out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.CFB, paddingMode, encrypts: true, feedbackSizeInBits),
            plaintext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptCfbCore(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int feedbackSizeInBits, out int bytesWritten) =>
        _key.TryTransform(
            GetMode(CipherMode.CFB, paddingMode, encrypts: false, feedbackSizeInBits),
            ciphertext, iv, destination, out bytesWritten);

    /// <inheritdoc cref="ManagedAes.Dispose(bool)"/>
    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            _key.Clear();
        }

        base.Dispose(disposing);
    }

    private SymmetricAlgorithmMode GetMode(CipherMode mode, PaddingMode padding, bool encrypts, int feedbackBits = 0) =>
        SymmetricAlgorithmMode.ForRijndael(Block, mode, padding, encrypts, feedbackBits);

    // .NET Framework makes up a missing key or IV and tells nobody, so that the data is lost. Here that throws.
    private SymmetricAlgorithmTransform CreateTransform(bool encrypts, byte[]? key, byte[]? iv)
    {
        SymmetricAlgorithmMode mode = GetMode(Mode, Padding, encrypts, FeedbackSize);
        byte[] start = Mode == CipherMode.ECB ? new byte[Block]
            : iv is not null && iv.Length - Block is >= 0 and < sizeof(uint) ? iv[..Block]
            : throw new CryptographicException($"{Mode} needs an IV of {Block} bytes, but this one has {iv?.Length ?? 0}.");
        return new SymmetricAlgorithmTransform(mode, key is null ? _key.Copy() : _key.Expand(key), start);
    }
}
