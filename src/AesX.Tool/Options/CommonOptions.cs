using System.CommandLine;
using AesX.Tool.Reporting;

namespace AesX.Tool.Options;

/// <summary>The options that mean the same in every command.</summary>
internal static class CommonOptions
{
    public static NameOption Output { get; } =
        new("--output", NameKind.File, "Where to write; - is standard output.", "-o") { HelpName = "OUT", IsWritten = true };

    public static Option<bool> Force { get; } = Flag("--force", "Replace an existing output.", "-f");

    public static Option<bool> Recursive { get; } =
        Flag("--recursive", "Go through directories. Links are not followed.", "-r");

    public static NumberOption Threads { get; } =
        new("--threads", "N", "How many threads to use. [default: all cores]", 0, int.MaxValue);

    public static Option<bool> Quiet { get; } = Flag("--quiet", "Print nothing but errors.");

    public static Option<string> Text(string name, string value, string description, params string[] aliases) =>
        new(name, aliases) { HelpName = value, Description = description };

    /// <summary>It takes no value, so it cannot swallow a file called "true".</summary>
    public static Option<bool> Flag(string name, string description, params string[] aliases) =>
        new(name, aliases) { Description = description, Arity = ArgumentArity.Zero };

    public static Argument<string[]> Files(string description, bool required = false) =>
        new("FILE") { Description = description, Arity = required ? ArgumentArity.OneOrMore : ArgumentArity.ZeroOrMore };

    public static void AddOptions(this Command command, params Option[] options) => Array.ForEach(options, command.Add);

    /// <summary>Its own, and those such as <c>--help</c> that it inherits.</summary>
    public static IEnumerable<Option> GetAllOptions(this Command command) => command.Options.Concat(
        command.Parents.OfType<Command>().SelectMany(GetAllOptions).Where(option => option.Recursive));

    public static int GetThreads(this ParseResult parsed) => (int)(Threads.Get(parsed) ?? 0);

    public static bool Has(this ParseResult parsed, Option option) => parsed.GetResult(option) is { Implicit: false };

    /// <summary>Refuses the options, none of which would have any effect.</summary>
    public static void Forbid(this ParseResult parsed, string reason, params Option[] options)
    {
        if (Array.Find(options, parsed.Has) is { } given)
        {
            throw ToolException.Usage($"{given.Name} {reason}.");
        }
    }
}
