namespace AesX.Files;

/// <summary>How hard Argon2id works on a passphrase.</summary>
public sealed record Argon2Cost
{
    internal const int LeastMemoryKiB = 8;

    private const int MostMemoryKiB = 1024 * 1024, MostPasses = 16;

    /// <summary>Checks a cost.</summary>
    /// <param name="memoryKiB">From 8 KiB to 1 GiB.</param>
    /// <param name="passes">From 1 to 16.</param>
    /// <exception cref="ArgumentOutOfRangeException">A value is outside its range.</exception>
    public Argon2Cost(int memoryKiB, int passes)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(memoryKiB, LeastMemoryKiB);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(memoryKiB, MostMemoryKiB);
        ArgumentOutOfRangeException.ThrowIfLessThan(passes, 1);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(passes, MostPasses);
        (MemoryKiB, Passes) = (memoryKiB, passes);
    }

    /// <summary>256 MiB and 3 passes.</summary>
    public static Argon2Cost Default { get; } = new(256 * 1024, 3);

    /// <summary>1 GiB and 16 passes: the most that any file may ask for.</summary>
    public static Argon2Cost Maximum { get; } = new(MostMemoryKiB, MostPasses);

    /// <summary>The memory that is filled.</summary>
    public int MemoryKiB { get; }

    /// <summary>How often it is filled.</summary>
    public int Passes { get; }
}
