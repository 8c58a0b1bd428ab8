namespace AesX.Backends;

/// <summary>
/// The seam for code that runs one cipher kernel and one GHASH kernel in a single pass. It is optional: a mode does
/// through those two whatever is declined here. The rules of both apply, and a <c>Try</c> that fails has written nothing.
/// </summary>
internal unsafe interface IStitchedKernel
{
    /// <summary>
    /// Does as many of a run's first bytes as it can do faster in one pass, and returns their number, which is whole blocks.
    /// Encryption may leave the last of them for the caller to hash.
    /// </summary>
    static virtual (int Transformed, int Hashed) Ctr32AndHash(in KeySchedule keys, in HashedRun run) => default;

    /// <summary>Code that takes a GCM message of these lengths in one call, if there is any.</summary>
    static virtual WholeGcmKernel FindWholeGcm(bool encrypts, int length, int associatedLength) => default;

    /// <summary>Whether the kernel has <see cref="SetUpGcm256"/>.</summary>
    static virtual bool SetsUpGcm256 => false;

    /// <summary>
    /// Expands the 256-bit key at the start of the round keys, and fills the table for a hash of this many blocks. It
    /// writes only final values, because another thread may be reading what an earlier call wrote.
    /// </summary>
    static virtual void SetUpGcm256(byte* roundKeys, byte* table, int blocks) => throw new NotSupportedException();

    /// <summary>
    /// Sets GCM up under a 256-bit key, which is the encryption of the two blocks at <paramref name="roundKeys"/>. It writes
    /// the round keys there, and the table for a hash of this many blocks.
    /// </summary>
    static virtual bool TryDeriveGcmKey(in KeySchedule masterKeys, byte* roundKeys, byte* table, int blocks) => false;

    /// <summary>
    /// Does a whole GCM-SIV message under its derived keys, and writes the tag that it should have. In decryption,
    /// <paramref name="tag"/> holds the received one at first.
    /// </summary>
    static virtual bool TryGcmSiv(in KeySchedule keys, byte* table, in AeadMessage message, byte* tag) => false;
}

/// <summary>For a pair of kernels that has no such code.</summary>
internal readonly struct NotStitched : IStitchedKernel;

/// <summary>Bytes to encrypt or decrypt in 32-bit CTR, with the GHASH that their ciphertext goes into.</summary>
internal readonly unsafe struct HashedRun(
    bool encrypts, byte* table, byte* state, byte* counter, byte* source, byte* destination, int length)
{
    public readonly byte* Table = table, State = state, Counter = counter, Source = source, Destination = destination;
    public readonly int Length = length;
    public readonly bool Encrypts = encrypts;
}
