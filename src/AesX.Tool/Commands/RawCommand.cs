using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files;
using AesX.Files.Hazmat;
using AesX.Hazmat;
using AesX.Tool.IO;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands;

/// <summary>One run of <c>aesx raw encrypt</c> or <c>aesx raw decrypt</c>.</summary>
internal sealed class RawCommand
{
    private const int SaltedHeaderSize = 16;
    private const string CarriageReturnHint =
        "The passphrase file's line ends in CRLF, and OpenSSL on Linux keeps that CR. To match it, put the passphrase and a CR in --passphrase-env.";

    private static readonly Argument<string> File = new("FILE") { Arity = ArgumentArity.ZeroOrOne, Description = "None or - is standard input." };
    private static readonly Option<string> Cipher = new("--cipher") { HelpName = "NAME", Description = RawCipher.Names, Required = true };
    private static readonly Option<string> Key = CommonOptions.Text("--key", "HEX", "The key. Other users can see it in the process list.");
    private static readonly Option<string> Iv = CommonOptions.Text("--iv", "HEX", "With a key: CBC's IV or CTR's first counter, new for each file.");
    private static readonly Option<string> Kdf = CommonOptions.Text("--kdf", "pbkdf2|evp", "With a passphrase: evp is openssl enc without -pbkdf2. [default: pbkdf2]");
    private static readonly Option<string> Iterations = CommonOptions.Text("--iterations", "N", "The rounds of pbkdf2. [default: 10000]");
    private static readonly Option<string> Digest = CommonOptions.Text("--digest", "sha256|sha512|sha1|md5", "The hash of either. [default: sha256]");
    private static readonly Option<bool> NoPadding = CommonOptions.Flag("--no-padding", "CBC and ECB without PKCS#7 padding.");
    private static readonly Option<bool> Base64 = CommonOptions.Flag("--base64", "The ciphertext is base64.");

    private readonly ParseResult _parsed;
    private readonly bool _encrypts;
    private readonly RawCipher _cipher;
    private readonly RawDevice? _device;
    private readonly FileSelection _input;
    private readonly SecretOptions _secret;
    private readonly int _threads;

    private RawCommand(ParseResult parsed, bool encrypts)
    {
        (_parsed, _encrypts) = (parsed, encrypts);
        _cipher = new RawCipher(parsed.GetRequiredValue(Cipher));
        _device = RawDevice.Parse(parsed, _cipher.Mode);
        _input = new FileSelection([parsed.GetValue(File) ?? Input.Standard]);
        _secret = new SecretOptions(parsed, SecretFlags.Current, _input.Inputs);
        _threads = parsed.GetThreads();
        if (_cipher.GainsFromVaes(encrypts) && !parsed.Has(Base64))
        {
            WideAes.EnableIfItPays(_input.TotalLength, _threads);
        }
    }

    public static Command Create() => new("raw", "Unauthenticated ciphers, byte-compatible with openssl enc.")
    {
        Create("encrypt", "Encrypt with no authentication. The output is standard output unless -o is given.", encrypts: true),
        Create("decrypt", "Decrypt. A wrong key or damage may go unnoticed.", encrypts: false),
    };

    private static Command Create(string name, string description, bool encrypts)
    {
        var command = new Command(name, description) { File, CommonOptions.Output, Cipher, Key, Iv };
        SecretFlags.Current.AddTo(command);
        command.AddOptions(Kdf, Iterations, Digest, NoPadding, Base64, RawDevice.DeviceOption, RawDevice.BufferSizeOption, CommonOptions.Force, CommonOptions.Threads, CommonOptions.Quiet);
        command.SetAction(parsed => (int)new RawCommand(parsed, encrypts).Run());
        return command;
    }

    private ExitCode Run() => _parsed.Has(Key) || _secret.HasKey ? RunWithKey() : RunWithPassphrase();

    private ExitCode RunWithKey()
    {
        _parsed.Forbid("applies only to a passphrase", Kdf, Iterations, Digest);
        if (_parsed.Has(Key))
        {
            _parsed.Forbid("and --key exclude each other", SecretFlags.Current.All);
        }

        byte[] iv = (_parsed.GetValue(Iv), _cipher.IvSize) switch
        {
            (null, 0) => [],
            (null, _) => throw ToolException.Usage($"{_cipher.Name} needs --iv, with {2 * _cipher.IvSize} hex digits."),
            (_, 0) => throw ToolException.Usage($"{_cipher.Name} has no IV. Leave out --iv."),
            (string digits, _) => _cipher.ParseHex(Iv.Name, digits, _cipher.IvSize),
        };
        byte[] key = _parsed.GetValue(Key) is { } hex ? _cipher.ParseHex(Key.Name, hex, _cipher.KeySizes) : _secret.ReadKey(_cipher.KeySizes);
        using BlockCipher cipher = _cipher.Create(key);
        CryptographicOperations.ZeroMemory(key);
        if (_cipher.Warning is { } warning)
        {
            Messages.Warning(warning);
        }

        return Transform(_encrypts
            ? (format, input, output, begin) => format.Encrypt(cipher, iv, input, output, _threads, begin())
            : (format, input, output, begin) => format.Decrypt(cipher, iv, input, output, _threads, begin()));
    }

