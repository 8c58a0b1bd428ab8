using System.CommandLine;
using System.Globalization;
using AesX.Tool.Reporting;

namespace AesX.Tool.Options;

/// <summary>An option that takes a whole number in a range, read the same way in every culture.</summary>
internal sealed class NumberOption : Option<string>
{
    private readonly long _least, _most;

    public NumberOption(string name, string value, string description, long least, long most)
        : base(name) => (HelpName, Description, _least, _most) = (value, description, least, most);

    private string Range => _most < int.MaxValue ? $"from {_least} to {_most}" : $"from {_least} up";

    /// <summary>Null if the option was not given.</summary>
    public long? Get(ParseResult parsed)
    {
        if (parsed.GetValue(this) is not { } text)
        {
            return null;
        }

        bool isNumber = long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out long number);
        return isNumber && number >= _least && number <= _most
            ? number
            : throw ToolException.Usage($"{Name} takes a whole number {Range}, not '{text}'.");
    }
}
