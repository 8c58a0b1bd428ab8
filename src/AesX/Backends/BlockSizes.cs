namespace AesX.Backends;

/// <summary>The block sizes of the two cipher families, in bytes.</summary>
internal static class BlockSizes
{
    public const int Aes = 16;
    public const int Aes512 = 64;
    public const int Largest = Aes512;
}
