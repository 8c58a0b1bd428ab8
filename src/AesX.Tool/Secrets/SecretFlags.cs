using System.CommandLine;
using AesX.Files;
using AesX.Tool.Options;

namespace AesX.Tool.Secrets;

/// <summary>The options that say where a secret comes from. <c>rekey</c> has a second set, for the new secret.</summary>
internal sealed class SecretFlags(string prefix, string adjective, params string[] keyFileAliases)
{
    public static SecretFlags Current { get; } = new("--", "", "-k");

    public static SecretFlags New { get; } = new("--new-", "new ");

    public static NumberOption KdfMemory { get; } = new(
        "--kdf-memory", "MIB", "The memory for stretching a new passphrase, up to 1024. [default: 256]",
        1, Argon2Cost.Maximum.MemoryKiB / 1024);

    public static FilesOption Identity { get; } =
        new("--identity", "The secret half of a key pair, as 'aesx keygen --pair' writes it. It can be repeated.");

    public static Option<string> Context { get; } = CommonOptions.Text(
        "--context", "TEXT", "Text that says what a file is for. It is not stored, and opening the file needs the same text.");

    public FilesOption Recipients { get; } =
        new($"{prefix}recipient", $"A file of {adjective}public keys, from 'aesx keygen --pair'. It can be repeated.");

    public NameOption KeyFile { get; } =
        new($"{prefix}key-file", NameKind.File, $"A {adjective}key, as 'aesx keygen' writes it.", keyFileAliases);

    public NameOption PassphraseFile { get; } =
        new($"{prefix}passphrase-file", NameKind.File, $"A file whose first line is the {adjective}passphrase.");

    public NameOption PassphraseVariable { get; } = new(
        $"{prefix}passphrase-env", NameKind.Variable,
        $"An environment variable that holds the {adjective}passphrase. Without any such option, aesx asks for it.");

    /// <summary>The options that every command with a secret has.</summary>
    public Option[] All => [KeyFile, PassphraseFile, PassphraseVariable];

    /// <summary>The same, and the options for public keys. At most one may be given.</summary>
    public Option[] Alternatives => this == Current ? [.. All, Recipients, Identity] : [.. All, Recipients];

    public void AddTo(Command command) => command.AddOptions(All);

    /// <summary>The cost for files that are written under this secret, or null for the default.</summary>
    public Argon2Cost? GetCost(ParseResult parsed)
    {
        long? memory = KdfMemory.Get(parsed);
        if (parsed.Has(KeyFile) || parsed.Has(Recipients))
        {
            parsed.Forbid("applies only to a passphrase", KdfMemory);
        }

        return memory is null ? null : new((int)memory * 1024, Argon2Cost.Default.Passes);
    }
}
