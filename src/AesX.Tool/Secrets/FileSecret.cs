using System.Runtime.InteropServices;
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
    private readonly Dictionary<Argon2Cost, AesxSecret> _byCost = [];
    private HashSet<AesxRecipient>? _recipients;
    private AesxSecret? _secret;
    private char[] _passphrase = [];
    private int _triesLeft = Prompt.Tries;

    public FileSecret(SecretOptions options, bool encrypts, Argon2Cost? cost)
    {
        (_options, _encrypts, _cost) = (options, encrypts, cost);
        _context = options.ReadContext();
        if (!options.MustPrompt)
        {
            _secret = BindToContext(options.Kind switch
            {
                AesxSecretKind.Key => ReadKey(),
                AesxSecretKind.Passphrase => ReadPassphrase(file: null),
                _ => encrypts ? ReadRecipients() : PublicKeys.ReadIdentities(options),
            });
        }
    }

    public AesxSecretKind Kind => _options.Kind;

    public bool IsAskedFor => _options.MustPrompt;

    /// <summary>Whether the next call of <see cref="Get"/> will prompt.</summary>
    public bool IsStillUnknown => _secret is null;

    /// <summary>Stands for the recipients and the context. Null unless this secret encrypts to public keys.</summary>
    public string? Fingerprint => field ??= _recipients is null ? null : PublicKeys.Fingerprint(_recipients, _context);

    /// <param name="input">The file that a prompt for an existing passphrase names.</param>
    public AesxSecret Get(Input? input = null) => _secret ??= BindToContext(ReadPassphrase(input?.Name));

    /// <summary>The same passphrase for encrypting, stretched at another cost than the run's.</summary>
    public AesxSecret GetWithCost(Argon2Cost cost)
    {
        AesxSecret usual = Get();
        return cost == (_cost ?? Argon2Cost.Default) ? usual
            : _byCost.GetValueOrDefault(cost) ?? (_byCost[cost] = BindToContext(AesxSecret.FromPassphrase(_passphrase, cost)));
    }

    /// <summary>For a file that is to be opened. A typed passphrase that has opened nothing yet may be retyped.</summary>
    /// <param name="input">The file.</param>
    /// <param name="other">The header of another file. Matching that header also shows that the typing was right.</param>
    public AesxSecret GetToOpen(Input input, AesxHeader? other = null)
    {
        bool IsRight(AesxSecret typed) =>
            typed.Matches(EncryptedInput.ReadHeader(input)) || (other is not null && typed.Matches(other));

        AesxSecret secret = Get(input);
        while (_options.MustPrompt && --_triesLeft > 0 && !IsRight(secret) && AskAgain(input) is { } next)
        {
            secret.Dispose();
            secret = _secret = BindToContext(next);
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
        CryptographicOperations.ZeroMemory(MemoryMarshal.AsBytes(_passphrase.AsSpan()));
        foreach (AesxSecret secret in _byCost.Values)
        {
            secret.Dispose();
        }
    }

    private static string Describe(AesxSecretKind kind) =>
        kind switch { AesxSecretKind.Key => "a key", AesxSecretKind.Passphrase => "a passphrase", _ => "a public key" };

    /// <summary>Takes the secret over.</summary>
    private AesxSecret BindToContext(AesxSecret plain)
    {
        using (plain)
        {
            return plain.WithContext(_context);
        }
    }

    private AesxSecret ReadKey()
    {
        byte[] key = _options.ReadKey(32);
        AesxSecret secret = AesxSecret.FromKey(key);
        CryptographicOperations.ZeroMemory(key);
        return secret;
    }

    private AesxSecret ReadRecipients() => PublicKeys.ToSecret(_recipients = PublicKeys.ReadRecipients(_options));

    private AesxSecret ReadPassphrase(string? file)
    {
        AesxSecret Keep(ReadOnlySpan<char> passphrase)
        {
            _passphrase = GC.AllocateArray<char>(passphrase.Length, pinned: true);
            passphrase.CopyTo(_passphrase);
            return AesxSecret.FromPassphrase(passphrase, _cost);
        }

        try
        {
            return _options.ReadPassphrase(isNew: _encrypts, Keep, file);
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
