// AES-512: the state is 16 registers, two to a column, and a round makes 64 S-box lookups.
//
// A table of whole columns would need 64 KiB, so MixColumns is arithmetic. Its matrix is all ones, plus 3 and 2
// on two anti-diagonals. With u[i] = in[-i mod 8] and s the sum of the column,
//     out[i] = s ^ u[i] ^ 2 (u[i] ^ u[i - 2]).
// The reversal is free, since the lookups gather the bytes one at a time anyway.

using System.Runtime.InteropServices;

namespace AesX.Gpu.Kernels;

[StructLayout(LayoutKind.Sequential)]
internal readonly struct Aes512Cipher<TRest> : ICounterCipher
    where TRest : unmanaged, IRounds<TRest, WideState>
{
    private readonly WideArgument _counter;
    private readonly WideArgument _whiteningKey;
    private readonly TRest _rest;

    public void Run(Table table, Payload payload, int firstBlock, int stride)
    {
        WideState first = WideArgument.ToState(_counter);
        Quad end = first.Columns67;
        uint count = Word.Reverse(end.D);
        for (int block = firstBlock; block < payload.Blocks; block += stride)
        {
            var counter = new WideState(first.Columns01, first.Columns23, first.Columns45, new Quad(end.A, end.B, end.C, Word.Reverse(count + (uint)block)));
            WideState keyStream = default(TRest).Apply(_rest, table, counter ^ WideArgument.ToState(_whiteningKey));
            int start = block * WideState.Size;
            payload.Add(start, keyStream.Columns01);
            payload.Add(start + Quad.Size, keyStream.Columns23);
            payload.Add(start + (2 * Quad.Size), keyStream.Columns45);
            payload.Add(start + (3 * Quad.Size), keyStream.Columns67);
        }
    }
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct Aes512Round<TRest> : IRounds<Aes512Round<TRest>, WideState>
    where TRest : unmanaged, IRounds<TRest, WideState>
{
    private readonly WideArgument _key;
    private readonly TRest _rest;

    public WideState Apply(Aes512Round<TRest> keys, Table table, WideState state) =>
        default(TRest).Apply(keys._rest, table, state.Transform<MixedColumn>(table) ^ WideArgument.ToState(keys._key));
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct LastAes512Round : IRounds<LastAes512Round, WideState>
{
    private readonly WideArgument _key;

    public WideState Apply(LastAes512Round keys, Table table, WideState state) => state.Transform<LastColumn>(table) ^ WideArgument.ToState(keys._key);
}

internal readonly struct LastColumn : IColumnStep
{
    public Column Apply(uint r0, uint r1, uint r2, uint r3, uint r4, uint r5, uint r6, uint r7) => new(Word.FromBytes(r0, r1, r2, r3), Word.FromBytes(r4, r5, r6, r7));
}

internal readonly struct MixedColumn : IColumnStep
{
    public Column Apply(uint r0, uint r1, uint r2, uint r3, uint r4, uint r5, uint r6, uint r7)
    {
        uint top = Word.FromBytes(r0, r7, r6, r5), bottom = Word.FromBytes(r4, r3, r2, r1);
        uint sum = top ^ bottom;
        sum ^= Word.RotateLeft(sum, 16);
        sum ^= Word.RotateLeft(sum, 8);
        return new Column(
            sum ^ top ^ Word.Double(top ^ ((top << 16) | (bottom >> 16))),
            sum ^ bottom ^ Word.Double(bottom ^ ((bottom << 16) | (top >> 16))));
    }
}
