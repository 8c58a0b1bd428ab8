namespace CoDesign;

/// <summary>Arithmetic in the AES field, GF(2^8) (FIPS 197, section 4).</summary>
internal static class GaloisField
{
    private const int Modulus = 0x11b;

    public static byte Multiply(byte left, byte right)
    {
        int product = 0;
        for (int bit = 7; bit >= 0; bit--)
        {
            product = (product << 1) ^ ((product >> 7) * Modulus);
            product ^= ((right >> bit) & 1) * left;
        }

        return (byte)product;
    }

    public static byte InverseOrZero(byte value) =>
        (byte)Enumerable.Range(0, 256).FirstOrDefault(candidate => Multiply(value, (byte)candidate) == 1);
}
