using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files.Hazmat;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands.Raw;

/// <summary>The options that turn a passphrase into a key as <c>openssl enc</c> does.</summary>
internal sealed class RawPassphrase
{
    private const int UsualSaltSize = 8;

    private readonly OpenSslKdf _kdf;
    private readonly HashAlgorithmName _digest;
    private readonly int _iterations, _saltSize, _keySize;
    private readonly byte[]? _fixedSalt;

    public RawPassphrase(ParseResult parsed, RawCipher cipher)
    {
        if (!cipher.TakesPassphrase)
        {
            throw ToolException.Usage($"{cipher.Name} takes no passphrase. Use --key or --key-file.");
        }

        parsed.Forbid("needs --key or --key-file. A passphrase gives its own IV", RawOptions.Iv, RawOptions.IvPrefix);
        _kdf = (OpenSslKdf)RawOptions.Kdf.Get(parsed);
        if (_kdf == OpenSslKdf.EvpBytesToKey)
        {
            parsed.Forbid("applies only to --kdf pbkdf2", RawOptions.Iterations, RawOptions.SaltLength);
        }

        _keySize = cipher.KeySizes[0];
        _iterations = (int)(RawOptions.Iterations.Get(parsed) ?? 10_000);
        _digest = (HashAlgorithmName)RawOptions.Digest.Get(parsed);
        _saltSize = (int)(RawOptions.SaltLength.Get(parsed) ?? UsualSaltSize);
        if (parsed.Has(RawOptions.NoSalt))
        {
            parsed.Forbid("and --no-salt exclude each other", RawOptions.Salt, RawOptions.SaltLength);
            _fixedSalt = [];
        }
        else if (parsed.Has(RawOptions.Salt))
        {
            string advice = _kdf == OpenSslKdf.Pbkdf2 ? " If openssl had -saltlen, give that as --salt-length." : "";
            _fixedSalt = parsed.GetHex(RawOptions.Salt, $"a length of {_saltSize} bytes", [_saltSize], advice);
        }
    }

    public static Option[] Options =>
        [RawOptions.Kdf, RawOptions.Iterations, RawOptions.Digest, RawOptions.SaltLength, RawOptions.Salt, RawOptions.NoSalt];

    /// <summary>Whether the data starts with <c>Salted__</c> and the salt.</summary>
    public bool HasHeader => _fixedSalt is null;

    /// <summary>Whether OpenSSL could have written a salt of another length. The header does not tell.</summary>
    public bool SaltMayDiffer => HasHeader && _kdf == OpenSslKdf.Pbkdf2;

    /// <param name="secret">Where the passphrase comes from.</param>
    /// <param name="encrypts">Whether it will encrypt.</param>
    /// <param name="onDoubt">Told if the file probably does not give the passphrase that is meant. It may throw.</param>
    public OpenSslPassphrase Read(SecretOptions secret, bool encrypts, Action<string> onDoubt)
    {
        if (!secret.HasPassphraseFile)
        {
            return secret.ReadPassphrase(isNew: encrypts, FromText);
        }

        using var file = new RawPassphraseFile();
        secret.ReadPassphraseFile(file.Load);
        if (encrypts && file.Text is not null)
        {
            secret.CheckNewPassphrase(file.Text);
        }

        if (file.FindDoubt(encrypts) is { } doubt)
        {
            onDoubt(doubt);
        }

        return file.Text is null ? FromBytes(file.OpenSslBytes) : FromText(file.Text.Passphrase);
    }

    private OpenSslPassphrase FromText(ReadOnlySpan<char> text) => new(text, _keySize)
    {
        Kdf = _kdf,
        Iterations = _iterations,
        Digest = _digest,
        SaltSizeInBytes = _saltSize,
        FixedSalt = _fixedSalt,
    };

    private OpenSslPassphrase FromBytes(ReadOnlySpan<byte> bytes) => new(bytes, _keySize)
    {
        Kdf = _kdf,
        Iterations = _iterations,
        Digest = _digest,
        SaltSizeInBytes = _saltSize,
        FixedSalt = _fixedSalt,
    };
}
