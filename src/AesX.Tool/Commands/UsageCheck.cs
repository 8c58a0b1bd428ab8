using System.CommandLine;
using System.CommandLine.Parsing;
using AesX.Tool.Reporting;

namespace AesX.Tool.Commands;

/// <summary>Wrong usage is one line and exit code 2, where the parser would print the whole help and return 1.</summary>
internal static class UsageCheck
{
    public static void ThrowIfWrong(ParseResult parsed)
    {
        if ((FindUnknownOption(parsed) ?? (parsed.Errors.Count > 0 ? HideKeys(parsed.Errors[0].Message) : null)) is { } problem)
        {
            throw ToolException.Usage($"{problem} See '{Spell(parsed.CommandResult)} --help'.");
        }
    }

    // The parser would take a mistyped option for a file. Its value is left out, because that may be a key.
    private static string? FindUnknownOption(ParseResult parsed)
    {
        Token? previous = null;
        foreach (Token token in parsed.Tokens)
        {
            if (token.Type == TokenType.DoubleDash)
            {
                break;
            }

            bool isValue = previous?.Type == TokenType.Option && parsed.CommandResult.Command.Options.Any(option => parsed.GetResult(option)?.Tokens.Any(value => ReferenceEquals(value, token)) == true);
            if (token.Type == TokenType.Argument && !isValue && token.Value is ['-', _, ..])
            {
                return $"There is no option '{(token.Value[1] == '-' ? token.Value.Split('=', ':')[0] : token.Value.Length > 3 ? token.Value[..2] + "..." : token.Value)}' at that place.";
            }

            previous = token;
        }

        return null;
    }

    private static string HideKeys(string message) =>
        string.Join('\'', message.Split('\'').Select(part => Messages.LooksLikeKey(part) ? "(hex digits)" : part));

    public static string Spell(CommandResult command) =>
        command.Parent is CommandResult parent ? $"{Spell(parent)} {command.Command.Name}" : command.Command.Name;
}
