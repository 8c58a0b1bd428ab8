using System.CommandLine;
using System.Globalization;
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
        Deterministic = CommonOptions.Flag("--deterministic", "Equal values seal alike, so that they can be searched for."),
        Binary = CommonOptions.Flag("--binary", "Store it in Tink's binary form, not as JSON.");

    public static void AddSubcommands(Command keyset)
    {
        Add("create", "Make a keyset with one key. An existing file is never replaced.", Create, Deterministic, Binary);
        Add("add", "Add a key, and print its id. It seals nothing until it is promoted.", AddKey);
        Add("promote", "Make a key the one that seals, once every reader has it.",
            Step((keys, id) => keys.Promote(id))).Add(Id);
        Add("disable", "Stop a key from opening messages. It is kept.", Step((keys, id) => keys.Disable(id))).Add(Id);
        Add("enable", "Let a disabled key open messages again.", Step((keys, id) => keys.Enable(id))).Add(Id);
        Add("rewrap", "Put the keyset under a new master key. Its messages stay as they are.", Rewrap,
            SecretFlags.New.KeyFile);
        Add("list", "Show the keys' ids, states and types.", List);

        Command Add(string name, string description, Func<ParseResult, ExitCode> run, params Option[] options)
        {
            var command = new Command(name, description) { KeysetFile.Name };
            command.AddOptions(
                [KeysetFile.MasterKey, KeysetFile.Unprotected, .. options, CommonOptions.Threads, CommonOptions.Quiet]);
            command.SetAction(parsed => (int)run(parsed));
            keyset.Add(command);
            return command;
        }
    }

    private static ExitCode Create(ParseResult parsed)
    {
        using var file = new KeysetFile(parsed);
        using var keyset = Keyset.Create(parsed.Has(Deterministic) ? KeysetKind.Deterministic : KeysetKind.Randomized);
        file.Create(keyset, parsed.Has(Binary) ? KeysetFormat.Binary : KeysetFormat.Json);
        return ExitCode.Done;
    }

    private static ExitCode AddKey(ParseResult parsed)
    {
        using var file = new KeysetFile(parsed);
        uint id = 0;
        ExitCode code = file.Edit(keyset => keyset.AddKey(out id));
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
            : throw ToolException.Usage($"The keyset has no key {id}. 'aesx keyset list' shows those that it has."));
    };

    private static ExitCode Rewrap(ParseResult parsed)
    {
        using var file = new KeysetFile(parsed);
        using GcmCipher newMasterKey = parsed.Has(SecretFlags.New.KeyFile)
            ? file.ReadMasterKey(SecretFlags.New)
            : throw ToolException.Usage($"rewrap needs {SecretFlags.New.KeyFile.Name}.");
        return file.Edit(keyset => keyset, newMasterKey);
    }

    private static ExitCode List(ParseResult parsed)
    {
        using var file = new KeysetFile(parsed);
        return file.Show(keyset => string.Concat(
            from key in keyset.Keys
            let state = key.Id == keyset.PrimaryKeyId ? "primary" : key.Status.ToString().ToLowerInvariant()
            select $"{key.Id,-10}  {state,-9}  {Messages.Printable(key.Type)}\n"));
    }
}