    private ExitCode RunWithPassphrase()
    {
        _parsed.Forbid("needs --key or --key-file; a passphrase gives its own", Iv);
        if (!_cipher.IsStandard)
        {
            throw ToolException.Usage($"{_cipher.Name} takes no passphrase. Use --key or --key-file.");
        }

        OpenSslKdf kdf = _parsed.GetChoice(Kdf) == "evp" ? OpenSslKdf.EvpBytesToKey : OpenSslKdf.Pbkdf2;
        if (kdf == OpenSslKdf.EvpBytesToKey)
        {
            _parsed.Forbid("applies only to --kdf pbkdf2", Iterations);
        }

        int iterations = (int)(_parsed.GetNumber(Iterations, 1, int.MaxValue) ?? 10_000);
        var digest = new HashAlgorithmName((_parsed.GetChoice(Digest) ?? "sha256").ToUpperInvariant());
        OpenSslPassphrase Read() => _secret.ReadPassphrase(
            isNew: _encrypts, text => new OpenSslPassphrase(text, _cipher.KeySizes[0]) { Kdf = kdf, Iterations = iterations, Digest = digest });

        // A file is read before the output is chosen, which protects it. A prompt waits until both files have opened.
        using OpenSslPassphrase? given = _secret.MustPrompt ? null : Read();
        if (_secret.PassphraseEndedInCarriageReturn && (_encrypts || _parsed.Has(NoPadding) || _cipher.Mode == OpenSslMode.Ctr))
        {
            // With no padding to fail on, nothing else would show the difference.
            Messages.Warning(CarriageReturnHint);
        }

        return Transform((format, input, output, begin) =>
        {
            using OpenSslPassphrase passphrase = given ?? Read();
            if (_encrypts)
            {
                format.Encrypt(passphrase, input, output, _threads, begin());
            }
            else
            {
                format.Decrypt(passphrase, input, output, _threads, begin());
            }
        });
    }

    /// <param name="transform">Takes the format, the input, the output, and a function that starts the progress bar.</param>
    private ExitCode Transform(Action<OpenSslFormat, Stream, Stream, Func<ProgressBar>> transform) =>
        _device?.Use(engine => Transform(engine, transform)) ?? Transform(engine: null, transform);

    private ExitCode Transform(CtrEngine? engine, Action<OpenSslFormat, Stream, Stream, Func<ProgressBar>> transform) => _input.ForEach(done: null, (_, input) =>
    {
        var format = new OpenSslFormat(_cipher.Mode) { Padding = !_parsed.Has(NoPadding), Base64 = _parsed.Has(Base64), CtrEngine = engine };
        Content content = !_encrypts ? Content.Private : format.Base64 ? Content.CiphertextAsText : Content.Ciphertext;
        using Output output = Output.Open(_parsed.GetPath(CommonOptions.Output) ?? Output.Standard, content, _parsed.Has(CommonOptions.Force), _input.Inputs);
        using var progress = new ProgressBar(format.Base64 && !_encrypts ? input.Length / 4 * 3 : input.Length);
        bool expectsSalt = !_encrypts && !format.Base64 && !_parsed.Has(Key) && !_secret.HasKey;
        byte[] start = expectsSalt && !input.IsTerminal ? input.Peek(SaltedHeaderSize) : [];
        try
        {
            transform(format, input.Stream, output.Stream, () => progress.Begin(input, output));
        }
        catch (CryptographicException)
        {
            throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: The padding is not valid: {ExplainBadPadding()}");
        }
        catch (InvalidDataException exception) when (_encrypts)
        {
            throw ToolException.Usage($"{input.Name}: {exception.Message} Leave out --no-padding.");
        }
        catch (InvalidDataException exception) when (AesxHeader.Recognize(start) is not KnownFormat.OpenSsl and var found)
        {
            throw new InvalidDataException(exception.Message + Advice.ForFormat(found));
        }

        EmptyInput.Guard(input, output, secret: null);
        return new FileResult(output.Finish());
    });

    private string ExplainBadPadding() =>
        _parsed.Has(Key) || _secret.HasKey ? "the key or --cipher is wrong, or the data is damaged." :
        "the passphrase, --cipher, --kdf, --iterations or --digest is wrong, or the data is damaged." +
        (_secret.PassphraseEndedInCarriageReturn ? $" {CarriageReturnHint}" : "");
}
