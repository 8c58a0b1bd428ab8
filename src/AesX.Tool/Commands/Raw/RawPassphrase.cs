using System.CommandLine;
using System.Security.Cryptography;
using System.Text;
using AesX.Files;
using AesX.Files.Hazmat;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands.Raw;

/// <summary>The options that turn a passphrase into a key as <c>openssl enc</c> does, and the reading of it.</summary>
internal sealed class RawPassphrase
{
    private const int UsualSaltSize = 8, LongestOpenSslLine = 1023;

    /// <summary>A binary passphrase file that OpenSSL's rule cuts to fewer bytes than this could be guessed.</summary>
    private const int ShortestCutSecret = 16;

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

        parsed.Forbid("needs --key or --key-file; a passphrase gives its own", RawOptions.Iv, RawOptions.IvPrefix);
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

        using PassphraseFile file = secret.ReadPassphraseFile(isNew: encrypts, PassphraseFile.ReadTextOrBytes);
        bool isText = !file.Passphrase.IsEmpty;
        if ((isText ? DescribeTwoReadings(file) : DescribeBytes(file, encrypts)) is { } doubt)
        {
            onDoubt(doubt);
        }

        return isText ? FromText(file.Passphrase) : FromBytes(file.OpenSslBytes);
    }

    // Text is read as every other command reads it, so that stored files keep opening. OpenSSL may read it otherwise.
    private static string? DescribeTwoReadings(PassphraseFile file) => file.OpenSslBytes switch
    {
        [0xFF, 0xFE, ..] or [0xFE, 0xFF, ..] =>
            "The passphrase file is UTF-16. aesx takes its text, but OpenSSL takes only the bytes before the first zero. " +
            "To match OpenSSL, give a file of just those bytes.",
        _ when Encoding.UTF8.GetByteCount(file.Passphrase) > LongestOpenSslLine =>
            "The passphrase file's line is longer than 1,023 bytes. aesx takes all of it, but OpenSSL cuts it there. " +
            "To match OpenSSL, give a file made by 'head -c 1023'.",
        [0xEF, 0xBB, 0xBF, ..] =>
            "The passphrase file starts with a byte order mark. aesx drops the mark, but OpenSSL keeps it. " +
            "To match OpenSSL, put the whole line in --passphrase-env, as P=$(head -n 1 FILE) does.",
        _ when file.EndsInCarriageReturn =>
            "The passphrase file's line ends in CRLF. aesx drops the CR, but OpenSSL on Linux keeps that CR. " +
            "To match OpenSSL on Linux, decrypt with the passphrase and a CR in --passphrase-env. Otherwise remove the CR.",
        _ => null,
    };

    private static string? DescribeBytes(PassphraseFile file, bool encrypts)
    {
        int length = file.OpenSslBytes.Length;
        if (file.HasMoreLines)
        {
            string cut = "The passphrase file is not a line of UTF-8, so as in OpenSSL only its first " +
                (length == 1 ? "byte counts." : $"{length} bytes count.");
            if (encrypts && length < ShortestCutSecret)
            {
                return $"{cut} That is too short for a secret. Save it as UTF-8.";
            }

            Messages.Warning(cut);
        }

        return file.EndsInCarriageReturn
            ? "The passphrase file is not UTF-8, and its line ends in CRLF. aesx and OpenSSL on Linux keep that CR, " +
              "but OpenSSL on Windows drops it. To match OpenSSL on Windows, remove the CR."
            : null;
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
