using System.CommandLine;
using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Options;

internal enum NameKind
{
    File,
    Folder,
    Variable,
}

/// <summary>An option that takes the name of a file, a folder or an environment variable.</summary>
internal sealed class NameOption : Option<string>
{
    public NameOption(string name, NameKind kind, string description, params string[] aliases)
        : base(name, aliases)
    {
        (Kind, Description) = (kind, description);
        HelpName = kind switch { NameKind.File => "FILE", NameKind.Folder => "DIR", _ => "NAME" };
    }

    public NameKind Kind { get; }

    /// <summary>Whether the name may be created, so that one which .NET has altered would land somewhere else.</summary>
    public bool IsWritten { get; init; }

    /// <summary>An empty name, or the next option in its place, is most often a shell variable that was not set.</summary>
    public static string Check(Option option, string name) => name switch
    {
        "" => throw ToolException.Usage($"The name after {option.Name} is empty."),
        ['-', _, ..] => throw ToolException.Usage(
            $"{option.Name} needs a name, but an option follows it. Put ./ before a name that starts with a dash."),
        _ => name,
    };

    /// <summary>Null if the option was not given.</summary>
    public string? Get(ParseResult parsed)
    {
        if (parsed.GetValue(this) is not { } name)
        {
            return null;
        }

        Check(this, name);
        return IsWritten && Paths.MayBeMangled(name)
            ? throw ToolException.Usage($"The name after {Name} is not valid UTF-8.")
            : name;
    }
}
