using System.Runtime.InteropServices;

namespace AesX.Tool.Systems;

/// <summary>Resolves the folder of a path as the kernel does, and remembers it.</summary>
internal static class UnixPaths
{
    private const int LongestPath = 4096;

    // The system looks up every prefix of a path to resolve it, which in a deep tree would take cubic time.
    private static readonly Dictionary<string, string> ResolvedDirectories = [];

    public static string Resolve(string path)
    {
        string name = Path.GetFileName(path), directory = path[..^name.Length];
        lock (ResolvedDirectories)
        {
            if (!ResolvedDirectories.TryGetValue(directory, out string? resolved))
            {
                ResolvedDirectories[directory] = resolved =
                    TryExtendParent(directory) ?? AskSystem(directory.Length == 0 ? "." : directory);
            }

            return Path.Join(resolved, name);
        }
    }

    private static string? TryExtendParent(string directory)
    {
        string path = directory.TrimEnd('/'), name = Path.GetFileName(path);
        return name is not ("" or "." or "..") && ResolvedDirectories.TryGetValue(path[..^name.Length], out string? parent) &&
            new DirectoryInfo(Path.Join(parent, name)) is { Exists: true, LinkTarget: null } entry
                ? entry.FullName
                : null;
    }

    private static unsafe string AskSystem(string directory)
    {
        byte* resolved = stackalloc byte[LongestPath];
        return Libc.RealPath(directory, resolved) == null ? throw Libc.Failure() : Marshal.PtrToStringUTF8((nint)resolved)!;
    }
}
