namespace AesX.Gpu.Kernels;

/// <summary>Sixteen bytes as little-endian words. A device keeps named fields in registers, but not an array.</summary>
internal readonly struct Quad(uint a, uint b, uint c, uint d)
{
    public const int Size = 16;

    public readonly uint A = a;
    public readonly uint B = b;
    public readonly uint C = c;
    public readonly uint D = d;

    public static Quad operator ^(Quad left, Quad right) => new(left.A ^ right.A, left.B ^ right.B, left.C ^ right.C, left.D ^ right.D);

    public Quad WithoutFirstByte() => new((A >> 8) | (B << 24), (B >> 8) | (C << 24), (C >> 8) | (D << 24), D >> 8);
}
