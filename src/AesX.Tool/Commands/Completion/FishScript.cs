namespace AesX.Tool.Commands.Completion;

/// <summary>One <c>complete</c> for each subcommand and option, under the condition that its command was typed.</summary>
internal static class FishScript
{
    public static string Write(Place[] places) => $"""
        # Completion for aesx in fish, from 'aesx completion fish'.

        function __aesx_at
            set -l places {string.Join(' ', places.Select(place => Quote(place.Path)))}
            set -l place aesx
            for word in (commandline -opc)[2..]
                contains -- "$place $word" $places; or break
                set place "$place $word"
            end
            test "$place" = "$argv"
        end

        complete -c aesx -e
        {string.Join('\n', places.SelectMany(Describe))}
        """;

    private static IEnumerable<string> Describe(Place place)
    {
        string[] rules =
        [
            .. place.TakesFiles ? [] : (string[])["-f"],
            .. place.Subcommands.Select(command => $"-a {command.Name} -d {Quote(command.Description ?? "")}"),
            .. place.Options.Select(Describe),
        ];
        return rules.Select(rule => $"complete -c aesx -n '__aesx_at {place.Path}' {rule}");
    }

    private static string Describe(OptionShape option)
    {
        string names = string.Join(' ', option.Names.Select(name => name[1] == '-' ? $"-l {name[2..]}" : $"-o {name[1..]}"));
        string value = option.Value switch
        {
            Wanted.Nothing => "",
            Wanted.File => " -r -F",
            Wanted.Folder => " -x -a '(__fish_complete_directories)'",
            Wanted.Variable => " -x -a '(set --names --export)'",
            _ => $" -x -a '{string.Join(' ', option.Choices)}'",
        };
        return $"{names}{value} -d {Quote(option.Description)}";
    }

    private static string Quote(string text) =>
        $"'{text.Replace(@"\", @"\\", StringComparison.Ordinal).Replace("'", @"\'", StringComparison.Ordinal)}'";
}
