using System.CommandLine;
using AesX.Tool.Reporting;

namespace AesX.Tool.Options;

/// <summary>What is typed, and what it stands for.</summary>
internal sealed record Choice(string Name, object Value);

/// <summary>
/// An option that takes one of a few names, in either letter case. The values are boxed, because code that is generic
/// over another assembly's enum cannot be precompiled, and would be compiled at every start.
/// </summary>
internal sealed class ChoiceOption : Option<string>
{
    private readonly Choice[] _choices;
    private readonly string? _defaultName;

    public ChoiceOption(string name, string description, string? defaultName, params Choice[] choices)
        : base(name)
    {
        (_choices, _defaultName) = (choices, defaultName);
        Names = Array.ConvertAll(choices, choice => choice.Name);
        HelpName = string.Join('|', Names);
        Description = defaultName is null ? description : $"{description} [default: {defaultName}]";
    }

    public string[] Names { get; }

    public string NameOf(object value) => Array.Find(_choices, choice => choice.Value.Equals(value))!.Name;

    /// <summary>The value of the name that was given, or of the default. An option with no default must have been given.</summary>
    public object Get(ParseResult parsed)
    {
        string? text = parsed.GetValue(this) ?? _defaultName;
        return Array.Find(_choices, choice => choice.Name.Equals(text, StringComparison.OrdinalIgnoreCase))?.Value ??
            throw ToolException.Usage($"{Name} takes {string.Join(" or ", Names)}, not '{text}'.");
    }
}
