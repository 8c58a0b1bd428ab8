using System.Security.Cryptography;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>The secret for a run's .aesx files. A prompt waits until a file is known to need it.</summary>
internal sealed class FileSecret : IDisposable
{
    private readonly SecretOptions _options;
    private readonly bool _encrypts;
    private readonly Argon2Cost? _cost;
    private readonly byte[] _context;
    private AesxSecret? _plain, _secret;
    private int _triesLeft = Prompt.Tries;

    public FileSecret(SecretOptions options, bool encrypts, Argon2Cost? cost)
    {
        (_options, _encrypts, _cost) = (options, encrypts, cost);
        _context = options.ReadContext();
        if (!options.MustPrompt)
        {
            Use(options.Kind switch
            {
                AesxSecretKind.Key => ReadKey(),
                AesxSecretKind.Passphrase => ReadPassphrase(file: null),
                _ => encrypts ? PublicKeys.ToSecret(PublicKeys.ReadRecipients(options)) : PublicKeys.ReadIdentity(options),
            });
        }
    }

    public AesxSecretKind Kind => _options.Kind;

    public bool IsAskedFor => _options.MustPrompt;

    /// <param name="input">The file that a prompt names.</param>
    public AesxSecret Get(Input input) => _secret ?? Use(ReadPassphrase(input.Name));

    /// <summary>The same for a file that is to be opened. A typed passphrase that has opened nothing yet may be retyped.</summary>
    public AesxSecret GetToOpen(Input input)
    {
        AesxSecret secret = Get(input);
        while (_options.MustPrompt && --_triesLeft > 0 && !EncryptedInput.IsUnder(secret, input) && AskAgain(input) is { } next)
        {
            secret = Use(next);
        }

        _triesLeft = 0;
        return secret;
    }

    /// <summary>Whether it is of the kind that the file needs, which shows without a prompt.</summary>
    public bool Fits(AesxHeader header) => header.SecretKind == Kind;

    public void RequireFit(AesxHeader header, Input input)
    {
        if (!Fits(header))
        {
            string advice = header.SecretKind switch
            {
                AesxSecretKind.Key => "Use --key-file.",
                AesxSecretKind.Passphrase =>
                    $"Leave out {(Kind == AesxSecretKind.Key ? "--key-file" : "--identity")}, or use --passphrase-file.",
                _ => "Use --identity.",
            };
            throw new ToolException(ExitCode.WrongSecret,
                $"{input.Name}: It was encrypted with {Describe(header.SecretKind)}, not {Describe(Kind)}. {advice}");
        }
    }

    public bool CameFrom(Input input) => input.Status.HoldsContent && _options.Files.Contains(input.Status);

    /// <summary>The same, unless the input is only a public key.</summary>
    public bool IsKeptIn(Input input) =>
        CameFrom(input) && (Kind != AesxSecretKind.Recipients || PublicKeys.MayHoldIdentity(input));

    public void Dispose()
    {
        _secret?.Dispose();
        _plain?.Dispose();
    }

    private static string Describe(AesxSecretKind kind) =>
        kind switch { AesxSecretKind.Key => "a key", AesxSecretKind.Passphrase => "a passphrase", _ => "a public key" };

    private AesxSecret Use(AesxSecret plain)
    {
        Dispose();
        _plain = plain;
        return _secret = _context.Length == 0 ? plain : plain.WithContext(_context);
    }

    private AesxSecret ReadKey()
    {
        byte[] key = _options.ReadKey(32);
        AesxSecret secret = AesxSecret.FromKey(key);
        CryptographicOperations.ZeroMemory(key);
        return secret;
    }

    private AesxSecret ReadPassphrase(string? file)
    {
        try
        {
            return _options.ReadPassphrase(isNew: _encrypts, passphrase => AesxSecret.FromPassphrase(passphrase, _cost), file);
        }
        catch (ToolException failure)
        {
            throw new ToolException(failure.Code, failure.Message) { EndsRun = true };
        }
    }

    private static AesxSecret? AskAgain(Input input)
    {
        using PassphraseFile? line = Prompt.AskAgain(input.Name);
        return line is null ? null : SecretOptions.Use(line.Passphrase, passphrase => AesxSecret.FromPassphrase(passphrase));
    }
}
