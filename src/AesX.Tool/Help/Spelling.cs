namespace AesX.Tool.Help;

/// <summary>Finds the name that a mistyped word was meant to be.</summary>
internal static class Spelling
{
    private const int MostEdits = 2;

    /// <summary>A sentence to append, or nothing if no name is close.</summary>
    public static string Suggest(string word, IEnumerable<string> names) =>
        names.MinBy(name => CountEdits(word, name, MostEdits)) is { } best &&
            CountEdits(word, best, MostEdits) <= Math.Min(MostEdits, best.Length / 3)
            ? $" Did you mean '{best}'?"
            : "";

    /// <summary>Letters added, dropped, changed or swapped. It stops counting at one more than the limit.</summary>
    private static int CountEdits(ReadOnlySpan<char> word, ReadOnlySpan<char> name, int limit)
    {
        while (!word.IsEmpty && !name.IsEmpty && char.ToLowerInvariant(word[0]) == name[0])
        {
            word = word[1..];
            name = name[1..];
        }

        if (word.IsEmpty || name.IsEmpty || limit == 0)
        {
            return Math.Min(word.Length + name.Length, limit + 1);
        }

        bool isSwap = word.Length > 1 && name.Length > 1 && word[0] == name[1] && word[1] == name[0];
        int changed = isSwap ? CountEdits(word[2..], name[2..], limit - 1) : CountEdits(word[1..], name[1..], limit - 1);
        return 1 + Math.Min(changed, Math.Min(CountEdits(word[1..], name, limit - 1), CountEdits(word, name[1..], limit - 1)));
    }
}
