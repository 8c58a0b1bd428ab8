using System.CommandLine;
using System.Text;
using AesX.Files;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;

namespace AesX.Tool.Secrets;

/// <summary>Makes something from a passphrase, which is cleared afterwards.</summary>
internal delegate T PassphraseUse<T>(ReadOnlySpan<char> passphrase);

/// <summary>The one reader of keys and passphrases, for every command.</summary>
internal sealed class SecretOptions
{
    private readonly ParseResult _parsed;
    private readonly SecretFlags _flags;
    private readonly HashSet<FileStatus> _inputs;
    private readonly Option[] _given;

    /// <param name="parsed">The command line.</param>
    /// <param name="flags">The options that name this secret.</param>
    /// <param name="inputs">What the command reads. The secret's file is added, so that no output replaces it.</param>
    public SecretOptions(ParseResult parsed, SecretFlags flags, HashSet<FileStatus> inputs)
    {
        (_parsed, _flags, _inputs) = (parsed, flags, inputs);
        _given = Array.FindAll(flags.Alternatives, parsed.Has);
        if (_given is [{ } first, { } second, ..])
        {
            throw ToolException.Usage($"Give only one of {first.Name} and {second.Name}.");
        }
    }

    public bool HasKey => _parsed.Has(_flags.KeyFile);

    public bool MustPrompt => _given.Length == 0;

    public AesxSecretKind Kind =>
        HasKey ? AesxSecretKind.Key :
        MustPrompt || Array.IndexOf(_flags.All, _given[0]) >= 0 ? AesxSecretKind.Passphrase :
        AesxSecretKind.Recipients;

    /// <summary>The files that the secret was read from.</summary>
    public HashSet<FileStatus> Files { get; } = [];

    public string[] RecipientPaths => _flags.Recipients.Get(_parsed);

    public string[] IdentityPaths => SecretFlags.Identity.Get(_parsed);

    public bool HasPassphraseFile => _parsed.Has(_flags.PassphraseFile);

    private string InsteadOfPrompt =>
        $"Use {_flags.KeyFile.Name}, {_flags.PassphraseFile.Name} or {_flags.PassphraseVariable.Name}.";

    /// <summary>Reads the key file. The caller clears the key.</summary>
    public byte[] ReadKey(params int[] sizes) => ReadKeyFile(
        _flags.KeyFile, _flags.KeyFile.Get(_parsed)!, stream => KeyFile.Read(stream, sizes),
        advice: $" 'aesx keygen --bits {8 * sizes[^1]}' makes a new key.");

    /// <param name="option">The option that named the file.</param>
    /// <param name="path">A key or identity file.</param>
    /// <param name="read">One of the library's readers.</param>
    /// <param name="advice">Follows the reader's complaint.</param>
    public T ReadKeyFile<T>(Option option, string path, Func<Stream, T> read, string advice) =>
        ReadFile(option, path, advice, input =>
        {
            T key = ProtectedKeyFile.Read(input, option.Name, read, out bool wasProtected);
            if (!wasProtected && input.Status.OthersCanRead)
            {
                Messages.Warning($"Other users can read the secret in {input.Name}. 'chmod 600' stops that.");
            }

            return key;
        });

    public T ReadPublicFile<T>(string path, Func<Stream, T> read) =>
        ReadFile(_flags.Recipients, path, advice: "", input => ProtectedKeyFile.Read(input, _flags.Recipients.Name, read, out _));

    /// <summary>The context, or nothing. It belongs to the files, so it is the same for an old and a new secret.</summary>
    public byte[] ReadContext()
    {
        string? context = _parsed.GetValue(SecretFlags.Context);
        if (context is ['-', ..] && _parsed.CommandResult.Command.Options.Any(
            option => option.Name == context || option.Aliases.Contains(context)))
        {
            throw ToolException.Usage($"--context needs a text, but the option {context} follows it.");
        }

        if (context == "")
        {
            throw ToolException.Usage(
                "The text after --context is empty. A shell variable may be unset. For no context, leave the option out.");
        }

        // .NET has replaced any invalid bytes, which would make different contexts equal.
        return context is null ? [] :
            context.Contains('\uFFFD', StringComparison.Ordinal) ? throw ToolException.Usage("The context is not valid UTF-8.") :
            Encoding.UTF8.GetBytes(context);
    }

