using System.CommandLine;
using AesX.Tool.Options;

namespace AesX.Tool.Planning;

/// <summary>The options with which encrypt and decrypt keep a copy of a folder.</summary>
internal static class FolderOptions
{
    public static NameOption OutputFolder { get; } =
        new("--output-dir", NameKind.Folder, "Write the outputs into this folder, with the same subfolders as the inputs have.")
        {
            IsWritten = true,
        };

    public static Option<bool> Preserve { get; } =
        CommonOptions.Flag("--preserve", "Give each output its input's modification time, permission bits and group.");

    public static Option<bool> Update { get; } = CommonOptions.Flag(
        "--update", "Skip the outputs that match their inputs in size and time and are under this secret. Replace the others.");

    public static ChoiceOption Orphans { get; } = new(
        "--orphans", "What -r --update does with outputs whose inputs have gone. Without this option, they are a failure.",
        defaultName: null, new("keep", OrphanPolicy.Keep), new("delete", OrphanPolicy.Delete));

    public static Option<bool> SkipLinks { get; } =
        CommonOptions.Flag("--skip-links", "With -r and --output-dir, leave out links and special files instead of failing.");

    /// <summary>All but <see cref="OutputFolder"/>, which the help lists beside -o.</summary>
    public static Option[] Others => [Update, Orphans, Preserve, SkipLinks];
}
