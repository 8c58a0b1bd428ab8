namespace AesX.Backends;

/// <summary>Whole blocks to encrypt or decrypt in 32-bit CTR, with the CBC-MAC that their plaintext goes into.</summary>
internal readonly unsafe struct CtrMacRun(
    bool encrypts, byte* chain, byte* counter, byte* source, byte* destination, int length)
{
    public readonly byte* Chain = chain, Counter = counter, Source = source, Destination = destination;
    public readonly int Length = length;
    public readonly bool Encrypts = encrypts;
}
