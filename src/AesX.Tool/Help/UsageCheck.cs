using System.CommandLine;
using System.CommandLine.Parsing;
using AesX.Tool.Reporting;

namespace AesX.Tool.Help;

/// <summary>Wrong usage is one line and exit code 2, where the parser would print the whole help and return 1.</summary>
internal static class UsageCheck
{
    public static void ThrowIfWrong(ParseResult parsed)
    {
        string? problem = FindUnknownCommand(parsed) ?? FindUnknownOption(parsed);
        problem ??= parsed.Errors.Count > 0 ? HideKeys(parsed.Errors[0].Message) : null;
        if (problem is not null)
        {
            throw ToolException.Usage($"{problem} See '{Spell(parsed.CommandResult)} --help'.");
        }
    }

    private static string? FindUnknownCommand(ParseResult parsed) =>
        parsed.CommandResult.Command.Subcommands is [_, ..] commands && parsed.UnmatchedTokens is [[not '-', ..] word, ..]
            ? HideKeys($"There is no command '{word}'.") + Spelling.Suggest(word, commands.Select(command => command.Name))
            : null;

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

            if (token is { Type: TokenType.Argument, Value: ['-', _, ..] } &&
                !(previous?.Type == TokenType.Option && IsValue(parsed, token)))
            {
                string word = token.Value;
                word = word[1] == '-' ? word.Split('=', ':')[0] : word.Length > 3 ? word[..2] + "..." : word;
                IEnumerable<string> others = parsed.CommandResult.Command.Options.Select(option => option.Name).Except([word]);
                return $"There is no option '{word}' at that place.{Spelling.Suggest(word, others)}";
            }

            previous = token;
        }

        return null;
    }

    private static bool IsValue(ParseResult parsed, Token token) => parsed.CommandResult.Command.Options.Any(
        option => parsed.GetResult(option)?.Tokens.Any(value => ReferenceEquals(value, token)) == true);

    private static string HideKeys(string message) =>
        string.Join('\'', message.Split('\'').Select(part => Messages.LooksLikeKey(part) ? "(hex digits)" : part));

    public static string Spell(CommandResult command) =>
        command.Parent is CommandResult parent ? $"{Spell(parent)} {command.Command.Name}" : command.Command.Name;
}
