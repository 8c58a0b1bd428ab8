using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>The secret for a run's .aesx files. A prompt waits until a file is known to need it, and comes once.</summary>
internal sealed class FileSecret : IDisposable
{
    private readonly SecretOptions _options;
    private readonly bool _encrypts;
    private readonly Argon2Cost? _cost;
    private AesxSecret? _secret;

    public FileSecret(SecretOptions options, bool encrypts, Argon2Cost? cost)
    {
        (_options, _encrypts, _cost) = (options, encrypts, cost);
        _secret = options.HasKey ? ReadKey() : options.MustPrompt ? null : ReadPassphrase();
    }

    /// <summary>Leaves the header to be read again. A foreign file is refused with the way to open it.</summary>
    public static AesxHeader ReadHeader(Input input)
    {
        byte[] start = input.Peek(AesxHeader.Size);
        try
        {
            return AesxHeader.Parse(start);
        }
        catch (NotAesxFileException exception)
        {
            throw new InvalidDataException(exception.Message + Advice.ForFormat(AesxHeader.Recognize(start)));
        }
    }

    public AesxSecret Get() => _secret ??= ReadPassphrase();

    /// <summary>Whether it is of the kind that the file needs, which shows without a prompt.</summary>
    public bool Fits(AesxHeader header) => (header.SecretKind == AesxSecretKind.Key) == _options.HasKey;

    public void RequireFit(AesxHeader header, Input input)
    {
        if (!Fits(header))
        {
            throw new ToolException(ExitCode.WrongSecret, _options.HasKey
                ? $"{input.Name}: It was encrypted with a passphrase, not a key. Leave out --key-file, or use --passphrase-file."
                : $"{input.Name}: It was encrypted with a key, not a passphrase. Use --key-file.");
        }
    }

    /// <summary>Finds what can be found before a prompt.</summary>
    public void CheckHeader(Input input) => RequireFit(ReadHeader(input), input);

    public void Dispose() => _secret?.Dispose();

    private AesxSecret ReadKey()
    {
        byte[] key = _options.ReadKey(32);
        AesxSecret secret = AesxSecret.FromKey(key);
        CryptographicOperations.ZeroMemory(key);
        return secret;
    }

    private AesxSecret ReadPassphrase()
    {
        try
        {
            return _options.ReadPassphrase(isNew: _encrypts, passphrase => AesxSecret.FromPassphrase(passphrase, _cost));
        }
        catch (ToolException failure)
        {
            throw new ToolException(failure.Code, failure.Message) { EndsRun = true };
        }
    }
}
