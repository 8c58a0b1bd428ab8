using System.Security.Cryptography;
using AesX.Backends;
using AesX.Dispatch;
using AesX.Keys;

namespace AesX.Hazmat;

/// <summary>
/// .NET's <see cref="Aes"/> on AesX's back ends: replace <c>Aes.Create()</c> with <c>new ManagedAes()</c>. It has the same
/// modes, paddings and exceptions, and needs nothing of the platform but random numbers.
/// </summary>
/// <remarks>
/// None of its modes detects tampering. For new data prefer <see cref="XaesGcmCipher"/> or <see cref="Cobblestone"/>.
/// </remarks>
public sealed partial class ManagedAes : Aes
{
    private const int Block = BlockSizes.Aes;

    private readonly SymmetricAlgorithmKey _key;

    /// <summary>Starts with .NET's defaults: CBC, PKCS#7, and a random 256-bit key and IV.</summary>
    public ManagedAes()
        : this(Engines.Aes)
    {
    }

    internal ManagedAes(ModeEngine engine) => _key = new(this, engine);

    /// <inheritdoc cref="BlockCipher.Backend"/>
    public string Backend => _key.Engine.Name;

    /// <inheritdoc/>
    public override byte[] Key
    {
        get => _key.ToArray();
        set => SetKey(value);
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

    /// <inheritdoc/>
    public override void GenerateIV() => IV = SystemRandom.GetBytes(Block);

    /// <inheritdoc/>
    public override void GenerateKey() => _key.Generate();

    /// <inheritdoc/>
    public override ICryptoTransform CreateEncryptor() => CreateTransform(encrypts: true, rgbKey: null, IV);

    /// <inheritdoc/>
    public override ICryptoTransform CreateDecryptor() => CreateTransform(encrypts: false, rgbKey: null, IV);

    /// <inheritdoc/>
    public override ICryptoTransform CreateEncryptor(byte[] rgbKey, byte[]? rgbIV) =>
        CreateTransform(encrypts: true, rgbKey ?? throw new ArgumentNullException(nameof(rgbKey)), rgbIV);

    /// <inheritdoc/>
    public override ICryptoTransform CreateDecryptor(byte[] rgbKey, byte[]? rgbIV) =>
        CreateTransform(encrypts: false, rgbKey ?? throw new ArgumentNullException(nameof(rgbKey)), rgbIV);

    /// <inheritdoc/>
    protected override bool TryEncryptEcbCore(
        ReadOnlySpan<byte> plaintext, Span<byte> destination, PaddingMode paddingMode, out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.ECB, paddingMode, encrypts: true),
            plaintext, iv: [], destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptEcbCore(
        ReadOnlySpan<byte> ciphertext, Span<byte> destination, PaddingMode paddingMode, out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.ECB, paddingMode, encrypts: false),
            ciphertext, iv: [], destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryEncryptCbcCore(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.CBC, paddingMode, encrypts: true),
            plaintext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptCbcCore(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.CBC, paddingMode, encrypts: false),
            ciphertext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryEncryptCfbCore(
        ReadOnlySpan<byte> plaintext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int feedbackSizeInBits, out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.CFB, paddingMode, encrypts: true, feedbackSizeInBits),
            plaintext, iv, destination, out bytesWritten);

    /// <inheritdoc/>
    protected override bool TryDecryptCfbCore(
        ReadOnlySpan<byte> ciphertext, ReadOnlySpan<byte> iv, Span<byte> destination, PaddingMode paddingMode,
        int feedbackSizeInBits, out int bytesWritten) =>
        _key.TryTransform(
            SymmetricAlgorithmMode.ForAes(CipherMode.CFB, paddingMode, encrypts: false, feedbackSizeInBits),
            ciphertext, iv, destination, out bytesWritten);

    /// <summary>Clears the key. As with .NET's class, using the object again makes a new, random one.</summary>
    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            _key.Clear();
        }

        base.Dispose(disposing);
    }

    private void UseKey(ReadOnlySpan<byte> key) => KeySizeValue = _key.Set(key);

    private SymmetricAlgorithmTransform CreateTransform(bool encrypts, byte[]? rgbKey, byte[]? rgbIV)
    {
        if (rgbKey is { Length: not (16 or 24 or 32) })
        {
            throw new ArgumentException(
                $"A key for AES has 16, 24 or 32 bytes, but this one has {rgbKey.Length}.", nameof(rgbKey));
        }

        if (rgbIV is not null)
        {
            Require.OneBlock(rgbIV, Block);
        }

        var mode = SymmetricAlgorithmMode.ForAes(Mode, Padding, encrypts, FeedbackSize);
        byte[] iv = rgbIV is not null ? [.. rgbIV]
            : Mode == CipherMode.ECB ? new byte[Block]
            : throw new CryptographicException($"{Mode} needs an IV.");
        return new SymmetricAlgorithmTransform(mode, rgbKey is null ? _key.Copy() : _key.Expand(rgbKey), iv);
    }
}
