using System.CommandLine;

namespace AesX.Tool.Commands.Completion;

/// <summary>One function for each command. The script works when it is sourced, and as a file in <c>$fpath</c>.</summary>
internal static class ZshScript
{
    public static string Write(Place[] places) => $$"""
        #compdef aesx
        # Completion for aesx in zsh, from 'aesx completion zsh'.

        {{string.Join("\n\n", places.Select(Describe))}}

        if [[ $funcstack[1] == _aesx ]]; then _aesx "$@"; else compdef _aesx aesx; fi
        """;

    private static string Describe(Place place)
    {
        string function = $"_{place.Path.Replace(' ', '_')}";
        string options = string.Join(" \\\n    ", place.Options.SelectMany(Describe).Select(Quote));
        return place.Subcommands.Count == 0
            ? $$"""
                {{function}}() {
                  _arguments -S {{options}}{{(place.TakesFiles ? " '*:file:_files'" : "")}}
                }
                """
            : $$"""
                {{function}}() {
                  local context state state_descr line
                  local -A opt_args
                  local -a subcommands=(
                    {{string.Join("\n    ", place.Subcommands.Select(Describe))}})
                  _arguments {{options}} '1: :->command' '*:: :->rest' && return
                  case $state in
                    command) _describe command subcommands ;;
                    rest) (($+functions[{{function}}_$words[1]])) && {{function}}_$words[1] ;;
                  esac
                }
                """;
    }

    private static string Describe(Command command) => Quote($"{command.Name}:{command.Description}");

    private static IEnumerable<string> Describe(OptionShape option)
    {
        string repetition = option.Repeats ? "*" : $"({string.Join(' ', option.Names)})";
        string description = string.Concat(option.Description.Select(c => c is '[' or ']' or '\\' ? $"\\{c}" : $"{c}"));
        string value = option.Value switch
        {
            Wanted.Nothing => "",
            Wanted.File => ":file:_files",
            Wanted.Folder => ":folder:_files -/",
            Wanted.Variable => ":variable:_parameters -g \"*export*\"",
            _ => option.Choices is [] ? ":value: " : $":value:({string.Join(' ', option.Choices)})",
        };

        // After "=" a value may follow an equals sign, or be the next word.
        return option.Names.Select(name => $"{repetition}{name}{(value is "" ? "" : "=")}[{description}]{value}");
    }

    private static string Quote(string text) => $"'{text.Replace("'", @"'\''", StringComparison.Ordinal)}'";
}
