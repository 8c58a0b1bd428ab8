using System.CommandLine;
using System.Globalization;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary>The options that mean the same in every command.</summary>
internal static class CommonOptions
{
    public static Option<string> Output { get; } = Text("--output", "OUT", "Where to write; - is standard output.", "-o");

    public static Option<bool> Force { get; } = Flag("--force", "Replace an existing output.");

    public static Option<bool> Recursive { get; } = Flag("--recursive", "Go through directories. Links are not followed.", "-r");

    public static Option<string> Threads { get; } = Text("--threads", "N", "How many threads to use. [default: all cores]");

    public static Option<bool> Quiet { get; } = Flag("--quiet", "Print nothing but errors.");

    public static Option<string> Text(string name, string value, string description, params string[] aliases) =>
        new(name, aliases) { HelpName = value, Description = description };

    /// <summary>It takes no value, so it cannot swallow a file called "true".</summary>
    public static Option<bool> Flag(string name, string description, params string[] aliases) =>
        new(name, aliases) { Description = description, Arity = ArgumentArity.Zero };

    public static Argument<string[]> Files(string description, bool required = false) =>
        new("FILE") { Description = description, Arity = required ? ArgumentArity.OneOrMore : ArgumentArity.ZeroOrMore };

    public static void AddOptions(this Command command, params Option[] options) => Array.ForEach(options, command.Add);

    public static int GetThreads(this ParseResult parsed) => (int)(parsed.GetNumber(Threads, 0, int.MaxValue) ?? 0);

    /// <summary>Reads digits the same way in every culture, and names the range if they are outside it.</summary>
    public static long? GetNumber(this ParseResult parsed, Option<string> option, long least, long most) =>
        parsed.GetValue(option) is not { } text ? null :
        long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out long number) && number >= least && number <= most ? number :
        throw ToolException.Usage($"{option.Name} takes a whole number from {least}{(most < int.MaxValue ? $" to {most}" : " up")}, not '{text}'.");

    /// <summary>The value in lower case, if it is one of those in the option's help.</summary>
    public static string? GetChoice(this ParseResult parsed, Option<string> option) =>
        parsed.GetValue(option) is not { } text ? null :
        Array.Find(option.HelpName!.Split('|'), choice => choice.Equals(text, StringComparison.OrdinalIgnoreCase)) ??
        throw ToolException.Usage($"{option.Name} takes {option.HelpName.Replace("|", " or ", StringComparison.Ordinal)}, not '{text}'.");

    public static bool Has(this ParseResult parsed, Option option) => parsed.GetResult(option) is { Implicit: false };

    /// <summary>Refuses the options, none of which would have any effect.</summary>
    public static void Forbid(this ParseResult parsed, string reason, params Option[] options)
    {
        if (Array.Find(options, parsed.Has) is { } given)
        {
            throw ToolException.Usage($"{given.Name} {reason}.");
        }
    }

    /// <summary>An empty name, or the next option in its place, is most often a shell variable that was not set.</summary>
    public static string? GetPath(this ParseResult parsed, Option<string> option) => parsed.GetValue(option) switch
    {
        "" => throw ToolException.Usage($"The name after {option.Name} is empty."),
        ['-', _, ..] => throw ToolException.Usage($"{option.Name} needs a name, but an option follows it. Put ./ before a name that starts with a dash."),
        string name when option == Output && Paths.MayBeMangled(name) => throw ToolException.Usage($"The name after {option.Name} is not valid UTF-8."),
        var name => name,
    };
}
