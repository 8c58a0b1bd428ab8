using System.CommandLine;
using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using AesX.Files;
using AesX.Keysets;
using AesX.Tool.IO;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using AesX.Tool.Secrets;

namespace AesX.Tool.Commands.Keysets;

/// <summary><c>aesx keyset</c>: one subcommand for each step of a rotation.</summary>
internal static class KeysetCommand
{
    private static readonly Argument<string> Id = new("ID") { Description = "A key's id, as 'aesx keyset list' shows it." };

    private static readonly Option<bool>
        Deterministic = CommonOptions.Flag(
            "--deterministic", "Equal values give equal messages, so you can search for them."),
        Binary = CommonOptions.Flag("--binary", "Store the keyset in Tink's binary form, not as JSON."),
        NoContext = CommonOptions.Flag("--no-context", "Stop binding the keyset to a context.");

    private static readonly Option<string> NewContext =
        CommonOptions.Text("--new-context", "TEXT", "Bind the keyset to this text from now on.");

    private static readonly NameOption From = new("--from", NameKind.File, "The key to import, in any form of key file.");

    private static readonly ChoiceOption
        FirstType = TypeOption("The key's cipher. Older versions of Tink cannot read xaes-gcm.", "xaes-gcm"),
        AddedType = TypeOption("The new key's cipher.", "the primary key's cipher"),
        ImportedType = TypeOption("The cipher that the key was used with.", "aes-gcm, or aes-siv for a key of 64 bytes");

    public static void AddSubcommands(Command keyset)
    {
        Add("create", "Make a keyset with one key. An existing file is never replaced.", Create,
            FirstType, Deterministic, Binary);
        Add("add", "Add a key, and print its id. The key encrypts nothing until you promote it.", AddKey, AddedType);
        Add("import", "Add a key that you already have, and print its id. The keyset can then decrypt that key's messages.",
            Import, From, ImportedType);
        Add("promote", "Encrypt new messages under this key. First wait until every server has loaded it.",
            Step((keys, id) => keys.Promote(id))).Add(Id);
        Add("disable", "Stop a key from decrypting messages. The key is kept, and 'enable' undoes this.",
            Step((keys, id) => keys.Disable(id))).Add(Id);
        Add("enable", "Let a disabled key decrypt messages again.", Step((keys, id) => keys.Enable(id))).Add(Id);
        Add("destroy", "Erase a disabled key. Its messages can never be decrypted again.",
            Step((keys, id) => keys.Destroy(id))).Add(Id);
        Add("rewrap", "Put the keyset under a new master key or context. Its messages stay as they are.", Rewrap,
            SecretFlags.New.KeyFile, NewContext, NoContext);
        Add("list", "Show the keys' ids, states and types.", List);

        Command Add(string name, string description, Func<ParseResult, ExitCode> run, params Option[] options)
        {
            var command = new Command(name, description) { KeysetFile.Name };
            command.AddOptions(KeysetFile.MasterKey, SecretFlags.Context, KeysetFile.Unprotected);
            command.AddOptions([.. options, CommonOptions.Threads, CommonOptions.Quiet]);
            command.SetAction(parsed => (int)run(parsed));
            keyset.Add(command);
            return command;
        }
    }

    // The choices are numbers and not KeyType values, so that listing the options does not load AesX.Keysets.
    private static ChoiceOption TypeOption(string description, string defaultName) => new(
        "--type", description, defaultName, new("xaes-gcm", (int)KeyType.XaesGcm), new("aes-gcm", (int)KeyType.Gcm),
        new("aes-gcm-siv", (int)KeyType.GcmSiv), new("aes-siv", (int)KeyType.Siv));

    private static KeyType? GetKeyType(ParseResult parsed, ChoiceOption option) =>
        parsed.Has(option) ? (KeyType)(int)option.Get(parsed) : null;

    private static ExitCode Create(ParseResult parsed)
    {
        KeyType? type = GetKeyType(parsed, FirstType);
        if (type is not (null or KeyType.Siv))
        {
            parsed.Forbid("goes only with --type aes-siv", Deterministic);
        }

        using var file = new KeysetFile(parsed);
        using Keyset keyset = type is { } chosen
            ? Keyset.Create(chosen)
            : Keyset.Create(parsed.Has(Deterministic) ? KeysetKind.Deterministic : KeysetKind.Randomized);
        file.Create(keyset, parsed.Has(Binary) ? KeysetFormat.Binary : KeysetFormat.Json);
        return ExitCode.Done;
    }