    /// <param name="isNew">Whether it will encrypt, so that a mistake in it would lose data.</param>
    /// <param name="use">Makes the result.</param>
    /// <param name="file">What a prompt for an existing passphrase names.</param>
    public T ReadPassphrase<T>(bool isNew, PassphraseUse<T> use, string? file = null)
    {
        if (_flags.PassphraseVariable.Get(_parsed) is { } variable)
        {
            return Use(ReadVariable(variable, isNew), use);
        }

        using PassphraseFile line =
            !MustPrompt ? ReadPassphraseFile(PassphraseFile.Read) :
            isNew ? Prompt.AskForNew(InsteadOfPrompt) :
            Prompt.AskToOpen(file ?? "the input", InsteadOfPrompt);
        if (isNew && !MustPrompt)
        {
            CheckNewPassphrase(line);
        }

        return Use(line.Passphrase, use);
    }

    public T ReadPassphraseFile<T>(Func<Stream, T> read) =>
        ReadFile(_flags.PassphraseFile, _flags.PassphraseFile.Get(_parsed)!, advice: "", input => read(input.Stream));

    /// <summary>A passphrase that will encrypt must be all that its file holds.</summary>
    public void CheckNewPassphrase(PassphraseFile line)
    {
        // Of a pipe, the lines after the first may not have arrived yet. A PEM file shows by its first line too.
        bool isPem = line.Passphrase.TrimStart().StartsWith("-----BEGIN ") && line.Passphrase.IndexOf("-----END ") < 0;
        if (isPem || line.HasMoreLines)
        {
            throw ToolException.Usage(
                $"The file after {_flags.PassphraseFile.Name} {(isPem ? "is a PEM file" : "has several lines")}. Only its " +
                "first line would be the passphrase, and that line may be no secret. Put the passphrase alone in a file, " +
                $"or use 'aesx keygen' and {_flags.KeyFile.Name}.");
        }

        if (line.Passphrase.Trim().Length < line.Passphrase.Length)
        {
            // cmd.exe's "echo secret > file" keeps the space.
            Messages.Warning("The passphrase starts or ends with a space, which counts as part of it.");
        }
    }

    // .NET has already replaced any invalid bytes, so the replacement character is all that shows them.
    private string ReadVariable(string name, bool isNew) => Environment.GetEnvironmentVariable(name) switch
    {
        null => throw ToolException.Usage(
            $"The variable after {_flags.PassphraseVariable.Name} is not set. Give its name, with no $, and export it."),
        "" => throw ToolException.Usage($"The variable {name} is empty, and an empty passphrase is refused."),
        string value when value.Contains('\uFFFD', StringComparison.Ordinal) =>
            throw ToolException.Usage($"The variable {name} is not valid UTF-8."),
        [.., '\r' or '\n'] when isNew => throw ToolException.Usage(
            $"The variable {name} ends in a line break, which nobody could type at a prompt. Remove the line break."),
        string value => value,
    };

    /// <summary>Turns the library's refusals of a passphrase into the tool's.</summary>
    public static T Use<T>(ReadOnlySpan<char> passphrase, PassphraseUse<T> use)
    {
        try
        {
            return use(passphrase);
        }
        catch (ArgumentException)
        {
            throw ToolException.Usage("The passphrase is not valid Unicode text.");
        }
        catch (PlatformNotSupportedException exception)
        {
            throw new ToolException(ExitCode.Failure, exception.Message);
        }
    }

    private T ReadFile<T>(Option option, string path, string advice, Func<Input, T> read)
    {
        using Input input = Messages.LooksLikeKey(path) && FileStatus.TryOf(path) is null
            ? throw ToolException.Usage($"{option.Name} takes the name of a file, not what it holds.")
            : Input.Open(path);
        if (input.IsTerminal)
        {
            throw ToolException.Usage(
                $"{option.Name} {input.Name} is a terminal, which would show the secret. " +
                "Leave the option out to be asked for a passphrase.");
        }

        FileStatus file = input.Status;
        Files.Add(file);
        if (!_inputs.Add(file) && (path == Input.Standard || file.Kind == FileKind.Stream) && file.Inode != 0)
        {
            throw ToolException.Usage($"{option.Name} and another input cannot both come from {input.Name}.");
        }

        try
        {
            return read(input);
        }
        catch (FormatException exception)
        {
            string cause = input.WasEmptyPipe ? "It is empty. Has the program that feeds it failed?" : exception.Message + advice;
            throw ToolException.Usage($"{option.Name} {input.Name}: {cause}");
        }
    }
}
