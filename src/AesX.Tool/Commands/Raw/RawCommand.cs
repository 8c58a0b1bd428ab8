using System.CommandLine;
using System.Security.Cryptography;
using AesX.Files;
using AesX.Files.Hazmat;
using AesX.Hazmat;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Planning;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands.Raw;

/// <summary>One run of <c>aesx raw encrypt</c> or <c>aesx raw decrypt</c>.</summary>
internal sealed class RawCommand
{
    private const int SaltedHeaderSize = 16;

    private readonly ParseResult _parsed;
    private readonly bool _encrypts;
    private readonly RawCipher _cipher;
    private readonly RawDevice? _device;
    private readonly FileSelection _input;
    private readonly SecretOptions _secret;
    private readonly int _threads;
    private readonly PaddingMode _padding;

    // Null with a key.
    private readonly RawPassphrase? _passphrase;

    // A sentence about the passphrase file, to append if the padding turns out not to be valid.
    private string _passphraseDoubt = "";

    private RawCommand(ParseResult parsed, bool encrypts)
    {
        (_parsed, _encrypts) = (parsed, encrypts);
        RawOptions.RefusePasswordAsKeyFile(parsed);
        _cipher = RawCipher.Parse(parsed.GetRequiredValue(RawOptions.Cipher));
        _device = RawDevice.Parse(parsed, isCtr: _cipher.Mode == OpenSslMode.Ctr);
        _input = new FileSelection([parsed.GetValue(RawOptions.File) ?? Input.Standard]);
        _secret = new SecretOptions(parsed, SecretFlags.Current, _input.Inputs);
        _threads = parsed.GetThreads();
        _padding = RawOptions.GetPadding(parsed, _cipher);
        _passphrase = parsed.Has(RawOptions.Key) || _secret.HasKey ? null : new RawPassphrase(parsed, _cipher);
        if (!IsBase64)
        {
            parsed.Forbid("needs --base64", RawOptions.NoWrap);
        }
    }

    /// <param name="source">The input.</param>
    /// <param name="destination">The output.</param>
    /// <param name="begin">Starts the progress bar. Call it after any prompt.</param>
    /// <param name="engine">What computes CTR, unless the CPU does.</param>
    private delegate void Work(Stream source, Stream destination, Func<ProgressBar> begin, CtrEngine? engine);

    private bool IsBase64 => _parsed.Has(RawOptions.Base64);

    private bool HasIvPrefix => _parsed.Has(RawOptions.IvPrefix);

    private bool WrapsLines => !_parsed.Has(RawOptions.NoWrap);

    private bool IsUnchecked => _parsed.Has(RawOptions.Unchecked);

    private bool ExpectsHeader => _passphrase is { HasHeader: true };

    public static Command Create() => new("raw", "Read and write other programs' formats, such as that of openssl enc.")
    {
        Create("encrypt", "Encrypt to standard output, or to the file after -o. Only GCM detects later changes.",
            encrypts: true),
        Create("decrypt", "Decrypt another program's data. Except in GCM, a wrong key or damage may go unnoticed.",
            encrypts: false),
    };

    private static Command Create(string name, string description, bool encrypts)
    {
        var command = new Command(name, description);
        RawOptions.AddTo(command);
        command.SetAction(parsed => (int)new RawCommand(parsed, encrypts).Run());
        return command;
    }

    private ExitCode Run() => _passphrase is null ? RunWithKey() : RunWithPassphrase(_passphrase);

