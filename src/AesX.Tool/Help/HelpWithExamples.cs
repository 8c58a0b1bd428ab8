using System.CommandLine;
using System.CommandLine.Invocation;
using AesX.Tool.Options;

namespace AesX.Tool.Help;

/// <summary>The parser's own help breaks lines inside words, and gives half the page to the longest list of values.</summary>
/// <param name="rawCiphers">The names that <c>aesx raw</c> takes, which its help lists.</param>
internal sealed class HelpWithExamples(IEnumerable<string> rawCiphers) : SynchronousCommandLineAction
{
    private const int UsualWidth = 80;

    public override bool ClearsParseErrors => true;

    public override int Invoke(ParseResult parseResult)
    {
        Command command = parseResult.CommandResult.Command;
        string path = UsageCheck.Spell(parseResult.CommandResult);
        var page = new HelpPage(GetWidth());
        page.AddParagraphs("Description:", command.Description ?? "");
        string[] operands = command.Subcommands.Count > 0 ? ["<command>"] : [.. command.Arguments.Select(Spell)];
        page.AddParagraphs("Usage:", string.Join(' ', [path, .. operands, "[options]"]));
        page.AddTable("Arguments:", command.Arguments.Select(argument => Describe($"<{argument.Name}>", argument)));
        page.AddTable("Options:", command.GetAllOptions().Select(option => Describe(Spell(option), option)));
        page.AddTable("Commands:", command.Subcommands.Select(below => Describe(below.Name, below)));
        page.AddParagraphs("Ciphers:", path.StartsWith("aesx raw", StringComparison.Ordinal) ? rawCiphers : []);
        page.AddCommandLines("Examples:", GetExamples(path));
        parseResult.InvocationConfiguration.Output.Write(page.ToString());
        return 0;
    }

    private static int GetWidth() =>
        int.TryParse(Environment.GetEnvironmentVariable("COLUMNS"), out int columns) && columns > 0 ? columns :
        !Console.IsOutputRedirected && Console.WindowWidth is > 0 and int width ? width : UsualWidth;

    private static HelpRow Describe(string label, Symbol symbol) => new(label, symbol.Description ?? "");

    private static string Spell(Argument argument)
    {
        string name = $"<{argument.Name}>{(argument.Arity.MaximumNumberOfValues > 1 ? "..." : "")}";
        return argument.Arity.MinimumNumberOfValues == 0 ? $"[{name}]" : name;
    }

    private static string Spell(Option option) =>
        string.Join(", ", [.. option.Aliases, option.Name]) +
        (option.HelpName is null ? "" : $" <{option.HelpName}>") + (option.Required ? " (required)" : "");

    private static string[] GetExamples(string command) => command switch
    {
        "aesx keygen" => ["aesx keygen -o backup.key", "aesx keygen --pair -o ann"],
        "aesx encrypt" =>
        [
            "aesx encrypt report.pdf",
            "aesx encrypt -r photos --key-file backup.key",
            "aesx encrypt photos -k backup.key --exclude Thumbs.db",
            "aesx encrypt --passphrase-env SECRET -o notes.aesx < notes.txt",
            "aesx encrypt report.pdf --recipient ann.pub --recipient bob.pub --armor",
            "aesx encrypt dump.sql -k backup.key --context orders/monday",
            "aesx encrypt -r photos -k backup.key --output-dir vault --update --orphans keep",
        ],
        "aesx decrypt" =>
        [
            "aesx decrypt report.pdf.aesx",
            "aesx decrypt report.pdf.aesx --identity ann",
            "aesx decrypt dump.sql.aesx -k backup.key --context orders/monday",
            "aesx decrypt -r vault -k backup.key --output-dir restored --preserve",
            "aesx decrypt photos.tar.aesx --key-file backup.key -o - | tar -x",
            "aesx decrypt disk.img.aesx --key-file backup.key --offset 512 --length 4096 -o part.bin",
        ],
        "aesx extract" =>
        [
            "aesx extract photos.tar.aesx -k backup.key --output-dir restored",
            "aesx extract photos.tar.aesx -k backup.key --list",
            "aesx extract photos.tar.aesx photos/2026 -k backup.key --output-dir part",
        ],
        "aesx verify" => ["aesx verify -r photos --key-file backup.key", "aesx verify -r vault --identity ann"],
        "aesx rekey" =>
        [
            "aesx rekey report.pdf.aesx",
            "aesx rekey -r photos --key-file backup.key --new-key-file next.key",
            "aesx rekey -r vault --identity ann --new-recipient ann.pub --new-recipient eve.pub",
        ],
        "aesx info" => ["aesx info report.pdf.aesx --json"],
        "aesx raw" or "aesx raw encrypt" or "aesx raw decrypt" =>
        [
            "aesx raw encrypt big.bin -o big.enc --cipher aes-256-ctr --key-file backup.key --iv f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff",
            "aesx raw decrypt from-openssl.enc -o plain.bin --cipher aes-256-cbc",
            "aesx raw decrypt from-cryptojs.txt --cipher aes-256-cbc --base64 --kdf evp --digest md5",
            "aesx raw decrypt from-java.bin -o plain.bin --cipher aes-256-gcm --key-file java.key --iv-prefix",
            "aesx raw decrypt from-mcrypt.txt --cipher rijndael-256-ecb --key-file php.key --padding zeros --base64",
        ],
        _ when command.StartsWith("aesx keyset", StringComparison.Ordinal) =>
        [
            "aesx keyset create orders.keyset --key-file master.key",
            "aesx keyset add orders.keyset --key-file master.key",
            "aesx keyset promote orders.keyset 1875056970 --key-file master.key",
            "aesx keyset create shared.keyset --type aes-gcm --key-file master.key --context orders",
            "aesx keyset import orders.keyset --from old.key --key-file master.key",
            "aesx keyset destroy orders.keyset 634975817 --key-file master.key",
            "aesx keyset rewrap orders.keyset --key-file master.key --new-key-file next.key",
        ],
        _ when command.StartsWith("aesx completion", StringComparison.Ordinal) =>
        [
            "eval \"$(aesx completion bash)\"",
            "eval \"$(aesx completion zsh)\"",
            "aesx completion fish > ~/.config/fish/completions/aesx.fish",
            "aesx completion powershell | Out-String | Invoke-Expression",
        ],
        "aesx devices" => ["aesx devices"],
        _ =>
        [
            "aesx encrypt report.pdf",
            "aesx decrypt report.pdf.aesx",
            "aesx keygen -o backup.key",
            "aesx encrypt -r photos --key-file backup.key",
            "aesx keygen --pair -o ann",
            "aesx encrypt report.pdf --recipient ann.pub",
        ],
    };
}