    private static ExitCode AddKey(ParseResult parsed)
    {
        KeyType? type = GetKeyType(parsed, AddedType);
        using var file = new KeysetFile(parsed);
        uint id = 0;
        return PrintId(file.Edit(keyset => type is { } chosen ? keyset.AddKey(chosen, out id) : keyset.AddKey(out id)), id);
    }

    private static ExitCode Import(ParseResult parsed)
    {
        KeyType? type = GetKeyType(parsed, ImportedType);
        int[] sizes = type switch { null => [16, 32, 64], KeyType.XaesGcm => [32], KeyType.Siv => [64], _ => [16, 32] };
        using var file = new KeysetFile(parsed);
        byte[] key = From.Get(parsed) is { } path
            ? file.Secrets.ReadKeyFile(From, path, stream => KeyFile.Read(stream, sizes), advice: "")
            : throw ToolException.Usage($"import needs {From.Name}, with the file that holds the key.");
        try
        {
            uint id = 0;
            type ??= key.Length == 64 ? KeyType.Siv : KeyType.Gcm;
            return PrintId(file.Edit(keyset => keyset.ImportKey(key, type.Value, out id)), id);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(key);
        }
    }

    private static ExitCode PrintId(ExitCode code, uint id)
    {
        if (code == ExitCode.Done)
        {
            StandardStreams.Text.Write($"{id}\n");
        }

        return code;
    }

    private static Func<ParseResult, ExitCode> Step(Func<Keyset, uint, Keyset> change) => parsed =>
    {
        uint id = uint.TryParse(parsed.GetRequiredValue(Id), NumberStyles.None, CultureInfo.InvariantCulture, out uint number)
            ? number
            : throw ToolException.Usage($"A key's id is a whole number up to {uint.MaxValue}. 'aesx keyset list' shows them.");
        using var file = new KeysetFile(parsed);
        return file.Edit(keyset => keyset.Keys.Any(key => key.Id == id)
            ? change(keyset, id)
            : throw ToolException.Usage($"The keyset has no key {id}. 'aesx keyset list' shows its keys."));
    };

    private static ExitCode Rewrap(ParseResult parsed)
    {
        byte[]? newContext = ReadNewContext(parsed);
        bool hasNewKey = parsed.Has(SecretFlags.New.KeyFile);
        if (!hasNewKey && (newContext is null || parsed.Has(KeysetFile.Unprotected)))
        {
            throw ToolException.Usage($"rewrap needs {SecretFlags.New.KeyFile.Name}"
                + (parsed.Has(KeysetFile.Unprotected) ? "." : $", {NewContext.Name} or {NoContext.Name}."));
        }

        using var file = new KeysetFile(parsed);
        using GcmCipher? newMasterKey = hasNewKey ? file.ReadMasterKey(SecretFlags.New) : null;
        return file.Edit(keyset => keyset, newMasterKey, newContext);
    }

    /// <summary>
    /// Returns null if the context stays as it is. An empty text, or one that looks like an option, is refused because it
    /// usually comes from a shell variable that is not set.
    /// </summary>
    private static byte[]? ReadNewContext(ParseResult parsed)
    {
        if (parsed.Has(NoContext))
        {
            parsed.Forbid($"cannot go with {NoContext.Name}", NewContext);
            return [];
        }

        return parsed.GetValue(NewContext) switch
        {
            null => null,
            "" or ['-', ..] => throw ToolException.Usage(
                $"{NewContext.Name} needs a text that does not start with a dash. {NoContext.Name} removes the context."),
            string text when text.Contains('\uFFFD', StringComparison.Ordinal) =>
                throw ToolException.Usage("The new context is not valid UTF-8."),
            string text => Encoding.UTF8.GetBytes(text),
        };
    }

    private static ExitCode List(ParseResult parsed)
    {
        using var file = new KeysetFile(parsed);
        return file.Show(keyset => string.Concat(
            from key in keyset.Keys
            let state = key.Id == keyset.PrimaryKeyId ? "primary" : key.Status.ToString().ToLowerInvariant()
            let type = Messages.Printable(key.Type) + (key.HasPrefix ? "" : "  no prefix")
            select $"{key.Id,-10}  {state,-9}  {type.TrimStart()}".TrimEnd() + "\n"));
    }
}
