using System.CommandLine;
using System.Globalization;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary>The options that mean the same in every command.</summary>
internal static class CommonOptions
{
    public static Option<string> Output { get; } = Text("--output", "OUT", "Where to write; - is standard output.", "-o");

    public static Option<bool> Force { get; } = Flag("--force", "Replace an existing output.");

    public static Option<string> Threads { get; } = Text("--threads", "N", "How many threads to use. [default: all cores]");

    public static Option<bool> Quiet { get; } = Flag("--quiet", "Print nothing but errors.");

    public static Option<string> Text(string name, string value, string description, params string[] aliases) =>
        new(name, aliases) { HelpName = value, Description = description };

    /// <summary>It takes no value, so it cannot swallow a file called "true".</summary>
    public static Option<bool> Flag(string name, string description, params string[] aliases) =>
        new(name, aliases) { Description = description, Arity = ArgumentArity.Zero };

    public static int GetThreads(this ParseResult parsed) => (int)(parsed.GetNumber(Threads, 0, int.MaxValue) ?? 0);

    /// <summary>Reads digits the same way in every culture, and names the range if they are outside it.</summary>
    public static long? GetNumber(this ParseResult parsed, Option<string> option, long least, long most) =>
        parsed.GetValue(option) is not { } text ? null :
        long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out long number) && number >= least && number <= most ? number :
        throw ToolException.Usage($"{option.Name} takes a whole number from {least}{(most < int.MaxValue ? $" to {most}" : " up")}, not '{text}'.");

    /// <summary>An empty name is most often a shell variable that was not set.</summary>
    public static string? GetPath(this ParseResult parsed, Option<string> option) =>
        parsed.GetValue(option) is "" ? throw ToolException.Usage($"The name after {option.Name} is empty.") : parsed.GetValue(option);
}
