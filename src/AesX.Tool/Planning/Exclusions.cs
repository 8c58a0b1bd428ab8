using System.CommandLine;
using AesX.Tool.Options;
using AesX.Tool.Reporting;
using Microsoft.Extensions.FileSystemGlobbing;

namespace AesX.Tool.Planning;

/// <summary>What <c>--exclude</c> leaves out of a folder. Several threads may ask at once.</summary>
internal sealed class Exclusions
{
    private readonly Patterns? _patterns;

    public Exclusions(ParseResult parsed)
    {
        if (parsed.Has(Option))
        {
            string[] globs = parsed.GetRequiredValue(Option);

            // The parser is content when any one of the repetitions has a value.
            _patterns = parsed.GetResult(Option)!.IdentifierTokenCount > globs.Length
                ? throw ToolException.Usage($"{Option.Name} needs a pattern.")
                : new Patterns(globs);
        }
    }

    public static Option<string[]> Option { get; } = new("--exclude")
    {
        HelpName = "GLOB",
        Description = "Leave out the files and folders that match. A pattern with no slash matches a name at any depth.",
        Arity = ArgumentArity.OneOrMore,
    };

    public bool IsEmpty => _patterns is null;

    /// <summary>The caller does not enter a folder that is excluded.</summary>
    /// <param name="relativePath">The path below the folder that the user named, with '/' between its parts.</param>
    /// <param name="isFolder">Whether it is a folder. A pattern that ends in a slash matches only folders.</param>
    public bool Excludes(string relativePath, bool isFolder) => _patterns?.Match(relativePath, isFolder) == true;

    /// <summary>Only this class uses the globbing library, so a run without the option never loads it.</summary>
    private sealed class Patterns
    {
        private readonly Matcher _forFiles = new(StringComparison.Ordinal), _forFolders = new(StringComparison.Ordinal);

        public Patterns(string[] globs)
        {
            foreach (string glob in globs)
            {
                string pattern = Translate(glob);
                _forFolders.AddInclude(pattern);
                if (!glob.EndsWith('/'))
                {
                    _forFiles.AddInclude(pattern);
                }
            }
        }

        public bool Match(string relativePath, bool isFolder) =>
            (isFolder ? _forFolders : _forFiles).Match("/", relativePath).HasMatches;

        private static string Translate(string glob)
        {
            // The library would take these literally, or as a separator, and so keep what the user meant to leave out.
            if (glob.ContainsAny('?', '[', '\\'))
            {
                throw Refusal(glob, "has ?, [ or \\. The only wildcards are * and **, and the separator is /");
            }

            string[] parts = Array.FindAll(glob.Split('/'), part => part is not ("" or "."));
            if (parts.Length == 0 || parts.Contains(".."))
            {
                throw Refusal(glob, "names nothing below the folder");
            }

            if (glob.StartsWith("--", StringComparison.Ordinal))
            {
                throw Refusal(glob, "looks like an option. Put **/ before a pattern that starts with two dashes");
            }

            // The library reads *.* as *, which would also leave out the names that have no dot.
            string pattern = string.Join('/', Array.ConvertAll(parts, part => part == "*.*" ? "*.**" : part));
            return glob.TrimEnd('/').Contains('/', StringComparison.Ordinal) ? pattern : $"**/{pattern}";
        }

        private static ToolException Refusal(string glob, string reason) =>
            ToolException.Usage($"{Option.Name} {Messages.Quote(glob)} {reason}.");
    }
}
