using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>The secret for a run's .aesx files. A prompt waits until a file is known to need it, and comes once.</summary>
internal sealed class FileSecret : IDisposable
{
    private readonly SecretOptions _options;
    private readonly Argon2Cost? _cost;
    private AesxSecret? _secret;

    public FileSecret(SecretOptions options, Argon2Cost? cost = null)
    {
        (_options, _cost) = (options, cost);
        _secret = options.HasKey ? ReadKey() : options.MustPrompt ? null : ReadPassphrase(isNew: false);
    }

    public AesxSecret ForEncrypting() => _secret ??= ReadPassphrase(isNew: true);

    public AesxSecret ForOpening() => _secret ??= ReadPassphrase(isNew: false);

    /// <summary>Finds what can be found before a prompt, and leaves the header to be read.</summary>
    public void CheckHeader(Input input)
    {
        bool needsKey = AesxHeader.Parse(input.Peek(AesxHeader.Size)).SecretKind == AesxSecretKind.Key;
        if (needsKey != _options.HasKey)
        {
            throw new ToolException(ExitCode.WrongSecret, needsKey
                ? $"{input.Name}: It was encrypted with a key, not a passphrase. Use --key-file."
                : $"{input.Name}: It was encrypted with a passphrase, not a key. Leave out --key-file, or use --passphrase-file.");
        }
    }

    public void Dispose() => _secret?.Dispose();

    private AesxSecret ReadKey()
    {
        byte[] key = _options.ReadKey(32);
        AesxSecret secret = AesxSecret.FromKey(key);
        CryptographicOperations.ZeroMemory(key);
        return secret;
    }

    private AesxSecret ReadPassphrase(bool isNew)
    {
        try
        {
            return _options.ReadPassphrase(isNew, passphrase => AesxSecret.FromPassphrase(passphrase, _cost));
        }
        catch (ToolException failure)
        {
            throw new ToolException(failure.Code, failure.Message) { EndsRun = true };
        }
    }
}
