using System.Buffers.Binary;
using ILGPU;
using ILGPU.Runtime;

namespace AesX.Benchmarks.Gpu;

/// <summary>
/// The design of Freeman's paper: a thread for each block, which does the four steps of FIPS 197 byte by byte,
/// with the S-box and the round keys in the device's memory. Its counter is a nonce and then a 64-bit block index.
/// </summary>
internal sealed class BaselineKernel : IDisposable
{
    private const int Rounds = 10;

    private readonly MemoryBuffer1D<byte, Stride1D.Dense> _sbox;
    private readonly MemoryBuffer1D<byte, Stride1D.Dense> _roundKeys;
    private readonly Action<Index1D, ArrayView<byte>, ArrayView<byte>, ArrayView<byte>, ArrayView<byte>, ulong, ulong> _launch;

    public BaselineKernel(Accelerator accelerator, ReadOnlySpan<byte> key)
    {
        _sbox = accelerator.Allocate1D(PlainAes.Sbox.ToArray());
        _roundKeys = accelerator.Allocate1D(new PlainAes(16, key).RoundKeys.ToArray());
        _launch = accelerator.LoadAutoGroupedStreamKernel<Index1D, ArrayView<byte>, ArrayView<byte>, ArrayView<byte>, ArrayView<byte>, ulong, ulong>(Run);
    }

    /// <summary>Queues whole blocks on the default stream.</summary>
    public void Enqueue(ReadOnlySpan<byte> initialCounter, int offset, ArrayView<byte> source, ArrayView<byte> destination) => _launch(
        source.IntLength / 16, _sbox.View, _roundKeys.View, source, destination,
        BinaryPrimitives.ReadUInt64BigEndian(initialCounter), BinaryPrimitives.ReadUInt64BigEndian(initialCounter[8..]) + (ulong)(offset / 16));

    public void Dispose()
    {
        _sbox.Dispose();
        _roundKeys.Dispose();
    }

    private static void Run(Index1D block, ArrayView<byte> sbox, ArrayView<byte> keys, ArrayView<byte> source, ArrayView<byte> destination, ulong nonce, ulong firstIndex)
    {
        ulong index = firstIndex + (ulong)block.X;
        Column a = Column.Of((uint)(nonce >> 32)).Add(keys, 0), b = Column.Of((uint)nonce).Add(keys, 4);
        Column c = Column.Of((uint)(index >> 32)).Add(keys, 8), d = Column.Of((uint)index).Add(keys, 12);
        for (int round = 1; round <= Rounds; round++)
        {
            Column e = Column.Substitute(sbox, a, b, c, d), f = Column.Substitute(sbox, b, c, d, a);
            Column g = Column.Substitute(sbox, c, d, a, b), h = Column.Substitute(sbox, d, a, b, c);
            a = (round < Rounds ? e.Mix() : e).Add(keys, 16 * round);
            b = (round < Rounds ? f.Mix() : f).Add(keys, (16 * round) + 4);
            c = (round < Rounds ? g.Mix() : g).Add(keys, (16 * round) + 8);
            d = (round < Rounds ? h.Mix() : h).Add(keys, (16 * round) + 12);
        }

        int start = 16 * block.X;
        a.Add(source, start).Store(destination, start);
        b.Add(source, start + 4).Store(destination, start + 4);
        c.Add(source, start + 8).Store(destination, start + 8);
        d.Add(source, start + 12).Store(destination, start + 12);
    }

    // Fields and not an array, which would lie in slow memory and flatter the tuned kernel.
    private readonly struct Column(int r0, int r1, int r2, int r3)
    {
        private readonly int _r0 = r0, _r1 = r1, _r2 = r2, _r3 = r3;

        public static Column Of(uint word) => new((int)(word >> 24), (int)(word >> 16) & 0xFF, (int)(word >> 8) & 0xFF, (int)word & 0xFF);

        /// <summary>SubBytes and ShiftRows.</summary>
        public static Column Substitute(ArrayView<byte> sbox, Column a, Column b, Column c, Column d) => new(sbox[a._r0], sbox[b._r1], sbox[c._r2], sbox[d._r3]);

        public Column Mix()
        {
            int sum = _r0 ^ _r1 ^ _r2 ^ _r3;
            return new(
                sum ^ _r0 ^ PlainAes.Twice(_r0 ^ _r1), sum ^ _r1 ^ PlainAes.Twice(_r1 ^ _r2),
                sum ^ _r2 ^ PlainAes.Twice(_r2 ^ _r3), sum ^ _r3 ^ PlainAes.Twice(_r3 ^ _r0));
        }

        public Column Add(ArrayView<byte> bytes, int start) => new(_r0 ^ bytes[start], _r1 ^ bytes[start + 1], _r2 ^ bytes[start + 2], _r3 ^ bytes[start + 3]);

        public void Store(ArrayView<byte> bytes, int start)
        {
            bytes[start] = (byte)_r0;
            bytes[start + 1] = (byte)_r1;
            bytes[start + 2] = (byte)_r2;
            bytes[start + 3] = (byte)_r3;
        }
    }
}
