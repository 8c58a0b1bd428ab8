using AesX.Backends.AesInstructions;

namespace AesX.Backends;

/// <summary>The seam for GHASH and POLYVAL, whose back end is chosen apart from the cipher's.</summary>
/// <remarks>
/// A state is one block, in the hash's own byte order. A table starts on a cache line, and nothing else needs
/// alignment. No branch or address may depend on the key, the state or the data.
/// </remarks>
internal unsafe interface IGhashKernel
{
    static abstract int TableSize { get; }

    static abstract void Prepare<TOrder>(byte* hashKey, byte* table)
        where TOrder : struct, IByteOrder;

    static abstract void Update<TOrder>(byte* table, byte* state, byte* data, int blocks)
        where TOrder : struct, IByteOrder;

    /// <summary>Serves <see cref="IBlockKernel.Ctr32AndHash"/> for a cipher on the AES instructions.</summary>
    static virtual int Stitch<TRounds>(in KeySchedule keys, in HashedRun run)
        where TRounds : struct, IRoundInstructions => 0;
}

/// <summary>Blocks to encrypt or decrypt in 32-bit CTR, with the GHASH that their ciphertext goes into.</summary>
internal readonly unsafe struct HashedRun(bool encrypts, byte* table, byte* state, byte* counter, byte* source, byte* destination, int blocks)
{
    public readonly byte* Table = table, State = state, Counter = counter, Source = source, Destination = destination;
    public readonly int Blocks = blocks;
    public readonly bool Encrypts = encrypts;
}
