using System.CommandLine;
using AesX.Tool.Reporting;

namespace AesX.Tool.Options;

/// <summary>The options that mean the same in every command.</summary>
internal static class CommonOptions
{
    public static NameOption Output { get; } =
        new("--output", NameKind.File, "The file to write. Use - for standard output.", "-o")
        {
            HelpName = "OUT",
            IsWritten = true,
        };

    public static Option<bool> Force { get; } = Flag("--force", "Replace an existing output.", "-f");

    public static Option<bool> Recursive { get; } =
        Flag("--recursive", "Work on each file in the given folders and their subfolders. Links are not followed.", "-r");

    public static NumberOption Threads { get; } =
        new("--threads", "N", "How many threads to use. [default: all cores]", 0, int.MaxValue);

    public static Option<bool> Quiet { get; } = Flag("--quiet", "Print no progress, notes or warnings.");

    public static Option<string> Text(string name, string value, string description, params string[] aliases) =>
        new(name, aliases) { HelpName = value, Description = description };

    /// <summary>A flag takes no value, so a file named "true" after it is not mistaken for its value.</summary>
    public static Option<bool> Flag(string name, string description, params string[] aliases) =>
        new(name, aliases) { Description = description, Arity = ArgumentArity.Zero };

    public static Argument<string[]> Files(string description, bool required = false) =>
        new("FILE") { Description = description, Arity = required ? ArgumentArity.OneOrMore : ArgumentArity.ZeroOrMore };

    public static void AddOptions(this Command command, params Option[] options) => Array.ForEach(options, command.Add);

    /// <summary>The command's own options, and those that it inherits, such as <c>--help</c>.</summary>
    public static IEnumerable<Option> GetAllOptions(this Command command) => command.Options.Concat(
        command.Parents.OfType<Command>().SelectMany(GetAllOptions).Where(option => option.Recursive));

    public static int GetThreads(this ParseResult parsed) => (int)(Threads.Get(parsed) ?? 0);

    public static bool Has(this ParseResult parsed, Option option) => parsed.GetResult(option) is { Implicit: false };

    /// <summary>Throws a usage error if any of these options was given, because it would have no effect.</summary>
    public static void Forbid(this ParseResult parsed, string reason, params Option[] options)
    {
        if (Array.Find(options, parsed.Has) is { } given)
        {
            throw ToolException.Usage($"{given.Name} {reason}.");
        }
    }
}
