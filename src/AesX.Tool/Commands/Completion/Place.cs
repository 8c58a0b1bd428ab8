using System.CommandLine;
using AesX.Tool.Options;

namespace AesX.Tool.Commands.Completion;

/// <summary>A command, and what may be typed after it.</summary>
/// <param name="Path">The words that lead to it, such as "aesx raw encrypt".</param>
/// <param name="Subcommands">The commands below it.</param>
/// <param name="Options">Its own options, and those that it inherits.</param>
/// <param name="TakesFiles">Whether it has arguments, which start with a file in every command.</param>
internal sealed record Place(string Path, IList<Command> Subcommands, OptionShape[] Options, bool TakesFiles)
{
    public static Place[] ListAll(Command root) => [.. Walk(root, root.Name)];

    private static IEnumerable<Place> Walk(Command command, string path) =>
    [
        new(path, command.Subcommands, [.. command.GetAllOptions().Select(OptionShape.Of)], command.Arguments.Count > 0),
        .. command.Subcommands.SelectMany(below => Walk(below, $"{path} {below.Name}")),
    ];
}