    private ExitCode RunWithKey()
    {
        _parsed.Forbid("applies only to a passphrase", RawPassphrase.Options);
        bool isInline = _parsed.Has(RawOptions.Key);
        if (isInline)
        {
            _parsed.Forbid("and --key exclude each other", SecretFlags.Current.All);
        }

        byte[] iv = RawOptions.GetIv(_parsed, _cipher, _encrypts);
        byte[] key =
            isInline ? _parsed.GetHex(RawOptions.Key, _cipher.Name, _cipher.KeySizes) : _secret.ReadKey(_cipher.KeySizes);
        try
        {
            return _cipher.IsGcm ? RunGcm(key, iv) : RunWithBlockCipher(key, iv);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    private ExitCode RunGcm(byte[] key, byte[] iv)
    {
        var format = new GcmFormat { Base64 = IsBase64, WrapLines = WrapsLines, IvPrefix = HasIvPrefix };
        return Transform(_encrypts
            ? (source, destination, begin, _) => format.Encrypt(key, iv, source, destination, _threads, begin())
            : (source, destination, begin, _) => format.Decrypt(key, iv, source, destination, _threads, begin()));
    }

    private ExitCode RunWithBlockCipher(byte[] key, byte[] iv)
    {
        using BlockCipher cipher = _cipher.Create(key);
        CryptographicOperations.ZeroMemory(key);
        if (_cipher.Warning is { } warning)
        {
            Messages.Warning(warning);
        }

        return Transform(_encrypts
            ? (source, destination, begin, engine) => Format(engine).Encrypt(cipher, iv, source, destination, _threads, begin())
            : (source, destination, begin, engine) => Format(engine).Decrypt(cipher, iv, source, destination, _threads, begin()));
    }

    private ExitCode RunWithPassphrase(RawPassphrase settings)
    {
        // A file is read before the output is chosen, which protects it. A prompt waits until both files have opened.
        using OpenSslPassphrase? given = _secret.MustPrompt ? null : settings.Read(_secret, _encrypts, OnPassphraseDoubt);
        if (_encrypts && !settings.HasHeader)
        {
            Messages.Warning(
                "Without a random salt, a passphrase always gives the same key and IV. Use it for one file only.");
        }

        return Transform((source, destination, begin, engine) =>
        {
            using OpenSslPassphrase passphrase = given ?? settings.Read(_secret, _encrypts, OnPassphraseDoubt);
            if (_encrypts)
            {
                Format(engine).Encrypt(passphrase, source, destination, _threads, begin());
            }
            else
            {
                Format(engine).Decrypt(passphrase, source, destination, _threads, begin());
            }
        });
    }

    private void OnPassphraseDoubt(string doubt)
    {
        // Valid padding shows which reading of the file was meant, so that run is tried first.
        if (!_encrypts && _padding == PaddingMode.PKCS7)
        {
            _passphraseDoubt = $" {doubt}";
        }
        else if (!IsUnchecked)
        {
            throw ToolException.Usage($"{doubt} To take the file as aesx reads it, add --unchecked.");
        }
    }

    // Valid padding does not show that the data is right, because CBC and ECB recover after wrong blocks.
    private void RefuseData(string cause)
    {
        if (!IsUnchecked)
        {
            string name = Input.NameOf(_parsed.GetValue(RawOptions.File) ?? Input.Standard);
            throw new ToolException(
                _encrypts ? ExitCode.Usage : ExitCode.Damaged, $"{name}: {cause} To continue anyway, add --unchecked.");
        }
    }

    private OpenSslFormat Format(CtrEngine? engine) => new(_cipher.Mode!.Value)
    {
        Padding = _padding,
        Base64 = IsBase64,
        WrapLines = WrapsLines,
        IvPrefix = HasIvPrefix,
        OnWarning = RefuseData,
        CtrEngine = engine,
    };

    private ExitCode Transform(Work work)
    {
        ExitCode OnEngine(CtrEngine? engine) => _input.ForEach(done: null, (_, input) => Transform(input, work, engine));
        return _device?.Use(OnEngine) ?? OnEngine(null);
    }

    private FileResult Transform(Input input, Work work, CtrEngine? engine)
    {
        Content content = _encrypts
            ? IsBase64 ? Content.CiphertextAsText : Content.Ciphertext
            : _cipher.IsGcm ? Content.Unverified : Content.Private;
        string path = CommonOptions.Output.Get(_parsed) ?? Output.Standard;
        using Output output = Output.Open(path, content, _parsed.Has(CommonOptions.Force), _input.Inputs);
        using var progress = new ProgressBar(IsBase64 && !_encrypts ? input.Length / 4 * 3 : input.Length);

        byte[] start = _encrypts || input.IsTerminal ? [] :
            ExpectsHeader ? input.Peek(MistakenInput.InspectedBytes, SaltedHeaderSize) :
            IsUnchecked ? [] : MistakenInput.PeekAtStart(input);
        var inspector = new MistakenInput(IsBase64, hasKey: _passphrase is null, HasIvPrefix ? _cipher.IvSize : 0);
        string? mistake = ExpectsHeader || start.Length == 0 ? null : inspector.Describe(start);

        // GCM's tag shows whether the input is right, so there a mistake only explains a failure.
        if (mistake is not null && !_cipher.IsGcm)
        {
            RefuseData(mistake);
        }

        string explanation = mistake is null ? "" : $" {mistake}";
        try
        {
            work(input.Stream, output.Stream, () => progress.Begin(input, output), engine);
        }
        catch (AuthenticationTagMismatchException exception)
        {
            throw new InvalidDataException(exception.Message + explanation);
        }
        catch (CryptographicException)
        {
            throw new ToolException(ExitCode.WrongSecret, $"{input.Name}: The padding is not valid: {ExplainBadPadding()}");
        }
        catch (InvalidDataException exception) when (_encrypts && _cipher.HasPadding)
        {
            string option = _parsed.Has(RawOptions.NoPadding) ? "--no-padding" : "--padding none";
            throw ToolException.Usage($"{input.Name}: {exception.Message} Leave out {option}.");
        }
        catch (InvalidDataException) when (IsBase64 && AesxHeader.Recognize(start) == KnownFormat.OpenSsl)
        {
            throw new InvalidDataException("It is not base64, but a binary OpenSSL file. Leave out --base64.");
        }
        catch (InvalidDataException exception) when (!_encrypts)
        {
            string advice = AdviseOnLayout(start, isBadBase64: exception.InnerException is FormatException);
            throw new InvalidDataException(exception.Message + advice + explanation);
        }

        EmptyInput.Guard(input, output);
        return new FileResult(output.Finish());
    }

    private string ExplainBadPadding() =>
        _passphrase is null
            ? "the key or --cipher is wrong, or the data is damaged. If it was padded with zeros, add --padding zeros."
            : $"the passphrase, --cipher, --kdf, --iterations{(ExpectsHeader ? " or --digest" : ", --digest or --salt")} " +
              $"is wrong, or the data is damaged.{_passphraseDoubt}";

    private string AdviseOnLayout(byte[] start, bool isBadBase64) => AesxHeader.Recognize(start) switch
    {
        _ when !ExpectsHeader || isBadBase64 || start.Length == 0 => "",
        KnownFormat.OpenSslBase64 when !IsBase64 => Advice.ForFormat(KnownFormat.OpenSslBase64),
        KnownFormat.OpenSsl or KnownFormat.OpenSslBase64 => _passphrase!.SaltMayDiffer
            ? " The salt may have another length. If openssl was run with -saltlen, often 16, give that as --salt-length."
            : "",
        KnownFormat.Unknown => " If openssl was run with -nosalt or -S, add --no-salt or --salt HEX.",
        var other => Advice.ForFormat(other),
    };
}
