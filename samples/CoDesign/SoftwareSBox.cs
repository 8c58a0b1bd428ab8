namespace CoDesign;

/// <summary>The S-box that the test bench holds the unit to (FIPS 197, section 5.1.1).</summary>
internal static class SoftwareSBox
{
    private const int AffineConstant = 0x63;

    private static readonly int[] AffineTaps = [0, 4, 5, 6, 7];

    public static byte Substitute(byte value)
    {
        int inverse = GaloisField.InverseOrZero(value);
        int result = AffineConstant;
        for (int bit = 0; bit < 8; bit++)
        {
            foreach (int tap in AffineTaps)
            {
                result ^= ((inverse >> ((bit + tap) % 8)) & 1) << bit;
            }
        }

        return (byte)result;
    }
}
