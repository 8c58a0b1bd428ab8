using System.CommandLine;

namespace AesX.Tool.Options;

/// <summary>An option that may be repeated, and takes the name of one file each time.</summary>
internal sealed class FilesOption : Option<string[]>
{
    public FilesOption(string name, string description)
        : base(name) => (HelpName, Description, Arity) = ("FILE", description, ArgumentArity.OneOrMore);

    /// <summary>Empty if the option was not given.</summary>
    public string[] Get(ParseResult parsed)
    {
        string[] names = parsed.Has(this) ? parsed.GetRequiredValue(this) : [];

        // The parser is content when any one of the repetitions has a value, but a name that is missing would matter.
        if (parsed.GetResult(this)?.IdentifierTokenCount > names.Length)
        {
            NameOption.Check(this, "");
        }

        return Array.ConvertAll(names, name => NameOption.Check(this, name));
    }
}
