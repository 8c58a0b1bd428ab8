// AES with a 16-byte block: a round is 16 lookups, 12 rotations and 8 three-way XORs on four registers.
// Only the counter's last column changes within a launch, so 12 of the first round's lookups are made once.

using System.Runtime.InteropServices;

namespace AesX.Gpu.Kernels;

[StructLayout(LayoutKind.Sequential)]
internal readonly struct AesCipher<TRest> : ICounterCipher
    where TRest : unmanaged, IRounds<TRest, Quad>
{
    private readonly Quad _counter;
    private readonly Quad _whiteningKey;
    private readonly Quad _firstKey;
    private readonly TRest _rest;

    public void Run(Table table, Payload payload, int firstBlock, int stride)
    {
        Quad start = _counter ^ _whiteningKey;
        Quad common = _firstKey ^ new Quad(
            table.Mix(start.A, 0) ^ table.Mix(start.B, 1) ^ table.Mix(start.C, 2),
            table.Mix(start.B, 0) ^ table.Mix(start.C, 1) ^ table.Mix(start.A, 3),
            table.Mix(start.C, 0) ^ table.Mix(start.A, 2) ^ table.Mix(start.B, 3),
            table.Mix(start.A, 1) ^ table.Mix(start.B, 2) ^ table.Mix(start.C, 3));
        uint count = Word.Reverse(_counter.D);
        for (int block = firstBlock; block < payload.Blocks; block += stride)
        {
            uint d = Word.Reverse(count + (uint)block) ^ _whiteningKey.D;
            Quad state = common ^ new Quad(table.Mix(d, 3), table.Mix(d, 2), table.Mix(d, 1), table.Mix(d, 0));
            payload.Add(block * Quad.Size, default(TRest).Apply(_rest, table, state));
        }
    }
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct AesRound<TRest> : IRounds<AesRound<TRest>, Quad>
    where TRest : unmanaged, IRounds<TRest, Quad>
{
    private readonly Quad _key;
    private readonly TRest _rest;

    public Quad Apply(AesRound<TRest> keys, Table table, Quad state) => default(TRest).Apply(keys._rest, table, keys._key ^ new Quad(
        Column(table, state.A, state.B, state.C, state.D),
        Column(table, state.B, state.C, state.D, state.A),
        Column(table, state.C, state.D, state.A, state.B),
        Column(table, state.D, state.A, state.B, state.C)));

    private static uint Column(Table table, uint a, uint b, uint c, uint d) => table.Mix(a, 0) ^ table.Mix(b, 1) ^ table.Mix(c, 2) ^ table.Mix(d, 3);
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct LastAesRound : IRounds<LastAesRound, Quad>
{
    private readonly Quad _key;

    public Quad Apply(LastAesRound keys, Table table, Quad state) => keys._key ^ new Quad(
        Column(table, state.A, state.B, state.C, state.D),
        Column(table, state.B, state.C, state.D, state.A),
        Column(table, state.C, state.D, state.A, state.B),
        Column(table, state.D, state.A, state.B, state.C));

    private static uint Column(Table table, uint a, uint b, uint c, uint d) =>
        Word.FromBytes(table.Substitute(a, 0), table.Substitute(b, 1), table.Substitute(c, 2), table.Substitute(d, 3));
}
