using AesX.Keysets;

namespace AesX.EntityFrameworkCore;

/// <summary>
/// The keysets that contexts use now: a randomised one, a deterministic one for searchable columns, or both.
/// Make one for the application, or one for each tenant, and share it among threads.
/// </summary>
/// <remarks>It never disposes a keyset, since a query may still be using one that has been replaced.</remarks>
public sealed class ColumnKeys
{
    private volatile IKeysetSource? _randomized, _deterministic;

    /// <summary>Starts with the keysets given, in any order. A keyset that reloads is followed.</summary>
    /// <exception cref="ArgumentException">Two keysets are of the same kind.</exception>
    public ColumnKeys(params IEnumerable<IKeysetSource> keysets)
    {
        ArgumentNullException.ThrowIfNull(keysets);
        foreach (IKeysetSource keyset in keysets)
        {
            ArgumentNullException.ThrowIfNull(keyset, nameof(keysets));
            if (Find(keyset.Current.Kind) is { Kind: var kind })
            {
                throw new ArgumentException($"Two keysets are {kind}. Pass one of each kind.", nameof(keysets));
            }

            Use(keyset);
        }
    }

    /// <summary>The keyset of the columns that are not searchable.</summary>
    public Keyset? Randomized => _randomized?.Current;

    /// <summary>The keyset of the searchable columns.</summary>
    public Keyset? Deterministic => _deterministic?.Current;

    /// <summary>Replaces the keyset of the same kind, at once and for contexts that already exist too.</summary>
    public void Use(IKeysetSource keyset)
    {
        ArgumentNullException.ThrowIfNull(keyset);
        if (keyset.Current.Kind == KeysetKind.Deterministic)
        {
            _deterministic = keyset;
        }
        else
        {
            _randomized = keyset;
        }
    }

    internal Keyset? Find(KeysetKind kind) => kind == KeysetKind.Deterministic ? Deterministic : Randomized;
}
