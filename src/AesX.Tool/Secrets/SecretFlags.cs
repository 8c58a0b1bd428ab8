using System.CommandLine;
using AesX.Files;
using AesX.Tool.Commands;

namespace AesX.Tool.Secrets;

/// <summary>The options that say where a secret comes from. <c>rekey</c> has a second set, for the new secret.</summary>
internal sealed class SecretFlags(string prefix, string adjective)
{
    public static SecretFlags Current { get; } = new("--", "");

    public static SecretFlags New { get; } = new("--new-", "new ");

    public static Option<string> KdfMemory { get; } =
        CommonOptions.Text("--kdf-memory", "MIB", "The memory for stretching a new passphrase, up to 1024. [default: 256]");

    public Option<string> KeyFile { get; } =
        CommonOptions.Text($"{prefix}key-file", "FILE", $"A {adjective}key, as 'aesx keygen' writes it.");

    public Option<string> PassphraseFile { get; } =
        CommonOptions.Text($"{prefix}passphrase-file", "FILE", $"A file whose first line is the {adjective}passphrase.");

    public Option<string> PassphraseVariable { get; } = CommonOptions.Text(
        $"{prefix}passphrase-env", "NAME",
        $"An environment variable that holds the {adjective}passphrase. With none of these, it is asked for.");

    public Option[] All => [KeyFile, PassphraseFile, PassphraseVariable];

    public void AddTo(Command command) => command.AddOptions(All);

    /// <summary>The cost for files that are written under this secret, or null for the default.</summary>
    public Argon2Cost? GetCost(ParseResult parsed)
    {
        long? memory = parsed.GetNumber(KdfMemory, 1, Argon2Cost.Maximum.MemoryKiB / 1024);
        if (parsed.Has(KeyFile))
        {
            parsed.Forbid("applies only to a passphrase", KdfMemory);
        }

        return memory is null ? null : new((int)memory * 1024, Argon2Cost.Default.Passes);
    }
}
