namespace AesX.Backends;

/// <summary>
/// The seam between modes and back ends: a cipher over batches of whole blocks. Implementations are
/// empty structs, so that each mode is compiled once per kernel with no call through a table.
/// </summary>
/// <remarks>
/// Source and destination are the same or disjoint, need no alignment, and may hold no blocks. No
/// branch or address may depend on a key or on data. The <c>Try</c> members let a kernel replace a
/// mode's whole loop; one that returns false has written nothing.
/// </remarks>
internal unsafe interface IBlockKernel
{
    static abstract int BlockSize { get; }

    /// <summary>The name of the back end that does this kernel's work because the kernel cannot run, or null.</summary>
    static virtual string? Substitute => null;

    /// <summary>The S-box on each of four bytes, for key expansion.</summary>
    static abstract uint SubWord(uint word);

    /// <summary>Fills <see cref="KeySchedule.RoundKeys"/> by a faster way than word by word.</summary>
    static virtual bool TryExpand(ReadOnlySpan<byte> key, byte* roundKeys) => false;

    /// <summary>The length of <see cref="KeySchedule.Prepared"/> in bytes.</summary>
    static abstract int GetPreparedSize(int rounds, KeyUse use);

    /// <summary>Fills <see cref="KeySchedule.Prepared"/> from <see cref="KeySchedule.RoundKeys"/>.</summary>
    static abstract void Prepare(in KeySchedule keys, KeyUse use);

    /// <summary>How to prepare a key that will encrypt only so many bytes of data, and one block more.</summary>
    static virtual KeyUse GetUseForOneMessage(int length) => KeyUse.Encryption;

    static abstract void Encrypt(in KeySchedule keys, byte* source, byte* destination, int blocks);

    static abstract void Decrypt(in KeySchedule keys, byte* source, byte* destination, int blocks);

    /// <summary>CTR in which only the last 32 bits of the counter count, and wrap. It takes any length in bytes.</summary>
    static virtual bool TryCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) => false;

    /// <summary>
    /// For a kernel that declines <see cref="TryCtr32"/>: does as many of the first blocks as it can do faster than by
    /// <see cref="Encrypt"/> on their counters, and returns their length.
    /// </summary>
    static virtual int StartCtr32(in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) => 0;

    /// <summary><see cref="TryCtr32"/>, but the first 32 bits count, little-endian.</summary>
    static virtual bool TryCtr32LittleEndian(
        in KeySchedule keys, byte* counter, byte* source, byte* destination, int length) =>
        false;

    /// <summary>
    /// XTS from a group of <see cref="XtsTweaks"/>, which it advances once for each whole group of blocks.
    /// </summary>
    static virtual bool TryXts(
        in KeySchedule keys, bool encrypts, byte* tweaks, byte* source, byte* destination, int blocks) =>
        false;

    /// <summary>
    /// A whole XTS job, with its tweaks and its stealing, where that is too short for <see cref="TryXts"/> to pay.
    /// </summary>
    static virtual bool TryShortXts(in KeySchedule dataKeys, in KeySchedule tweakKeys, in XtsJob job) => false;

    /// <summary>
    /// XTS's ciphertext stealing: the last whole block, whose tweak this is, and the 1 to 15 bytes after it.
    /// </summary>
    static virtual bool TryStealXts(
        in KeySchedule keys, bool encrypts, byte* tweak, byte* source, byte* destination, int tail) =>
        false;

    static virtual bool TryEncryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) => false;

    static virtual bool TryDecryptCbc(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) => false;

    /// <summary>CFB with whole blocks as its segments.</summary>
    static virtual bool TryDecryptCfb(in KeySchedule keys, byte* iv, byte* source, byte* destination, int blocks) => false;

    /// <summary>CTR and a CBC-MAC in one pass, under keys of one size. It moves the chain on, not the counter.</summary>
    static virtual bool TryCtr32AndMac(in KeySchedule ctrKeys, in KeySchedule macKeys, in CtrMacRun run) => false;
}
