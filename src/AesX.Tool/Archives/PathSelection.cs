using System.Formats.Tar;
using AesX.Tool.Reporting;

namespace AesX.Tool.Archives;

/// <summary>The entries that the PATH arguments of extract name, and all below them. No argument means every entry.</summary>
internal sealed class PathSelection
{
    private readonly HashSet<string> _paths = [], _ancestors = [], _unmatched;

    public PathSelection(string[] arguments)
    {
        foreach (string argument in arguments)
        {
            string path =
                (argument.Length > 0 ? ArchiveEntry.Normalize(argument.Replace(Path.DirectorySeparatorChar, '/')) : null) ??
                throw ToolException.Usage($"{Messages.Quote(argument)} is no path in an archive. Spell it as --list shows it.");
            _paths.Add(path);
            _ancestors.UnionWith(ListPrefixes(path));
        }

        _unmatched = [.. _paths];
    }

    public bool Includes(string name) => _paths.Count == 0 || ListPrefixes(name).Any(_paths.Contains);

    /// <summary>The same for an entry of the archive. It notes which arguments the entry matches.</summary>
    public bool Selects(string name)
    {
        _unmatched.ExceptWith(ListPrefixes(name));
        return Includes(name);
    }

    /// <summary>Whether it is a folder on the way to a selected path, which is made with its own time and permissions.</summary>
    public bool LeadsToSelected(ArchiveEntry entry) => entry.Type == TarEntryType.Directory && _ancestors.Contains(entry.Name);

    /// <summary>Call it after the last entry.</summary>
    public void RequireAllFound()
    {
        if (_unmatched.Count > 0)
        {
            throw new IOException(
                $"It holds no {string.Join(" and no ", _unmatched.Select(Messages.Quote))}. --list shows its paths.");
        }
    }

    /// <summary>For "a/b": "a/b", "a" and "".</summary>
    private static IEnumerable<string> ListPrefixes(string name)
    {
        for (int end = name.Length; end > 0; end = name.LastIndexOf('/', end - 1))
        {
            yield return name[..end];
        }

        yield return "";
    }
}
