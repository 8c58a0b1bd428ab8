using System.Runtime.CompilerServices;

namespace AesX.Backends.Carryless;

/// <summary>
/// The layout of the carry-less kernels' table for vectors of one width: powers of H from the highest down to H itself,
/// and then the same powers folded, as <see cref="ProductSum{T, TOps}"/> wants them.
/// </summary>
internal static unsafe class PowerTable<T>
    where T : unmanaged
{
    /// <summary>Even the narrowest table has enough for a short message with its associated data.</summary>
    public const int FewestPowers = 16;

    /// <summary>The bytes that a bulk loop hashes with one reduction.</summary>
    public static int GroupSize
    {
        [MethodImpl(Jit.Inline)]
        get => Batches.Width * sizeof(T);
    }

    /// <summary>The bytes in each half of the table. It has enough for a group and the block of lengths.</summary>
    public static int PowersSize
    {
        [MethodImpl(Jit.Inline)]
        get => sizeof(T) == BlockSizes.Aes ? FewestPowers * BlockSizes.Aes : GroupSize + sizeof(T);
    }
}
