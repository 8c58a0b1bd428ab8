namespace AesX.Gpu.Kernels;

/// <summary>A column of AES-512: rows 0 to 3, and rows 4 to 7.</summary>
internal readonly struct Column(uint top, uint bottom)
{
    public readonly uint Top = top;
    public readonly uint Bottom = bottom;
}

/// <summary>What a round does with the eight bytes that SubBytes and ShiftRows bring to a column.</summary>
internal interface IColumnStep
{
    Column Apply(uint r0, uint r1, uint r2, uint r3, uint r4, uint r5, uint r6, uint r7);
}

/// <summary>A block of AES-512.</summary>
internal readonly struct WideState(Quad columns01, Quad columns23, Quad columns45, Quad columns67)
{
    public const int Size = 4 * Quad.Size;

    public readonly Quad Columns01 = columns01;
    public readonly Quad Columns23 = columns23;
    public readonly Quad Columns45 = columns45;
    public readonly Quad Columns67 = columns67;

    public static WideState operator ^(WideState left, WideState right) =>
        new(left.Columns01 ^ right.Columns01, left.Columns23 ^ right.Columns23, left.Columns45 ^ right.Columns45, left.Columns67 ^ right.Columns67);

    /// <summary>SubBytes, ShiftRows, and then the step on each column.</summary>
    public WideState Transform<TStep>(Table table)
        where TStep : struct, IColumnStep => new(
        TwoColumns<TStep>(table, Columns01, Columns23, Columns45, Columns67),
        TwoColumns<TStep>(table, Columns23, Columns45, Columns67, Columns01),
        TwoColumns<TStep>(table, Columns45, Columns67, Columns01, Columns23),
        TwoColumns<TStep>(table, Columns67, Columns01, Columns23, Columns45));

    // Row r comes from r columns further on.
    private static Quad TwoColumns<TStep>(Table table, Quad own, Quad next, Quad far, Quad last)
        where TStep : struct, IColumnStep
    {
        Column even = default(TStep).Apply(
            table.Substitute(own.A, 0), table.Substitute(own.C, 1), table.Substitute(next.A, 2), table.Substitute(next.C, 3),
            table.Substitute(far.B, 0), table.Substitute(far.D, 1), table.Substitute(last.B, 2), table.Substitute(last.D, 3));
        Column odd = default(TStep).Apply(
            table.Substitute(own.C, 0), table.Substitute(next.A, 1), table.Substitute(next.C, 2), table.Substitute(far.A, 3),
            table.Substitute(far.D, 0), table.Substitute(last.B, 1), table.Substitute(last.D, 2), table.Substitute(own.B, 3));
        return new Quad(even.Top, even.Bottom, odd.Top, odd.Bottom);
    }
}
