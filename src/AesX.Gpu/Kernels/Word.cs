namespace AesX.Gpu.Kernels;

/// <summary>ILGPU knows neither BitOperations' rotations nor BinaryPrimitives.</summary>
internal static class Word
{
    public static uint RotateLeft(uint word, int bits) => (word << bits) | (word >> (32 - bits));

    public static uint FromBytes(uint first, uint second, uint third, uint fourth) => first + ((second + ((third + (fourth << 8)) << 8)) << 8);

    public static uint Reverse(uint word) => (RotateLeft(word, 8) & 0x00FF00FF) | (RotateLeft(word, 24) & 0xFF00FF00);

    /// <summary>Doubles each of four bytes in AES's field.</summary>
    public static uint Double(uint word) => ((word & 0x7F7F7F7F) << 1) ^ (((word >> 7) & 0x01010101) * 0x1B);
}
