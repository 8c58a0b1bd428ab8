using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>Makes sure that no two inputs of a run land on one output, however the output's names are spelled.</summary>
/// <param name="isRecursive">Whether the run has -r, which follows no link.</param>
/// <param name="isMirror">Whether the run has --output-dir.</param>
/// <param name="failsBoth">Whether the earlier of two such inputs fails as well as the later.</param>
internal sealed class OutputClaims(bool isRecursive, bool isMirror, bool failsBoth)
{
    private readonly Dictionary<string, PlannedOutput> _byName = new(StringComparer.Ordinal);
    private readonly Dictionary<string, PlannedOutput> _byHardLink = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<FileStatus, PlannedOutput> _byFile = [];

    /// <summary>Gives the output a refusal if it is taken. False if the same input has taken it under another name.</summary>
    public bool Add(PlannedOutput output)
    {
        if (FindEarlier(output) is not { } earlier)
        {
            return true;
        }

        if (output.Input.Status is { HoldsContent: true } input && input == earlier.Input.Status)
        {
            return false;
        }

        output.Refusal = ToolException.Io(
            "write", Messages.Quote(output.Path),
            $"It would be the output of both {Input.NameOf(earlier.Input.Path)} and {Input.NameOf(output.Input.Path)}");
        if (failsBoth)
        {
            earlier.Refusal ??= output.Refusal;
        }

        return true;
    }

    private static PlannedOutput? Claim<TKey>(Dictionary<TKey, PlannedOutput> claims, TKey key, PlannedOutput output)
        where TKey : notnull => claims.TryAdd(key, output) ? null : claims[key];

    // Different names lead to one file through symbolic links, or where case is ignored. Replacing one hard link leaves
    // the others unchanged, so hard links are separate outputs.
    private PlannedOutput? FindEarlier(PlannedOutput output) => output.Existing switch
    {
        { HoldsContent: true, Links: <= 1 } file => Claim(_byFile, file, output),
        { HoldsContent: true } file => Claim(_byHardLink, $"{file.Inode} {Resolve(output.Path)}", output),
        _ => Claim(_byName, Resolve(output.Path), output),
    };

    private string Resolve(string path)
    {
        try
        {
            // -r names each folder below --output-dir in one way.
            return !isRecursive ? Paths.FollowLinks(path) : isMirror ? path : Paths.Resolve(path);
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            // Its folder is yet to be made, or opening it will report the cause.
            return path;
        }
    }
}
